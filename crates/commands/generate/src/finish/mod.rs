//! From many sequences to a few tests: `examine` what each is worth, `choose` and shrink them, and `pack` them.

mod choose;
mod examine;
mod names;
mod observers;
mod pack;
mod shrink;

pub use self::choose::choose;
pub use self::examine::{Case, Examiner};
pub use self::observers::observed;
pub use self::pack::{Draft, pack};
pub use self::shrink::simpler;
