//! Finds the test methods in class files, without running any.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use firsthand_classfile::{ClassFile, ClassName, Member, access};
use firsthand_project::{ClassRoots, Project};

use crate::error::Result;
use crate::runner::Test;
use crate::selector::Starter;

/// Class files may be stale, and form a cycle.
const MAX_SUPERTYPES: usize = 64;
const MAX_META_ANNOTATION_DEPTH: usize = 6;

const JUNIT3_TEST_CASE: &str = "junit/framework/TestCase";
const TESTNG_TEST: &str = "Lorg/testng/annotations/Test;";
/// All test annotations of the JUnit Platform's engines have it, if only through other annotations.
const TESTABLE: &str = "Lorg/junit/platform/commons/annotation/Testable;";
const FIX_METHOD_ORDER: &str = "Lorg/junit/FixMethodOrder;";
const TEST_METHOD_ORDER: &str = "Lorg/junit/jupiter/api/TestMethodOrder;";

/// `roots` are the folders and jars of the suite's classes.
pub fn discover(roots: &[PathBuf], project: &Project) -> Result<Discovered> {
    let roots = ClassRoots::open(roots)?;
    let entries = roots.list()?;
    let contents: Vec<_> = entries.iter().map(|entry| entry.read().unwrap_or_default()).collect();
    let files = entries.iter().zip(&contents).map(|(entry, bytes)| NamedFile { path: &entry.file, bytes });

    let paths = [&project.test_classes[..], &project.classpath, &project.module_path, &project.classes].concat();
    // One by one, so that an entry that cannot be opened costs only itself.
    let class_path: Vec<ClassRoots> = paths.chunks(1).flat_map(ClassRoots::open).collect();
    let find = |name: &str| class_path.iter().flat_map(|roots| roots.read_all(name)).next();
    Ok(discover_in(&Vec::from_iter(files), &find))
}

/// A class file, and its path inside its folder or jar.
#[derive(Debug, Clone, Copy)]
pub struct NamedFile<'f> {
    pub path: &'f str,
    pub bytes: &'f [u8],
}

/// `find` gives any other class file of the class path, by its internal name.
pub fn discover_in(files: &[NamedFile<'_>], find: &dyn Fn(&str) -> Option<Vec<u8>>) -> Discovered {
    let dependencies = dependencies_of(files, find);
    let all_files = files.iter().map(|file| file.bytes).chain(dependencies.iter().map(Vec::as_slice));
    let classes: Vec<_> = all_files.map(|bytes| ClassFile::parse(bytes).ok()).collect();
    // Backwards, so that the first class of a name wins, as on a class path.
    let by_name: ClassesByName<'_> = classes.iter().flatten().rev().map(|class| (class.name(), class)).collect();

    let mut discovered = Discovered::default();
    for (file, class) in files.iter().zip(&classes) {
        match class {
            None => discovered.unreadable_files.push(file.path.to_owned()),
            Some(class) if class.is(access::ABSTRACT) || class.enclosing_method().is_some() => {}
            Some(class) => discovered.add_tests_of(class, &by_name),
        }
    }
    discovered
}

#[derive(Debug, Default)]
pub struct Discovered {
    pub tests: Vec<Test>,
    /// The classes that ask for an order of their tests.
    pub ordered_classes: BTreeSet<ClassName>,
    pub unreadable_files: Vec<String>,
}

type ClassesByName<'c> = HashMap<&'c str, &'c ClassFile<'c>>;

/// The class files of the supertypes and annotations that these need from the class path.
fn dependencies_of(files: &[NamedFile<'_>], find: &dyn Fn(&str) -> Option<Vec<u8>>) -> Vec<Vec<u8>> {
    let own_classes = files.iter().flat_map(|file| ClassFile::parse(file.bytes));
    let mut seen: BTreeSet<String> = own_classes.map(|class| class.name().to_owned()).collect();
    let mut pending: Vec<String> = files.iter().flat_map(|file| supertypes_and_annotations(file.bytes)).collect();
    let mut dependencies = Vec::new();
    while let Some(name) = pending.pop() {
        if seen.insert(name.clone())
            && let Some(bytes) = find(&name)
        {
            pending.extend(supertypes_and_annotations(&bytes));
            dependencies.push(bytes);
        }
    }
    dependencies
}

/// The internal names of all that has a say in which tests a class has.
pub fn supertypes_and_annotations(bytes: &[u8]) -> Vec<String> {
    let Ok(class) = ClassFile::parse(bytes) else { return Vec::new() };
    let mut names: Vec<&str> = class.super_name().into_iter().chain(class.interfaces()).collect();
    for member in class.methods.iter().chain(&class.fields) {
        names.extend(class.annotations_of(member).unwrap_or_default().into_iter().map(class_in_descriptor));
    }
    names.extend(class.annotations().unwrap_or_default().into_iter().map(class_in_descriptor));
    names.into_iter().map(str::to_owned).collect()
}

fn class_in_descriptor(descriptor: &str) -> &str {
    descriptor.strip_prefix('L').unwrap_or(descriptor).trim_end_matches(';')
}

impl Discovered {
    fn add_tests_of<'c>(&mut self, class: &'c ClassFile<'c>, by_name: &ClassesByName<'c>) {
        let class_name = ClassName::from_internal(class.name());
        let hierarchy = with_supertypes(class, by_name);
        let extends_test_case = hierarchy.iter().any(|owner| owner.super_name() == Some(JUNIT3_TEST_CASE));
        let mut seen = BTreeSet::new();
        let mut tests = Vec::new();
        for owner in &hierarchy {
            for method in &owner.methods {
                if let Some(starter) = starter_of(owner, method, extends_test_case, by_name)
                    && seen.insert(method.name())
                {
                    tests.push(Test { starter, class: class_name.clone(), method: Some(method.name().to_owned()) });
                }
            }
        }

        let inherits = |annotation: &str| hierarchy.iter().any(|owner| is_annotated(owner, annotation));
        if inherits(FIX_METHOD_ORDER) {
            tests.sort_by(|first, second| first.method.cmp(&second.method));
        }
        if inherits(FIX_METHOD_ORDER) || inherits(TEST_METHOD_ORDER) {
            self.ordered_classes.insert(class_name);
        }
        self.tests.extend(tests);
    }
}

/// The nearest come first.
fn with_supertypes<'c>(class: &'c ClassFile<'c>, by_name: &ClassesByName<'c>) -> Vec<&'c ClassFile<'c>> {
    let mut hierarchy = vec![class];
    for position in 0..MAX_SUPERTYPES {
        let Some(&subtype) = hierarchy.get(position) else { break };
        let names = subtype.super_name().into_iter().chain(subtype.interfaces());
        hierarchy.extend(names.filter_map(|name| by_name.get(name)));
    }
    hierarchy
}

/// `None` if the method is no test.
fn starter_of(
    owner: &ClassFile<'_>,
    method: &Member<'_>,
    extends_test_case: bool,
    by_name: &ClassesByName<'_>,
) -> Option<Starter> {
    if method.is(access::STATIC | access::PRIVATE | access::SYNTHETIC) || method.name().starts_with('<') {
        return None;
    }
    let annotations = owner.annotations_of(method).unwrap_or_default();
    if method.is(access::PUBLIC) && method.descriptor() == "()V" {
        if extends_test_case && method.name().starts_with("test") {
            return Some(Starter::JUnit3);
        }
        if annotations.is_empty() && is_annotated(owner, TESTNG_TEST) {
            return Some(Starter::TestNg);
        }
    }
    annotations.iter().find_map(|annotation| match *annotation {
        "Lorg/junit/Test;" | "Lorg/junit/experimental/theories/Theory;" => Some(Starter::JUnit4),
        TESTNG_TEST => Some(Starter::TestNg),
        _ if is_testable(annotation, by_name, 0) => Some(Starter::JUnitPlatform),
        _ => None,
    })
}

fn is_annotated(class: &ClassFile<'_>, annotation: &str) -> bool {
    class.annotations().is_ok_and(|annotations| annotations.contains(&annotation))
}

fn is_testable(annotation: &str, by_name: &ClassesByName<'_>, depth: usize) -> bool {
    if annotation == TESTABLE {
        return true;
    }
    let Some(class) = by_name.get(class_in_descriptor(annotation)) else { return false };
    let meta_annotations = class.annotations().unwrap_or_default();
    depth < MAX_META_ANNOTATION_DEPTH && meta_annotations.iter().any(|meta| is_testable(meta, by_name, depth + 1))
}
