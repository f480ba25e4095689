//! Follows every way through a copy, and the same way through its original.
//!
//! Each significant instruction of the copy is matched with the nearest like it in the original. The edge by which the
//! copy leaves one match is the *witness* for all probes of the original up to the next.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use firsthand_classfile::op;

use super::arguments::ConstantArguments;
use super::counterparts::Pairs;
use super::instances::Instance;
use super::listing::{Edge, Listing, Origin};
use super::search::{Search, Way};
use super::token::Token;
use crate::Position;

/// The steps allowed for each instruction of the method. It bounds the work on a crafted class.
const STEPS_PER_INSTRUCTION: usize = 16;

#[derive(Default)]
pub(super) struct Walked {
    /// For each place in the copy, the probes that it stands in for.
    pub probes: BTreeMap<Position, BTreeSet<usize>>,
    pub pairs: Pairs,
}

/// Also notes which instructions were matched.
pub(super) fn side_by_side(copy: &Listing, instance: &Instance<'_>, matched: &mut [bool]) -> Walked {
    let original = &instance.original.listing;
    let mut walk = Walk {
        copy,
        original,
        instance,
        search: Search { original, arguments: ConstantArguments::of(copy, instance.start) },
        own_lines: original.origins.iter().flatten().collect(),
        lambdas: passed_lambdas(copy, instance),
        waiting: Vec::new(),
        found: Walked::default(),
        matched,
    };
    let entry = Step::entering(instance.start, instance.original_start);
    // A loop may start the function, so only the edge from outside is its entry.
    let falls_in = instance.start > 0 && copy.insns[instance.start - 1].falls_through();
    let entry = if falls_in { Step { witness: Position::FallThrough { to: instance.start }, ..entry } } else { entry };
    if let Some(prologue) = walk.search.through_prologue(instance.original_start) {
        walk.credit(&entry, &prologue);
    }
    walk.waiting.push(entry);

    let mut done = HashSet::new();
    while let Some(step) = walk.waiting.pop() {
        if done.len() < STEPS_PER_INSTRUCTION * copy.insns.len() && done.insert(step) {
            walk.take(step);
        }
    }
    walk.found
}

/// The bodies of the lambdas that the caller passed, as opposed to those that are written in the function.
fn passed_lambdas(copy: &Listing, instance: &Instance<'_>) -> Vec<Range<usize>> {
    let is_own = |name: &str| instance.original.listing.variables.iter().any(|variable| variable.name == name);
    let inside = copy.variables.iter().filter(|variable| Some(variable.slot) > instance.marker_slot);
    let passed = inside.filter(|variable| variable.marks_lambda() && !is_own(&variable.name));
    passed.map(|variable| variable.range.clone()).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    /// The next instruction to look at in the copy.
    at: usize,
    /// The edge by which the original left its last match.
    behind: Edge,
    witness: Position,
    lambda: Lambda,
}

/// Where a step is in relation to a lambda that the caller passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Lambda {
    Outside,
    Inside,
    /// Nothing was matched since. The lambda may have returned from the caller, by way of the function's `finally`.
    JustLeft,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Region {
    Own,
    Lambda,
    Caller,
    /// A filler that could belong to any.
    Unclear,
}

impl Step {
    fn entering(at: usize, original_at: usize) -> Self {
        let behind = Edge { position: Position::Before(original_at), to: original_at };
        Self { at, behind, witness: Position::Before(at), lambda: Lambda::Outside }
    }
}

struct Walk<'a> {
    copy: &'a Listing,
    original: &'a Listing,
    instance: &'a Instance<'a>,
    search: Search<'a>,
    own_lines: HashSet<&'a Origin>,
    lambdas: Vec<Range<usize>>,
    waiting: Vec<Step>,
    found: Walked,
    matched: &'a mut [bool],
}

impl Walk<'_> {
    fn take(&mut self, step: Step) {
        self.found.pairs.suspends |= matches!(self.copy.tokens[step.at], Token::Resumption { .. });
        match (self.region(step.at), step.lambda) {
            (Region::Caller, _) => self.leave(step),
            (Region::Lambda | Region::Unclear, Lambda::Inside) => self.go_on_in_lambda(step),
            (Region::Lambda, _) => self.enter_lambda(step),
            (Region::Own, Lambda::Inside) => self.waiting.push(Step { lambda: Lambda::JustLeft, ..step }),
            (Region::Own, _) if self.copy.tokens[step.at] == Token::Return => self.leave(step),
            (Region::Own, _) if self.copy.tokens[step.at].is_significant() => self.match_or_pass(step),
            (Region::Own | Region::Unclear, _) => self.pass(step),
        }
    }

    fn region(&self, at: usize) -> Region {
        let within = |ranges: &[Range<usize>]| ranges.iter().any(|range| range.contains(&at));
        let insn = &self.copy.insns[at];
        let is_significant = self.copy.tokens[at].is_significant();
        if !within(&self.instance.ranges) {
            let starts_next_copy = insn.op == op::ISTORE && insn.local() == self.instance.marker_slot;
            return if is_significant || starts_next_copy { Region::Caller } else { Region::Unclear };
        }
        if within(&self.lambdas) {
            return Region::Lambda;
        }
        match self.copy.origin(at) {
            Some(origin) if self.own_lines.contains(origin) => Region::Own,
            _ if self.copy.tokens[at] == Token::Return => Region::Own,
            _ if is_significant => Region::Lambda,
            _ => Region::Unclear,
        }
    }

    fn leave(&mut self, step: Step) {
        let is_end = |at: usize| match self.instance.original_end {
            Some(end) => at == end,
            None => self.original.tokens[at] == Token::Return,
        };
        // After a `return` from a lambda, the copy leaves where the original's `finally` throws again.
        let rethrow = || {
            let way = self.search.within_copy(step.behind.to, |at| self.original.insns[at].op == op::ATHROW);
            way.filter(|way| way.dropped == 0)
        };
        if let Some(way) = self.search.within_copy(step.behind.to, is_end).or_else(rethrow) {
            self.credit(&step, &way);
            if self.region(step.at) == Region::Own {
                self.found.pairs.add_instruction(way.end, step.at);
            }
        }
    }

    /// Goes along an edge out of the copy's own code. Where that ends the copy, the original returns.
    fn go_on(&mut self, from: usize, edge: Edge, next: Step) {
        let ranges = &self.instance.ranges;
        if ranges.iter().any(|range| range.contains(&from) && range.end == edge.to) && next.lambda != Lambda::Inside {
            let way = self.search.within_copy(next.behind.to, |at| self.original.tokens[at] == Token::Return);
            if let Some(way) = way.filter(|_| self.instance.original_end.is_none()) {
                self.found.pairs.add_exit(way.end, edge.position);
            }
        }
        self.waiting.push(next);
    }

    fn enter_lambda(&mut self, step: Step) {
        let mut behind = step.behind;
        if let Some(way) = self.search.within_copy(behind.to, |at| self.original.tokens[at] == Token::lambda_call()) {
            self.credit(&step, &way);
            self.enter_handlers(step.at, way.end);
            behind = self.original.edges(way.end).first().copied().unwrap_or(behind);
        }
        self.waiting.push(Step { behind, lambda: Lambda::Inside, ..step });
    }

    /// Only the edge that leaves the lambda shows that it has returned.
    fn go_on_in_lambda(&mut self, step: Step) {
        for edge in self.copy.edges(step.at) {
            self.waiting.push(Step { at: edge.to, witness: edge.position, ..step });
        }
        for catch in self.copy.catches.iter().filter(|catch| catch.range.start == step.at) {
            if self.region(catch.handler) == Region::Lambda {
                self.waiting.push(Step { at: catch.handler, witness: Position::Before(catch.handler), ..step });
            }
        }
    }

    fn match_or_pass(&mut self, mut step: Step) {
        let token = &self.copy.tokens[step.at];
        let origin = self.copy.origin(step.at);
        let is_alike = |at: usize| self.original.tokens[at] == *token && self.original.origin(at) == origin;
        let mut best = self.search.within_copy(step.behind.to, is_alike);
        if step.lambda == Lambda::JustLeft {
            let call = step.behind.to.saturating_sub(1);
            let around = self.original.catches.iter().filter(|catch| catch.range.contains(&call));
            for finally in around.filter(|catch| catch.class.is_none()) {
                let Some(way) = self.search.within_copy(finally.handler, is_alike) else { continue };
                // If both ways are equally good, the lambda has most likely returned as usual.
                if best.as_ref().is_none_or(|best| way.dropped < best.dropped) {
                    step.behind = Edge { position: Position::Before(finally.handler), to: finally.handler };
                    best = Some(way);
                }
            }
        }
        let Some(way) = best else { return self.pass(step) };
        self.matched[step.at] = true;
        self.found.pairs.add_instruction(way.end, step.at);
        self.credit(&step, &way);
        self.enter_handlers(step.at, way.end);
        for edge in self.copy.edges(step.at) {
            if let Some(behind) = self.same_edge(step.at, edge, way.end) {
                self.go_on(
                    step.at,
                    edge,
                    Step { at: edge.to, behind, witness: edge.position, lambda: Lambda::Outside },
                );
            }
        }
    }

    /// Steps over an instruction that only the copy has.
    fn pass(&mut self, step: Step) {
        for edge in self.copy.edges(step.at) {
            let witness = match &self.copy.tokens[step.at] {
                // The call may never be resumed, and if it is, then not by this edge.
                Token::Resumption { at } => Position::Before(*at),
                token if token.is_decision() => edge.position,
                _ => step.witness,
            };
            self.go_on(step.at, edge, Step { at: edge.to, witness, ..step });
        }
    }

    /// The edge out of the original's instruction that means the same as `edge` out of the copy's.
    fn same_edge(&self, at: usize, edge: Edge, original_at: usize) -> Option<Edge> {
        let insn = &self.copy.insns[at];
        let original_insn = &self.original.insns[original_at];
        let mut edges = self.original.edges(original_at).into_iter();
        if let Some((switch, original_switch)) = insn.switch().zip(original_insn.switch()) {
            let key = switch.cases.iter().find(|(_, to)| *to == edge.to && *to != switch.default).map(|(key, _)| *key);
            let case = original_switch.cases.iter().find(|(original_key, _)| Some(*original_key) == key);
            let destination = case.map_or(original_switch.default, |(_, to)| *to);
            return edges.find(|original_edge| original_edge.to == destination);
        }
        // `if (a) goto 1; goto 2; 1:` may have become `if (!a) goto 2`, or the other way round.
        let is_jump = |edge: &Edge| matches!(edge.position, Position::Jump { .. });
        let jumps = is_jump(&edge) != are_opposite(insn.op, original_insn.op);
        edges.find(|original_edge| is_jump(original_edge) == jumps)
    }

    /// Pairs the handlers around two matched instructions, from the innermost outwards.
    fn enter_handlers(&mut self, at: usize, original_at: usize) {
        let mut originals = self.original.catches.iter().filter(|catch| catch.range.contains(&original_at));
        for catch in self.copy.catches.iter().filter(|catch| catch.range.contains(&at)) {
            let within = |ranges: &[Range<usize>]| ranges.iter().any(|range| range.contains(&catch.handler));
            if !within(&self.instance.ranges) || within(&self.lambdas) {
                continue;
            }
            if let Some(original) = originals.find(|original| original.class == catch.class) {
                self.waiting.push(Step::entering(catch.handler, original.handler));
            }
        }
    }

    fn credit(&mut self, step: &Step, way: &Way) {
        self.found.pairs.add_passed(&way.positions);
        for position in way.positions.iter().chain([&step.behind.position]) {
            if let Some(probe) = self.instance.original.probes.get(position) {
                self.found.probes.entry(step.witness).or_default().insert(*probe);
            }
        }
    }
}

/// The opcodes of conditional jumps come in pairs of opposites.
fn are_opposite(one: u8, other: u8) -> bool {
    match one {
        op::IFEQ..=op::IF_ACMPNE => other >= op::IFEQ && (one - op::IFEQ) ^ 1 == other - op::IFEQ,
        op::IFNULL => other == op::IFNONNULL,
        op::IFNONNULL => other == op::IFNULL,
        _ => false,
    }
}
