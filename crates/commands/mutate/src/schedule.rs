//! Deals pieces of work out to the workers, so that none waits for a file or port while it could do something else.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use firsthand_worker::Footprint;
use rustc_hash::FxHashMap;

use crate::host::Host;
use crate::{Result, lock};

/// The supervisor keeps single jobs apart in any case. But a worker that lets go of a port between two of them has
/// to start its JVM again.
struct Queue {
    /// Positions among the pieces.
    waiting: VecDeque<usize>,
    /// By lane, the footprint of the piece that it works on.
    busy: FxHashMap<usize, Footprint>,
    /// By piece and lane.
    footprints: FxHashMap<(usize, usize), Footprint>,
}

/// Each host takes the next piece whose footprint meets none that is being worked on. After an error none is taken.
pub fn share<'b, Piece: Sync>(
    hosts: &mut [Host<'b>],
    pieces: &[Piece],
    footprint: impl Fn(&Piece, usize) -> Footprint + Sync,
    work: impl Fn(&mut Host<'b>, &Piece) -> Result<()> + Sync,
) -> Result<()> {
    let (busy, footprints) = Default::default();
    let queue = Mutex::new(Queue { waiting: (0..pieces.len()).collect(), busy, footprints });
    let changed = Condvar::new();
    let next = |lane: usize| {
        let mut queue = lock(&queue);
        queue.busy.remove(&lane);
        changed.notify_all();
        while !queue.waiting.is_empty() {
            match queue.take(lane, |piece| footprint(&pieces[piece], lane)) {
                Some(piece) => return Some(&pieces[piece]),
                None => queue = changed.wait(queue).unwrap_or_else(PoisonError::into_inner),
            }
        }
        None
    };
    let serve = |host: &mut Host<'b>| {
        let _stops_the_others = Stop { queue: &queue, changed: &changed };
        while let Some(piece) = next(host.lane) {
            work(host, piece)?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter(hosts.iter_mut().map(|host| scope.spawn(|| serve(host))));
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

impl Queue {
    fn take(&mut self, lane: usize, footprint: impl Fn(usize) -> Footprint) -> Option<usize> {
        for position in 0..self.waiting.len() {
            let piece = self.waiting[position];
            let own = self.footprints.entry((piece, lane)).or_insert_with(|| footprint(piece));
            if !self.busy.values().any(|other| other.meets(own)) {
                self.busy.insert(lane, std::mem::take(own));
                return self.waiting.remove(position);
            }
        }
        None
    }
}

/// A worker leaves when no piece is left, or with an error or a panic. In each case the others need not wait.
struct Stop<'s> {
    queue: &'s Mutex<Queue>,
    changed: &'s Condvar,
}

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        lock(self.queue).waiting.clear();
        self.changed.notify_all();
    }
}
