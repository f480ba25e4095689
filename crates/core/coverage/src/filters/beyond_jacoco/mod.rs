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

use firsthand_classfile::op;

use super::filter::Filter;

pub(super) const FILTERS: &[Filter] = &[
    Filter::whole_method(lombok_members::is_injected),
    Filter::whole_method(constructors::only_prevents_instances),
    Filter::whole_method(constructors::is_default_of_static_class),
    Filter::whole_method(kotlin_inline::is_template).in_kotlin(),
    Filter::whole_method(stubs::has_no_line).in_groovy(),
    Filter::whole_method(stubs::is_compatibility_stub).in_kotlin(),
    Filter::each_handler(closing::resource),
    Filter::each_handler(stubs::empty_finally),
    Filter::each_decision(impossible_throws::branch_to_no_case),
    Filter::each(&[op::NEW], impossible_throws::throw_for_no_case),
    Filter::each(&[op::NEW], impossible_throws::returned_from_nothing),
    Filter::each(&[op::NEW], impossible_throws::failed_deconstruction_by_ecj),
    Filter::each_handler(lombok_statements::sneaky_throws),
    Filter::each_decision(constant_conditions::filter),
    Filter::each_decision(enum_switches::implicit_default),
    Filter::each_decision(pattern_switches::one_branch_for_each_case),
    Filter::each_decision(lombok_statements::non_null),
    Filter::each_decision(lombok_statements::cleanup),
    Filter::each_decision(kotlin_loops::empty_range).in_kotlin(),
    Filter::each_decision(kotlin_loops::no_element).in_kotlin(),
    Filter::each_decision(kotlin_loops::positive_step).in_kotlin(),
    Filter::each_decision(groovy_null_checks::loop_over_null).in_groovy(),
    Filter::each_decision(groovy_null_checks::truth_of_null).in_groovy(),
    Filter::each_handler(closing::kotlin_use).in_kotlin(),
    Filter::once(kotlin_inline::body_in_default_variant).in_kotlin(),
    // A new filter goes above this one, which has to see all that the others ruled out.
    Filter::once(dead_code::filter),
    Filter::once(groovy_fast_path::filter).in_groovy(),
];
