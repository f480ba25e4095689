//! How long the search of one class may go on.

use std::time::{Duration, Instant};

#[derive(Debug, Clone, Copy)]
pub enum Budget {
    Time(Duration),
    /// A step is one sequence that is tried. With these, the same seed gives the same tests.
    Steps(u64),
}

#[derive(Debug)]
pub struct BudgetTracker {
    budget: Budget,
    start: Instant,
    steps: u64,
    /// The step that last brought something new.
    last_progress: u64,
    /// So many steps without anything new end a phase early, unless it took longer to get this far.
    stagnation_limit: u64,
}

impl BudgetTracker {
    pub fn start(budget: Budget, stagnation_limit: u64) -> Self {
        Self { budget, start: Instant::now(), steps: 0, last_progress: 0, stagnation_limit }
    }

    /// Whether a phase goes on that may last until this share of the budget is used.
    pub fn allows_more(&self, until_share: f64) -> bool {
        let is_stagnant = self.steps - self.last_progress >= self.stagnation_limit.max(self.last_progress);
        self.share_used() < until_share && !is_stagnant
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn spend(&mut self, steps: u64) {
        self.steps += steps;
    }

    pub fn note_progress(&mut self) {
        self.last_progress = self.steps;
    }

    fn share_used(&self) -> f64 {
        match self.budget {
            Budget::Time(time) => self.start.elapsed().as_secs_f64() / time.as_secs_f64(),
            Budget::Steps(steps) => self.steps as f64 / steps as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phase_ends_at_its_share_of_the_steps() {
        let mut budget = BudgetTracker::start(Budget::Steps(100), 1000);
        budget.spend(64);
        assert!(budget.allows_more(0.65));
        budget.spend(1);
        assert!(!budget.allows_more(0.65));
        assert!(budget.allows_more(1.0));
    }

    #[test]
    fn a_stagnant_search_waits_as_long_as_its_last_progress_took() {
        let mut budget = BudgetTracker::start(Budget::Steps(10_000), 50);
        budget.spend(50);
        assert!(!budget.allows_more(1.0));

        budget.spend(150);
        budget.note_progress();
        budget.spend(199);
        assert!(budget.allows_more(1.0));
        budget.spend(1);
        assert!(!budget.allows_more(1.0));
    }
}
