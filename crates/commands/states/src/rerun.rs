//! Runs the tests that use a class again to record their calls, and holds their outcomes against the earlier ones.

use std::collections::BTreeSet;
use std::time::Duration;

use firsthand_analysis::ScopeRef;
use firsthand_rundata::Outcome;
use firsthand_sequences::{CallLog, CallRecorder, RecorderOptions};
use firsthand_testwriter::syntax::simple_name;
use firsthand_worker::{Result, Selector};
use rustc_hash::FxHashMap;

use crate::classes::{tests_using, traces_through};
use crate::extractor::Extractor;
use crate::model::{TestName, TestOutcomes};
use crate::subject::Subject;

/// For a JVM to start and build its suites.
const START_UP_TIME: Duration = Duration::from_secs(60);
/// A test may take so many times its recorded time, beyond the user's limit.
const TIMEOUT_FACTOR: u32 = 20;

pub fn record_calls(extractor: &Extractor<'_>, subject: &Subject) -> Result<Recorded> {
    let tests = tests_of(extractor, subject);
    let mut failed_before = BTreeSet::new();
    let mut to_run = Vec::new();
    for (number, test) in tests.iter().enumerate() {
        if test.count(Outcome::Failed, extractor) + test.count(Outcome::Unfinished, extractor) > 0 {
            failed_before.insert(test.name(extractor));
        } else if test.count(Outcome::Passed, extractor) > 0 {
            to_run.push((number, &test.selector));
        }
    }

    let recorder_options = RecorderOptions {
        class: &subject.name,
        methods: &subject.methods,
        observers: &subject.pure_observers,
        suppliers: &argument_suppliers(extractor, subject),
        ignored_fields: &extractor.options.machines.ignored_fields(),
    };
    let recorder = CallRecorder::new(extractor.supervisor, &extractor.bytecode, &recorder_options)?;
    let timeout = timeout_for(extractor, &tests);
    let tick = (extractor.context.stages)("Running the tests under a watch", Some(to_run.len()));
    let passed = recorder.run(&to_run, timeout, &*tick)?;

    let failed: Vec<usize> = to_run.iter().map(|(number, _)| *number).filter(|test| !passed.contains(test)).collect();
    let mut failed_again = BTreeSet::new();
    let mut disturbed = BTreeSet::new();
    if !failed.is_empty() {
        // All of them, since a test may need those before it.
        let passed_unrecorded = recorder.run_unwatched(&to_run, timeout)?;
        for number in failed {
            let list = if passed_unrecorded.contains(&number) { &mut disturbed } else { &mut failed_again };
            list.insert(tests[number].name(extractor));
        }
    }

    let passed_tests: Vec<&Test> = passed.iter().map(|number| &tests[*number]).collect();
    Ok(Recorded {
        call_log: recorder.call_log(&|test| passed.contains(&test)),
        test_names: tests.iter().map(|test| test.name(extractor)).collect(),
        outcomes: TestOutcomes {
            passed: passed_tests.iter().map(|test| test.count(Outcome::Passed, extractor)).sum(),
            failed_before: failed_before.into_iter().collect(),
            failed_again: failed_again.into_iter().collect(),
            disturbed: disturbed.into_iter().collect(),
        },
        model_test: model_test(extractor, subject, &passed_tests),
    })
}

#[derive(Debug)]
pub struct Recorded {
    pub call_log: CallLog,
    /// By the numbers that the log has.
    pub test_names: Vec<TestName>,
    pub outcomes: TestOutcomes,
    /// The test whose style new ones follow.
    pub model_test: Option<ScopeRef>,
}

struct Test {
    selector: Selector,
    /// All that the selector runs, as they were recorded.
    invocations: Vec<ScopeRef>,
}

impl Test {
    /// Of its invocations.
    fn count(&self, outcome: Outcome, extractor: &Extractor<'_>) -> usize {
        let traces = &extractor.context.analysis.traces;
        self.invocations.iter().filter(|invocation| traces.scope(**invocation).outcome == outcome).count()
    }

    fn name(&self, extractor: &Extractor<'_>) -> TestName {
        let first = self.invocations[0];
        let name = match extractor.test_index.number_of(first) {
            Some(number) if self.invocations.len() == 1 => extractor.test_index.tests[number].label.clone(),
            _ if self.selector.method.is_empty() => "*".to_owned(),
            _ => format!("{}[*]", self.selector.method),
        };
        TestName { class: extractor.context.analysis.traces.scope(first).class.to_string(), name }
    }
}

/// Each runs inside its outermost suite, as it did when it was recorded.
fn tests_of(extractor: &Extractor<'_>, subject: &Subject) -> Vec<Test> {
    let context = extractor.context;
    let traces = &context.analysis.traces;
    let mut tests: Vec<Test> = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut groups_by_recording = FxHashMap::default();
    for invocation in tests_using(context.analysis, subject.position, |recording| context.is_own(recording)) {
        let run = &traces.recordings[invocation.recording].run;
        let groups = groups_by_recording.entry(invocation.recording).or_insert_with(|| extractor.suites.groups(run));
        let id = traces.scope(invocation).id;
        let Some(group) = groups.iter().find(|group| group.tests.iter().any(|test| test.id == id)) else { continue };
        let selector = group.outermost_selector.clone();
        let number = *numbers.entry(selector.clone()).or_insert_with(|| {
            tests.push(Test { selector, invocations: Vec::new() });
            tests.len() - 1
        });
        tests[number].invocations.push(invocation);
    }
    tests
}

/// Where arguments come from: the classes that those tests call, and those that the methods take.
fn argument_suppliers(extractor: &Extractor<'_>, subject: &Subject) -> BTreeSet<String> {
    let analysis = extractor.context.analysis;
    let mut called = BTreeSet::new();
    for trace in traces_through(analysis, subject.position) {
        called.extend(extractor.direct_calls.methods_of(trace).iter().map(|method| method.class));
    }
    let mut suppliers: BTreeSet<String> =
        called.into_iter().map(|class| analysis.classes[class].name.to_string()).collect();
    suppliers.extend(subject.methods.iter().flat_map(|method| method.member.parameters()));
    suppliers
}

fn timeout_for(extractor: &Extractor<'_>, tests: &[Test]) -> Duration {
    let traces = &extractor.context.analysis.traces;
    let invocations = tests.iter().flat_map(|test| &test.invocations);
    let longest_micros = invocations.map(|invocation| traces.scope(*invocation).micros).max().unwrap_or(0);
    START_UP_TIME.max(extractor.options.limits.timeout.get()) + TIMEOUT_FACTOR * Duration::from_micros(longest_micros)
}

/// The best has its source at hand, and is in a top-level class with a short name like the subject's.
fn model_test(extractor: &Extractor<'_>, subject: &Subject, passed: &[&Test]) -> Option<ScopeRef> {
    passed.iter().map(|test| test.invocations[0]).min_by_key(|invocation| {
        let class = &extractor.context.analysis.traces.scope(*invocation).class;
        let lacks_source = extractor.test_classes.source(class).is_none();
        let is_named_otherwise = !simple_name(class).contains(simple_name(&subject.name));
        (lacks_source, is_named_otherwise, class.contains('$'), simple_name(class).len())
    })
}
