//! Finds the code that a compiler made up, so that it is not counted.
//!
//! Each of `java`, `kotlin` and `beyond_jacoco` has a list of [`Filter`]s. A new filter is a file in one of those
//! folders and a row of its list. The first two hold the shapes that JaCoCo recognises, neither more nor fewer, so that
//! it can be their oracle.

mod beyond_jacoco;
mod filter;
mod java;
mod kotlin;
mod method;
mod output;
mod pattern;

use filter::Filter;
pub(crate) use method::{Class, Method};
pub use method::{EnumSizes, marks_generated};
pub(crate) use output::{Edge, FilterOutput};

/// What counts in the method, or `None` if all of it is the compiler's.
pub(crate) fn run(method: &Method<'_>) -> Option<FilterOutput> {
    apply(&[java::FILTERS, kotlin::FILTERS, beyond_jacoco::FILTERS], method)
}

/// Like [`run`], with only the filters that JaCoCo has too.
pub(crate) fn run_as_in_jacoco(method: &Method<'_>) -> Option<FilterOutput> {
    apply(&[java::FILTERS, kotlin::FILTERS], method)
}

fn apply(lists: &[&[Filter]], method: &Method<'_>) -> Option<FilterOutput> {
    let filters = lists.iter().copied().flatten().filter(|filter| filter.applies_to(method.class));
    if filters.clone().any(|filter| filter.drops_whole(method)) {
        return None;
    }
    let mut output = FilterOutput::new(method.insns.len());
    for filter in filters {
        filter.run(method, &mut output);
    }
    Some(output)
}
