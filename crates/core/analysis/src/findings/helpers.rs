//! The private methods and lambdas that never ran, which a test of another method would run for the first time.

use std::ops::Add;

use firsthand_classfile::access;
use rustc_hash::FxHashSet;

use crate::{Analysis, Class, Effects, Method, MethodId, Reach, names};

/// The amount and nature of some code that never ran.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Untested {
    pub lines: u32,
    pub branches: u32,
    /// Those of the branches that belong to null checks that throw.
    pub guards: u32,
    pub effects: Effects,
}

impl Untested {
    /// Only a method that never ran adds its effects.
    pub fn of(method: &Method) -> Self {
        let guards = method.lines.iter().map(|line| {
            let checks = method.body.null_guards.iter().filter(|number| u32::from(**number) == line.number).count();
            line.branches[Reach::Missed].min(2 * checks as u32)
        });
        Self {
            lines: method.line_counts()[Reach::Missed],
            branches: method.branch_counts()[Reach::Missed],
            guards: guards.sum(),
            effects: if method.reach() == Reach::Missed { method.body.effects } else { Effects::empty() },
        }
    }

    pub fn of_all(class: &Class, methods: &[usize]) -> Self {
        methods.iter().fold(Self::default(), |sum, method| sum + Self::of(&class.methods[*method]))
    }

    /// The branches that are more than null checks.
    pub fn decisions(self) -> u32 {
        self.branches - self.guards
    }
}

impl Add for Untested {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            lines: self.lines + other.lines,
            branches: self.branches + other.branches,
            guards: self.guards + other.guards,
            effects: self.effects | other.effects,
        }
    }
}

impl Class {
    /// For each method that never ran, the private methods and lambdas that a test of it would run for the first time.
    pub fn unrun_helpers(&self) -> Vec<Vec<usize>> {
        let of_method = |method: &Method| match method.reach() == Reach::Missed && !is_helper(method) {
            true => unrun_helpers_among(self, &method.body.uses),
            false => Vec::new(),
        };
        self.methods.iter().map(of_method).collect()
    }
}

impl Analysis<'_> {
    /// What a method does, with the methods of its class that it uses.
    pub fn effects_of(&self, id: MethodId) -> Effects {
        let class = &self.classes[id.class];
        reachable(class, &[id.method], |_| true).into_iter().map(|used| class.methods[used].body.effects).collect()
    }
}

pub(super) fn is_helper(method: &Method) -> bool {
    let is_private = method.declaration.is(access::PRIVATE | access::SYNTHETIC) && !method.declaration.entry_point;
    is_private || names::is_lambda(method.name())
}

/// Those of these methods that are helpers and never ran, and such helpers of theirs.
pub(super) fn unrun_helpers_among(class: &Class, used: &[usize]) -> Vec<usize> {
    reachable(class, used, |method| method.reach() == Reach::Missed && is_helper(method))
}

/// Those of these methods that are wanted, and the wanted ones that those use. Ascending.
pub(super) fn reachable(class: &Class, start: &[usize], wanted: impl Fn(&Method) -> bool) -> Vec<usize> {
    let mut found = FxHashSet::default();
    let mut pending = start.to_vec();
    while let Some(method) = pending.pop() {
        if wanted(&class.methods[method]) && found.insert(method) {
            pending.extend(&class.methods[method].body.uses);
        }
    }
    let mut found = Vec::from_iter(found);
    found.sort_unstable();
    found
}
