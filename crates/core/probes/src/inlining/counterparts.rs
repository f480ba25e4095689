//! What the instructions of an inline function have become in a copy.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::instances::Instance;
use crate::Position;

/// An instruction that a copy can reach has one or more of these.
#[derive(Debug)]
pub struct Counterpart {
    /// The internal name of the function's class.
    pub class: Arc<str>,
    /// The function's position among that class file's methods.
    pub method: usize,
    /// The instruction's position in the function.
    pub original: usize,
    pub in_copy: InCopy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InCopy {
    Instruction(usize),
    /// For a `return`, the edge by which the copy that starts at `entry` is left.
    Exit {
        entry: usize,
        edge: Position,
    },
    /// The compiler has removed it, or it cannot be told from what the compiler adds.
    Nothing,
}

/// What a walk finds. Each pair starts with an instruction of the original.
#[derive(Debug, Default)]
pub(super) struct Pairs {
    instructions: BTreeSet<(usize, usize)>,
    exits: BTreeSet<(usize, Position)>,
    passed: BTreeSet<usize>,
    /// If so, the copy is in pieces, and the end of one need not be an exit.
    pub suspends: bool,
}

impl Pairs {
    pub fn add_instruction(&mut self, original: usize, in_copy: usize) {
        self.instructions.insert((original, in_copy));
    }

    pub fn add_exit(&mut self, original: usize, edge: Position) {
        self.exits.insert((original, edge));
    }

    /// Takes a way through the original.
    pub fn add_passed(&mut self, positions: &[Position]) {
        for position in positions {
            if let Position::Before(at) = position {
                self.passed.insert(*at);
            }
        }
    }

    pub fn into_counterparts(mut self, instance: &Instance<'_>) -> Vec<Counterpart> {
        let counterpart = |original: usize, in_copy: InCopy| Counterpart {
            class: Arc::clone(&instance.functions.class),
            method: instance.original.method,
            original,
            in_copy,
        };
        let mut counterparts = Vec::new();
        for (original, at) in self.instructions {
            counterparts.push(counterpart(original, InCopy::Instruction(at)));
        }
        for (original, edge) in self.exits.into_iter().filter(|_| !self.suspends) {
            counterparts.push(counterpart(original, InCopy::Exit { entry: instance.start, edge }));
        }
        for found in &counterparts {
            self.passed.remove(&found.original);
        }
        counterparts.extend(self.passed.into_iter().map(|original| counterpart(original, InCopy::Nothing)));
        counterparts
    }
}
