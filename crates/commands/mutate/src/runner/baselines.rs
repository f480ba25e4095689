//! What each test has used outside its JVM while it ran unchanged.

use std::sync::Mutex;

use firsthand_project::lock;
use firsthand_worker::{Access, AccessKind, Footprint, Supervisor};
use rustc_hash::FxHashMap;

use super::protocol::{BaselineReport, TestCall, TestReport};
use crate::recorded_tests::TestId;

/// A job may write far more than this anyway, so less is not worth noting.
const NOTABLE_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub struct Baselines {
    supervisor: Supervisor,
    known: Mutex<Known>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct TestInFork {
    test: TestId,
    fork_number: usize,
}

#[derive(Debug, Default)]
struct Known {
    /// Most tests have none.
    footprints: FxHashMap<TestInFork, Footprint>,
    /// Whether the tests use other files or ports in each fork. Until that is seen, all forks count as the first.
    differs_by_fork: bool,
    /// Files that were read only once, so that any test may depend on them.
    shared_inputs: Footprint,
}

impl Baselines {
    pub fn new(supervisor: &Supervisor) -> Self {
        Self { supervisor: supervisor.clone(), known: Mutex::default() }
    }

    /// What these tests may use, on a worker of this lane.
    pub fn footprint(&self, lane: usize, tests: impl IntoIterator<Item = TestId>) -> Footprint {
        let known = lock(&self.known);
        let mut together = Footprint::default();
        if known.footprints.is_empty() {
            return together;
        }
        let fork_number = self.fork_number(&known, lane);
        for test in tests {
            if let Some(footprint) = known.footprints.get(&TestInFork { test, fork_number }) {
                together.add(footprint);
            }
        }
        together
    }

    /// `written_bytes` is what all the tests wrote together.
    pub fn add(&self, lane: usize, calls: &[TestCall], report: &BaselineReport, written_bytes: u64) {
        let mut known = lock(&self.known);
        let fork_number = self.fork_number(&known, lane);
        let of_set_up = footprint_of_passes(&report.set_up);
        known.shared_inputs.accesses.extend(read_once(&report.set_up, &of_set_up));
        for (call, test_report) in calls.iter().zip(&report.tests) {
            let mut footprint = footprint_of_passes(test_report);
            footprint.add(&of_set_up);
            known.shared_inputs.accesses.extend(read_once(test_report, &footprint));
            footprint.bytes = if written_bytes > NOTABLE_BYTES { written_bytes } else { 0 };
            if footprint != Footprint::default() {
                let key = TestInFork { test: call.test, fork_number };
                known.footprints.entry(key).or_default().add_repetition(&footprint);
            }
        }
    }

    /// From now on the kernel keeps these tests only from the checkout, and they never run beside each other.
    pub fn allow_native_writes(&self, lane: usize, tests: &[TestId]) {
        let mut known = lock(&self.known);
        let fork_number = self.fork_number(&known, lane);
        for &test in tests {
            let footprint = known.footprints.entry(TestInFork { test, fork_number }).or_default();
            footprint.accesses.insert(Access::new(AccessKind::Native, ""));
        }
    }

    /// From now on each fork has baselines of its own, or all have those of the first.
    pub fn set_differs_by_fork(&self, differs: bool) {
        lock(&self.known).differs_by_fork = differs;
    }

    /// Whether any test changes or reaches anything outside the scratch copy.
    pub fn has_outside_effects(&self) -> bool {
        lock(&self.known).footprints.values().any(|footprint| footprint.effects().next().is_some())
    }

    /// The data files among those that these tests have read, and among `more`. The tests are ascending.
    pub fn inputs_of(&self, tests: &[TestId], more: &Footprint) -> Footprint {
        let known = lock(&self.known);
        let mut together = more.clone();
        for (key, footprint) in &known.footprints {
            if tests.binary_search(&key.test).is_ok() {
                together.add(footprint);
            }
        }
        let is_own_data = |read: &&Access| !known.shared_inputs.accesses.contains(read) && !known.is_written(read);
        together.inputs().filter(is_own_data).cloned().collect()
    }

    pub fn shared_inputs(&self) -> Footprint {
        let known = lock(&self.known);
        known.shared_inputs.accesses.iter().filter(|read| !known.is_written(read)).cloned().collect()
    }

    fn fork_number(&self, known: &Known, lane: usize) -> usize {
        self.supervisor.fork_number(if known.differs_by_fork { lane } else { 0 })
    }
}

impl Known {
    /// Whether any test writes what this reads. That is state, as a database is, and differs after each run.
    fn is_written(&self, read: &Access) -> bool {
        self.footprints.values().flat_map(Footprint::effects).any(|effect| effect.meets(read))
    }
}

fn footprint_of_passes(report: &TestReport) -> Footprint {
    let mut together = Footprint::default();
    for pass in &report.passes {
        together.add_repetition(&pass.footprint);
    }
    together
}

/// With one pass it cannot be told what would be read again.
fn read_once(report: &TestReport, footprint: &Footprint) -> Vec<Access> {
    let is_in_pass =
        |pass: usize, read: &Access| report.passes.get(pass).is_some_and(|pass| pass.footprint.accesses.contains(read));
    footprint.inputs().filter(|read| is_in_pass(0, read) && !is_in_pass(1, read)).cloned().collect()
}
