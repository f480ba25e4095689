//! What each test has used outside its JVM while it ran unchanged.

use std::sync::Mutex;

use firsthand_worker::{Access, AccessKind, Footprint, Supervisor};
use rustc_hash::FxHashMap;

use crate::host::{Call, Row, Surveyed};
use crate::lock;
use crate::roster::TestId;

#[derive(Debug)]
pub struct Baselines {
    supervisor: Supervisor,
    known: Mutex<Known>,
}

#[derive(Debug, Default)]
struct Known {
    /// By the test and the number of the fork that it ran as. Most tests have none.
    footprints: FxHashMap<(TestId, usize), Footprint>,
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
    pub fn permit(&self, lane: usize, tests: impl IntoIterator<Item = TestId>) -> Footprint {
        let known = lock(&self.known);
        let mut permit = Footprint::default();
        if !known.footprints.is_empty() {
            let fork = self.fork(&known, lane);
            tests.into_iter().filter_map(|test| known.footprints.get(&(test, fork))).for_each(|own| permit.add(own));
        }
        permit
    }

    /// `bytes` is what all the tests wrote together.
    pub fn add(&self, lane: usize, calls: &[Call], surveyed: &Surveyed, bytes: u64) {
        let mut known = lock(&self.known);
        let fork = self.fork(&known, lane);
        let around = footprint_of(&surveyed.around);
        known.shared_inputs.accesses.extend(read_once(&surveyed.around, &around));
        for (call, row) in calls.iter().zip(&surveyed.tests) {
            let mut footprint = footprint_of(row);
            footprint.add(&around);
            known.shared_inputs.accesses.extend(read_once(row, &footprint));
            // A job may write far more than that anyway.
            footprint.bytes = if bytes > 1 << 20 { bytes } else { 0 };
            if footprint != Footprint::default() {
                known.footprints.entry((call.test, fork)).or_default().add_repetition(&footprint);
            }
        }
    }

    /// From now on the kernel keeps these tests only from the checkout, and they never run beside each other.
    pub fn allow_native_writes(&self, lane: usize, tests: &[TestId]) {
        let mut known = lock(&self.known);
        let fork = self.fork(&known, lane);
        for test in tests {
            known.footprints.entry((*test, fork)).or_default().accesses.insert(Access::new(AccessKind::Native, ""));
        }
    }

    /// From now on each fork has baselines of its own, or all have those of the first.
    pub fn tell_forks_apart(&self, differs: bool) {
        lock(&self.known).differs_by_fork = differs;
    }

    /// Whether any test changes or reaches anything outside the scratch copy.
    pub fn has_effects(&self) -> bool {
        lock(&self.known).footprints.values().any(|footprint| footprint.effects().next().is_some())
    }

    /// The data files among those that these tests have read, and those among `more`.
    pub fn inputs_of(&self, tests: &[TestId], more: &Footprint) -> Footprint {
        let known = lock(&self.known);
        let mut all = more.clone();
        for ((test, _), footprint) in &known.footprints {
            if tests.binary_search(test).is_ok() {
                all.add(footprint);
            }
        }
        all.inputs()
            .filter(|read| !known.shared_inputs.accesses.contains(read) && !known.is_changed(read))
            .cloned()
            .collect()
    }

    pub fn shared_inputs(&self) -> Footprint {
        let known = lock(&self.known);
        known.shared_inputs.accesses.iter().filter(|read| !known.is_changed(read)).cloned().collect()
    }

    fn fork(&self, known: &Known, lane: usize) -> usize {
        self.supervisor.fork_number(if known.differs_by_fork { lane } else { 0 })
    }
}

impl Known {
    /// Whether any test writes what this reads. That is state, as a database is, and differs after each run.
    fn is_changed(&self, read: &Access) -> bool {
        self.footprints.values().flat_map(Footprint::effects).any(|effect| effect.meets(read))
    }
}

fn footprint_of(row: &Row) -> Footprint {
    let mut all = Footprint::default();
    row.passes.iter().for_each(|pass| all.add_repetition(&pass.footprint));
    all
}

/// With one pass it cannot be told what would be read again.
fn read_once(row: &Row, whole: &Footprint) -> Vec<Access> {
    let again = row.passes.get(1).map(|pass| &pass.footprint.accesses);
    let is_once = |read: &&Access| {
        row.passes[0].footprint.accesses.contains(read) && again.is_none_or(|again| !again.contains(read))
    };
    whole.inputs().filter(is_once).cloned().collect()
}
