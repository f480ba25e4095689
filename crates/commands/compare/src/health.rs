//! Runs each test several times, to tell the sound ones from those that fail, flake or hang.

use std::mem::discriminant;

use firsthand_worker::{Code, Job, Result, Status, Test};

use crate::evaluator::Evaluator;
use crate::suite::SuiteClassPath;
use firsthand_worker::discover::Discovered;

/// The first run is in the order of the suite, the second backwards, and the others are shuffled. A class that asks for an
/// order keeps it. A test that hangs is not run again.
pub fn check(
    evaluator: &Evaluator<'_>,
    discovered: &Discovered,
    class_path: &SuiteClassPath,
    code: Code,
) -> Result<Vec<CheckedTest>> {
    let tick = (evaluator.context.stages)("Running the suite", Some(evaluator.runs.into()));
    let execute = |run: &SuiteRun| -> Result<Vec<Health>> {
        let job = Job {
            tests: run.order.iter().map(|position| discovered.tests[*position].clone()).collect(),
            ahead: class_path.entries(),
            code,
            seed: run.number,
            timeout: evaluator.timeout,
            ..Job::default()
        };
        let results = evaluator.supervisor.run(&job)?;
        tick();
        Ok(results.into_iter().map(|result| Health::after_one_run(result.status)).collect())
    };
    let mut healths = execute(&SuiteRun { number: 0, order: (0..discovered.tests.len()).collect() })?;

    let finishing: Vec<usize> = (0..healths.len()).filter(|position| healths[*position] != Health::Hangs).collect();
    let mut reruns = Vec::new();
    for number in 1..evaluator.runs {
        let order = if evaluator.shuffles { reordered(&finishing, discovered, number) } else { finishing.clone() };
        reruns.push(SuiteRun { number, order });
    }
    for (rerun, results) in reruns.iter().zip(firsthand_worker::each(&reruns, evaluator.threads, execute)?) {
        for (position, again) in rerun.order.iter().zip(results) {
            healths[*position].merge(again);
        }
    }

    let mut checked = Vec::new();
    for (test, mut health) in discovered.tests.iter().cloned().zip(healths) {
        if let Health::Fails(failure) = &mut health {
            *failure = evaluator.supervisor.presentable(failure);
        }
        checked.push(CheckedTest { test, health });
    }
    Ok(checked)
}

#[derive(Debug)]
pub struct CheckedTest {
    pub test: Test,
    pub health: Health,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Health {
    /// It passes in every run.
    Sound,
    /// In every run, and in the first with this.
    Fails(String),
    /// It passes in some runs only.
    Flaky,
    /// It runs past the time limit, or ends its JVM.
    Hangs,
    /// It is disabled, or gives up on an assumption.
    Skipped,
    /// The guard has stopped it in some run. The text completes "it tried to".
    Refused(String),
}

struct SuiteRun {
    /// From 0. It is also the run's seed.
    number: u8,
    /// Positions among the discovered tests.
    order: Vec<usize>,
}

fn reordered(positions: &[usize], discovered: &Discovered, run_number: u8) -> Vec<usize> {
    let stay_together = |first: &usize, second: &usize| {
        let class = &discovered.tests[*first].class;
        *class == discovered.tests[*second].class && discovered.ordered_classes.contains(class)
    };
    let mut groups: Vec<&[usize]> = positions.chunk_by(stay_together).collect();
    if run_number == 1 {
        groups.reverse();
    } else {
        fastrand::Rng::with_seed(run_number.into()).shuffle(&mut groups);
    }
    groups.concat()
}

impl CheckedTest {
    /// Discovery finds single methods, so there always is one.
    pub fn method(&self) -> &str {
        self.test.method.as_deref().unwrap_or_default()
    }

    pub fn is_sound(&self) -> bool {
        self.health == Health::Sound
    }
}

impl Health {
    pub fn is_broken(&self) -> bool {
        !matches!(self, Self::Sound | Self::Skipped)
    }

    fn after_one_run(status: Status) -> Self {
        match status {
            Status::Passed => Self::Sound,
            Status::Skipped => Self::Skipped,
            Status::TimedOut | Status::Crashed => Self::Hangs,
            Status::Refused(what) => Self::Refused(what),
            Status::Failed(thrown) => {
                let class = thrown.class.unwrap_or_default();
                match thrown.text.unwrap_or_default().trim().lines().next() {
                    Some(message) => Self::Fails(format!("{class}: {message}")),
                    None => Self::Fails(class),
                }
            }
        }
    }

    /// Takes in one more run. The first refusal outweighs all else.
    fn merge(&mut self, again: Self) {
        if matches!(self, Self::Refused(_)) {
            return;
        }
        if matches!(again, Self::Refused(_)) {
            *self = again;
        } else if discriminant(self) != discriminant(&again) {
            *self = Self::Flaky;
        }
    }
}
