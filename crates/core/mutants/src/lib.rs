//! The mutants of a class, and what became of them. No I/O: `firsthand-mutate` runs them.
//!
//! A new mutation operator is a file in `operators`, and an entry in its list.

mod apply;
mod body;
mod edit;
mod filters;
mod find;
mod flow;
mod harm;
mod inlined;
mod mutant;
pub mod opcodes;
mod operator;
mod operators;
mod pit_index;
mod results;
mod return_value;
mod score;
mod selection;
mod verdict;

pub use apply::class_with;
pub use edit::{Edit, Exit};
pub use find::{all_of, of_class};
pub use harm::{Harm, Survivor};
pub use inlined::{CopiedMutation, InlinedMutants, MutationIn};
pub use mutant::{Mutant, Mutation, PositionOnLine};
pub use operator::Operator;
pub use operators::OPERATORS;
pub use return_value::ReturnValue;
pub use score::{PseudoTested, Score, p_value};
pub use selection::Selection;
pub use verdict::{EarlyEnd, LeftOut, LeftOutReason, MutationResult, Results, TestName, Verdict};
