//! `firsthand why`: the tests that cover some code, or the code that some tests call.

mod answer;
mod ask;
mod lookup;
mod names;
mod near_matches;
mod terminal;

pub use self::answer::Why;
pub(crate) use self::answer::{CodeAnswer, CodeKind, TestAnswer};
