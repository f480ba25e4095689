//! Work that mostly waits for JVMs, on a few threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Starts a stage of so many steps, and returns what to call after each. The stage ends when that is dropped.
pub type Stages<'s> = &'s (dyn Fn(&'static str, Option<usize>) -> Box<dyn Fn() + Sync> + Sync);

/// The results in the order of the items. No item is started after an error.
pub fn each<I: Sync, T: Send, E: Send>(
    items: &[I],
    threads: usize,
    work: impl Fn(&I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let next = AtomicUsize::new(0);
    let serve = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = numbers.map_while(|at| Some(work(items.get(at)?).map(|result| (at, result))));
        results.collect::<Result<Vec<_>, E>>().inspect_err(|_| next.store(items.len(), Ordering::Relaxed))
    };
    let mut done = Vec::new();
    thread::scope(|scope| {
        let workers = Vec::from_iter((0..threads.clamp(1, items.len().max(1))).map(|_| scope.spawn(serve)));
        let joined = workers.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        Vec::from_iter(joined).into_iter().try_for_each(|some| some.map(|some| done.extend(some)))
    })?;
    done.sort_by_key(|it| it.0);
    Ok(done.into_iter().map(|it| it.1).collect())
}

/// As many as were asked for, else one for each core.
pub fn thread_count(wanted: Option<std::num::NonZero<usize>>) -> usize {
    wanted.or(thread::available_parallelism().ok()).map_or(1, usize::from)
}

/// For work within a stage of its own.
pub fn no_progress(_: &'static str, _: Option<usize>) -> Box<dyn Fn() + Sync> {
    Box::new(|| ())
}
