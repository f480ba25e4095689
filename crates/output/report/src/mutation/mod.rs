//! Mutants and their verdicts, for people and for programs.

mod change;
mod json;
mod mutations;
mod pit;
mod stryker;
mod survivors;
mod terminal;
mod words;

pub use self::change::{Change, Replacement};
pub use self::json::mutation_schema;
pub use self::mutations::{COMPARED, Mutations};
pub use self::survivors::survivors_in_words;
pub use self::words::fate;
