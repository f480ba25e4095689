//! Writes tests for the gaps, and keeps those that stand their proof.

mod drafts;
mod names;
mod screen;

use std::collections::BTreeMap;

use firsthand_analysis::ScopeRef;
use firsthand_report::count;
use firsthand_sequences::{GeneratedClass, GeneratedClasses, TestCaseWriter};
use firsthand_testwriter::environments::OtherEnvironments;
use firsthand_testwriter::prove::{self, Harness, Oracle, ProposedTest};
use firsthand_testwriter::read::Types;
use firsthand_testwriter::write::{Conventions, class_names};
use firsthand_worker::Result;

use self::drafts::Draft;
use crate::concrete::ConcreteMachine;
use crate::extractor::Extractor;
use crate::model::{ClassMachines, Refused};

const COMMENT: [&str; 2] = [
    "These tests take transitions that no other test does. They pin today's behaviour:",
    "they expect what the code was seen to do. Check each value before you keep them.",
];

/// Gives the result its new tests, and names each in the gaps that it closes. They follow the style of `model_test`.
pub fn add_to(
    result: &mut ClassMachines,
    extractor: &Extractor<'_>,
    concrete: &ConcreteMachine<'_>,
    model_test: ScopeRef,
    is_taken: &dyn Fn(&str) -> bool,
) -> Result<()> {
    let Extractor { context, options, supervisor, .. } = *extractor;
    let drafts = drafts::for_gaps(concrete, &result.machines, options.limits.max_tests);
    if drafts.is_empty() {
        return Ok(());
    }
    let bytecode = &extractor.bytecode;
    let test_classes = &extractor.test_classes;
    let timeout = options.limits.timeout.get();

    let reading = (context.stages)("Reading the tests' style", None);
    let compiler = extractor.compiler()?;
    let types = Types::new(compiler, bytecode);
    let model_scope = context.analysis.traces.scope(model_test);
    let conventions = Conventions::of(Some(model_scope), compiler, test_classes, &types)?;
    let writer = TestCaseWriter { conventions: &conventions, types: &types, release: supervisor.release() };
    let environments = &OtherEnvironments::new(supervisor, compiler, bytecode, &[&result.class], timeout)?;
    drop(reading);

    let is_free = |name: &String| !test_classes.contains(name) && bytecode.get(name).is_none() && !is_taken(name);
    let name = class_names(&result.class, "States", "States").find(is_free).unwrap_or_default();
    let mut class = GeneratedClass::new(name.into(), &COMMENT, Oracle::Regression);
    class.tests.extend(drafts.iter().map(|draft| draft.test.clone()).enumerate());
    let harness = Harness { context, supervisor, compiler, bytecode, environments, timeout };
    let class = proven(&harness, &writer, class)?;

    result.notes.extend(notes_on_dropped(&class));
    result.refused.extend(refusals(&class, &drafts));
    for transition in result.machines.iter_mut().flat_map(|machine| &mut machine.transitions) {
        let closing = class.tests.iter().find(|(number, _)| transition.witnesses.contains(&drafts[**number].taken));
        transition.new_test = closing.map(|(_, test)| writer.name_of(&test.test_case));
    }
    if let Some(text) = class.text(&writer) {
        let file =
            conventions.file(class.name, text, Some(model_test), context.analysis, test_classes, context.project());
        result.new_tests = Some(file);
    }
    Ok(())
}

/// The class with only the tests that stand their proof.
fn proven(harness: &Harness<'_>, writer: &TestCaseWriter<'_>, mut class: GeneratedClass) -> Result<GeneratedClass> {
    class.drop_unwritable(writer);
    screen::screen(harness, writer, &mut class)?;
    let mut drafts = GeneratedClasses::new(writer, vec![class]);
    let check_alone =
        |proposed_tests: &[&ProposedTest], classes: &_| prove::check_methods(harness, proposed_tests, classes);
    prove::prove(harness, &mut drafts, &check_alone)?;
    Ok(drafts.classes.remove(0))
}

fn notes_on_dropped(class: &GeneratedClass) -> Vec<String> {
    let mut by_reason = BTreeMap::<String, usize>::new();
    for (reason, tests) in &class.dropped {
        *by_reason.entry(reason.to_string()).or_default() += tests;
    }
    by_reason.iter().map(|(reason, tests)| format!("Dropped {} that {reason}.", count(*tests, "new test"))).collect()
}

fn refusals(class: &GeneratedClass, drafts: &[Draft]) -> Vec<Refused> {
    let mut refusals = Vec::new();
    for (number, what) in &class.refused {
        let method = drafts[*number].test.method.as_ref().map(|method| method.name.clone()).unwrap_or_default();
        refusals.push(Refused { method, what: what.clone() });
    }
    refusals
}
