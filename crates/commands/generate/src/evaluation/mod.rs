//! What a sequence is worth as a test: its goals, the regression assertions that hold for it everywhere, and the
//! mutants that those kill.

mod evaluator;
mod observers;

pub use self::evaluator::{Candidate, Evaluator};
pub use self::observers::with_observers;
