//! The mutants of a class, and what became of them. No I/O: `firsthand-mutate` runs them.

mod exempt;
mod find;
mod mutant;
mod operator;
mod pit_index;
mod plain;
mod score;
mod verdict;

pub use find::{all_of, of_class};
pub use mutant::{Mutant, Mutation};
pub use operator::{Edit, Empty, Operator};
pub use plain::class_with;
pub use score::{Score, p_value};
pub use verdict::{Judged, LeftOut, Results, TestName, Unfit, Verdict};
