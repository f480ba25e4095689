//! Tells what each static initialiser hits, without changing which scope gets those hits.
//!
//! A buffer is emptied as an initialiser starts and ends. What it held is set aside until the buffer is next collected.

use rustc_hash::FxHashSet;

use crate::slots::Slot;
use crate::vm::ProbeBuffer;

#[derive(Debug, Default)]
pub struct Initialisers {
    running: Vec<Running>,
    set_aside: Vec<SetAside>,
}

#[derive(Debug)]
struct Running {
    class: String,
    thread: i64,
    buffer: ProbeBuffer,
    hits: FxHashSet<Slot>,
}

#[derive(Debug)]
struct SetAside {
    buffer: ProbeBuffer,
    hits: FxHashSet<Slot>,
}

impl Initialisers {
    pub fn start(&mut self, class: String, thread: i64, buffer: ProbeBuffer) {
        self.running.push(Running { class, thread, buffer, hits: FxHashSet::default() });
    }

    /// Its hits; `None` if its thread has changed buffers, so that some may be missing.
    pub fn end(&mut self, class: &str, thread: i64, buffer: ProbeBuffer) -> Option<Vec<Slot>> {
        let position = self.running.iter().rposition(|running| running.thread == thread && running.class == class)?;
        let ended = self.running.remove(position);
        (ended.buffer == buffer).then(|| Vec::from_iter(ended.hits))
    }

    /// Takes hits that have left a buffer only for an initialiser's sake.
    pub fn set_aside(&mut self, buffer: ProbeBuffer, hits: &[Slot]) {
        self.give_to_running(buffer, hits);
        match self.set_aside.iter_mut().find(|aside| aside.buffer == buffer) {
            Some(aside) => aside.hits.extend(hits),
            None => self.set_aside.push(SetAside { buffer, hits: hits.iter().copied().collect() }),
        }
    }

    /// Adds what was set aside to the hits that are being collected from a buffer.
    pub fn complete(&mut self, buffer: ProbeBuffer, hits: &mut Vec<Slot>) {
        self.give_to_running(buffer, hits);
        if let Some(position) = self.set_aside.iter().position(|aside| aside.buffer == buffer) {
            hits.extend(self.set_aside.swap_remove(position).hits);
            hits.sort_unstable();
            hits.dedup();
        }
    }

    /// A buffer does not tell threads apart, so each initialiser that writes to it gets them all.
    fn give_to_running(&mut self, buffer: ProbeBuffer, hits: &[Slot]) {
        for running in self.running.iter_mut().filter(|running| running.buffer == buffer) {
            running.hits.extend(hits);
        }
    }
}
