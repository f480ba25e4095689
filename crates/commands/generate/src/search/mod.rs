//! The search for sequences, in two phases: [`CoverageSearch`] for lines and branches, and then [`MutantSearch`].

mod archive;
mod budget;
mod coverage;
mod guard_notes;
mod mutants;

pub use self::budget::{Budget, BudgetTracker};
pub use self::coverage::{CoverageSearch, Strategy};
pub use self::guard_notes::GuardNotes;
pub use self::mutants::MutantSearch;
