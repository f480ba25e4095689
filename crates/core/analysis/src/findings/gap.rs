//! What a test of a method could run for the first time.

use std::ops::Add;

use firsthand_classfile::access;
use rustc_hash::FxHashSet;

use crate::{Class, Method, Reach, names};

/// Lines and branches that never ran.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Gap {
    pub lines: u32,
    pub branches: u32,
    /// Those of the branches that belong to null checks that throw.
    pub guards: u32,
}

/// The gaps of one class. A private method or lambda that never ran counts towards the untested methods that use it.
pub(super) struct Gaps<'c> {
    class: &'c Class,
    waiting: FxHashSet<usize>,
}

impl<'c> Gaps<'c> {
    pub fn new(class: &'c Class) -> Self {
        let missed = |at: usize| class.methods[at].reach() == Reach::Missed;
        let roots = (0..class.methods.len()).filter(|at| missed(*at) && !is_helper(&class.methods[*at]));
        Self { class, waiting: helpers_of(class, roots.collect(), |at| missed(at) && is_helper(&class.methods[at])) }
    }

    /// `None` for a helper that counts towards another method.
    pub fn of(&self, method: usize) -> Option<Gap> {
        let mut gap = Gap::of(&self.class.methods[method]);
        for helper in self.helpers(method)? {
            gap = gap + Gap::of(&self.class.methods[helper]);
        }
        Some(gap)
    }

    /// The helpers that count towards a method, or `None` if it is one of them.
    pub fn helpers(&self, method: usize) -> Option<FxHashSet<usize>> {
        if self.waiting.contains(&method) {
            return None;
        }
        let never_ran = self.class.methods[method].reach() == Reach::Missed;
        Some(helpers_of(self.class, vec![method], |helper| never_ran && self.waiting.contains(&helper)))
    }
}

impl Gap {
    fn of(method: &Method) -> Self {
        let guards = method.lines.iter().map(|line| {
            let checks = method.body.null_guards.iter().filter(|number| u32::from(**number) == line.number).count();
            line.branches[Reach::Missed].min(2 * checks as u32)
        });
        let lines = method.line_counts()[Reach::Missed];
        let branches = method.branch_counts()[Reach::Missed];
        Self { lines, branches, guards: guards.sum() }
    }

    /// The branches that are more than null checks.
    pub fn decisions(self) -> u32 {
        self.branches - self.guards
    }
}

impl Add for Gap {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            lines: self.lines + other.lines,
            branches: self.branches + other.branches,
            guards: self.guards + other.guards,
        }
    }
}

pub(super) fn is_helper(method: &Method) -> bool {
    method.declaration.is(access::PRIVATE | access::SYNTHETIC) || names::is_lambda(method.name())
}

fn helpers_of(class: &Class, mut pending: Vec<usize>, follow: impl Fn(usize) -> bool) -> FxHashSet<usize> {
    let mut found = FxHashSet::default();
    while let Some(user) = pending.pop() {
        pending.extend(class.methods[user].body.uses.iter().filter(|used| follow(**used) && found.insert(**used)));
    }
    found
}
