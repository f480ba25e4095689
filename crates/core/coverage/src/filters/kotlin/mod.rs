//! What the Kotlin compiler and its plugins add.

mod compose;
mod coroutines;
mod default_arguments;
mod foreign_lines;
mod generated;
mod null_checks;
mod safe_calls;
mod when;

use firsthand_classfile::op;

use super::filter::{Filter, SWITCHES};

pub(super) const FILTERS: &[Filter] = &[
    Filter::whole_method(generated::is_generated).in_kotlin(),
    Filter::once(foreign_lines::filter).in_kotlin(),
    Filter::once(safe_calls::join_chains).in_kotlin(),
    Filter::once(default_arguments::mask_tests).in_kotlin(),
    Filter::once(coroutines::state_machine).in_kotlin(),
    Filter::once(compose::bookkeeping).in_kotlin(),
    Filter::each(&[op::IFNONNULL], null_checks::failure_in_line).in_kotlin(),
    Filter::each(&[op::IFNULL], null_checks::failure_out_of_line).in_kotlin(),
    Filter::each(SWITCHES, when::nullable_enum).in_kotlin(),
    Filter::each(SWITCHES, when::string).in_kotlin(),
    // Where it and the filter before it give one switch new branches, these count.
    Filter::each(&[op::NEW], when::no_branch_matched).in_kotlin(),
    Filter::each(&[op::IF_ACMPNE], coroutines::suspension_without_state).in_kotlin(),
];
