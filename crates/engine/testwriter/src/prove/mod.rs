//! Running drafts: in bulk to see which are worth anything, and then one by one to prove them.

mod lab;
mod mutant;
mod proof;
mod unsteady;
mod witness;

pub use lab::{Lab, Source, Tried};
pub use proof::{Claim, Flaw, UNSTEADY, UNWRITABLE, fail_when_shuffled, prove, watch};
pub use unsteady::is_unsteady;
pub use witness::Sight;
