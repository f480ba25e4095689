//! Writes the drafts of all classes down, and keeps the tests that stand their proof. All share each JVM of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use firsthand_analysis::{Analysis, MethodId};
use firsthand_sequences::{GeneratedClass, GeneratedClasses, GeneratedTest, TestCase, TestCaseWriter};
use firsthand_testwriter::environments::OtherEnvironments;
use firsthand_testwriter::prove::{self, DropReason, DropReasons, Harness, Oracle, ProposedTest, TestTrace};
use firsthand_testwriter::read::Types;
use firsthand_testwriter::write::{Conventions, class_names, numbered};
use firsthand_worker::{Compiler, Test};

use crate::subject::Drafts;
use crate::{Defect, DefectKind, Generated, Generator, Offer, Result, Target};

const PINS: [&str; 2] = [
    "Generated tests. They pin today's behaviour: they expect what the code was seen to do,",
    "right or wrong. Check each value before you keep them.",
];
const DEFECTS: [&str; 2] = [
    "Generated tests that fail today. Each shows a likely bug, or a broken contract or invariant.",
    "Move one to your tests once it passes.",
];
const REJECTIONS: [&str; 2] = [
    "Generated tests that fail today. Each breaks a precondition, and meets a runtime exception",
    "that its method does not declare. Most are as they should be.",
];

/// Whether a source is one of our classes of defects or rejections.
pub fn is_meant_to_fail(source: &str) -> bool {
    source.contains(DEFECTS[0]) || source.contains(REJECTIONS[0])
}

/// The new classes for one target. The number of a test is its position among the target's tests, or its defects.
struct NewClasses<'c> {
    passing: &'c GeneratedClass,
    defects: &'c GeneratedClass,
    rejections: &'c GeneratedClass,
}

impl Generator<'_> {
    /// `all` has the drafts of each target.
    pub(crate) fn offer(
        &self,
        compiler: &Compiler<'_>,
        environments: &OtherEnvironments,
        targets: &[Target],
        all: Vec<Drafts>,
        timeout: Duration,
        is_taken: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Generated>> {
        let (context, supervisor, bytecode) = (self.context, &self.supervisor, &self.bytecode);
        let analysis = context.analysis;
        let types = Types::new(compiler, bytecode);
        let subjects: Vec<&str> = targets.iter().map(|target| target.class.as_str()).collect();
        let model = self.test_classes.model(analysis, &|recording| context.is_own(recording), &subjects);
        let model_scope = model.map(|model| analysis.traces.scope(model));
        let mut conventions = Conventions::of(model_scope, compiler, &self.test_classes, &types)?;
        if supervisor.release() >= 8 {
            conventions.style.prefer_assert_throws(&types);
        }
        let writer = TestCaseWriter { conventions: &conventions, types: &types, release: supervisor.release() };
        let harness = Harness { context, supervisor, compiler, bytecode, environments, timeout };

        let is_free =
            |name: &String| !self.test_classes.contains(name) && bytecode.get(name).is_none() && !is_taken(name);
        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        for (subject, drafts) in subjects.iter().zip(&all) {
            passing.push(passing_class(subject, drafts, &is_free));
            failing.extend(failing_classes(subject, drafts, &is_free));
        }
        let mut passing = GeneratedClasses::new(&writer, passing);
        let proven = prove::prove(&harness, &mut passing, &|proposed_tests, classes| {
            pass_alone(&harness, proposed_tests, classes)
        })?;
        let mut failing = GeneratedClasses::new(&writer, failing);
        prove::prove(&harness, &mut failing, &|_, _| Ok(DropReasons::new()))?;

        let proposed_tests = proven.classes.iter().flat_map(|class| &class.proposed_tests);
        let tests: Vec<Test> = proposed_tests.map(|proposed| proposed.test.clone()).collect();
        let has_findings = model.is_some() && targets.iter().any(|target| !target.findings.is_empty());
        let trace =
            if has_findings && !tests.is_empty() { Some(prove::trace(&harness, tests, &proven.folder)?) } else { None };

        let file = |class: &GeneratedClass| {
            let text = class.text(&writer)?;
            Some(conventions.file(class.name.clone(), text, model, analysis, &self.test_classes, context.project()))
        };
        let mut generated = Vec::new();
        for (position, (target, drafts)) in targets.iter().zip(all).enumerate() {
            let classes = NewClasses {
                passing: &passing.classes[position],
                defects: &failing.classes[2 * position],
                rejections: &failing.classes[2 * position + 1],
            };
            let tests = classes.offers(&writer, &drafts);
            generated.push(Generated {
                class: target.class.clone(),
                file: file(classes.passing),
                closed: closed_findings(analysis, target, &tests, trace.as_ref()),
                findings: target.findings.len(),
                tests,
                defects: classes.shown_defects(&writer, &drafts),
                failing_files: [classes.defects, classes.rejections].into_iter().filter_map(file).collect(),
                dropped: classes.dropped(),
                refused: classes.refused(&drafts),
                open_probes: drafts.open_probes,
                live_mutants: drafts.live_mutants,
                steps: drafts.steps,
                stopped: drafts.stopped,
                obstacle: drafts.obstacle,
            });
        }
        Ok(generated)
    }
}

fn passing_class(subject: &str, drafts: &Drafts, is_free: &dyn Fn(&String) -> bool) -> GeneratedClass {
    let name = class_names(subject, "Generated", "Generated").find(is_free).unwrap_or_default();
    let mut class = GeneratedClass::new(name, &PINS, Oracle::Regression);
    let tests = drafts.tests.iter().map(|draft| GeneratedTest { test_case: draft.test_case.clone(), method: None });
    class.tests.extend(tests.enumerate());
    class
}

/// That of the defects, and that of the rejected preconditions.
fn failing_classes(subject: &str, drafts: &Drafts, is_free: &dyn Fn(&String) -> bool) -> [GeneratedClass; 2] {
    let class = |word: &'static str, comment: &'static [&'static str], of_rejections: bool| {
        // No build runs a class whose name does not end in `Test`.
        let mut names = class_names(subject, word, word).map(|name| name.trim_end_matches("Test").to_owned());
        let mut class = GeneratedClass::new(names.find(is_free).unwrap_or_default(), comment, Oracle::ErrorRevealing);
        let mut taken = BTreeSet::new();
        for (number, (defect, test_case)) in drafts.defects.iter().enumerate() {
            if (defect.kind == DefectKind::RejectedPrecondition) == of_rejections {
                let name = numbered(&test_case.name, |name| taken.insert(name.to_owned()));
                class
                    .tests
                    .insert(number, GeneratedTest { test_case: TestCase { name, ..test_case.clone() }, method: None });
            }
        }
        class
    };
    [class("Defects", &DEFECTS, false), class("Rejections", &REJECTIONS, true)]
}

/// Each test must pass with the project's classes loaded anew.
fn pass_alone(harness: &Harness<'_>, proposed_tests: &[&ProposedTest], classes: &Path) -> Result<DropReasons> {
    let _proving = (harness.context.stages)("Proving each test alone", None);
    let tests: Vec<Test> = proposed_tests.iter().map(|proposed| proposed.test.clone()).collect();
    let passed = firsthand_mutate::pass_alone(harness.supervisor, classes, &tests, harness.timeout)?;
    let failed = proposed_tests.iter().zip(passed).filter(|(_, has_passed)| !has_passed);
    Ok(failed.map(|(proposed, _)| (proposed.id, DropReason::Flaky)).collect())
}

/// The findings whose methods a new test calls directly. Our agent's `trace` of the tests knows that best.
fn closed_findings(
    analysis: &Analysis<'_>,
    target: &Target,
    tests: &[Offer],
    trace: Option<&TestTrace>,
) -> Vec<MethodId> {
    let is_closed = |id: &MethodId| {
        let class = analysis.classes[id.class].name.as_str();
        let method = [class, analysis[*id].name(), analysis[*id].descriptor()].map(str::to_owned);
        match trace {
            Some(trace) => trace.shows_call_of(&method),
            None => tests.iter().any(|test| test.calls.contains(&method)),
        }
    };
    target.findings.iter().copied().filter(is_closed).collect()
}

impl NewClasses<'_> {
    fn offers(&self, writer: &TestCaseWriter<'_>, drafts: &Drafts) -> Vec<Offer> {
        let offer = |(number, test): (&usize, &GeneratedTest)| {
            let draft = &drafts.tests[*number];
            Offer {
                method: writer.name_of(&test.test_case),
                statements: TestCase::count_statements(&test.test_case.statements),
                lines: draft.lines.iter().copied().collect(),
                probes: draft.probes,
                calls: draft.calls.clone(),
                kills: draft.kills.iter().map(|mutant| drafts.mutants[mutant - 1].clone()).collect(),
            }
        };
        self.passing.tests.iter().map(offer).collect()
    }

    /// Those that have a failing test, the worst first.
    fn shown_defects(&self, writer: &TestCaseWriter<'_>, drafts: &Drafts) -> Vec<Defect> {
        let mut shown = Vec::new();
        for class in [self.defects, self.rejections] {
            for (number, test) in &class.tests {
                let (defect, _) = &drafts.defects[*number];
                shown.push(Defect { test: (class.name.clone(), writer.name_of(&test.test_case)), ..defect.clone() });
            }
        }
        shown.sort_by_key(Defect::rank);
        shown
    }

    /// What the search has met, and what only a whole test has.
    fn refused(&self, drafts: &Drafts) -> BTreeMap<String, String> {
        let mut refused = drafts.refused.clone();
        for (number, what) in &self.passing.refused {
            refused.entry(drafts.tests[*number].test_case.name.clone()).or_insert(what.clone());
        }
        for (number, what) in self.defects.refused.iter().chain(&self.rejections.refused) {
            let (defect, _) = &drafts.defects[*number];
            refused.entry(defect.method.clone()).or_insert(what.clone());
        }
        refused
    }

    /// How many tests were given up, by the reason. A rejection that cannot be shown is no loss.
    fn dropped(&self) -> BTreeMap<String, usize> {
        let mut dropped = BTreeMap::new();
        for (flaw, tests) in &self.passing.dropped {
            *dropped.entry(flaw.to_string()).or_default() += tests;
        }
        for (flaw, tests) in &self.defects.dropped {
            *dropped.entry(format!("would show a defect, but {flaw}")).or_default() += tests;
        }
        dropped
    }
}
