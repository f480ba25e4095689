//! The steps of the proof, in their order.

use std::path::Path;

use firsthand_sequences::{GeneratedClass, GeneratedClasses, TestCaseWriter};
use firsthand_testwriter::prove::{self, DropReason, DropReasons, Harness, ProposedTest, TestTrace};
use firsthand_testwriter::read::{TestClasses, Types};
use firsthand_testwriter::write::Conventions;
use firsthand_worker::{Result, Test};

use super::class_result::ProvenClasses;
use super::new_classes::{defects_class, regression_class, rejections_class};
use crate::class_search::SearchResult;
use crate::results::ClassResult;

/// One result for each search. `is_taken` says whether a new test class may not have a binary name.
pub fn prove_all(
    harness: &Harness<'_>,
    existing_tests: &TestClasses,
    searches: &[SearchResult],
    is_taken: &dyn Fn(&str) -> bool,
) -> Result<Vec<ClassResult>> {
    let context = harness.context;
    let analysis = context.analysis;
    let release = harness.supervisor.release();

    // The new tests follow the conventions of one existing test, the model.
    let targets: Vec<&str> = searches.iter().map(|search| search.target.class.as_str()).collect();
    let model = existing_tests.model(analysis, &|recording| context.is_own(recording), &targets);
    let types = Types::new(harness.compiler, harness.bytecode);
    let model_scope = model.map(|model| analysis.traces.scope(model));
    let mut conventions = Conventions::of(model_scope, harness.compiler, existing_tests, &types)?;
    if release >= 8 {
        conventions.style.prefer_assert_throws(&types);
    }
    let writer = TestCaseWriter { conventions: &conventions, types: &types, release };

    let is_free =
        |name: &str| !existing_tests.contains(name) && harness.bytecode.get(name).is_none() && !is_taken(name);
    let regression_classes = searches.iter().map(|search| regression_class(search, &is_free)).collect();
    let mut regression = GeneratedClasses::new(&writer, regression_classes);
    let proven =
        prove::prove(harness, &mut regression, &|tests, classes| drop_if_failing_alone(harness, tests, classes))?;
    let failing = prove_failing(harness, &writer, searches, &is_free)?;

    let proposed = proven.classes.iter().flat_map(|class| &class.proposed_tests);
    let proven_tests = proposed.map(|proposed| proposed.test.clone()).collect();
    let has_findings = model.is_some() && searches.iter().any(|search| !search.target.findings.is_empty());
    let trace = if has_findings { trace_if_any(harness, proven_tests, &proven.folder)? } else { None };

    let file_of = |class: &GeneratedClass| {
        let text = class.text(&writer)?;
        Some(conventions.file(class.name.clone(), text, model, analysis, existing_tests, context.project()))
    };
    let mut results = Vec::new();
    for (position, search) in searches.iter().enumerate() {
        let classes = ProvenClasses {
            search,
            writer: &writer,
            regression: &regression.classes[position],
            defects: &failing[2 * position],
            rejections: &failing[2 * position + 1],
        };
        results.push(classes.result(analysis, trace.as_ref(), &file_of));
    }
    Ok(results)
}

/// For each search its class of defects and then that of rejections, with only the tests that do fail.
fn prove_failing(
    harness: &Harness<'_>,
    writer: &TestCaseWriter<'_>,
    searches: &[SearchResult],
    is_free: &dyn Fn(&str) -> bool,
) -> Result<Vec<GeneratedClass>> {
    let mut classes = Vec::new();
    for search in searches {
        classes.push(defects_class(search, is_free));
        classes.push(rejections_class(search, is_free));
    }
    let mut failing = GeneratedClasses::new(writer, classes);
    prove::prove(harness, &mut failing, &|_, _| Ok(DropReasons::new()))?;
    Ok(failing.classes)
}

/// Each test must pass with the project's classes loaded anew.
fn drop_if_failing_alone(
    harness: &Harness<'_>,
    proposed_tests: &[&ProposedTest],
    classes: &Path,
) -> Result<DropReasons> {
    let _stage = (harness.context.stages)("Proving each test alone", None);
    let tests: Vec<Test> = proposed_tests.iter().map(|proposed| proposed.test.clone()).collect();
    let passed = firsthand_mutate::pass_alone(harness.supervisor, classes, &tests, harness.timeout)?;
    let mut dropped = DropReasons::new();
    for (proposed, has_passed) in proposed_tests.iter().zip(passed) {
        if !has_passed {
            dropped.insert(proposed.id, DropReason::Flaky);
        }
    }
    Ok(dropped)
}

/// Runs the tests under the agent, which knows best what they call directly.
fn trace_if_any(harness: &Harness<'_>, tests: Vec<Test>, classes: &Path) -> Result<Option<TestTrace>> {
    if tests.is_empty() {
        return Ok(None);
    }
    Ok(Some(prove::trace(harness, tests, classes)?))
}
