//! Finds the way through an original to the instruction that its copy has next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::arguments::ConstantArguments;
use super::listing::{Edge, Listing};
use super::token::Token;
use crate::Position;

/// No copy has dropped more instructions than this in one piece. It bounds the work on a crafted class.
const MAX_VISITS: usize = 2_000;

#[derive(Debug)]
pub(super) struct Way {
    /// The instruction that was looked for.
    pub end: usize,
    /// Every place for a probe on the way, up to the one before `end`.
    pub positions: Vec<Position>,
    /// How many significant instructions it passes that the copy does not have.
    pub dropped: usize,
}

pub(super) struct Search<'a> {
    pub original: &'a Listing,
    pub arguments: ConstantArguments<'a>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    dropped: usize,
    length: usize,
    at: usize,
    came_by: Option<Arrival>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    from: usize,
    position: Position,
}

impl Search<'_> {
    /// The way that drops the least, and no call.
    pub fn within_copy(&self, start: usize, is_goal: impl Fn(usize) -> bool) -> Option<Way> {
        self.find(start, is_goal, |at| !matches!(self.original.tokens[at], Token::Call(_)))
    }

    /// The way from the method's entry past its checks of parameters, which no copy has.
    pub fn through_prologue(&self, end: usize) -> Option<Way> {
        self.find(0, |at| at == end, |_| true)
    }

    fn find(&self, start: usize, is_goal: impl Fn(usize) -> bool, may_pass: impl Fn(usize) -> bool) -> Option<Way> {
        let mut waiting = BinaryHeap::from([Reverse(Candidate { dropped: 0, length: 0, at: start, came_by: None })]);
        let mut arrivals = HashMap::new();
        while let Some(Reverse(Candidate { dropped, length, at, came_by })) = waiting.pop() {
            if arrivals.contains_key(&at) || arrivals.len() > MAX_VISITS {
                continue;
            }
            arrivals.insert(at, came_by);
            if is_goal(at) {
                return Some(Way { end: at, positions: positions_up_to(at, &arrivals), dropped });
            }
            if !may_pass(at) {
                continue;
            }
            let dropped = dropped + usize::from(self.original.tokens[at].is_significant());
            for edge in self.open_edges(at) {
                let came_by = Some(Arrival { from: at, position: edge.position });
                waiting.push(Reverse(Candidate { dropped, length: length + 1, at: edge.to, came_by }));
            }
        }
        None
    }

    fn open_edges(&self, at: usize) -> Vec<Edge> {
        let mut edges = self.original.edges(at);
        if let Some(jumps) = self.arguments.jumps(self.original, at) {
            edges.retain(|edge| matches!(edge.position, Position::Jump { .. }) == jumps);
        }
        edges
    }
}

fn positions_up_to(end: usize, arrivals: &HashMap<usize, Option<Arrival>>) -> Vec<Position> {
    let mut positions = vec![Position::Before(end)];
    let mut at = end;
    while let Some(arrival) = arrivals[&at] {
        positions.extend([arrival.position, Position::Before(arrival.from)]);
        at = arrival.from;
    }
    positions
}
