//! What the Kotlin compiler and its plugins add.

mod compose;
mod coroutines;
mod default_arguments;
mod generated;
mod null_checks;
mod safe_calls;
mod when;

use firsthand_classfile::op;
pub(super) use generated::is_generated;

use super::{Method, Verdict};

pub(super) fn filter(method: &Method<'_>, verdict: &mut Verdict) {
    foreign_lines(method, verdict);
    safe_calls::join_chains(method, verdict);
    default_arguments::mask_tests(method, verdict);
    coroutines::state_machine(method, verdict);
    compose::bookkeeping(method, verdict);
    for (at, insn) in method.insns.iter().enumerate() {
        match insn.op {
            op::IFNONNULL => null_checks::failure_in_line(method, at, verdict),
            op::IFNULL => null_checks::failure_out_of_line(method, at, verdict),
            op::NEW => when::no_branch_matched(method, at, verdict),
            op::TABLESWITCH | op::LOOKUPSWITCH => {
                when::nullable_enum(method, at, verdict);
                when::string(method, at, verdict)
            }
            op::IF_ACMPNE => coroutines::suspension_without_state(method, at, verdict),
            _ => None,
        };
    }
}

/// The checks of parameters, which come before the first line, and the copies of inline functions.
fn foreign_lines(method: &Method<'_>, verdict: &mut Verdict) {
    let first_copied = method.class.origins.first_copied_line().unwrap_or(u32::MAX);
    for (at, line) in method.lines.iter().enumerate() {
        // A class compiled without debug information has neither lines nor a source file.
        if line.map_or(method.class.has_source_file, |line| u32::from(line) >= first_copied) {
            verdict.ignore_one(at);
        }
    }
}
