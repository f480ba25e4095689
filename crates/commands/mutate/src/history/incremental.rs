//! Tells which verdicts of the history still hold, and stores new ones with all that they depend on.

use firsthand_analysis::{Analysis, MethodId};
use firsthand_mutants::{Mutant, Verdict};
use firsthand_project::digest::{hex, mix, of_text, sum};
use firsthand_worker::{AccessKind, Footprint, Result, Shard};
use rustc_hash::FxHashSet;

use super::data_files::DataFiles;
use super::format::{Entry, Input, Line};
use super::store::{History, HistoryWriter};
use crate::fingerprint::identity;
use crate::options::Options;
use crate::recorded_tests::{TestId, is_unrecorded};
use crate::suite::Suite;

#[derive(Debug)]
pub struct IncrementalAnalysis<'a> {
    analysis: &'a Analysis<'a>,
    suites: &'a [Suite<'a>],
    history: &'a History,
    /// `None` if no tests are run, as in a merge or a gate. This process's variables then have no bearing on any
    /// verdict, and nor has a timeout.
    options: Option<&'a Options>,
    /// For each suite.
    data_files: Vec<DataFiles>,
    fingerprint_of_all_tests: u64,
    /// The ids of the history's lists of data files in which nothing has changed.
    unchanged_inputs: FxHashSet<&'a str>,
}

/// A test of one of the suites.
#[derive(Debug, Clone, Copy)]
pub struct SuiteTest {
    pub suite: usize,
    pub test: TestId,
}

/// A verdict, with what the history needs to tell later whether it still holds.
#[derive(Debug, Clone)]
pub struct NewVerdict {
    pub verdict: Verdict,
    pub detected_by: Option<SuiteTest>,
    pub changes_static_state: bool,
    /// From [`IncrementalAnalysis::store_inputs`].
    pub input_ids: Vec<String>,
}

impl<'a> IncrementalAnalysis<'a> {
    pub fn new(
        analysis: &'a Analysis<'a>,
        suites: &'a [Suite<'a>],
        history: &'a History,
        options: Option<&'a Options>,
    ) -> Self {
        let data_files: Vec<_> = suites.iter().map(|suite| DataFiles::of(suite.project)).collect();
        let matters = |input: &&Input| input.access != AccessKind::Variable || options.is_some();
        let mut unchanged_inputs = FxHashSet::default();
        for (id, inputs) in &history.inputs {
            if data_files.iter().any(|files| inputs.iter().filter(matters).all(|input| files.is_unchanged(input))) {
                unchanged_inputs.insert(id.as_str());
            }
        }
        let fingerprint_of_all_tests = sum(suites.iter().flat_map(|suite| &suite.fingerprints.of_test).copied());
        Self { analysis, suites, history, options, data_files, fingerprint_of_all_tests, unchanged_inputs }
    }

    /// The latest verdict that no change since can have affected.
    pub fn stored_verdict(&self, mutant: &Mutant) -> Option<Verdict> {
        let entries = self.history.entries.get(&self.mutant_key(mutant))?;
        let holds = |entry: &&Entry| {
            self.had_enough_time(entry) && self.has_same_data(entry) && self.has_same_code(entry, mutant.method)
        };
        let latest = entries.iter().rfind(holds)?;
        let is_withdrawn = matches!(latest.verdict, Verdict::Unjudged { .. });
        (!is_withdrawn).then(|| latest.verdict.clone())
    }

    /// With more time, a slow mutant may survive.
    fn had_enough_time(&self, entry: &Entry) -> bool {
        match (entry.waited, self.options) {
            (Some(waited), Some(options)) => waited >= options.timeout.as_secs(),
            _ => true,
        }
    }

    fn has_same_data(&self, entry: &Entry) -> bool {
        let Some(ids) = &entry.inputs else { return false };
        ids.iter().all(|id| self.unchanged_inputs.contains(id.as_str()))
    }

    fn has_same_code(&self, entry: &Entry, method: MethodId) -> bool {
        match &entry.by {
            Some(identity) => self.tests_with(identity).any(|test| self.basis_if_detected(method, test) == entry.basis),
            None => self.basis_if_undetected(method, entry.stateful) == entry.basis,
        }
    }

    /// The tests of one suite that have ever detected a mutant of the method.
    pub fn earlier_killers(&self, suite: usize, method: MethodId) -> Vec<TestId> {
        let prefix = self.method_key(method);
        let of_method = self.history.entries.range(prefix.clone()..).take_while(|(key, _)| key.starts_with(&prefix));
        let identities = of_method.flat_map(|(_, entries)| entries).filter_map(|entry| entry.by.as_deref());
        let killers = identities.flat_map(|identity| self.tests_with(identity));
        killers.filter(|killer| killer.suite == suite).map(|killer| killer.test).collect()
    }

    /// All mutants of a method are in one shard.
    pub fn is_in_shard(&self, mutant: &Mutant, shard: Shard) -> bool {
        shard.contains(of_text(&self.method_key(mutant.method)))
    }

    pub fn store(&self, writer: &HistoryWriter, mutant: &Mutant, new: NewVerdict) -> Result<()> {
        let basis = match new.detected_by {
            Some(test) => self.basis_if_detected(mutant.method, test),
            None => self.basis_if_undetected(mutant.method, new.changes_static_state),
        };
        let waited = match new.verdict {
            Verdict::TimedOut { .. } => self.options.map(|options| options.timeout.as_secs()),
            _ => None,
        };
        writer.add(&Line::Mutant(Entry {
            mutant: self.mutant_key(mutant),
            verdict: new.verdict,
            basis,
            by: new.detected_by.map(|test| self.identity_of(test)),
            stateful: new.changes_static_state && new.detected_by.is_none(),
            inputs: Some(new.input_ids),
            waited,
        }))
    }

    /// Takes a stored verdict back, by a later line that holds for just as long.
    pub fn withdraw(&self, writer: &HistoryWriter, mutant: &Mutant, stored: NewVerdict) -> Result<()> {
        let verdict = Verdict::Unjudged { cause: "its killer may be flaky".to_owned() };
        self.store(writer, mutant, NewVerdict { verdict, ..stored })
    }

    /// Stores the data files that a suite's tests have read, and gives the id of that list.
    pub fn store_inputs(&self, writer: &HistoryWriter, suite: usize, reads: &Footprint) -> Result<String> {
        writer.add_inputs(self.data_files[suite].describe(reads))
    }

    /// Takes a test's kills away.
    pub fn store_distrust(&self, writer: &HistoryWriter, test: SuiteTest) -> Result<()> {
        writer.add(&Line::Distrust { distrusted: self.identity_of(test) })
    }

    /// A mutant stays detected while its class and that one test are the same.
    fn basis_if_detected(&self, method: MethodId, by: SuiteTest) -> String {
        self.basis(method, self.suites[by.suite].fingerprints.of_test[by.test])
    }

    /// It stays undetected only while its class and all tests that could come near it are.
    fn basis_if_undetected(&self, method: MethodId, changes_static_state: bool) -> String {
        if changes_static_state || is_unrecorded(&self.analysis[method]) {
            return self.basis(method, self.fingerprint_of_all_tests);
        }
        let entering = self.suites.iter().map(|suite| suite.fingerprints.of_tests_entering(self.analysis, method));
        self.basis(method, sum(entering))
    }

    fn basis(&self, method: MethodId, of_tests: u64) -> String {
        let of_class = self.suites.first().map_or(0, |suite| suite.fingerprints.of_class[method.class]);
        hex(mix(&[of_class, of_tests]))
    }

    fn identity_of(&self, SuiteTest { suite, test }: SuiteTest) -> String {
        hex(identity(self.suites[suite].tests.get(test)))
    }

    fn tests_with(&self, identity: &str) -> impl Iterator<Item = SuiteTest> {
        let identity = u64::from_str_radix(identity, 16).ok();
        (0..self.suites.len()).filter_map(move |suite| {
            let test = *self.suites[suite].by_identity.get(&identity?)?;
            Some(SuiteTest { suite, test })
        })
    }

    fn method_key(&self, id: MethodId) -> String {
        let method = &self.analysis[id];
        format!("{} {}{} ", self.analysis.classes[id.class].name, method.name(), method.descriptor())
    }

    fn mutant_key(&self, Mutant { method, mutation }: &Mutant) -> String {
        format!("{}{} {}", self.method_key(*method), mutation.places[0], mutation.operator.name())
    }
}
