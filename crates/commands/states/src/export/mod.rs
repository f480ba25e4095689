//! Writes tests for the gaps, and keeps those that stand their proof.

mod drafts;
mod names;
mod screen;

use std::collections::BTreeMap;

use firsthand_analysis::ScopeRef;
use firsthand_report::count;
use firsthand_sequences::{GeneratedClass, GeneratedClasses, TestCaseWriter};
use firsthand_testwriter::TestFile;
use firsthand_testwriter::environments::OtherEnvironments;
use firsthand_testwriter::prove::{self, Harness, Oracle, ProposedTest};
use firsthand_testwriter::read::Types;
use firsthand_testwriter::write::{Conventions, class_names};
use firsthand_worker::Compiler;

use crate::space::Space;
use crate::{Extractor, Machine, Refused, Result};

const COMMENT: [&str; 2] = [
    "These tests take transitions that no other test does. They pin today's behaviour:",
    "they expect what the code was seen to do. Check each value before you keep them.",
];

impl Extractor<'_> {
    /// Names each proven test in the gaps that it closes. `model` is the test whose style they follow.
    pub(crate) fn export(
        &self,
        space: &Space<'_>,
        machines: &mut [Machine],
        model: Option<ScopeRef>,
        is_taken: &dyn Fn(&str) -> bool,
        notes: &mut Vec<String>,
        refused: &mut Vec<Refused>,
    ) -> Result<Option<TestFile>> {
        let context = self.context;
        let drafts = drafts::for_gaps(space, machines, self.wishes.max_tests);
        let Some(model) = model.filter(|_| !drafts.is_empty()) else { return Ok(None) };

        let reading = (context.stages)("Reading the tests' style", None);
        let compiler = self.compiler()?;
        let types = Types::new(compiler, &self.bytecode);
        let conventions =
            Conventions::of(Some(context.analysis.traces.scope(model)), compiler, &self.test_classes, &types)?;
        let writer = TestCaseWriter { conventions: &conventions, types: &types, release: self.supervisor.release() };
        let environments = &OtherEnvironments::new(
            self.supervisor,
            compiler,
            &self.bytecode,
            &[&space.subject.name],
            self.wishes.timeout,
        )?;
        drop(reading);

        let is_free =
            |name: &String| !self.test_classes.contains(name) && self.bytecode.get(name).is_none() && !is_taken(name);
        let name = class_names(&space.subject.name, "States", "States").find(is_free).unwrap_or_default();
        let mut class = GeneratedClass::new(name, &COMMENT, Oracle::Regression);
        class.tests.extend(drafts.iter().map(|draft| draft.test.clone()).enumerate());
        let harness = Harness {
            context,
            supervisor: self.supervisor,
            compiler,
            bytecode: &self.bytecode,
            environments,
            timeout: self.wishes.timeout,
        };
        let class = proven(&harness, &writer, class)?;

        notes.extend(notes_on_dropped(&class));
        refused.extend(class.refused.iter().map(|(number, what)| Refused {
            method: drafts[*number].test.method.as_ref().map(|[_, name, _]| name.clone()).unwrap_or_default(),
            what: what.clone(),
        }));
        for gap in machines.iter_mut().flat_map(|machine| &mut machine.transitions) {
            let closing = class.tests.iter().find(|(number, _)| gap.moves.contains(&drafts[**number].taken));
            gap.new_test = closing.map(|(_, test)| writer.name_of(&test.test_case));
        }
        let Some(text) = class.text(&writer) else { return Ok(None) };
        Ok(Some(conventions.file(
            class.name,
            text,
            Some(model),
            context.analysis,
            &self.test_classes,
            context.project(),
        )))
    }

    /// It is started for the first class that has gaps.
    fn compiler(&self) -> Result<&Compiler<'_>> {
        if let Some(compiler) = self.compiler.get() {
            return Ok(compiler);
        }
        let compiler = self.supervisor.compiler()?;
        Ok(self.compiler.get_or_init(|| compiler))
    }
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
    for (flaw, tests) in &class.dropped {
        *by_reason.entry(flaw.to_string()).or_default() += tests;
    }
    by_reason.iter().map(|(reason, tests)| format!("Dropped {} that {reason}.", count(*tests, "new test"))).collect()
}
