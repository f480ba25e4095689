//! Runs the tests without a mutant, to learn where each can be run, what it costs, and which mutants it would notice.

use std::time::Duration;

use firsthand_mutants::Unfit;

use crate::host::{Attempt, Call, Host, Row, Surveyed, World};
use crate::roster::{Roster, TestId};
use crate::schema::Slot;
use crate::steadiness::{Steadiness, in_new_worlds};

/// How much isolation a test needs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Fit {
    /// It passes again and again in one world.
    Warm,
    /// It passes only as the first test of a world.
    Cold,
    /// It needs a JVM of its own, or the tests before it.
    Jvm,
    /// It enters no method that has mutants.
    #[default]
    Unknown,
    None(Unfit),
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Cost {
    pub steps: u64,
    pub micros: u64,
}

#[derive(Debug, Clone, Default)]
pub struct Profile {
    pub fit: Fit,
    /// Whether it is known where it would notice a mutant.
    pub is_surveyed: bool,
    pub is_far: bool,
    /// The most that it and the set-up around it have taken.
    pub most: Cost,
    /// What it takes in a warm world.
    pub micros: u64,
    /// Whether it did work that it did not repeat, and so may have left something in static state.
    pub initialises: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Exposure {
    pub is_reached: bool,
    /// Whether a library, such as Spring, may keep what it does where no static field of the project shows it.
    pub may_be_kept: bool,
    /// The tests in which it would strike in work that is done only once.
    pub first: Vec<TestId>,
    /// The tests in which it would change a value every time.
    pub tests: Vec<TestId>,
    /// How many of those have that in their own code, not only in their class's set-up.
    pub own: usize,
}

#[derive(Debug)]
pub struct Survey {
    /// By test.
    pub profiles: Vec<Profile>,
    /// By slot.
    pub exposures: Vec<Exposure>,
    /// All the work that was not repeated. A test may have to do any of it in a new world.
    pub once: Cost,
}

/// What one request showed of the tests that it is to be believed about.
#[derive(Debug)]
pub struct Showing {
    calls: Vec<Call>,
    fit: Fit,
    /// `None` for tests that cannot be used.
    surveyed: Option<Surveyed>,
}

/// Surveys tests that have one entry, and of which all or none are slow. Those that it says nothing of need a JVM.
pub fn of_group(
    host: &mut Host<'_>,
    roster: &Roster<'_>,
    tests: &[TestId],
    patience: Duration,
) -> Attempt<Vec<Showing>> {
    let slowest = tests.iter().map(|test| roster.get(*test).micros).max().unwrap_or_default();
    let time = time_for(slowest, patience);
    let is_slow = tests.iter().any(|test| roster.get(*test).is_slow());
    let (mut showings, mut left) = (Vec::new(), tests.to_vec());
    for is_far in [false, true] {
        let has_way = |test: &&TestId| !is_far || matches!(&roster.get(**test).selectors, [near, far] if near != far);
        let calls: Vec<_> = left.iter().filter(has_way).map(|test| Call { test: *test, is_far }).collect();
        if calls.is_empty() {
            continue;
        }
        let Some(surveyed) = host.survey(
            if is_far || is_slow { World::Cold } else { World::Warm },
            &calls,
            2 - u64::from(is_slow),
            time,
        )?
        else {
            continue;
        };
        let showing = Showing { calls, fit: Fit::Warm, surveyed: Some(surveyed) };
        let steady: Vec<_> = showing.rows().map(|(call, _)| call.test).collect();
        left.retain(|test| steady.binary_search(test).is_err());
        showings.push(showing);
    }
    if !left.is_empty() {
        host.restart();
    }
    let mut for_jvm = Vec::new();
    for test in left {
        let calls = vec![Call { test, is_far: true }];
        match in_new_worlds(host, calls[0], time)? {
            Steadiness::Passes(surveyed) => showings.push(Showing { calls, fit: Fit::Cold, surveyed: Some(*surveyed) }),
            Steadiness::Flaky => showings.push(Showing { calls, fit: Fit::None(Unfit::Flaky), surveyed: None }),
            Steadiness::Fails => for_jvm.push(test),
        }
    }
    if !for_jvm.is_empty() {
        let calls: Vec<_> = tests.iter().map(|test| Call { test: *test, is_far: true }).collect();
        if let Some(mut surveyed) = host.flat().survey(World::Warm, &calls, 1, time)? {
            let neighbours = calls.iter().zip(&mut surveyed.tests).filter(|(call, _)| !for_jvm.contains(&call.test));
            neighbours.for_each(|(_, row)| row.passes[0].passed = false);
            showings.push(Showing { calls, fit: Fit::Jvm, surveyed: Some(surveyed) });
        }
    }
    Ok(showings)
}

/// For an unchanged test that took so long when it was recorded.
fn time_for(micros: u64, patience: Duration) -> Duration {
    12 * patience + Duration::from_micros(20 * micros)
}

impl Showing {
    /// Of the tests that passed every time.
    fn rows(&self) -> impl Iterator<Item = (Call, &Row)> {
        let rows = self.calls.iter().copied().zip(self.surveyed.iter().flat_map(|surveyed| &surveyed.tests));
        rows.filter(|(_, row)| row.passes.iter().all(|pass| pass.passed))
    }
}

impl Survey {
    pub fn new(roster: &Roster<'_>, mutants: usize) -> Self {
        let profile = |test: &crate::roster::Test| {
            // Until its steps are counted: at most one in a nanosecond.
            let fit = Unfit::of(test.outcome).map_or(Fit::Unknown, Fit::None);
            Profile {
                fit,
                most: Cost { steps: 1000 * test.micros, micros: test.micros },
                micros: test.micros,
                ..Profile::default()
            }
        };
        let exposures = vec![Exposure::default(); mutants + 1];
        Self { profiles: roster.tests.iter().map(profile).collect(), exposures, once: Cost::default() }
    }

    /// By the selector with which it has passed.
    pub fn call(&self, test: TestId) -> Call {
        Call { test, is_far: self.profiles[test as usize].is_far }
    }

    /// For any one of these tests, unchanged.
    pub fn time_for(&self, tests: impl IntoIterator<Item = TestId>, patience: Duration) -> Duration {
        let slowest = tests.into_iter().map(|test| self.profiles[test as usize].most.micros).max();
        time_for(slowest.unwrap_or_default(), patience)
    }

    /// Takes a run in a plain JVM. The tests that meet mutants there which they did not meet in worlds need such JVMs.
    pub fn add_differences(&mut self, calls: Vec<Call>, mut surveyed: Surveyed) {
        let is_new_to = |test: TestId, slot: &Slot| {
            let exposure = &self.exposures[*slot as usize];
            exposure.first.is_empty() && !exposure.tests.contains(&test)
        };
        let is_unknown = |slot: &Slot| self.exposures[*slot as usize].tests.is_empty() && is_new_to(0, slot);
        let differs_around = surveyed.around.strikes.iter().any(is_unknown);
        for (call, row) in calls.iter().zip(&mut surveyed.tests) {
            row.passes[0].passed &= differs_around || row.strikes.iter().any(|slot| is_new_to(call.test, slot));
        }
        self.add(&Showing { calls, fit: Fit::Jvm, surveyed: Some(surveyed) });
    }

    pub fn add(&mut self, showing: &Showing) {
        let Some(Surveyed { around, reached, under_library, .. }) = &showing.surveyed else {
            showing.calls.iter().for_each(|call| self.profiles[call.test as usize].fit = showing.fit.clone());
            return;
        };
        let (setting_up, is_set_up_once) = self.measure(around);
        let mut is_first = true;
        for (call, row) in showing.rows() {
            let (own, initialises) = self.measure(row);
            let profile = &mut self.profiles[call.test as usize];
            let micros = (own.micros + setting_up.micros).max(profile.most.micros);
            *profile = Profile {
                fit: showing.fit.clone(),
                is_surveyed: true,
                is_far: call.is_far,
                most: Cost { steps: own.steps + setting_up.steps, micros },
                micros: row.passes.last().map_or(0, |pass| pass.micros),
                initialises: initialises || is_set_up_once,
            };
            let only_around = around.strikes.iter().filter(|slot| row.strikes.binary_search(slot).is_err());
            row.strikes.iter().chain(only_around).for_each(|slot| self.exposures[*slot as usize].tests.push(call.test));
            if row.passes.len() > 1 {
                row.strikes.iter().for_each(|slot| self.exposures[*slot as usize].own += 1);
                // Any one test brings the set-up of its class about.
                let around = around.unrepeated.iter().filter(|_| is_first).filter(|it| !row.unrepeated.contains(it));
                row.unrepeated
                    .iter()
                    .chain(around)
                    .for_each(|slot| self.exposures[*slot as usize].first.push(call.test));
            } else if is_first && showing.fit == Fit::Warm {
                // One pass cannot tell whether the set-up is done again, and a library's often is not.
                let kept = around.strikes.iter().filter(|slot| under_library.contains(slot));
                kept.for_each(|slot| self.exposures[*slot as usize].first.push(call.test));
            }
            is_first = false;
        }
        if !is_first {
            reached.iter().for_each(|slot| self.exposures[*slot as usize].is_reached = true);
            under_library.iter().for_each(|slot| self.exposures[*slot as usize].may_be_kept = true);
        }
    }

    /// The most that a pass took, and whether the passes differ.
    fn measure(&mut self, row: &Row) -> (Cost, bool) {
        let (first, last) = (&row.passes[0], &row.passes[row.passes.len() - 1]);
        // Less than that is as likely the noise of threads or dice.
        if first.steps > 2 * last.steps {
            self.once.steps += first.steps - last.steps;
            self.once.micros = self.once.micros.max(first.micros.saturating_sub(last.micros));
        }
        (Cost { steps: first.steps.max(last.steps), micros: first.micros.max(last.micros) }, first.steps != last.steps)
    }
}
