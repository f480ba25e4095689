//! `firsthand why`: the tests that cover some code, or the code that some tests call.

mod answer;
mod ask;
mod files;
mod handlers;
mod lists;
mod lookup;
mod near_matches;
mod printed_names;
mod spellings;
mod subject;
mod terminal;
mod without_code;

pub use self::answer::Why;
pub(crate) use self::answer::{CodeAnswer, CodeKind, TestAnswer, WithoutCodeAnswer};
pub(crate) use self::without_code::traces_that_reach;
