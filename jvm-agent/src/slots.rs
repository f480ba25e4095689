//! Where probes live in the JVM's memory, and how the set ones are collected.
//!
//! Slots come in chunks, each a `boolean[]` in a buffer. The first chunks are scanned whole at each test boundary, so
//! their methods pay nothing to say that they ran. In later ones a method marks a card as it starts, and only marked
//! cards are scanned, so a boundary costs what the test touched however large the project is.

use std::ops::Range;

use firsthand_rundata::MAX_PROBES;

use crate::vm::{Env, ProbeBuffer, Row};

// `FirsthandBuffers` has the same three numbers.
const CHUNK_BITS: u32 = 15;
const CARD_BITS: u32 = 8;
const CHUNKS: usize = 1024;

const CHUNK_SLOTS: usize = 1 << CHUNK_BITS;
/// A chunk starts with one card for each block of slots; the rest of that first block is unused.
const CARDS: usize = CHUNK_SLOTS >> CARD_BITS;
const FIRST_SLOT: usize = 1 << CARD_BITS;
/// Row 0 of a buffer holds a flag for each chunk, so chunks count from 1.
const LAST_CHUNK_WITHOUT_CARDS: usize = 2;
const UNASSIGNED: u32 = u32::MAX;
/// Added to the number of a dependency, to tell it from that of a probe.
const DEPENDENCY: u32 = MAX_PROBES;

/// The place of one probe: its chunk in the high bits, and its index there in the low ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(u32);

/// Which slots of the chunks with cards are looked at.
#[derive(Debug, Clone, Copy)]
pub enum Scan {
    MarkedCards,
    /// A method that was already running at the last boundary sets slots without marking its card again.
    Everything,
    /// Those of marked cards, which stay marked for the methods that are running.
    KeepingCards,
}

impl Scan {
    /// Goes through the set cards of a chunk, or the flags of the touched chunks.
    fn visit_marks(self, row: &Row, range: Range<usize>, visit: impl FnMut(usize)) {
        match self {
            Self::KeepingCards => row.find(range, visit),
            Self::MarkedCards | Self::Everything => row.take(range, visit),
        }
    }
}

impl Slot {
    pub fn from_number(number: u32) -> Self {
        Self(number)
    }

    /// As the Java side knows it.
    pub fn number(self) -> u32 {
        self.0
    }

    fn at(chunk: usize, index: usize) -> Self {
        Self((chunk * CHUNK_SLOTS + index) as u32)
    }

    pub fn chunk(self) -> usize {
        (self.0 >> CHUNK_BITS) as usize
    }

    pub fn index(self) -> i16 {
        (self.0 as usize % CHUNK_SLOTS) as i16
    }

    /// The card that code must mark before it sets this slot or those allocated with it, if it must mark any.
    pub fn card(self) -> Option<i16> {
        (self.chunk() > LAST_CHUNK_WITHOUT_CARDS).then_some(self.index() >> CARD_BITS)
    }

    pub fn plus(self, offset: usize) -> Self {
        Self(self.0 + offset as u32)
    }
}

#[derive(Debug, Default)]
pub struct Slots {
    chunks: Vec<Chunk>,
    /// The chunks being filled with methods' probes, and with test code's. 0 is none.
    for_methods: usize,
    for_test_code: usize,
    next_probe: u32,
}

#[derive(Debug)]
struct Chunk {
    /// The run file's number for each slot in use.
    probes: Vec<u32>,
    /// For each card, the end of the last allocation that starts in its block.
    card_ends: [u16; CARDS],
}

impl Slots {
    /// Consecutive slots in one chunk; `None` if there are too many, or all chunks are full.
    pub fn allocate_for_method(&mut self, count: usize) -> Option<Slot> {
        if !self.has_room(self.for_methods, count) {
            if FIRST_SLOT + count > CHUNK_SLOTS {
                return None;
            }
            let next_has_no_cards = self.for_methods < LAST_CHUNK_WITHOUT_CARDS;
            let next = if next_has_no_cards { self.for_methods + 1 } else { self.chunks.len() + 1 };
            self.for_methods = self.grow_to(next)?;
        }
        Some(self.take(self.for_methods, count))
    }

    /// Test code always marks cards, so it leaves the chunks without them to methods.
    pub fn allocate_for_test_code(&mut self) -> Option<Slot> {
        if !self.has_room(self.for_test_code, 1) {
            self.for_test_code = self.grow_to(self.chunks.len().max(LAST_CHUNK_WITHOUT_CARDS) + 1)?;
        }
        Some(self.take(self.for_test_code, 1))
    }

    pub fn last_chunk(&self) -> usize {
        self.chunks.len()
    }

    fn has_room(&self, number: usize, count: usize) -> bool {
        number != 0 && self.chunks[number - 1].probes.len() + count <= CHUNK_SLOTS
    }

    fn grow_to(&mut self, number: usize) -> Option<usize> {
        if number >= CHUNKS {
            return None;
        }
        while self.chunks.len() < number {
            self.chunks.push(Chunk { probes: vec![UNASSIGNED; FIRST_SLOT], card_ends: [0; CARDS] });
        }
        Some(number)
    }

    fn take(&mut self, number: usize, count: usize) -> Slot {
        let chunk = &mut self.chunks[number - 1];
        let first = chunk.probes.len();
        chunk.probes.resize(first + count, UNASSIGNED);
        chunk.card_ends[first >> CARD_BITS] = (first + count) as u16;
        Slot::at(number, first)
    }

    /// The first of `count` new probe numbers.
    pub fn reserve_probes(&mut self, count: usize) -> Option<u32> {
        let end = u32::try_from(count).ok()?.checked_add(self.next_probe).filter(|end| *end <= MAX_PROBES)?;
        Some(std::mem::replace(&mut self.next_probe, end))
    }

    pub fn assign(&mut self, slot: Slot, probe: u32) {
        self.chunks[slot.chunk() - 1].probes[slot.index() as usize] = probe;
    }

    pub fn assign_dependency(&mut self, slot: Slot, dependency: u32) {
        self.assign(slot, DEPENDENCY + dependency);
    }

    pub fn probe(&self, slot: Slot) -> Option<u32> {
        self.assigned(slot).filter(|number| *number < DEPENDENCY)
    }

    pub fn dependency(&self, slot: Slot) -> Option<u32> {
        // Most hits are in the chunks without cards, which have only methods' probes.
        if slot.chunk() <= LAST_CHUNK_WITHOUT_CARDS {
            return None;
        }
        self.assigned(slot)?.checked_sub(DEPENDENCY)
    }

    fn assigned(&self, slot: Slot) -> Option<u32> {
        let chunk = self.chunks.get(slot.chunk() - 1)?;
        let number = *chunk.probes.get(slot.index() as usize)?;
        (number != UNASSIGNED).then_some(number)
    }

    /// Moves the buffer's set slots to `found`.
    pub fn collect(&self, env: &mut Env, buffer: ProbeBuffer, scan: Scan, found: &mut Vec<Slot>) {
        let last = self.last_chunk();
        let last_whole = match scan {
            Scan::MarkedCards | Scan::KeepingCards => last.min(LAST_CHUNK_WITHOUT_CARDS),
            Scan::Everything => last,
        };
        let mut touched = Vec::new();
        if last_whole < last {
            env.with_row(buffer, 0, |row| {
                scan.visit_marks(row, last_whole + 1..last + 1, |number| touched.push(number))
            });
        }
        for number in 1..=last_whole {
            let in_use = FIRST_SLOT..self.chunks[number - 1].probes.len();
            if !in_use.is_empty() {
                env.with_row(buffer, number, |row| row.take(in_use, |index| found.push(Slot::at(number, index))));
            }
        }
        for number in touched {
            let chunk = &self.chunks[number - 1];
            env.with_row(buffer, number, |row| {
                scan.visit_marks(row, 1..CARDS, |card| {
                    let of_card = card << CARD_BITS..chunk.card_ends[card].into();
                    row.take(of_card, |index| found.push(Slot::at(number, index)));
                });
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allocation_never_spans_chunks_and_later_chunks_have_cards() {
        let mut slots = Slots::default();
        let firsts: Vec<_> = (0..4).map(|_| slots.allocate_for_method(20_000).unwrap()).collect();
        assert_eq!(
            firsts.iter().map(|slot| (slot.chunk(), slot.index())).collect::<Vec<_>>(),
            [(1, 256), (2, 256), (3, 256), (4, 256)]
        );
        assert_eq!(firsts.iter().map(|slot| slot.card()).collect::<Vec<_>>(), [None, None, Some(1), Some(1)]);
        assert_eq!(slots.allocate_for_method(1).unwrap().card(), Some(79));
        assert_eq!(slots.allocate_for_method(40_000), None);
    }

    #[test]
    fn test_code_leaves_the_chunks_without_cards_to_methods() {
        let mut slots = Slots::default();
        assert_eq!(slots.allocate_for_test_code().unwrap().chunk(), 3);
        assert_eq!([0; 3].map(|_| slots.allocate_for_method(20_000).unwrap().chunk()), [1, 2, 4]);
    }
}
