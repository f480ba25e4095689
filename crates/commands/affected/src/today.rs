//! The project as it is now: its snapshot, and the tests in its class files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{SystemTime, UNIX_EPOCH};

use firsthand_classfile::ClassName;
use firsthand_project::Project;
use firsthand_project::suite::{Reason, test_key, top_level};
use firsthand_worker::Result;
use firsthand_worker::discover::{NamedFile, discover_in, supertypes_and_annotations};

use crate::class_files::{ClassFiles, split_version};
use crate::environment::Environment;
use crate::libraries::{ClassPath, OwnJars};
use crate::settings::Settings;
use crate::snapshot::Snapshot;
use crate::{engines, reasons};

#[derive(Debug)]
pub struct Today {
    pub snapshot: Snapshot,
    class_path: ClassPath,
}

/// For each top-level class that may have tests: each [`test_key`] in it, with the number of methods that have it.
pub type DeclaredTests = BTreeMap<String, BTreeMap<String, u32>>;

impl Today {
    pub fn read(project: &Project, settings: Settings, own_jars: OwnJars) -> Result<Self> {
        let classes = ClassFiles::read(project)?;
        let class_path = ClassPath::scan(project, &classes, own_jars);
        let environment = Environment::of(project, settings, class_path.libraries());
        let unix_millis = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        Ok(Self { snapshot: Snapshot { unix_millis, environment, classes }, class_path })
    }

    /// Why all tests have to run, if they do.
    pub fn change_for_all_since(&self, earlier: &Snapshot) -> Option<Reason> {
        self.snapshot.environment.change_since(&earlier.environment).or_else(|| {
            // No recording says who uses a library's class.
            let old = by_name(&earlier.classes);
            let mut names = self.snapshot.classes.all().map(|class| class.internal_name());
            let is_new = |name: &str| !old.contains_key(name) && !name.ends_with("module-info");
            let hiding = names.find(|name| is_new(name) && self.class_path.has_class(split_version(name).name))?;
            Some(reasons::of_all(
                "library",
                format!("{} now hides a library's class", ClassName::from_internal(hiding)),
            ))
        })
    }

    /// `is_in_doubt` says of a top-level class that no recording tells whether an unknown engine finds tests in it.
    pub fn declared_tests(&self, is_in_doubt: impl Fn(&str) -> bool) -> DeclaredTests {
        let classes = &self.snapshot.classes;
        let own = by_name(classes);
        let find = |name: &str| own.get(name).map(|bytes| bytes.to_vec()).or_else(|| self.class_path.find_class(name));
        let files: Vec<_> =
            classes.tests.iter().map(|class| NamedFile { path: &class.path, bytes: &class.bytes }).collect();

        let mut declared = DeclaredTests::new();
        for class in firsthand_changes::test_classes(&classes.for_changes()) {
            declared.entry(top_level(&class).to_owned()).or_default();
        }
        let mut seen = HashSet::new();
        for test in discover_in(&files, &find).tests {
            let method = test.method.unwrap_or_default();
            let of_class = declared.entry(top_level(&test.class).to_owned()).or_default();
            // A class may be in two folders.
            if seen.insert((test.class.clone(), method.clone())) {
                *of_class.entry(test_key(&test.class, &method)).or_default() += 1;
            }
        }
        let is_undecided = |class: &str| !declared.contains_key(class) && is_in_doubt(class);
        let undecided = classes.tests.iter().filter(|class| is_undecided(&top_level_of(class.internal_name())));
        for class in engines::possible_tests(&Vec::from_iter(undecided), &self.class_path, &find) {
            declared.entry(top_level_of(class)).or_default();
        }
        declared
    }

    /// The top-level classes of test code.
    pub fn test_code(&self) -> HashSet<String> {
        self.snapshot.classes.tests.iter().map(|class| top_level_of(class.internal_name())).collect()
    }

    /// The top-level classes of test code that may have other tests or tags than in `earlier`.
    pub fn redeclared_since(&self, earlier: &ClassFiles) -> HashSet<String> {
        let old = by_name(earlier);
        let new = by_name(&self.snapshot.classes);
        let mut changed: HashSet<String> = HashSet::new();
        changed.extend(new.keys().filter(|name| old.get(*name) != new.get(*name)).map(|name| top_level_of(name)));
        if changed.is_empty() {
            return changed;
        }
        let mut users = HashMap::<String, Vec<String>>::new();
        for class in &self.snapshot.classes.tests {
            for used in supertypes_and_annotations(&class.bytes) {
                users.entry(top_level_of(&used)).or_default().push(top_level_of(class.internal_name()));
            }
        }
        let mut pending = Vec::from_iter(changed.iter().cloned());
        while let Some(class) = pending.pop() {
            pending.extend(users.remove(&class).into_iter().flatten().filter(|user| changed.insert(user.clone())));
        }
        changed
    }
}

/// By internal name. Of two, the one that a class path has first.
fn by_name(classes: &ClassFiles) -> HashMap<&str, &[u8]> {
    let mut by_name = HashMap::new();
    for class in classes.all() {
        by_name.entry(class.internal_name()).or_insert(&class.bytes[..]);
    }
    by_name
}

fn top_level_of(internal_name: &str) -> String {
    ClassName::from_internal(top_level(internal_name)).into()
}
