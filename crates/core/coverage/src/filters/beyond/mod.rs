//! Code that no source asks for, and that JaCoCo still counts. `docs/jacoco.md` lists it.

mod closing;
mod constant_conditions;
mod constructors;
mod dead_code;
mod enum_switches;
mod groovy_fast_path;
mod groovy_null_checks;
mod impossible_throws;
mod kotlin_inline;
mod kotlin_loops;
mod lombok_members;
mod lombok_statements;
mod pattern_switches;
mod stubs;

pub(super) use lombok_members::injected_by_lombok;

use super::{Method, Verdict};

/// Whether the whole method is no gap.
pub(super) fn is_unasked(method: &Method<'_>) -> bool {
    method.class.injected.contains(&method.position)
        || constructors::only_prevents_instances(method)
        || constructors::is_default_of_static_class(method)
        || kotlin_inline::is_template(method)
        || stubs::is_groovys(method)
        || stubs::is_kotlin_compatibility_stub(method)
}

pub(super) fn filter(method: &Method<'_>, verdict: &mut Verdict) {
    closing::resources(method, verdict);
    stubs::empty_finally(method, verdict);
    impossible_throws::filter(method, verdict);
    lombok_statements::sneaky_throws(method, verdict);
    for at in (0..method.insns.len()).filter(|at| method.decides(*at)) {
        constant_conditions::filter(method, at, verdict);
        enum_switches::implicit_default(method, at, verdict);
        pattern_switches::one_branch_for_each_case(method, at, verdict);
        lombok_statements::non_null(method, at, verdict);
        lombok_statements::cleanup(method, at, verdict);
        if method.class.is_kotlin {
            kotlin_loops::empty_range(method, at, verdict);
            kotlin_loops::no_element(method, at, verdict);
            kotlin_loops::positive_step(method, at, verdict);
        }
        if method.class.is_groovy {
            groovy_null_checks::loop_over_null(method, at, verdict);
            groovy_null_checks::truth_of_null(method, at, verdict);
        }
    }
    if method.class.is_kotlin {
        closing::kotlin_use(method, verdict);
        kotlin_inline::body_in_default_variant(method, verdict);
    }
    // It has to see all that the others ruled out.
    dead_code::filter(method, verdict);
    if method.class.is_groovy {
        groovy_fast_path::filter(method, verdict);
    }
}
