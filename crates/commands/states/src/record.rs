//! Runs the tests that use a class again under a watch, and holds their outcomes against the recorded ones.

use std::collections::BTreeSet;
use std::time::Duration;

use firsthand_analysis::ScopeRef;
use firsthand_rundata::Outcome;
use firsthand_sequences::{CallLog, CallRecorder, RecorderOptions};
use firsthand_testwriter::syntax::simple_name;
use firsthand_worker::{Context, Selector};
use rustc_hash::FxHashMap;

use crate::subject::Subject;
use crate::{Extractor, Rerun, Result, TestName, choose};

/// For a JVM to start and build its suites.
const GRACE: Duration = Duration::from_secs(60);
/// A test may take so many times its recorded time, beyond the user's limit.
const SLOWDOWN: u32 = 20;

#[derive(Debug)]
pub struct Recorded {
    pub journal: CallLog,
    /// By the numbers that the journal has.
    pub names: Vec<TestName>,
    pub rerun: Rerun,
    /// The test whose style new ones follow.
    pub model: Option<ScopeRef>,
}

/// All the invocations that one selector runs.
struct Test {
    selector: Selector,
    scopes: Vec<ScopeRef>,
}

impl Extractor<'_> {
    pub(crate) fn record(&self, subject: &Subject) -> Result<Recorded> {
        let Context { analysis, stages, .. } = self.context;
        let wishes = self.wishes;
        let (tests, scope) = (self.tests_of(subject), |at: &ScopeRef| analysis.traces.scope(*at));
        let name = |test: &Test| {
            let first = scope(&test.scopes[0]);
            let label = self.roster.number_of(test.scopes[0]).map(|at| self.roster.tests[at].label.clone());
            let name = label.filter(|_| test.scopes.len() == 1).unwrap_or_else(|| match &*test.selector.method {
                "" => "*".to_owned(),
                method => format!("{method}[*]"),
            });
            TestName { class: first.class.clone(), name }
        };
        let names: Vec<_> = tests.iter().map(name).collect();
        let has = |test: usize, outcomes: &[Outcome]| {
            tests[test].scopes.iter().any(|it| outcomes.contains(&scope(it).outcome))
        };
        let (red, rest): (Vec<_>, Vec<_>) =
            (0..tests.len()).partition(|at| has(*at, &[Outcome::Failed, Outcome::Unfinished]));
        let green: Vec<_> =
            rest.into_iter().filter(|at| has(*at, &[Outcome::Passed])).map(|at| (at, &tests[at].selector)).collect();

        let watched = RecorderOptions {
            class: &subject.name,
            methods: &subject.methods,
            observers: &subject.pure,
            suppliers: &self.suppliers(subject),
            ignored_fields: &wishes.ignored_fields,
        };
        let watch = CallRecorder::new(self.supervisor, &self.bytecode, &watched)?;
        let longest = tests.iter().flat_map(|test| &test.scopes).map(|it| scope(it).micros).max().unwrap_or(0);
        let patience = GRACE.max(wishes.timeout) + SLOWDOWN * Duration::from_micros(longest);
        let tick = stages("Running the tests under a watch", Some(green.len()));
        let passed = watch.run(&green, patience, &*tick)?;
        let failed: Vec<_> = green.iter().filter(|(at, _)| !passed.contains(at)).copied().collect();
        // All of them, since a test may need those before it.
        let unwatched = if failed.is_empty() { BTreeSet::new() } else { watch.run_unwatched(&green, patience)? };
        let (disturbed, failed_again): (Vec<_>, Vec<_>) =
            failed.iter().map(|it| it.0).partition(|at| unwatched.contains(at));

        let listed = |all: Vec<usize>| Vec::from_iter(BTreeSet::from_iter(all.into_iter().map(|at| names[at].clone())));
        let ran = |at: &usize| tests[*at].scopes.iter().filter(|it| scope(it).outcome == Outcome::Passed).count();
        let rerun = Rerun {
            passed: passed.iter().map(ran).sum(),
            failed_before: listed(red),
            failed_again: listed(failed_again),
            disturbed: listed(disturbed),
        };
        let own = simple_name(&subject.name);
        let model = passed.iter().min_by_key(|at| {
            let class = &names[**at].class;
            (
                self.test_classes.source(class).is_none(),
                !simple_name(class).contains(own),
                class.contains('$'),
                simple_name(class).len(),
            )
        });
        let model = model.map(|at| tests[*at].scopes[0]);
        Ok(Recorded { journal: watch.call_log(&|test| passed.contains(&test)), names, rerun, model })
    }

    /// Each runs inside its outermost suite, as it did when it was recorded.
    fn tests_of(&self, subject: &Subject) -> Vec<Test> {
        let analysis = self.context.analysis;
        let (mut tests, mut numbers) = (Vec::<Test>::new(), FxHashMap::default());
        let mut groups = FxHashMap::default();
        for scope in choose::tests(analysis, subject.position, &|recording| self.context.is_own(recording)) {
            let run = &analysis.traces.recordings[scope.recording].run;
            let groups = groups.entry(scope.recording).or_insert_with(|| self.suites.groups(run));
            let id = analysis.traces.scope(scope).id;
            let Some(group) = groups.iter().find(|group| group.tests.iter().any(|test| test.id == id)) else {
                continue;
            };
            let selector = group.outermost_selector.clone();
            let at = *numbers.entry(selector.clone()).or_insert_with(|| {
                tests.push(Test { selector, scopes: Vec::new() });
                tests.len() - 1
            });
            tests[at].scopes.push(scope);
        }
        tests
    }

    /// Where arguments come from: the classes that those tests call, and those that the methods take.
    fn suppliers(&self, subject: &Subject) -> BTreeSet<String> {
        let analysis = self.context.analysis;
        let called = choose::traces(analysis, subject.position).into_iter().flat_map(|it| self.calls.methods_of(it));
        let called: BTreeSet<_> = called.map(|method| method.class).collect();
        let taken = subject.methods.iter().flat_map(|it| it.member.parameters());
        called.into_iter().map(|class| analysis.classes[class].name.to_string()).chain(taken).collect()
    }
}
