//! Runs a mutant in new class loaders, where it is active before any class is initialised.

use std::collections::VecDeque;

use firsthand_project::lock;
use rustc_hash::FxHashSet;

use super::attempt::Attempt;
use super::order::best_first;
use super::static_state::readers_of_changes;
use crate::infection::Isolation;
use crate::recorded_tests::TestId;
use crate::runner::{Loader, MutantReport, RunResult, Stop, StopKind, TestCall};

/// Beyond this many tests, it is quicker to see whether the last of them detects the mutant by itself than to run them
/// all again without it.
const MAX_SHORT_SEQUENCE: usize = 24;

/// The tests for one class loader.
#[derive(Debug, Default)]
pub struct Sequence {
    pub first: Vec<TestId>,
    /// These follow if they are needed anyway, or if the first leave other static state than without the mutant. In
    /// that case so do all tests that read that state.
    pub rest: Vec<TestId>,
    pub needs_rest: bool,
}

impl Sequence {
    pub fn of(tests: Vec<TestId>) -> Self {
        Self { first: tests, ..Self::default() }
    }

    fn remove(&mut self, removed: TestId) {
        self.first.retain(|test| *test != removed);
        self.rest.retain(|test| *test != removed);
        if self.first.is_empty() {
            self.first = std::mem::take(&mut self.rest);
        }
    }
}

/// The sequences that are yet to run.
struct Queue {
    sequences: VecDeque<Sequence>,
    /// These are not taken up again as readers of changed state.
    scheduled: FxHashSet<TestId>,
}

/// Gives the first stop that is due to the mutant.
pub fn run(attempt: &mut Attempt<'_, '_>, sequences: Vec<Sequence>) -> RunResult<Option<Stop>> {
    let scheduled = sequences.iter().flat_map(|sequence| &sequence.first).copied().collect();
    let mut queue = Queue { sequences: sequences.into(), scheduled };
    let mut has_restarted = false;
    while let Some(mut sequence) = queue.sequences.pop_front() {
        if sequence.first.is_empty() {
            continue;
        }
        let report = run_sequence(attempt, &mut sequence, &mut queue)?;
        let Some(stop) = report.stop else { continue };
        let calls = shorten(attempt, report.started, stop)?;
        if control_passes(attempt, &calls)? {
            if let Some(stop) = confirm(attempt, stop, &calls)? {
                return Ok(Some(stop));
            }
            sequence.remove(stop.test);
        } else {
            // A mutant may have spoilt the files, a library or the JDK. So the first time, a new JVM gets another try.
            attempt.tester.suspect_flaky(stop.test);
            attempt.runner.restart();
            if has_restarted {
                sequence.remove(stop.test);
                isolate_further(attempt, stop.test, &calls, &mut queue);
            }
            has_restarted = true;
        }
        queue.sequences.push_front(sequence);
    }
    Ok(None)
}

fn run_sequence(attempt: &mut Attempt<'_, '_>, sequence: &mut Sequence, queue: &mut Queue) -> RunResult<MutantReport> {
    let tester = attempt.tester;
    let first_calls = tester.infection.calls(&sequence.first);
    let mut report = attempt.run(Loader::NewCold, &first_calls)?;
    if report.stop.is_some() {
        return Ok(report);
    }
    // Where a mutant should have changed a value and has not, a library still has what an earlier class loader made.
    let should_infect = sequence.first.iter().any(|test| attempt.profile.infected_once.contains(test));
    attempt.may_be_kept_by_library |= should_infect && !report.has_infected && tester.graph.has_stateful_library;
    if attempt.may_be_kept_by_library {
        sequence.needs_rest = true;
    } else if let Some(readers) = readers_of_changes(attempt, &first_calls)? {
        attempt.changes_static_state = true;
        sequence.needs_rest = true;
        schedule_readers(attempt, readers, sequence, queue);
    }
    if !sequence.needs_rest {
        return Ok(report);
    }

    let has_run = FxHashSet::from_iter(&sequence.first);
    let rest = sequence.rest.iter().copied().filter(|test| !has_run.contains(test)).collect();
    let rest_calls = tester.infection.calls(&best_first(tester, attempt.mutant.method, rest));
    if rest_calls.is_empty() {
        return Ok(report);
    }
    if !attempt.runner.is_running() {
        return attempt.run(Loader::NewCold, &[first_calls, rest_calls].concat());
    }
    let of_rest = attempt.run(Loader::SameCold, &rest_calls)?;
    report.started.extend(of_rest.started);
    report.stop = of_rest.stop;
    Ok(report)
}

fn schedule_readers(
    attempt: &mut Attempt<'_, '_>,
    mut readers: Vec<TestId>,
    sequence: &mut Sequence,
    queue: &mut Queue,
) {
    queue.scheduled.extend(&sequence.rest);
    readers.retain(|test| queue.scheduled.insert(*test));
    let readers = attempt.require(&readers);
    sequence.rest.extend(readers.shared);
    queue.sequences.extend(readers.own.into_iter().map(|test| Sequence::of(vec![test])));
}

/// The tests that it takes to bring the stop about.
fn shorten(attempt: &mut Attempt<'_, '_>, started: Vec<TestCall>, stop: Stop) -> RunResult<Vec<TestCall>> {
    if started.len() > MAX_SHORT_SEQUENCE && stop.kind == StopKind::Failed {
        let alone = vec![attempt.tester.infection.call(stop.test)];
        if attempt.run(Loader::NewCold, &alone)?.stop.is_some() {
            return Ok(alone);
        }
    }
    Ok(started)
}

/// Whether the tests pass without the mutant, the last of them again and again.
fn control_passes(attempt: &mut Attempt<'_, '_>, calls: &[TestCall]) -> RunResult<bool> {
    let tester = attempt.tester;
    let Some(&last) = calls.last() else { return Ok(false) };
    let has_passed_before = lock(&tester.learnt).controls.contains_key(calls);
    let is_stable = tester.is_stable(last.test);
    // An earlier control says nothing of the files and libraries as this worker has them now.
    if has_passed_before
        && is_stable
        && attempt.runner.is_running()
        && attempt.passes_without_mutant(Loader::Warm, &[last])?
    {
        return Ok(true);
    }
    if !attempt.passes_without_mutant(Loader::NewControl, calls)? {
        return Ok(false);
    }
    if !is_stable && tester.infection.tests[last.test].isolation == Isolation::SharedLoader {
        for call in tester.repetitions(last) {
            if !attempt.passes_without_mutant(Loader::SameControl, &[call])? {
                return Ok(false);
            }
        }
        lock(&tester.learnt).stable.insert(last.test);
    }
    lock(&tester.learnt).controls.entry(calls.to_vec()).or_default();
    Ok(true)
}

/// A stop that may be an accident of this JVM or this moment has to happen again.
fn confirm(attempt: &mut Attempt<'_, '_>, stop: Stop, calls: &[TestCall]) -> RunResult<Option<Stop>> {
    let is_certain = match stop.kind {
        StopKind::Failed => attempt.tester.is_stable(stop.test),
        // Unless it has had the full timeout, a slow test runs again anyway.
        StopKind::OutOfSteps | StopKind::OutOfTime | StopKind::Unloadable => true,
        StopKind::OutOfMemory => attempt.tester.was_looping(stop),
        StopKind::Exited | StopKind::Refused => false,
    };
    if is_certain { Ok(Some(stop)) } else { attempt.repeat(Loader::NewCold, calls, stop) }
}

/// A test that fails without the mutant after others gets a class loader of its own. One that had that gets a JVM.
fn isolate_further(attempt: &mut Attempt<'_, '_>, test: TestId, calls: &[TestCall], queue: &mut Queue) {
    if calls.len() > 1 {
        queue.sequences.push_back(Sequence::of(vec![test]));
    } else {
        lock(&attempt.tester.learnt).isolation.entry(test).or_insert(Isolation::Jvm);
        attempt.tests_for_jvm.push(test);
    }
}
