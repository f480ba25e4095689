//! Brings the mutants without a verdict before each project's tests in turn, until one detects them.

use std::sync::Mutex;

use firsthand_analysis::Analysis;
use firsthand_mutants::{LeftOut, Mutant, Results, Unfit, Verdict};

use crate::hearing::Hearing;
use crate::judge::Ruling;
use crate::ledger::Ledger;
use crate::suite::Suite;
use crate::{History, Result, Settings, lock};

#[derive(Debug)]
pub struct Round<'r> {
    pub analysis: &'r Analysis<'r>,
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
    is_detected: bool,
}

impl Round<'_> {
    pub fn complete(&self, results: &mut Results) -> Result<()> {
        let Self { analysis, suites, ledger, history, settings } = *self;
        let open: Vec<_> = results.mutants.iter().filter(|it| it.verdict.is_none()).map(|it| &it.mutant).collect();
        let last_suite = |mutant: &Mutant| suites.iter().rposition(|suite| suite.roster.is_entered(mutant.method));
        for mutant in open.iter().filter(|mutant| last_suite(mutant).is_none()) {
            settings.journal.add(&ledger.line(mutant, Verdict::NoCoverage, None, false))?;
        }
        let mut standings =
            vec![Standing { verdict: Verdict::NoCoverage, is_stateful: false, is_detected: false }; open.len()];
        for (number, suite) in suites.iter().enumerate() {
            let is_heard = |at: &usize| !standings[*at].is_detected && suite.roster.is_entered(open[*at].method);
            let heard: Vec<_> = (0..open.len()).filter(is_heard).collect();
            if heard.is_empty() {
                continue;
            }
            let (mutants, next) = (Vec::from_iter(heard.iter().map(|at| open[*at])), Mutex::new(standings.clone()));
            let ruled = |at: usize, ruling: Ruling| {
                let (mutant, by) = (mutants[at], ruling.by.map(|test| (number, test)));
                let standing = standings[heard[at]].after(ruling);
                if standing.is_detected || last_suite(mutant) == Some(number) {
                    settings.journal.add(&ledger.line(mutant, standing.verdict.clone(), by, standing.is_stateful))?;
                }
                lock(&next)[heard[at]] = standing;
                Ok(())
            };
            let methods = mutants.chunk_by(|one, other| one.method == other.method).map(|all| all[0].method);
            let lessons = ledger.lessons(history, number, methods);
            let unfit = Hearing { analysis, suite, settings, mutants: &mutants, ruled: &ruled }.hold(lessons)?;
            for (test, why) in unfit.into_iter().filter(|(_, why)| !matches!(why, Unfit::Failed | Unfit::Aborted)) {
                settings.journal.add(&ledger.line_about((number, test), why.clone()))?;
                results.left_out.push(LeftOut { test: suite.roster.get(test).name.clone(), why });
            }
            standings = std::mem::take(&mut lock(&next));
        }
        let open = results.mutants.iter_mut().filter(|it| it.verdict.is_none());
        open.zip(standings).for_each(|(judged, standing)| judged.verdict = Some(standing.verdict));
        Ok(())
    }
}

impl Standing {
    fn after(&self, ruling: Ruling) -> Self {
        let verdict = match (self.verdict.clone(), ruling.verdict) {
            (Verdict::Survived { tests_run: some }, Verdict::Survived { tests_run: more }) => {
                Verdict::Survived { tests_run: some + more }
            }
            (earlier, Verdict::NoCoverage) | (earlier @ Verdict::Error { .. }, Verdict::Survived { .. }) => earlier,
            (_, later) => later,
        };
        Self { verdict, is_stateful: self.is_stateful || ruling.is_stateful, is_detected: ruling.by.is_some() }
    }
}
