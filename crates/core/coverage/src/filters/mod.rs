//! Finds the code that a compiler made up, so that it is not counted.
//!
//! Outside `beyond`, the shapes are those that JaCoCo recognises, neither more nor fewer, so that it can be their oracle.
//! A filter returns `None` as soon as the code is not its shape, and changes the verdict only after that.

mod beyond;
mod generated;
mod java;
mod kotlin;
mod method;
mod pattern;
mod verdict;

pub(crate) use method::{Class, Method};
pub(crate) use verdict::{Edge, Verdict};

/// What counts in the method, or `None` if all of it is the compiler's.
pub(crate) fn run(method: &Method<'_>) -> Option<Verdict> {
    if beyond::is_unasked(method) {
        return None;
    }
    let mut verdict = run_as_in_jacoco(method)?;
    beyond::filter(method, &mut verdict);
    Some(verdict)
}

/// Like [`run`], with only the filters that JaCoCo has too.
pub(crate) fn run_as_in_jacoco(method: &Method<'_>) -> Option<Verdict> {
    let is_kotlin = method.class.is_kotlin;
    if generated::is_generated(method) || (is_kotlin && kotlin::is_generated(method)) {
        return None;
    }
    let mut verdict = Verdict::new(method.insns.len());
    // Other compilers borrow Java's shapes, so these apply to every class.
    java::filter(method, &mut verdict);
    if is_kotlin {
        kotlin::filter(method, &mut verdict);
    }
    Some(verdict)
}
