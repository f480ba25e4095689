//! Runs the mutants that have no verdict against each project's tests in turn, until one detects them.

use std::sync::Mutex;

use firsthand_mutants::{LeftOut, LeftOutReason, Mutant, Results, Verdict};
use firsthand_project::lock;
use firsthand_worker::{Code, Context, Result};

use crate::history::{HistoryWriter, IncrementalAnalysis, NewVerdict, SuiteTest};
use crate::options::Options;
use crate::recorded_tests::TestId;
use crate::suite::Suite;
use crate::tester::{Killers, Outcome};
use crate::unit::{Listener, MutationTestUnit};

#[derive(Debug)]
pub struct AllProjects<'r> {
    pub context: Context<'r>,
    pub options: &'r Options,
    /// Whether the tests are the project's own.
    pub code: Code,
    pub suites: &'r [Suite<'r>],
    pub incremental: &'r IncrementalAnalysis<'r>,
    pub writer: &'r HistoryWriter,
}

/// A mutant, and what the projects so far have made of it.
#[derive(Debug)]
struct Pending<'m> {
    mutant: &'m Mutant,
    so_far: NewVerdict,
}

impl AllProjects<'_> {
    /// Gives each mutant a verdict.
    pub fn complete(&self, results: &mut Results) -> Result<()> {
        loop {
            let mut left_out = self.run_pending(results)?;
            left_out.retain(|new| !results.left_out.iter().any(|known| known.test == new.test));
            let has_lost_kills = void_kills_of(&left_out, results);
            results.left_out.extend(left_out);
            if !has_lost_kills {
                return Ok(());
            }
        }
    }

    /// Gives the tests that have failed without a mutant.
    fn run_pending(&self, results: &mut Results) -> Result<Vec<LeftOut>> {
        let no_coverage = NewVerdict {
            verdict: Verdict::NoCoverage,
            detected_by: None,
            changes_static_state: false,
            input_ids: Vec::new(),
        };
        let mut pending = Vec::new();
        for result in results.mutants.iter().filter(|result| result.verdict.is_none()) {
            if self.last_suite_entering(&result.mutant).is_none() {
                self.incremental.store(self.writer, &result.mutant, no_coverage.clone())?;
            }
            pending.push(Pending { mutant: &result.mutant, so_far: no_coverage.clone() });
        }
        let mut left_out = Vec::new();
        for suite in 0..self.suites.len() {
            left_out.extend(self.run_suite(suite, &mut pending)?);
        }
        let verdicts: Vec<_> = pending.into_iter().map(|pending| pending.so_far.verdict).collect();
        for (result, verdict) in results.mutants.iter_mut().filter(|result| result.verdict.is_none()).zip(verdicts) {
            result.verdict = Some(verdict);
        }
        Ok(left_out)
    }

    fn run_suite(&self, position: usize, pending: &mut [Pending<'_>]) -> Result<Vec<LeftOut>> {
        let suite = &self.suites[position];
        let is_due = |pending: &&mut Pending<'_>| {
            !pending.so_far.verdict.is_detected() && suite.tests.is_entered(pending.mutant.method)
        };
        let due: Vec<_> = pending.iter_mut().filter(is_due).collect();
        if due.is_empty() {
            return Ok(Vec::new());
        }
        let mutants: Vec<_> = due.iter().map(|pending| pending.mutant).collect();
        let before: Vec<_> = due.iter().map(|pending| pending.so_far.clone()).collect();
        let collector = Collector {
            projects: self,
            suite: position,
            mutants: &mutants,
            before: &before,
            after: Mutex::new(before.clone()),
            left_out: Mutex::default(),
        };
        let unit = MutationTestUnit {
            context: self.context,
            options: self.options,
            code: self.code,
            suite,
            mutants: &mutants,
        };
        unit.run(self.earlier_killers(position, &mutants), &collector)?;
        for (pending, after) in due.into_iter().zip(lock(&collector.after).drain(..)) {
            pending.so_far = after;
        }
        Ok(std::mem::take(&mut lock(&collector.left_out)))
    }

    /// The tests that once detected mutants of these methods are tried first.
    fn earlier_killers(&self, suite: usize, mutants: &[&Mutant]) -> Killers {
        let mut methods: Vec<_> = mutants.iter().map(|mutant| mutant.method).collect();
        methods.dedup();
        let mut killers = Killers::default();
        for method in methods {
            for test in self.incremental.earlier_killers(suite, method) {
                killers.add(method, test);
            }
        }
        killers
    }

    fn last_suite_entering(&self, mutant: &Mutant) -> Option<usize> {
        self.suites.iter().rposition(|suite| suite.tests.is_entered(mutant.method))
    }
}

/// Also those from the history, or from an earlier project. Says whether there were any.
fn void_kills_of(left_out: &[LeftOut], results: &mut Results) -> bool {
    let mut has_voided = false;
    for result in &mut results.mutants {
        let killer = result.verdict.as_ref().and_then(Verdict::detecting_test);
        if left_out.iter().any(|left_out| Some(&left_out.test) == killer) {
            result.verdict = None;
            has_voided = true;
        }
    }
    has_voided
}

/// Takes one project's outcomes, and writes each verdict to the history as soon as it is final.
struct Collector<'c> {
    projects: &'c AllProjects<'c>,
    suite: usize,
    mutants: &'c [&'c Mutant],
    /// For each mutant, without this project and with it.
    before: &'c [NewVerdict],
    after: Mutex<Vec<NewVerdict>>,
    left_out: Mutex<Vec<LeftOut>>,
}

impl Listener for Collector<'_> {
    fn on_outcome(&self, position: usize, outcome: Outcome) -> Result<()> {
        let AllProjects { incremental, writer, .. } = self.projects;
        let mut input_ids = Vec::new();
        for reads in [&outcome.own_inputs, &outcome.shared_inputs] {
            if !reads.accesses.is_empty() {
                input_ids.push(incremental.store_inputs(writer, self.suite, reads)?);
            }
        }
        let here = NewVerdict {
            verdict: outcome.verdict,
            detected_by: outcome.detected_by.map(|test| SuiteTest { suite: self.suite, test }),
            changes_static_state: outcome.changes_static_state,
            input_ids,
        };
        let combined = combine(&self.before[position], here);
        let mutant = self.mutants[position];
        let is_final = combined.detected_by.is_some() || self.projects.last_suite_entering(mutant) == Some(self.suite);
        // What kept a test from running may be over by the next run.
        if is_final && !matches!(combined.verdict, Verdict::Unjudged { .. }) {
            incremental.store(writer, mutant, combined.clone())?;
        }
        lock(&self.after)[position] = combined;
        Ok(())
    }

    fn on_left_out(&self, test: TestId, reason: LeftOutReason) -> Result<()> {
        // The recording has said that already.
        if matches!(reason, LeftOutReason::Failed | LeftOutReason::Aborted) {
            return Ok(());
        }
        let name = self.projects.suites[self.suite].tests.get(test).name.clone();
        lock(&self.left_out).push(LeftOut { test: name, reason });
        self.projects.incremental.store_distrust(self.projects.writer, SuiteTest { suite: self.suite, test })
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
