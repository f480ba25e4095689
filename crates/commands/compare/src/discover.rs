//! Finds the test methods in class files, so that each can be run, and can hang, by itself.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, Member, access};
use firsthand_project::{ClassRoots, Project};
use firsthand_worker::{Starter, Test};

use crate::Result;

/// Class files may be stale, and form a cycle.
const MAX_SUPERTYPES: usize = 64;
const TEST_CASE: &str = "junit/framework/TestCase";
/// All test annotations of the JUnit Platform's engines have it, if only through other annotations.
const TESTABLE: &str = "Lorg/junit/platform/commons/annotation/Testable;";
const MAX_META: usize = 6;
const BY_NAME: &str = "Lorg/junit/FixMethodOrder;";
const AS_WRITTEN: &str = "Lorg/junit/jupiter/api/TestMethodOrder;";

type Classes<'c> = HashMap<&'c str, &'c ClassFile<'c>>;

#[derive(Debug, Default)]
pub struct Found {
    pub tests: Vec<Test>,
    /// The classes that ask for an order of their tests.
    pub ordered: BTreeSet<String>,
    /// The class files that cannot be read.
    pub unreadable: Vec<String>,
}

pub fn tests(suite: &[PathBuf], project: &Project) -> Result<Found> {
    let roots = ClassRoots::open(suite)?;
    let own = roots.list()?;
    let files = with_needs(own.iter().map(|it| it.read().unwrap_or_default()).collect(), project);
    let classes = Vec::from_iter(files.iter().map(|bytes| ClassFile::parse(bytes).ok()));
    let by_name = HashMap::from_iter(classes.iter().flatten().rev().map(|it| (it.name(), it)));
    let unreadable = own.iter().zip(&classes).filter(|it| it.1.is_none()).map(|it| it.0.file.clone()).collect();
    let mut found = Found { unreadable, ..Found::default() };
    let is_concrete = |it: &&ClassFile<'_>| !it.is(access::ABSTRACT) && it.enclosing_method().is_none();
    classes[..own.len()].iter().flatten().filter(is_concrete).for_each(|class| found.add(class, &by_name));
    Ok(found)
}

/// These class files, and then those of the supertypes and annotations that they need from the project's class path.
fn with_needs(mut files: Vec<Vec<u8>>, project: &Project) -> Vec<Vec<u8>> {
    let entries = [&project.test_classes[..], &project.classpath, &project.module_path, &project.classes].concat();
    let around = Vec::from_iter(entries.chunks(1).flat_map(ClassRoots::open));
    let mut seen = BTreeSet::from_iter(files.iter().flat_map(|it| ClassFile::parse(it)).map(|it| it.name().to_owned()));
    let mut at = 0;
    while let Some(bytes) = files.get(at) {
        let mut new = Vec::new();
        if let Ok(class) = ClassFile::parse(bytes) {
            let marks = class.methods.iter().map(|it| class.annotations_of(it)).chain([class.annotations()]);
            let needs = class.super_name().into_iter().chain(class.interfaces());
            for name in needs.chain(marks.flatten().flatten().map(name_in)).filter(|it| seen.insert((*it).to_owned())) {
                new.extend(around.iter().flat_map(|roots| roots.read_all(name)).next());
            }
        }
        files.extend(new);
        at += 1;
    }
    files
}

fn name_in(descriptor: &str) -> &str {
    descriptor.strip_prefix('L').unwrap_or(descriptor).trim_end_matches(';')
}

fn is_testable(annotation: &str, by_name: &Classes<'_>, depth: usize) -> bool {
    let own = by_name.get(name_in(annotation)).filter(|_| depth < MAX_META).and_then(|it| it.annotations().ok());
    annotation == TESTABLE || own.iter().flatten().any(|it| is_testable(it, by_name, depth + 1))
}

impl Found {
    fn add<'c>(&mut self, class: &'c ClassFile<'c>, by_name: &Classes<'c>) {
        let (mut lineage, mut at) = (vec![class], 0);
        while let Some(own) = lineage.get(at).copied().filter(|_| at < MAX_SUPERTYPES) {
            lineage.extend(own.super_name().into_iter().chain(own.interfaces()).filter_map(|it| by_name.get(it)));
            at += 1;
        }
        let is_case = lineage.iter().any(|it| it.super_name() == Some(TEST_CASE));
        let (mut seen, mut tests) = (BTreeSet::new(), Vec::new());
        for (owner, method) in lineage.iter().flat_map(|owner| owner.methods.iter().map(move |it| (owner, it))) {
            let starter = starter(owner, method, is_case, by_name).filter(|_| seen.insert(method.name()));
            tests.extend(starter.map(|starter| Test {
                starter,
                class: binary_name(class.name()),
                method: Some(method.name().to_owned()),
            }));
        }
        let asks_for = |order: &str| lineage.iter().any(|it| it.annotations().is_ok_and(|it| it.contains(&order)));
        if asks_for(BY_NAME) {
            tests.sort_by(|one, other| one.method.cmp(&other.method));
        }
        self.ordered.extend((asks_for(BY_NAME) || asks_for(AS_WRITTEN)).then(|| binary_name(class.name())));
        self.tests.extend(tests);
    }
}

fn starter(owner: &ClassFile<'_>, method: &Member<'_>, is_case: bool, by_name: &Classes<'_>) -> Option<Starter> {
    const TEST_NG: &str = "Lorg/testng/annotations/Test;";
    if method.is(access::STATIC | access::PRIVATE | access::SYNTHETIC) || method.name().starts_with('<') {
        return None;
    }
    let annotations = owner.annotations_of(method).unwrap_or_default();
    let marked = annotations.iter().find_map(|it| match *it {
        "Lorg/junit/Test;" | "Lorg/junit/experimental/theories/Theory;" => Some(Starter::JUnit4),
        TEST_NG => Some(Starter::TestNg),
        _ => is_testable(it, by_name, 0).then_some(Starter::JUnitPlatform),
    });
    let is_plain = method.is(access::PUBLIC) && method.descriptor() == "()V";
    let is_in_test_class = annotations.is_empty() && owner.annotations().is_ok_and(|it| it.contains(&TEST_NG));
    match () {
        _ if is_plain && is_case && method.name().starts_with("test") => Some(Starter::JUnit3),
        _ if is_plain && is_in_test_class => Some(Starter::TestNg),
        _ => marked,
    }
}
