//! JaCoCo's counters.

use std::ops::AddAssign;

/// How many items there are, and how many of them ran.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counter {
    pub covered: u32,
    pub total: u32,
}

/// JaCoCo's six counters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counters {
    pub instructions: Counter,
    pub branches: Counter,
    pub lines: Counter,
    pub complexity: Counter,
    pub methods: Counter,
    /// Empty for a method.
    pub classes: Counter,
}

impl Counter {
    /// A single item.
    pub fn one(covered: bool) -> Self {
        Self { covered: covered.into(), total: 1 }
    }

    pub fn missed(self) -> u32 {
        self.total.saturating_sub(self.covered)
    }

    pub fn any_covered(self) -> bool {
        self.covered > 0
    }
}

impl AddAssign for Counter {
    fn add_assign(&mut self, other: Self) {
        self.covered = self.covered.saturating_add(other.covered);
        self.total = self.total.saturating_add(other.total);
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.branches += other.branches;
        self.lines += other.lines;
        self.complexity += other.complexity;
        self.methods += other.methods;
        self.classes += other.classes;
    }
}

impl std::iter::Sum for Counters {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum += part);
        sum
    }
}
