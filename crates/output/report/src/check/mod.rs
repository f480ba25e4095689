//! What came of the rules, in words.

mod outcomes;
mod terminal;
mod wording;

pub use self::outcomes::Check;
pub(crate) use self::wording::describe_violation;
pub use self::wording::why_unmatched;
