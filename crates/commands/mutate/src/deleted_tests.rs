//! Tells the recorded tests that have since been deleted. The build runs them no more, so no verdict waits for them.

use std::cell::OnceCell;

use firsthand_classfile::ClassFile;
use firsthand_project::{ClassRoots, Project};
use firsthand_worker::Selector;
use rustc_hash::FxHashMap;

const JUPITER_ENGINE: &str = "[engine:junit-jupiter]";

/// Where it is in doubt, a test counts as still there.
pub struct DeletedTests<'d> {
    project: &'d Project,
    /// By internal name.
    test_classes: FxHashMap<&'d str, &'d ClassFile<'d>>,
    /// Opened only for a class that is not among those. `None` if a jar is missing, as on another machine.
    class_path: OnceCell<Option<ClassRoots>>,
}

impl<'d> DeletedTests<'d> {
    pub fn new(project: &'d Project, test_classes: &'d [ClassFile<'d>]) -> Self {
        let test_classes = test_classes.iter().map(|class| (class.name(), class)).collect();
        Self { project, test_classes, class_path: OnceCell::new() }
    }

    pub fn contains(&self, test: &Selector) -> bool {
        let is_jupiter_method = test.id.starts_with(JUPITER_ENGINE) && !test.method.is_empty();
        self.is_class_gone(&test.entry) || (is_jupiter_method && self.lacks(&internal(&test.class), &test.method))
    }

    /// By binary name. Some engines give other names for a class, such as that of a feature.
    pub fn is_class_gone(&self, name: &str) -> bool {
        let is_class_name = !name.is_empty() && name.chars().all(|part| part.is_alphanumeric() || "_$.".contains(part));
        let name = internal(name);
        // Without any test class, the project has only been cleaned.
        if !is_class_name || self.test_classes.is_empty() || self.test_classes.contains_key(&*name) {
            return false;
        }
        let class_path = self.class_path.get_or_init(|| self.open_class_path());
        class_path.as_ref().is_some_and(|roots| roots.read_all(&name).is_empty())
    }

    /// Whether neither the class nor any of its supertypes has a method of that name.
    fn lacks(&self, class: &str, method: &str) -> bool {
        let Some(class) = self.test_classes.get(class) else { return class == "java/lang/Object" };
        let mut supertypes = class.super_name().into_iter().chain(class.interfaces());
        class.methods.iter().all(|declared| declared.name() != method)
            && supertypes.all(|supertype| self.lacks(supertype, method))
    }

    fn open_class_path(&self) -> Option<ClassRoots> {
        let entries = [&self.project.classpath[..], &self.project.module_path, &self.project.classes].concat();
        let lacks_jar =
            entries.iter().any(|entry| entry.extension().is_some_and(|end| end == "jar") && !entry.exists());
        if lacks_jar { None } else { ClassRoots::open(&entries).ok() }
    }
}

fn internal(binary_name: &str) -> String {
    binary_name.replace('.', "/")
}
