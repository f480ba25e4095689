//! How long a search may go on.

use std::time::Instant;

use crate::Budget;

#[derive(Debug)]
pub struct Meter {
    budget: Budget,
    start: Instant,
    pub steps: u64,
    /// The step that last brought something new.
    progress: u64,
    /// So many steps without anything new end a phase early, unless it took longer to get this far.
    patience: u64,
}

impl Meter {
    pub fn new(budget: Budget, patience: u64) -> Self {
        Self { budget, start: Instant::now(), steps: 0, progress: 0, patience }
    }

    /// From 0 to 1, and on.
    pub fn used(&self) -> f64 {
        match self.budget {
            Budget::Time(time) => self.start.elapsed().as_secs_f64() / time.as_secs_f64(),
            Budget::Steps(steps) => self.steps as f64 / steps as f64,
        }
    }

    pub fn advance(&mut self) {
        self.progress = self.steps;
    }

    pub fn goes_on(&self, until: f64) -> bool {
        self.used() < until && self.steps - self.progress < self.patience.max(self.progress)
    }
}
