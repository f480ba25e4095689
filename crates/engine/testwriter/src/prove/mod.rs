//! Running drafts: in bulk to see which are worth anything, and then in rounds to prove them.

mod alone;
mod claim;
mod hash_code;
mod lab;
mod mutant;
mod portability;
mod rounds;
mod together;
mod unsteady;
mod witness;

pub use alone::check_methods;
pub use claim::{Claim, Expects, Flaw, Flaws, NewClass};
pub use hash_code::gives_hash_code;
pub use lab::{Lab, Source, Tried};
pub use portability::Portability;
pub use rounds::{CheckAlone, Drafts, Proven, prove};
pub use unsteady::is_unsteady;
pub use witness::{Sight, watch};
