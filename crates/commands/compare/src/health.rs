//! Which tests are sound.

use std::path::PathBuf;

use firsthand_worker::{Code, Job, Status};

use crate::discover::Found;
use crate::{Gauge, Result};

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

impl Health {
    pub fn is_broken(&self) -> bool {
        !matches!(self, Self::Sound | Self::Skipped)
    }

    fn of(status: Status) -> Self {
        match status {
            Status::Passed => Self::Sound,
            Status::Skipped => Self::Skipped,
            Status::TimedOut | Status::Crashed => Self::Hangs,
            Status::Refused(what) => Self::Refused(what),
            Status::Failed(thrown) => {
                let message =
                    thrown.text.as_deref().and_then(|it| it.trim().lines().next()).map(|it| format!(": {it}"));
                Self::Fails(thrown.class.unwrap_or_default() + &message.unwrap_or_default())
            }
        }
    }
}

impl Gauge<'_> {
    /// The first run is in the order of the suite, the second backwards, and the others are shuffled. A class that asks
    /// for an order keeps it. A test that hangs is not run again.
    pub(crate) fn health(
        &self,
        Found { tests, ordered, .. }: &Found,
        ahead: &[PathBuf],
        code: Code,
    ) -> Result<Vec<Health>> {
        let tick = (self.context.stages)("Running the suite", Some(self.runs.into()));
        let run = |order: &[usize], seed: u8| {
            let tests = order.iter().map(|at| tests[*at].clone()).collect();
            let job = Job { tests, ahead: ahead.to_vec(), code, seed, timeout: self.timeout, ..Job::default() };
            self.supervisor
                .run(&job)
                .inspect(|_| tick())
                .map(|all| Vec::from_iter(all.into_iter().map(|it| Health::of(it.status))))
        };
        let mut all = run(&Vec::from_iter(0..tests.len()), 0)?;
        let order = |seed: u8| {
            let all = Vec::from_iter((0..tests.len()).filter(|at| all[*at] != Health::Hangs));
            let stay_together = |one: &usize, other: &usize| {
                tests[*one].class == tests[*other].class && ordered.contains(&tests[*one].class)
            };
            let mut groups = Vec::from_iter(all.chunk_by(stay_together));
            match seed {
                _ if !self.shuffles => {}
                1 => groups.reverse(),
                _ => fastrand::Rng::with_seed(seed.into()).shuffle(&mut groups),
            }
            (groups.concat(), seed)
        };
        let later = Vec::from_iter((1..self.runs).map(order));
        let results = firsthand_worker::each(&later, self.threads, |(order, seed)| run(order, *seed))?;
        for (at, again) in later.iter().zip(results).flat_map(|(it, results)| it.0.iter().zip(results)) {
            if matches!(all[*at], Health::Refused(_)) {
                continue;
            }
            if matches!(again, Health::Refused(_)) {
                all[*at] = again;
            } else if std::mem::discriminant(&again) != std::mem::discriminant(&all[*at]) {
                all[*at] = Health::Flaky;
            }
        }
        Ok(all)
    }
}
