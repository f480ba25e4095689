//! The defects that a search comes across, each with the simplest sequence that shows it. Those sequences become what
//! Randoop calls error-revealing tests.

mod collection;
mod contracts;
mod exceptions;
mod failing_test;

pub use self::collection::{Defects, Symptom};
pub use self::exceptions::{ExceptionKind, classify, is_deliberate};
pub use self::failing_test::DraftDefect;
