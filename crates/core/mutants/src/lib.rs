//! The mutants of a class, and what became of them. No I/O: `firsthand-mutate` runs them.
//!
//! A new mutation operator is a file in `operators`, and an entry in its list.

mod apply;
mod edit;
mod filters;
mod find;
mod harm;
mod mutant;
pub mod opcodes;
mod operator;
mod operators;
mod pit_index;
mod return_value;
mod score;
mod verdict;

pub use apply::class_with;
pub use edit::Edit;
pub use find::{all_of, of_class};
pub use harm::{Harm, Survivor};
pub use mutant::{Mutant, Mutation, PositionOnLine};
pub use operator::Operator;
pub use operators::OPERATORS;
pub use return_value::ReturnValue;
pub use score::{PseudoTested, Score, p_value};
pub use verdict::{EarlyEnd, LeftOut, LeftOutReason, MutationResult, Results, TestName, Verdict};
