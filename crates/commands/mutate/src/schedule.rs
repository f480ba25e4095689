//! Hands tasks to the test runners, so that none waits for a file or port while it could do something else.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};

use firsthand_project::lock;
use firsthand_worker::{Footprint, Result};
use rustc_hash::FxHashMap;

use crate::runner::TestRunner;

/// Each runner takes the next task whose footprint meets none that is being worked on. After an error none is taken.
/// `footprint` is given the task and the runner's lane.
///
/// The supervisor keeps single jobs apart in any case. But a worker that lets go of a port between two of them has
/// to start its JVM again.
pub fn distribute<'s, Task: Sync>(
    runners: &mut [TestRunner<'s>],
    tasks: &[Task],
    footprint: impl Fn(&Task, usize) -> Footprint + Sync,
    work: impl Fn(&mut TestRunner<'s>, &Task) -> Result<()> + Sync,
) -> Result<()> {
    let state = State { waiting: (0..tasks.len()).collect(), ..State::default() };
    let queue = Queue { state: Mutex::new(state), changed: Condvar::new() };
    let runners: Vec<_> = runners.iter_mut().map(Mutex::new).collect();
    firsthand_worker::each(&runners, runners.len(), |runner| -> Result<()> {
        let _closes_queue = CloseOnDrop(&queue);
        let mut runner = lock(runner);
        let lane = runner.lane;
        while let Some(task) = queue.next(lane, |task| footprint(&tasks[task], lane)) {
            work(&mut runner, &tasks[task])?;
        }
        Ok(())
    })?;
    Ok(())
}

struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

/// A task is given by its position.
#[derive(Default)]
struct State {
    waiting: VecDeque<usize>,
    /// By lane, the footprint of the task that it works on.
    busy: FxHashMap<usize, Footprint>,
    /// By task and lane, those that have been asked for.
    footprints: FxHashMap<(usize, usize), Footprint>,
}

impl Queue {
    /// Ends the lane's last task, and waits for one that it can take.
    fn next(&self, lane: usize, footprint: impl Fn(usize) -> Footprint) -> Option<usize> {
        let mut state = lock(&self.state);
        state.busy.remove(&lane);
        self.changed.notify_all();
        while !state.waiting.is_empty() {
            if let Some(task) = state.take(lane, &footprint) {
                return Some(task);
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }
}

impl State {
    fn take(&mut self, lane: usize, footprint: impl Fn(usize) -> Footprint) -> Option<usize> {
        for position in 0..self.waiting.len() {
            let task = self.waiting[position];
            let needed = self.footprints.entry((task, lane)).or_insert_with(|| footprint(task));
            if !self.busy.values().any(|in_use| in_use.meets(needed)) {
                self.busy.insert(lane, std::mem::take(needed));
                return self.waiting.remove(position);
            }
        }
        None
    }
}

/// A runner leaves when no task is left, or with an error or a panic. In each case the others need not wait.
struct CloseOnDrop<'q>(&'q Queue);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).waiting.clear();
        self.0.changed.notify_all();
    }
}
