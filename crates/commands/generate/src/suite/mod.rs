//! From many candidates to a few tests: `select` and minimize the ones that add something, keep the `assertions` that
//! matter, `merge` them into tests, and give those `names`.

mod assertions;
mod draft;
mod merge;
mod names;
mod scenario;
mod select;

pub use self::draft::{DraftTest, draft_tests};
pub use self::select::select;
