//! Runs the mutants that have no verdict against each project's tests in turn, until one detects them.

use std::sync::Mutex;

use firsthand_mutants::{LeftOut, Mutant, Results, Score, Verdict};
use firsthand_project::lock;
use firsthand_worker::{Code, Context, Deadline, Result};

use crate::collector::{Collector, Pending};
use crate::history::{HistoryWriter, IncrementalAnalysis, NewVerdict};
use crate::options::Options;
use crate::portion;
use crate::progress::Progress;
use crate::suite::Suite;
use crate::tester::Killers;
use crate::unit::MutationTestUnit;

const NO_COVERAGE: NewVerdict =
    NewVerdict { verdict: Verdict::NoCoverage, detected_by: None, changes_static_state: false, input_ids: Vec::new() };

#[derive(Debug)]
pub struct AllProjects<'r> {
    pub context: Context<'r>,
    pub options: &'r Options,
    /// Whether the tests are the project's own.
    pub code: Code,
    pub suites: &'r [Suite<'r>],
    pub incremental: &'r IncrementalAnalysis<'r>,
    pub writer: &'r HistoryWriter,
    pub deadline: Deadline,
    pub progress: &'r Progress,
}

impl AllProjects<'_> {
    /// Gives each mutant a verdict, unless the deadline comes first.
    pub fn complete(&self, results: &mut Results) -> Result<()> {
        self.judge_unreached(results)?;
        loop {
            let score = Score::of(&results.mutants);
            self.progress.set_score(score);
            if score.pending == 0 || self.deadline.has_passed() {
                return Ok(());
            }
            let portion = self.next_portion(results);
            let mut left_out = self.run_portion(&portion, results)?;
            left_out.retain(|new| !results.left_out.iter().any(|known| known.test == new.test));
            void_kills_of(&left_out, results);
            results.left_out.extend(left_out);
        }
    }

    fn judge_unreached(&self, results: &mut Results) -> Result<()> {
        for result in results.mutants.iter_mut().filter(|result| result.verdict.is_none()) {
            if !self.suites.iter().any(|suite| suite.tests.is_entered(result.mutant.method)) {
                self.incremental.store(self.writer, &result.mutant, NO_COVERAGE)?;
                result.verdict = Some(Verdict::NoCoverage);
            }
        }
        Ok(())
    }

    /// Positions among the results, ascending.
    fn next_portion(&self, results: &Results) -> Vec<usize> {
        let Some(time_left) = self.deadline.time_left() else {
            return (0..results.mutants.len())
                .filter(|position| results.mutants[*position].verdict.is_none())
                .collect();
        };
        let workers = firsthand_worker::thread_count(self.options.threads) as u32;
        // The other half is for what no recording shows, such as the start of JVMs.
        portion::next(results, self.context.analysis, self.suites, workers * time_left / 2)
    }

    /// Gives the tests that have failed without a mutant.
    fn run_portion(&self, portion: &[usize], results: &mut Results) -> Result<Vec<LeftOut>> {
        let mutants = portion.iter().map(|position| &results.mutants[*position].mutant);
        let mut pending: Vec<_> =
            mutants.map(|mutant| Pending { mutant, so_far: NO_COVERAGE, is_final: false }).collect();
        let mut left_out = Vec::new();
        for suite in 0..self.suites.len() {
            left_out.extend(self.run_suite(suite, &mut pending)?);
        }
        let verdicts: Vec<_> = pending.iter().map(|pending| pending.final_verdict().cloned()).collect();
        for (&position, verdict) in portion.iter().zip(verdicts) {
            results.mutants[position].verdict = verdict;
        }
        Ok(left_out)
    }

    fn run_suite(&self, position: usize, pending: &mut [Pending<'_>]) -> Result<Vec<LeftOut>> {
        let Self { context, options, code, suites, incremental, writer, deadline, progress } = *self;
        let suite = &suites[position];
        let is_due = |pending: &&mut Pending<'_>| !pending.is_final && suite.tests.is_entered(pending.mutant.method);
        let due: Vec<_> = pending.iter_mut().filter(is_due).collect();
        if due.is_empty() || deadline.has_passed() {
            return Ok(Vec::new());
        }
        let mutants: Vec<_> = due.iter().map(|pending| pending.mutant).collect();
        let before: Vec<_> = due.iter().map(|pending| (**pending).clone()).collect();
        let collector = Collector {
            suites,
            suite: position,
            incremental,
            writer,
            progress,
            before: &before,
            after: Mutex::new(before.clone()),
            left_out: Mutex::default(),
        };
        let unit = MutationTestUnit { context, options, code, suite, mutants: &mutants, deadline, progress };
        unit.run(self.earlier_killers(position, &mutants), &collector)?;
        for (pending, after) in due.into_iter().zip(lock(&collector.after).drain(..)) {
            *pending = after;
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
}

/// Also those from the history, or from an earlier project.
fn void_kills_of(left_out: &[LeftOut], results: &mut Results) {
    for result in &mut results.mutants {
        let killer = result.verdict.as_ref().and_then(Verdict::detecting_test);
        if left_out.iter().any(|left_out| Some(&left_out.test) == killer) {
            result.verdict = None;
        }
    }
}
