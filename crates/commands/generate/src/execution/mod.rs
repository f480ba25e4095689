//! The execution of sequences. The search knows only the trait [`SequenceExecutor`]; [`JvmExecutor`] asks a worker.

mod executor;
mod jvm;
mod results;

pub use self::executor::{Attempt, Batch, ObservedSequence, SequenceExecutor, Threshold};
pub use self::jvm::JvmExecutor;
#[cfg(test)]
pub use self::results::Difference;
pub use self::results::{Contract, Crash, Ending, Feedback, Fitness, Frame, Infection, Observation, Violation};
