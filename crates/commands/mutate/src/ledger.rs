//! Turns rulings into lines of the history, and tells which of its lines still hold.

use firsthand_analysis::{Analysis, MethodId};
use firsthand_mutants::{LeftOut, Mutant, Unfit, Verdict};
use firsthand_worker::AccessKind;
use rustc_hash::FxHashSet;

use crate::fingerprint::{hex, identity, mix, sum};
use crate::history::{Entry, History, Line};
use crate::inputs::{DataFiles, Input};
use crate::judge::Lessons;
use crate::roster::{TestId, is_unrecorded};
use crate::suite::Suite;

/// A test of one of the suites.
pub type Detector = (usize, TestId);

#[derive(Debug)]
pub struct Ledger<'l> {
    analysis: &'l Analysis<'l>,
    suites: &'l [Suite<'l>],
    of_all_tests: u64,
    /// The `--timeout` of this run, in seconds. `None` if it runs no tests, as a merge or a gate does not. Its own
    /// variables then have no bearing on any verdict.
    timeout: Option<u64>,
    /// For each suite.
    pub data_files: Vec<DataFiles>,
}

impl<'l> Ledger<'l> {
    pub fn new(analysis: &'l Analysis<'l>, suites: &'l [Suite<'l>], timeout: Option<u64>) -> Self {
        let of_all_tests = sum(suites.iter().flat_map(|suite| suite.fingerprints.of_test.iter().copied()));
        let data_files = suites.iter().map(|suite| DataFiles::of(suite.project)).collect();
        Self { analysis, suites, of_all_tests, timeout, data_files }
    }

    /// `inputs` name lists of data files.
    pub fn line(
        &self,
        mutant: &Mutant,
        verdict: Verdict,
        by: Option<Detector>,
        stateful: bool,
        inputs: Vec<String>,
    ) -> Line {
        let basis = self.basis(mutant.method, by, stateful);
        let by = by.map(|by| self.identity(by));
        let stateful = stateful && by.is_none();
        let waited = self.timeout.filter(|_| matches!(verdict, Verdict::TimedOut { .. }));
        Line::Mutant(Entry { mutant: self.key(mutant), verdict, basis, stateful, by, inputs: Some(inputs), waited })
    }

    /// The line that takes a test's kills away.
    pub fn line_against(&self, test: Detector) -> Line {
        Line::Distrust { distrusted: self.identity(test) }
    }

    fn identity(&self, (suite, test): Detector) -> String {
        hex(identity(self.suites[suite].roster.get(test)))
    }

    /// The lists of data files of which none has changed.
    pub fn holding_inputs<'h>(&self, history: &'h History) -> FxHashSet<&'h str> {
        let holding = history.inputs.iter().filter(|(_, inputs)| {
            let matters = |input: &&Input| input.access != AccessKind::Variable || self.timeout.is_some();
            self.data_files.iter().any(|files| inputs.iter().filter(matters).all(|input| files.is_unchanged(input)))
        });
        holding.map(|(id, _)| id.as_str()).collect()
    }

    /// The latest verdict that no change since can have affected.
    pub fn verdict(&self, history: &History, holding_inputs: &FxHashSet<&str>, mutant: &Mutant) -> Option<Verdict> {
        let has_same_data = |entry: &Entry| {
            entry.inputs.as_ref().is_some_and(|ids| ids.iter().all(|id| holding_inputs.contains(id.as_str())))
        };
        let has_same_code = |entry: &Entry| match &entry.by {
            Some(by) => self.detectors(by).any(|by| self.basis(mutant.method, Some(by), false) == entry.basis),
            None => self.basis(mutant.method, None, entry.stateful) == entry.basis,
        };
        // With more time, a slow mutant may survive.
        let had_the_time = |entry: &Entry| entry.waited.zip(self.timeout).is_none_or(|(waited, given)| waited >= given);
        let holds = |entry: &&Entry| had_the_time(entry) && has_same_data(entry) && has_same_code(entry);
        Some(history.entries.get(&self.key(mutant))?.iter().rfind(holds)?.verdict.clone())
    }

    /// The tests that failed when they were recorded.
    pub fn failed_tests(&self) -> Vec<LeftOut> {
        let tests = self.suites.iter().flat_map(|suite| &suite.roster.tests);
        let failed = tests.filter(|test| Unfit::of(test.outcome) == Some(Unfit::Failed));
        failed.map(|test| LeftOut { test: test.name.clone(), why: Unfit::Failed }).collect()
    }

    /// The tests that once detected mutants of these methods are tried first.
    pub fn lessons(&self, history: &History, suite: usize, methods: impl Iterator<Item = MethodId>) -> Lessons {
        let mut lessons = Lessons::default();
        for method in methods {
            let start = self.method_key(method);
            let entries = history.entries.range(start.clone()..).take_while(|(key, _)| key.starts_with(&start));
            let known = entries.flat_map(|(_, all)| all).filter_map(|entry| entry.by.as_deref());
            let tests = known.flat_map(|by| self.detectors(by)).filter(|(own, _)| *own == suite);
            tests.for_each(|(_, test)| lessons.note_killer(method, test));
        }
        lessons
    }

    fn detectors(&self, identity: &str) -> impl Iterator<Item = Detector> {
        let identity = u64::from_str_radix(identity, 16).ok();
        let found = move |(number, suite): (usize, &Suite<'_>)| Some((number, *suite.identities.get(&identity?)?));
        self.suites.iter().enumerate().filter_map(found)
    }

    /// A mutant stays detected while its class and that one test are the same. It stays undetected only while all tests
    /// that could come near it are.
    fn basis(&self, method: MethodId, by: Option<Detector>, stateful: bool) -> String {
        let all = || self.suites.iter().map(|suite| &suite.fingerprints);
        let tests = match by {
            Some((suite, test)) => self.suites[suite].fingerprints.of_test[test as usize],
            None if stateful || is_unrecorded(&self.analysis[method]) => self.of_all_tests,
            None => sum(all().map(|it| it.of_tests_entering(self.analysis, method))),
        };
        hex(mix(&[all().next().map_or(0, |it| it.of_class[method.class]), tests]))
    }

    pub fn method_key(&self, id: MethodId) -> String {
        let method = &self.analysis[id];
        format!("{} {}{} ", self.analysis.classes[id.class].name, method.name(), method.descriptor())
    }

    fn key(&self, Mutant { method, mutation }: &Mutant) -> String {
        format!("{}{} {}", self.method_key(*method), mutation.places[0], mutation.operator.name())
    }
}
