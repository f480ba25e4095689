//! Running drafts: in bulk to see which are worth anything, and then in rounds to prove them.

mod alone;
mod harness;
mod hash_code;
mod mutant;
mod nondeterminism;
mod portability;
mod proposed;
mod rounds;
mod together;
mod trace;
mod trials;

pub use alone::check_methods;
pub use harness::Harness;
pub use hash_code::gives_hash_code;
pub use nondeterminism::is_nondeterministic;
pub use portability::Portability;
pub use proposed::{DropReason, DropReasons, NewClass, Oracle, ProposedTest};
pub use rounds::{CheckAlone, Drafts, Proven, prove};
pub use trace::{TestTrace, trace};
pub use trials::{TrialResult, TrialSource};
