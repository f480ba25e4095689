//! Finds the code that a compiler made up, so that it is not counted.
//!
//! The shapes are those that JaCoCo recognises, neither more nor fewer, because our totals have to match its report.

mod generated;
mod method;
mod pattern;
mod verdict;

pub(crate) use method::{Class, Method};
pub(crate) use verdict::{Edge, Verdict};

/// What counts in the method, or `None` if all of it is the compiler's.
pub(crate) fn run(method: &Method<'_>) -> Option<Verdict> {
    if generated::is_generated(method) {
        return None;
    }
    let verdict = Verdict::new(method.insns.len());
    Some(verdict)
}
