//! Sequences as tests, in a project's own style.
//!
//! The `writer` makes the class and its methods. The `body` of a method is written by `statements`, `calls`, `values`
//! and `stubs`, which call each other as Java's grammar does.

mod body;
mod calls;
mod classes;
mod inline;
mod names;
mod statements;
mod stubs;
mod test_case;
mod values;
mod writer;

pub use self::classes::{GeneratedClass, GeneratedClasses, GeneratedTest};
pub use self::test_case::{Assertion, TestCase, TestStatement};
pub use self::writer::TestCaseWriter;
