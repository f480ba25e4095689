//! The three test classes that a target can get: regression tests, defects, and rejected preconditions.
//!
//! The number of a test in its class is its position in [`SearchResult::tests`] or [`SearchResult::defects`].

use std::collections::BTreeSet;

use firsthand_sequences::{GeneratedClass, GeneratedTest};
use firsthand_testwriter::prove::Oracle;
use firsthand_testwriter::write::{class_names, numbered};

use crate::class_search::SearchResult;
use crate::results::Defect;

const REGRESSION_COMMENT: [&str; 2] = [
    "Generated tests. They pin today's behaviour: they expect what the code was seen to do,",
    "right or wrong. Check each value before you keep them.",
];
const DEFECTS_COMMENT: [&str; 2] = [
    "Generated tests that fail today. Each shows a likely bug, or a broken contract or invariant.",
    "Move one to your tests once it passes.",
];
const REJECTIONS_COMMENT: [&str; 2] = [
    "Generated tests that fail today. Each breaks a precondition, and meets a runtime exception",
    "that its method does not declare. Most are as they should be.",
];

pub fn regression_class(search: &SearchResult, is_free: &dyn Fn(&str) -> bool) -> GeneratedClass {
    let name = class_names(&search.target.class, "Generated", "Generated").find(|name| is_free(name));
    let mut class = GeneratedClass::new(name.unwrap_or_default().into(), &REGRESSION_COMMENT, Oracle::Regression);
    for (number, draft) in search.tests.iter().enumerate() {
        class.tests.insert(number, GeneratedTest { test_case: draft.test_case.clone(), method: None });
    }
    class
}

pub fn defects_class(search: &SearchResult, is_free: &dyn Fn(&str) -> bool) -> GeneratedClass {
    let name = failing_class_name(search, "Defects", is_free);
    failing_class(name, &DEFECTS_COMMENT, search, |defect| !defect.is_rejection())
}

pub fn rejections_class(search: &SearchResult, is_free: &dyn Fn(&str) -> bool) -> GeneratedClass {
    let name = failing_class_name(search, "Rejections", is_free);
    failing_class(name, &REJECTIONS_COMMENT, search, Defect::is_rejection)
}

/// Whether a source is one of our classes of defects or rejections.
pub fn is_meant_to_fail(source: &str) -> bool {
    source.contains(DEFECTS_COMMENT[0]) || source.contains(REJECTIONS_COMMENT[0])
}

/// No build runs a class whose name does not end in `Test`.
fn failing_class_name(search: &SearchResult, suffix: &'static str, is_free: &dyn Fn(&str) -> bool) -> String {
    let names = class_names(&search.target.class, suffix, suffix);
    names.map(|name| name.trim_end_matches("Test").to_owned()).find(|name| is_free(name)).unwrap_or_default()
}

fn failing_class(
    name: String,
    comment: &'static [&'static str],
    search: &SearchResult,
    belongs_here: fn(&Defect) -> bool,
) -> GeneratedClass {
    let mut class = GeneratedClass::new(name.into(), comment, Oracle::ErrorRevealing);
    let mut taken_names = BTreeSet::new();
    for (number, draft) in search.defects.iter().enumerate() {
        if belongs_here(&draft.defect) {
            let mut test_case = draft.test_case.clone();
            test_case.name = numbered(&test_case.name, |name| taken_names.insert(name.to_owned()));
            class.tests.insert(number, GeneratedTest { test_case, method: None });
        }
    }
    class
}
