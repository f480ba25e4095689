//! Where probes live in the JVM's memory, and how the set ones are collected.
//!
//! Slots come in chunks, each a `boolean[]` in a lane. The first chunks are scanned whole at each test boundary, so
//! their methods pay nothing to say that they ran. In later ones a method marks a card as it starts, and only marked
//! cards are scanned, so a boundary costs what the test touched however large the project is.

use firsthand_rundata::MAX_PROBES;

use crate::vm::{Env, Lane};

// `FirsthandLanes` has the same three numbers.
const CHUNK_BITS: u32 = 15;
const CARD_BITS: u32 = 8;
const CHUNKS: usize = 1024;

const CHUNK_SLOTS: usize = 1 << CHUNK_BITS;
/// A chunk starts with one card for each block of slots; the rest of that first block is unused.
const CARDS: usize = CHUNK_SLOTS >> CARD_BITS;
const FIRST_SLOT: usize = 1 << CARD_BITS;
/// Row 0 of a lane holds a flag for each chunk, so chunks count from 1.
const LAST_CHUNK_WITHOUT_CARDS: usize = 2;
const UNNAMED: u32 = u32::MAX;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);

impl Slot {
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
    reach: [u16; CARDS],
}

impl Slots {
    /// Consecutive slots in one chunk; `None` if there are too many, or all chunks are full.
    pub fn allocate_for_method(&mut self, count: usize) -> Option<Slot> {
        if !self.has_room(self.for_methods, count) {
            (FIRST_SLOT + count <= CHUNK_SLOTS).then_some(())?;
            let is_reserved = self.for_methods < LAST_CHUNK_WITHOUT_CARDS;
            self.for_methods = self.grow_to(if is_reserved { self.for_methods } else { self.chunks.len() } + 1)?;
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
        (number < CHUNKS).then(|| {
            let empty = || Chunk { probes: vec![UNNAMED; FIRST_SLOT], reach: [0; CARDS] };
            self.chunks.resize_with(self.chunks.len().max(number), empty);
            number
        })
    }

    fn take(&mut self, number: usize, count: usize) -> Slot {
        let chunk = &mut self.chunks[number - 1];
        let first = chunk.probes.len();
        chunk.probes.resize(first + count, UNNAMED);
        chunk.reach[first >> CARD_BITS] = (first + count) as u16;
        Slot((number * CHUNK_SLOTS + first) as u32)
    }

    /// The first of `count` new probe numbers.
    pub fn number(&mut self, count: usize) -> Option<u32> {
        let end = u32::try_from(count).ok()?.checked_add(self.next_probe).filter(|end| *end <= MAX_PROBES)?;
        Some(std::mem::replace(&mut self.next_probe, end))
    }

    pub fn name(&mut self, slot: Slot, probe: u32) {
        self.chunks[slot.chunk() - 1].probes[slot.index() as usize] = probe;
    }

    pub fn probe(&self, slot: Slot) -> Option<u32> {
        self.chunks.get(slot.chunk() - 1)?.probes.get(slot.index() as usize).copied().filter(|probe| *probe != UNNAMED)
    }

    /// Moves the lane's set slots to `found`. With `thorough`, cards are not trusted: a method that was already
    /// running at the last boundary sets slots without marking its card again.
    pub fn collect(&self, env: &Env, lane: Lane, thorough: bool, found: &mut Vec<Slot>) {
        let whole = if thorough { self.chunks.len() } else { self.chunks.len().min(LAST_CHUNK_WITHOUT_CARDS) };
        let mut touched = Vec::new();
        if whole < self.chunks.len() {
            env.with_row(lane, 0, |flags| flags.take(whole + 1..self.chunks.len() + 1, |chunk| touched.push(chunk)));
        }
        let in_use = (1..=whole).filter(|number| self.chunks[number - 1].probes.len() > FIRST_SLOT);
        for number in in_use.chain(touched) {
            let chunk = &self.chunks[number - 1];
            let mut push = |index: usize| found.push(Slot((number * CHUNK_SLOTS + index) as u32));
            env.with_row(lane, number, |row| {
                if number <= whole {
                    row.take(FIRST_SLOT..chunk.probes.len(), push);
                } else {
                    row.take(1..CARDS, |card| row.take(card << CARD_BITS..chunk.reach[card].into(), &mut push));
                }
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
