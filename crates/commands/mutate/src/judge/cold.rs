//! New worlds, in which the mutant is on before any class is initialised.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Case, Evidence, order};
use crate::host::{Attempt, Call, Digests, Statics, Stop, StopKind, Tried, World};
use crate::lock;
use crate::roster::TestId;
use crate::survey::Fit;

/// Beyond this many tests, it is quicker to see whether the last of them detects the mutant by itself than to run them
/// all again without it.
const SHORT: usize = 24;
const FEW_READERS: usize = 200;

/// The tests for one world.
#[derive(Debug, Default)]
pub struct Sequence {
    pub first: Vec<TestId>,
    /// These follow if they are needed anyway, or if the first leave other static state than without the mutant. In
    /// that case so do all tests that read that state.
    pub then: Vec<TestId>,
    pub is_needed: bool,
}

impl Sequence {
    pub fn of(test: TestId) -> Self {
        Self { first: vec![test], ..Self::default() }
    }
}

impl Case<'_, '_, '_> {
    pub(super) fn in_cold_worlds(&mut self, mut sequences: Vec<Sequence>) -> Attempt<Evidence> {
        sequences.reverse();
        let mut has_restarted = false;
        // These are not taken up again as readers.
        let mut dealt_with: FxHashSet<_> = sequences.iter().flat_map(|it| &it.first).copied().collect();
        while let Some(mut sequence) = sequences.pop() {
            if sequence.first.is_empty() {
                continue;
            }
            let tried = self.run_sequence(&mut sequence, &mut sequences, &mut dealt_with)?;
            let Tried { stop: Some(stop), mut started, .. } = tried else { continue };
            let last = self.court.calls(&[stop.test]);
            if started.len() > SHORT && stop.kind == StopKind::Failed && self.run(World::Cold, &last)?.stop.is_some() {
                started = last;
            }
            let is_control_green = self.passes_unmutated(&started)?;
            if is_control_green && let Some(stop) = self.repeat_if_doubtful(stop, &started)? {
                return Ok(Evidence::Detected(stop));
            }
            if !is_control_green {
                // A mutant may have spoilt the files, a library or the JDK.
                self.court.doubt(stop.test);
                self.host.restart();
            }
            if is_control_green || std::mem::replace(&mut has_restarted, true) {
                sequence.first.retain(|test| *test != stop.test);
                sequence.then.retain(|test| *test != stop.test);
                if sequence.first.is_empty() {
                    sequence.first = std::mem::take(&mut sequence.then);
                }
                if !is_control_green && started.len() > 1 {
                    sequences.insert(0, Sequence::of(stop.test));
                } else if !is_control_green {
                    lock(&self.court.lessons).demoted.entry(stop.test).or_insert(Fit::Jvm);
                    self.for_jvm.push(stop.test);
                }
            }
            sequences.push(sequence);
        }
        Ok(Evidence::Passed)
    }

    /// Adds the readers that it finds to the sequence, or to the later ones.
    fn run_sequence(
        &mut self,
        sequence: &mut Sequence,
        later: &mut Vec<Sequence>,
        dealt_with: &mut FxHashSet<TestId>,
    ) -> Attempt<Tried> {
        let (court, calls) = (self.court, self.court.calls(&sequence.first));
        let mut tried = self.run(World::Cold, &calls)?;
        if tried.stop.is_some() {
            return Ok(tried);
        }
        // Where a mutant should have struck and has not, a library still has what an earlier world made.
        let exposure = &court.survey.exposures[self.slot as usize];
        let should_strike = sequence.first.iter().any(|test| exposure.first.contains(test));
        self.is_kept_by_library |= should_strike && !tried.has_struck && court.code.has_libraries;
        sequence.is_needed |= self.is_kept_by_library;
        let readers = if self.is_kept_by_library { None } else { self.readers_of_changes(&calls)? };
        if let Some(readers) = readers {
            (self.is_stateful, sequence.is_needed) = (true, true);
            dealt_with.extend(&sequence.then);
            let readers = self.fits(&readers);
            for (test, fit) in readers.into_iter().filter(|(test, _)| dealt_with.insert(*test)) {
                match fit {
                    Fit::Warm | Fit::Unknown => sequence.then.push(test),
                    Fit::Cold => later.insert(0, Sequence::of(test)),
                    Fit::Jvm => self.for_jvm.push(test),
                    Fit::None(_) => {}
                }
            }
        }
        let has_run = FxHashSet::from_iter(&sequence.first);
        let rest = sequence.then.iter().filter(|test| sequence.is_needed && !has_run.contains(test));
        let rest = court.calls(&order::best_first(court, self.mutant.method, rest.copied().collect()));
        if rest.is_empty() {
            return Ok(tried);
        }
        if !self.host.is_intact() {
            return self.run(World::Cold, &[calls, rest].concat());
        }
        let more = self.run(World::StillCold, &rest)?;
        tried.started.extend(more.started);
        tried.stop = more.stop;
        Ok(tried)
    }

    fn run(&mut self, world: World, calls: &[Call]) -> Attempt<Tried> {
        let tried = self.host.trial(world, self.slot, calls, self.first_limit())?;
        self.tests_run.extend(tried.started.iter().map(|call| call.test));
        Ok(tried)
    }

    /// If the cold world differs from one in which the tests ran unmutated: the tests that may notice.
    fn readers_of_changes(&mut self, calls: &[Call]) -> Attempt<Option<Vec<TestId>>> {
        let (court, roster) = (self.court, self.court.roster);
        let (Some(mutated), Some(plain)) =
            (self.host.statics(World::StillCold, calls)?, self.unmutated_statics(calls)?)
        else {
            return Ok(Some((0..roster.tests.len() as TestId).collect()));
        };
        let differing = |mutated: &Digests, plain: &Digests| -> Vec<String> {
            let differs =
                |(field, digest): &(&String, &Option<i64>)| digest.is_none() || plain.get(*field) != Some(digest);
            let lost = plain.keys().filter(|field| !mutated.contains_key(*field));
            mutated.iter().filter(differs).map(|(field, _)| field).chain(lost).cloned().collect()
        };
        let (roots, leaves) = (differing(&mutated.deep, &plain.deep), differing(&mutated.shallow, &plain.shallow));
        if roots.is_empty() {
            return Ok(None);
        }
        let mut readers = court.readers.of(&roots, roster);
        // A test has to read the very field that differs, unless it uses reflection. A cheap one is run in any case.
        if !leaves.is_empty() && mutated.deep.values().all(Option::is_some) {
            let (of_leaves, are_few) = (court.readers.of(&leaves, roster), readers.len() <= FEW_READERS);
            readers.retain(|test| {
                let is_cheap = are_few && order::dearness(court, *test) == 0;
                of_leaves.binary_search(test).is_ok() || court.readers.reflects(*test) || is_cheap
            });
        }
        Ok(Some(readers))
    }

    fn unmutated_statics(&mut self, calls: &[Call]) -> Attempt<Option<Arc<Statics>>> {
        if let Some(Some(known)) = lock(&self.court.lessons).controls.get(calls) {
            return Ok(Some(known.clone()));
        }
        if self.host.trial(World::Control, 0, calls, |test| self.court.limit(test, true))?.stop.is_some() {
            return Ok(None);
        }
        let statics = self.host.statics(World::StillControl, calls)?.map(Arc::new);
        lock(&self.court.lessons).controls.insert(calls.to_vec(), statics.clone());
        Ok(statics)
    }

    fn passes_unmutated(&mut self, calls: &[Call]) -> Attempt<bool> {
        let court = self.court;
        let Some(&last) = calls.last() else { return Ok(false) };
        let (is_known, is_vetted) = {
            let lessons = lock(&court.lessons);
            (lessons.controls.contains_key(calls), lessons.vetted.contains(&last.test))
        };
        let needs_vetting = !is_vetted && court.survey.profiles[last.test as usize].fit == Fit::Warm;
        let limit = |test| court.limit(test, true);
        // An earlier control says nothing of the files and libraries as this worker has them now.
        if is_known
            && is_vetted
            && self.host.is_intact()
            && self.host.trial(World::Warm, 0, &[last], limit)?.stop.is_none()
        {
            return Ok(true);
        }
        if self.host.trial(World::Control, 0, calls, limit)?.stop.is_some() {
            return Ok(false);
        }
        for call in if needs_vetting { court.repeated(last) } else { Vec::new() } {
            if self.host.trial(World::StillControl, 0, &[call], limit)?.stop.is_some() {
                return Ok(false);
            }
        }
        let mut lessons = lock(&court.lessons);
        lessons.vetted.extend(needs_vetting.then_some(last.test));
        lessons.controls.entry(calls.to_vec()).or_default();
        Ok(true)
    }

    /// A stop that may be an accident of this JVM or this moment has to happen again.
    fn repeat_if_doubtful(&mut self, stop: Stop, calls: &[Call]) -> Attempt<Option<Stop>> {
        let court = self.court;
        let is_sure = match stop.kind {
            StopKind::Failed => lock(&court.lessons).vetted.contains(&stop.test),
            StopKind::OutOfSteps | StopKind::Unloadable => true,
            StopKind::Late if self.gives_plenty => true,
            StopKind::Late | StopKind::OutOfMemory => court.was_looping(stop, true),
            StopKind::Exited | StopKind::Refused => false,
        };
        if is_sure {
            return Ok(Some(stop));
        }
        let again = self.host.trial(World::Cold, self.slot, calls, self.second_limit())?.stop;
        if again.is_none() && stop.kind == StopKind::Failed {
            court.doubt(stop.test);
        }
        Ok(again)
    }
}
