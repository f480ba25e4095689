//! Brings the mutants without a verdict before each project's tests in turn, until one detects them.

use std::sync::Mutex;

use firsthand_mutants::{LeftOut, Mutant, Results, Unfit, Verdict};
use firsthand_worker::Context;

use crate::hearing::Hearing;
use crate::judge::Ruling;
use crate::ledger::Ledger;
use crate::roster::TestId;
use crate::suite::Suite;
use crate::{History, Result, Settings, lock};

#[derive(Debug)]
pub struct Round<'r> {
    pub context: Context<'r>,
    pub suites: &'r [Suite<'r>],
    pub ledger: &'r Ledger<'r>,
    pub history: &'r History,
    pub settings: &'r Settings<'r>,
}

/// What the projects so far have made of a mutant.
#[derive(Debug, Clone)]
struct Standing {
    verdict: Verdict,
    is_stateful: bool,
    /// The ids of the data files that it rests on.
    inputs: Vec<String>,
}

impl Round<'_> {
    pub fn complete(&self, results: &mut Results) -> Result<()> {
        loop {
            let left_out = self.judge_open(results)?;
            // Kills from the history, or from an earlier project's hearing, are void too.
            let mut is_any_void = false;
            for judged in &mut results.mutants {
                let detector = judged.verdict.as_ref().and_then(Verdict::detector);
                let is_new = |test: &LeftOut| !results.left_out.iter().any(|known| known.test == test.test);
                if left_out.iter().any(|test| Some(&test.test) == detector && is_new(test)) {
                    judged.verdict = None;
                    is_any_void = true;
                }
            }
            results.left_out.extend(left_out);
            if !is_any_void {
                return Ok(());
            }
        }
    }

    /// Gives the tests that have failed without a mutant.
    fn judge_open(&self, results: &mut Results) -> Result<Vec<LeftOut>> {
        let Self { context, suites, ledger, history, settings } = *self;
        let open = Vec::from_iter(
            results.mutants.iter().filter(|judged| judged.verdict.is_none()).map(|judged| &judged.mutant),
        );
        let last_suite = |mutant: &Mutant| suites.iter().rposition(|suite| suite.roster.is_entered(mutant.method));
        for mutant in open.iter().filter(|mutant| last_suite(mutant).is_none()) {
            settings.journal.add(&ledger.line(mutant, Verdict::NoCoverage, None, false, Vec::new()))?;
        }
        let mut standings =
            vec![Standing { verdict: Verdict::NoCoverage, is_stateful: false, inputs: Vec::new() }; open.len()];
        let all_left_out = Mutex::new(Vec::new());
        for (number, suite) in suites.iter().enumerate() {
            let is_heard =
                |at: &usize| !standings[*at].verdict.is_detected() && suite.roster.is_entered(open[*at].method);
            let heard = Vec::from_iter((0..open.len()).filter(is_heard));
            if heard.is_empty() {
                continue;
            }
            let mutants = Vec::from_iter(heard.iter().map(|at| open[*at]));
            let next = Mutex::new(standings.clone());
            let ruled = |at: usize, ruling: Ruling| {
                let by = ruling.by.map(|test| (number, test));
                let mut inputs = Vec::new();
                for reads in &ruling.inputs {
                    inputs.extend(settings.journal.add_inputs(ledger.data_files[number].describe(reads))?);
                }
                let standing = standings[heard[at]].after(ruling, inputs);
                let is_final = by.is_some() || last_suite(mutants[at]) == Some(number);
                // What kept a test from running may be over by the next run.
                if is_final && !matches!(standing.verdict, Verdict::Unjudged { .. }) {
                    let Standing { verdict, is_stateful, inputs } = standing.clone();
                    settings.journal.add(&ledger.line(mutants[at], verdict, by, is_stateful, inputs))?;
                }
                lock(&next)[heard[at]] = standing;
                Ok(())
            };
            let left_out = |test: TestId, why: Unfit| {
                if matches!(why, Unfit::Failed | Unfit::Aborted) {
                    return Ok(());
                }
                lock(&all_left_out).push(LeftOut { test: suite.roster.get(test).name.clone(), why });
                settings.journal.add(&ledger.line_against((number, test)))
            };
            let methods = mutants.chunk_by(|one, other| one.method == other.method).map(|all| all[0].method);
            let lessons = ledger.lessons(history, number, methods);
            Hearing { context, suite, settings, mutants: &mutants, ruled: &ruled, left_out: &left_out }
                .hold(lessons)?;
            standings = std::mem::take(&mut lock(&next));
        }
        let open = results.mutants.iter_mut().filter(|judged| judged.verdict.is_none());
        open.zip(standings).for_each(|(judged, standing)| judged.verdict = Some(standing.verdict));
        Ok(std::mem::take(&mut lock(&all_left_out)))
    }
}

impl Standing {
    fn after(&self, ruling: Ruling, mut inputs: Vec<String>) -> Self {
        if ruling.by.is_none() {
            inputs.extend(self.inputs.iter().cloned());
        }
        let verdict = match (&self.verdict, ruling.verdict) {
            (Verdict::Survived { tests_run: some }, Verdict::Survived { tests_run: more }) => {
                Verdict::Survived { tests_run: some + more }
            }
            (earlier, later) if weight(earlier) > weight(&later) => earlier.clone(),
            (_, later) => later,
        };
        Self { verdict, is_stateful: self.is_stateful || ruling.is_stateful, inputs }
    }
}

/// Of what two projects' tests make of a mutant, the weightier stands.
fn weight(verdict: &Verdict) -> u8 {
    match verdict {
        Verdict::NoCoverage => 0,
        Verdict::Survived { .. } => 1,
        Verdict::Error { .. } | Verdict::Refused { .. } => 2,
        Verdict::Unjudged { .. } => 3,
        Verdict::Killed { .. } | Verdict::TimedOut { .. } => 4,
    }
}
