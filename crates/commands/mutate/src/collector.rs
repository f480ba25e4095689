//! Takes one project's outcomes, and writes each verdict to the history as soon as it is final.

use std::sync::Mutex;

use firsthand_mutants::{LeftOut, LeftOutReason, Mutant, Verdict};
use firsthand_project::lock;
use firsthand_worker::Result;

use crate::history::{HistoryWriter, IncrementalAnalysis, NewVerdict, SuiteTest};
use crate::progress::Progress;
use crate::recorded_tests::TestId;
use crate::suite::Suite;
use crate::tester::Outcome;
use crate::unit::Listener;

/// A mutant, and what the projects so far have made of it.
#[derive(Debug, Clone)]
pub struct Pending<'m> {
    pub mutant: &'m Mutant,
    pub so_far: NewVerdict,
    /// Whether no later project can change that.
    pub is_final: bool,
}

#[derive(Debug)]
pub struct Collector<'c, 'm> {
    pub suites: &'c [Suite<'c>],
    /// The position of the project's.
    pub suite: usize,
    pub incremental: &'c IncrementalAnalysis<'c>,
    pub writer: &'c HistoryWriter,
    pub progress: &'c Progress,
    /// For each mutant, without this project and with it.
    pub before: &'c [Pending<'m>],
    pub after: Mutex<Vec<Pending<'m>>>,
    pub left_out: Mutex<Vec<LeftOut>>,
}

impl Pending<'_> {
    pub fn final_verdict(&self) -> Option<&Verdict> {
        self.is_final.then_some(&self.so_far.verdict)
    }
}

impl<'m> Collector<'_, 'm> {
    /// Gives what it replaces.
    fn set(&self, position: usize, new: Pending<'m>) -> Pending<'m> {
        let mut after = lock(&self.after);
        self.progress.replace(after[position].final_verdict(), new.final_verdict());
        std::mem::replace(&mut after[position], new)
    }
}

impl Listener for Collector<'_, '_> {
    fn on_outcome(&self, position: usize, outcome: Outcome) -> Result<()> {
        let mut input_ids = Vec::new();
        for reads in [&outcome.own_inputs, &outcome.shared_inputs] {
            if !reads.accesses.is_empty() {
                input_ids.push(self.incremental.store_inputs(self.writer, self.suite, reads)?);
            }
        }
        let here = NewVerdict {
            verdict: outcome.verdict,
            detected_by: outcome.detected_by.map(|test| SuiteTest { suite: self.suite, test }),
            changes_static_state: outcome.changes_static_state,
            input_ids,
        };
        let mutant = self.before[position].mutant;
        let so_far = combine(&self.before[position].so_far, here);
        let mut later_suites = self.suites[self.suite + 1..].iter();
        let is_final = so_far.detected_by.is_some() || !later_suites.any(|suite| suite.tests.is_entered(mutant.method));
        // What kept a test from running may be over by the next run.
        if is_final && !matches!(so_far.verdict, Verdict::Unjudged { .. }) {
            self.incremental.store(self.writer, mutant, so_far.clone())?;
        }
        self.set(position, Pending { mutant, so_far, is_final });
        Ok(())
    }

    fn on_withdrawn(&self, position: usize) -> Result<()> {
        let kill = self.set(position, self.before[position].clone());
        self.incremental.withdraw(self.writer, kill.mutant, kill.so_far)
    }

    fn on_left_out(&self, test: TestId, reason: LeftOutReason) -> Result<()> {
        // The recording has said that already.
        if matches!(reason, LeftOutReason::Failed | LeftOutReason::Aborted) {
            return Ok(());
        }
        let name = self.suites[self.suite].tests.get(test).name.clone();
        lock(&self.left_out).push(LeftOut { test: name, reason });
        self.incremental.store_distrust(self.writer, SuiteTest { suite: self.suite, test })
    }
}

/// What two projects' tests together make of a mutant.
fn combine(earlier: &NewVerdict, mut later: NewVerdict) -> NewVerdict {
    if later.detected_by.is_none() {
        later.input_ids.extend(earlier.input_ids.iter().cloned());
    }
    later.changes_static_state |= earlier.changes_static_state;
    match (&earlier.verdict, &mut later.verdict) {
        (Verdict::Survived { tests_run: earlier_tests }, Verdict::Survived { tests_run }) => {
            *tests_run += earlier_tests
        }
        (earlier, later) if precedence(earlier) > precedence(later) => *later = earlier.clone(),
        _ => {}
    }
    later
}

fn precedence(verdict: &Verdict) -> u8 {
    match verdict {
        Verdict::NoCoverage => 0,
        Verdict::Survived { .. } => 1,
        Verdict::Error { .. } | Verdict::Refused { .. } => 2,
        Verdict::Unjudged { .. } => 3,
        Verdict::Killed { .. } | Verdict::TimedOut { .. } => 4,
    }
}
