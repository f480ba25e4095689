//! Work that mostly waits for JVMs, on a few threads.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use firsthand_project::lock;

/// Starts a stage of so many steps, and returns what to call after each. The stage ends when that is dropped.
pub type Stages<'s> = &'s (dyn Fn(&'static str, Option<usize>) -> Box<dyn Fn() + Sync> + Sync);

/// The results in the order of the items. No item is started after an error.
pub fn each<I: Sync, T: Send, E: Send>(
    items: &[I],
    threads: usize,
    work: impl Fn(&I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let next_position = AtomicUsize::new(0);
    let results = Mutex::new(BTreeMap::new());
    let serve = || loop {
        let position = next_position.fetch_add(1, Ordering::Relaxed);
        let Some(item) = items.get(position) else { return };
        let result = work(item);
        if result.is_err() {
            next_position.store(items.len(), Ordering::Relaxed);
        }
        lock(&results).insert(position, result);
    };
    thread::scope(|scope| {
        let running: Vec<_> = (0..threads.clamp(1, items.len().max(1))).map(|_| scope.spawn(serve)).collect();
        for thread in running {
            // The scope itself would replace the message of a panic with its own.
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner).into_values().collect()
}

/// As many as were asked for, else one for each core.
pub fn thread_count(wanted: Option<std::num::NonZero<usize>>) -> usize {
    wanted.or(thread::available_parallelism().ok()).map_or(1, usize::from)
}

/// For work within a stage of its own.
pub fn no_progress(_: &'static str, _: Option<usize>) -> Box<dyn Fn() + Sync> {
    Box::new(|| ())
}
