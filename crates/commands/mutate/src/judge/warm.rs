//! The world that all mutants share. It is quick, and is believed only while it proves sound.

use super::{Case, Evidence};
use crate::host::{Attempt, Call, Stop, StopKind, World};
use crate::lock;
use crate::roster::TestId;

impl Case<'_, '_, '_> {
    /// `None` if the outcome may be due to something other than the mutant. It should strike in `expected` tests. Unless
    /// the evidence `is_final`, a test that stops is only a hint, as is one that [`super::Court::may_blame_old_state`].
    pub(super) fn in_warm_world(
        &mut self,
        tests: &[TestId],
        expected: usize,
        is_final: bool,
    ) -> Attempt<Option<Evidence>> {
        if tests.is_empty() {
            return Ok(Some(Evidence::Passed));
        }
        let (court, calls) = (self.court, self.court.calls(tests));
        let (mut rest, mut length, mut infected) = (&calls[..], 1, 0);
        // Some frameworks finish a batch although a test has failed.
        while !rest.is_empty() {
            let batch = rest.split_off(..length.min(rest.len())).unwrap_or_default();
            let tried = self.host.trial(World::Warm, self.slot, batch, self.first_limit())?;
            self.tests_run.extend(tried.started.iter().map(|call| call.test));
            if let Some(stop) = tried.stop {
                if is_final && !court.may_blame_old_state(stop) {
                    return self.confirm(stop);
                }
                self.is_sound(&court.calls(&[stop.test]))?;
                return Ok(Some(Evidence::Detected(stop)));
            }
            (infected, length) = (infected + tried.infected, 4 * length);
        }
        Ok((self.is_sound(&calls[..1])? && infected >= expected).then_some(Evidence::Passed))
    }

    /// The test has to pass without the mutant, and then fail with it once more.
    fn confirm(&mut self, stop: Stop) -> Attempt<Option<Evidence>> {
        let (court, call) = (self.court, self.court.calls(&[stop.test]));
        let is_vetted = lock(&court.lessons).vetted.contains(&stop.test);
        let is_loop = stop.kind == StopKind::OutOfSteps
            || (stop.kind == StopKind::Late && (self.gives_plenty || court.was_looping(stop, false)));
        if !self.host.is_intact() || !self.is_sound(&if is_vetted { call.clone() } else { court.repeated(call[0]) })? {
            return Ok(None);
        }
        lock(&court.lessons).vetted.insert(stop.test);
        if is_loop {
            return Ok(Some(Evidence::Detected(stop)));
        }
        let again = self.host.trial(World::Warm, self.slot, &call, self.second_limit())?.stop;
        if again.is_none() && stop.kind == StopKind::Failed {
            court.doubt(stop.test);
        }
        let is_alike =
            |again: &Stop| again.kind == stop.kind || (stop.kind, again.kind) == (StopKind::Late, StopKind::OutOfSteps);
        Ok(again.filter(is_alike).map(Evidence::Detected))
    }

    /// Whether the tests pass without the mutant. If not, the world is replaced.
    fn is_sound(&mut self, calls: &[Call]) -> Attempt<bool> {
        let limit = |test| self.court.limit(test, true);
        for call in calls.chunks(1) {
            if self.host.trial(World::Warm, 0, call, limit)?.stop.is_some() {
                self.court.doubt(call[0].test);
                if self.host.trial(World::Renewed, 0, call, limit)?.stop.is_some() {
                    self.host.restart();
                }
                return Ok(false);
            }
        }
        Ok(true)
    }
}
