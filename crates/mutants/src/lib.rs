//! The mutants of a class, and what became of them. No I/O: `firsthand-mutate` runs them.

mod exempt;
mod find;
mod mutant;
mod operator;
mod pit_index;
mod plain;
mod verdict;

pub use find::{all_of, of_class};
pub use mutant::{Mutant, Mutation};
pub use operator::{Edit, Empty, Operator};
pub use plain::class_with;
pub use verdict::{Judged, TestName, Verdict};
