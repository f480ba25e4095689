//! A method's code as digests, which are equal where two versions have the same instruction.

use firsthand_classfile::{Code, Insn, Operand, op};
use rustc_hash::FxHashMap;

use super::digests::{Digests, digest};
use super::switch_maps::{self, SwitchMap};
use crate::program::Program;

pub struct Listing<'p> {
    pub code: &'p Code,
    /// For each instruction, without the targets of jumps and the cases of switches.
    pub tokens: Vec<u64>,
    /// For each switch, the target of each key. The key of an enum constant is the digest of its name.
    pub cases: FxHashMap<usize, FxHashMap<u64, usize>>,
    /// For each row of the exception table.
    pub caught: Vec<u64>,
}

impl<'p> Listing<'p> {
    pub fn new(program: &'p Program<'p>, digests: &Digests<'_>, code: &'p Code) -> Self {
        let caught = code.handlers.iter().map(|row| row.catch_type.map_or(0, |class| digests.constant(class)));
        let tokens = code.insns.iter().map(|insn| token(digests, insn)).collect();
        let mut listing = Self { code, tokens, cases: FxHashMap::default(), caught: caught.collect() };
        let maps = listing.resolve_switch_maps(program, digests);
        for (at, insn) in code.insns.iter().enumerate() {
            let Some(switch) = insn.switch() else { continue };
            let key = |number: i32| match maps.get(&at).and_then(|map| map.get(&number)) {
                Some(constant) => digest(constant),
                None => number as u64,
            };
            listing.cases.insert(at, switch.cases.iter().map(|(number, target)| (key(*number), *target)).collect());
        }
        listing
    }

    /// Gives the table of each switch that has one. Any other use of a table gets all of it into its token.
    fn resolve_switch_maps(
        &mut self,
        program: &'p Program<'p>,
        digests: &Digests<'_>,
    ) -> FxHashMap<usize, SwitchMap<'p>> {
        let insns = &self.code.insns;
        let mut of_switches = FxHashMap::default();
        let mut fetched = Vec::new();
        for (at, insn) in insns.iter().enumerate() {
            if insn.op == op::GETSTATIC
                && let Some(field) = insn.constant().and_then(|field| digests.class.file.pool.member(field).ok())
                && let Some(map) = switch_maps::read(program, field)
            {
                self.tokens[at] = digest(&map);
                fetched.push((at, map));
            } else if insn.op == op::IALOAD
                && let Some((fetch, map)) = fetched.pop()
                && insns.get(at + 1).is_some_and(|next| next.switch().is_some())
            {
                self.tokens[fetch] = digest("a switch map");
                of_switches.insert(at + 1, map);
            }
        }
        of_switches
    }
}

fn token(digests: &Digests<'_>, insn: &Insn) -> u64 {
    match insn.operand {
        Operand::None | Operand::Jump(_) => insn.op.into(),
        Operand::Switch(_) => op::LOOKUPSWITCH.into(),
        Operand::Int(value) => digest((insn.op, value)),
        Operand::Local(slot) => digest((insn.op, slot)),
        Operand::Increment(slot, step) => digest((insn.op, slot, step)),
        Operand::Pool(index) => digest((insn.op, digests.constant(index))),
        Operand::PoolAndCount(index, count) => digest((insn.op, digests.constant(index), count)),
    }
}
