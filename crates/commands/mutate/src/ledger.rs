//! Turns rulings into lines of the history, and tells which of its lines still hold.

use firsthand_analysis::{Analysis, MethodId};
use firsthand_mutants::{LeftOut, Mutant, Unfit, Verdict};

use crate::fingerprint::{identity, mix, sum};
use crate::history::{Entry, History, Line};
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
}

impl<'l> Ledger<'l> {
    pub fn new(analysis: &'l Analysis<'l>, suites: &'l [Suite<'l>]) -> Self {
        let of_all_tests = sum(suites.iter().flat_map(|suite| suite.fingerprints.of_test.iter().copied()));
        Self { analysis, suites, of_all_tests }
    }

    pub fn line(&self, mutant: &Mutant, verdict: Verdict, by: Option<Detector>, stateful: bool) -> Line {
        let basis = self.basis(mutant.method, by, stateful);
        let by = by.map(|(suite, test)| hex(identity(self.suites[suite].roster.get(test))));
        Line::Mutant(Entry { mutant: self.key(mutant), verdict, basis, stateful: stateful && by.is_none(), by })
    }

    pub fn line_about(&self, (suite, test): Detector, why: Unfit) -> Line {
        let Suite { roster, fingerprints, .. } = &self.suites[suite];
        let left_out = LeftOut { test: roster.get(test).name.clone(), why };
        Line::Test { left_out, basis: hex(fingerprints.of_test[test as usize]) }
    }

    /// The latest verdict that no change since can have affected.
    pub fn verdict(&self, history: &History, mutant: &Mutant) -> Option<Verdict> {
        let is_usable = |(suite, test): &Detector| {
            !history.left_out.contains_key(&hex(self.suites[*suite].fingerprints.of_test[*test as usize]))
        };
        let holds = |entry: &&Entry| match &entry.by {
            Some(by) => {
                self.detectors(by).filter(is_usable).any(|by| self.basis(mutant.method, Some(by), false) == entry.basis)
            }
            None => self.basis(mutant.method, None, entry.stateful) == entry.basis,
        };
        Some(history.entries.get(&self.key(mutant))?.iter().rfind(holds)?.verdict.clone())
    }

    /// The tests that failed when they were recorded, and the unchanged ones that earlier runs could not use.
    pub fn left_out(&self, history: &History) -> Vec<LeftOut> {
        let tests = self.suites.iter().flat_map(|suite| suite.roster.tests.iter().zip(&suite.fingerprints.of_test));
        let left_out = tests.filter_map(|(test, fingerprint)| match Unfit::of(test.outcome) {
            Some(Unfit::Aborted) => None,
            Some(why) => Some(LeftOut { test: test.name.clone(), why }),
            None if history.left_out.is_empty() => None,
            None => history.left_out.get(&hex(*fingerprint)).cloned(),
        });
        left_out.collect()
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

fn hex(digest: u64) -> String {
    format!("{digest:016x}")
}
