//! What the filters decide about a method's instructions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// An instruction and one of its branches, numbered as in [`firsthand_probes::Executed`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub from: usize,
    pub branch: usize,
}

impl Edge {
    pub fn new(from: usize, branch: usize) -> Self {
        Self { from, branch }
    }

    /// Of a conditional jump that is not taken.
    pub fn fall_through(from: usize) -> Self {
        Self::new(from, 0)
    }

    pub fn jump(from: usize) -> Self {
        Self::new(from, 1)
    }

    pub fn default_of(switch: usize) -> Self {
        Self::new(switch, 0)
    }
}

#[derive(Debug)]
pub(crate) struct FilterOutput {
    /// For each instruction, the end of the longest ignored range that starts there.
    ignored_until: Vec<usize>,
    /// Copies of one instruction form a tree, whose root is the one that counts. Empty until the first merge.
    parent: Vec<usize>,
    /// They also form a ring, to list them by.
    next_copy: Vec<usize>,
    replacements: BTreeMap<usize, Vec<Vec<Edge>>>,
    impossible: BTreeSet<Edge>,
}

impl FilterOutput {
    pub(super) fn new(length: usize) -> Self {
        Self {
            ignored_until: vec![0; length],
            parent: Vec::new(),
            next_copy: Vec::new(),
            replacements: BTreeMap::new(),
            impossible: BTreeSet::new(),
        }
    }

    pub(super) fn ignore(&mut self, range: Range<usize>) {
        if let Some(end) = self.ignored_until.get_mut(range.start) {
            *end = range.end.max(*end);
        }
    }

    /// Whether a range that is ignored starts here.
    pub(super) fn is_ignored(&self, at: usize) -> bool {
        self.ignored_until[at] > at
    }

    pub(super) fn ignore_one(&mut self, at: usize) {
        self.ignore(at..at + 1);
    }

    /// Notes a branch that no test can be asked to take. The filter of dead code drops it, with all that only it leads to.
    pub(super) fn rule_out(&mut self, edge: Edge) {
        self.impossible.insert(edge);
    }

    pub(super) fn is_ruled_out(&self, at: usize, branch: usize) -> bool {
        self.impossible.contains(&Edge::new(at, branch))
    }

    /// Counts `copy` as part of `original`.
    pub(super) fn merge(&mut self, original: usize, copy: usize) {
        if self.parent.is_empty() {
            self.parent = (0..self.ignored_until.len()).collect();
            self.next_copy = self.parent.clone();
        }
        let original = self.root(original);
        let copy = self.root(copy);
        if original != copy {
            self.parent[copy] = original;
            self.next_copy.swap(original, copy);
        }
    }

    /// Gives an instruction new branches: one for each destination, taken if one of the edges that lead there was.
    pub(super) fn replace_branches(&mut self, at: usize, edges: impl IntoIterator<Item = (usize, Edge)>) {
        let mut branches = BTreeMap::<usize, Vec<Edge>>::new();
        for (destination, edge) in edges {
            branches.entry(destination).or_default().push(edge);
        }
        self.replacements.insert(at, branches.into_values().collect());
    }

    fn root(&mut self, mut at: usize) -> usize {
        while self.parent[at] != at {
            self.parent[at] = self.parent[self.parent[at]];
            at = self.parent[at];
        }
        at
    }

    /// The instructions that count, ascending.
    pub fn counted(&self) -> impl Iterator<Item = usize> {
        let mut ignored_until = 0;
        (0..self.ignored_until.len()).filter(move |&at| {
            ignored_until = self.ignored_until[at].max(ignored_until);
            at >= ignored_until && self.parent.get(at).is_none_or(|parent| *parent == at)
        })
    }

    /// The instruction and all that were merged with it.
    pub fn copies(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), move |copy| self.next_copy.get(*copy).copied().filter(|next| *next != at))
    }

    pub fn replacement(&self, at: usize) -> Option<&[Vec<Edge>]> {
        self.replacements.get(&at).map(Vec::as_slice)
    }
}
