//! Writes tests for the gaps, and keeps those that stand their proof.

mod drafts;
mod names;

use std::collections::BTreeMap;

use firsthand_analysis::ScopeRef;
use firsthand_report::count;
use firsthand_sequences::{Pen, Script, ScriptClass, ScriptClasses};
use firsthand_testwriter::TestFile;
use firsthand_testwriter::prove::{self, Claim, Expects, Flaw, Lab, Source, Tried};
use firsthand_testwriter::read::Types;
use firsthand_testwriter::syntax::package_of;
use firsthand_testwriter::write::{Manner, class_names};
use firsthand_worker::{Compiler, Status};

use crate::space::Space;
use crate::{Extractor, Machine, Result};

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
    ) -> Result<Option<TestFile>> {
        let context = self.context;
        let drafts = drafts::for_gaps(space, machines, self.wishes.max_tests);
        let Some(model) = model.filter(|_| !drafts.is_empty()) else { return Ok(None) };

        let reading = (context.stages)("Reading the tests' style", None);
        let compiler = self.compiler()?;
        let types = Types::new(compiler, &self.bytecode);
        let manner = Manner::of(Some(context.analysis.traces.scope(model)), compiler, &self.test_classes, &types)?;
        let pen = Pen { manner: &manner, types: &types, release: self.supervisor.release() };
        drop(reading);

        let is_free =
            |name: &String| !self.test_classes.contains(name) && self.bytecode.get(name).is_none() && !is_taken(name);
        let name = class_names(&space.subject.name, "States", "States").find(is_free).unwrap_or_default();
        let mut class = ScriptClass::new(name, &COMMENT, Expects::Observed);
        class.tests.extend(drafts.iter().map(|draft| draft.test.clone()).enumerate());
        let lab = Lab {
            context,
            supervisor: self.supervisor,
            compiler,
            bytecode: &self.bytecode,
            secrets: &self.secrets,
            timeout: self.wishes.timeout,
        };
        let class = proven(&lab, &pen, class)?;

        notes.extend(notes_on_dropped(&class));
        for gap in machines.iter_mut().flat_map(|machine| &mut machine.transitions) {
            let closing = class.tests.iter().find(|(number, _)| gap.moves.contains(&drafts[**number].taken));
            gap.new_test = closing.map(|(_, test)| pen.name_of(&test.script));
        }
        let Some(text) = class.text(&pen) else { return Ok(None) };
        Ok(Some(manner.file(class.name, text, Some(model), context.analysis, &self.test_classes, context.project())))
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
fn proven(lab: &Lab<'_>, pen: &Pen<'_>, mut class: ScriptClass) -> Result<ScriptClass> {
    class.drop_unwritable(pen);
    screen(lab, pen, &mut class)?;
    let mut drafts = ScriptClasses::new(pen, vec![class]);
    let check_alone = |claims: &[&Claim], classes: &_| prove::check_methods(lab, claims, classes);
    prove::prove(lab, &mut drafts, &check_alone)?;
    Ok(drafts.classes.remove(0))
}

/// Drops the tests that fail a trial in bulk, which costs far less than their proof.
fn screen(lab: &Lab<'_>, pen: &Pen<'_>, class: &mut ScriptClass) -> Result<()> {
    let numbers: Vec<usize> = class.tests.keys().copied().collect();
    let sources: Vec<_> = class.tests.values().map(|test| source(pen, &class.name, &test.script)).collect();
    for (number, tried) in numbers.into_iter().zip(lab.try_out("Trying tests for the gaps", &sources)?) {
        match &*tried {
            // The proof tries it with raw types.
            Tried::DoesNotCompile(_) => {}
            Tried::Ran { here, .. } if here.status != Status::Passed => class.drop_test(number, Flaw::Fails),
            Tried::Ran { travels: true, sight, .. } if !sight.is_unsteady => {}
            Tried::Ran { .. } => class.drop_test(number, Flaw::Unsteady),
        }
    }
    Ok(())
}

fn source(pen: &Pen<'_>, class: &str, script: &Script) -> Source {
    Source::new(package_of(class), pen.manner.starter, |name| pen.file(name, &[], &[script]).unwrap_or_default())
}

fn notes_on_dropped(class: &ScriptClass) -> Vec<String> {
    let mut by_reason = BTreeMap::<String, usize>::new();
    for (flaw, tests) in &class.dropped {
        *by_reason.entry(flaw.to_string()).or_default() += tests;
    }
    by_reason.iter().map(|(reason, tests)| format!("Dropped {} that {reason}.", count(*tests, "new test"))).collect()
}
