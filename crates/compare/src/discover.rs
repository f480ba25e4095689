//! Finds the test methods in class files, so that each can be run, and can hang, by itself.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, Member, access};
use firsthand_project::ClassRoots;
use firsthand_worker::{Starter, Test};

use crate::Result;

/// Class files may be stale, and form a cycle.
const MAX_SUPERTYPES: usize = 64;
const TEST_CASE: &str = "junit/framework/TestCase";
const JUPITER: [&str; 5] = ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];

/// `around` has the classes that those of the suite may extend. Also gives the class files that cannot be read.
pub fn tests(suite: &[PathBuf], around: &[PathBuf]) -> Result<(Vec<Test>, Vec<String>)> {
    let (roots, around) = (ClassRoots::open(suite)?, ClassRoots::open(around)?);
    let (own, others) = (roots.list()?, around.list()?);
    let files = Vec::from_iter(own.iter().chain(&others).map(|it| it.read().unwrap_or_default()));
    let classes = Vec::from_iter(files.iter().map(|bytes| ClassFile::parse(bytes).ok()));
    let by_name = HashMap::from_iter(classes.iter().flatten().rev().map(|it| (it.name(), it)));
    let unreadable = own.iter().zip(&classes).filter(|it| it.1.is_none()).map(|it| it.0.file.clone());
    let concrete =
        classes[..own.len()].iter().flatten().filter(|it| !it.is(access::ABSTRACT) && it.enclosing_method().is_none());
    Ok((concrete.flat_map(|class| of_class(class, &by_name)).collect(), unreadable.collect()))
}

fn of_class(class: &ClassFile<'_>, by_name: &HashMap<&str, &ClassFile<'_>>) -> Vec<Test> {
    let (mut lineage, mut at) = (vec![class], 0);
    while let Some(own) = lineage.get(at).copied().filter(|_| at < MAX_SUPERTYPES) {
        lineage.extend(own.super_name().into_iter().chain(own.interfaces()).filter_map(|it| by_name.get(it)));
        at += 1;
    }
    let is_case = lineage.iter().any(|it| it.super_name() == Some(TEST_CASE));
    let (mut seen, mut tests) = (BTreeSet::new(), Vec::new());
    for (owner, method) in lineage.iter().flat_map(|owner| owner.methods.iter().map(move |it| (owner, it))) {
        let starter = starter(owner, method, is_case).filter(|_| seen.insert(method.name()));
        tests.extend(starter.map(|starter| Test {
            starter,
            class: binary_name(class.name()),
            method: Some(method.name().to_owned()),
        }));
    }
    tests
}

fn starter(owner: &ClassFile<'_>, method: &Member<'_>, is_case: bool) -> Option<Starter> {
    const TEST_NG: &str = "Lorg/testng/annotations/Test;";
    if method.is(access::STATIC | access::PRIVATE | access::SYNTHETIC) || method.name().starts_with('<') {
        return None;
    }
    let annotations = owner.annotations_of(method).unwrap_or_default();
    let marked = annotations.iter().find_map(|it| match *it {
        "Lorg/junit/Test;" | "Lorg/junit/experimental/theories/Theory;" => Some(Starter::JUnit4),
        TEST_NG => Some(Starter::TestNg),
        _ if it.starts_with("Lorg/junit/jupiter/") && JUPITER.iter().any(|name| it.ends_with(&format!("/{name};"))) => {
            Some(Starter::JUnitPlatform)
        }
        _ => None,
    });
    let is_plain = method.is(access::PUBLIC) && method.descriptor() == "()V";
    let is_in_test_class = annotations.is_empty() && owner.annotations().is_ok_and(|it| it.contains(&TEST_NG));
    match () {
        _ if is_plain && is_case && method.name().starts_with("test") => Some(Starter::JUnit3),
        _ if is_plain && is_in_test_class => Some(Starter::TestNg),
        _ => marked,
    }
}
