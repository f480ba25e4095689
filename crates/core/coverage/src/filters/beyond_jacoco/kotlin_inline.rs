//! The second bodies of an inline function. The function itself is credited with all that runs of any copy.

use firsthand_classfile::op;

use crate::filters::{FilterOutput, Method};

/// A `suspend inline` function is compiled once more, without its state machine, for the compiler to copy from.
pub(super) fn is_template(method: &Method<'_>) -> bool {
    method.name().ends_with("$$forInline")
}

/// The variant that fills in default arguments does not call an inline function, but repeats it.
pub(super) fn body_in_default_variant(method: &Method<'_>, output: &mut FilterOutput) -> Option<()> {
    let marker = format!("$i$f${}", method.name().strip_suffix("$default")?);
    let pool = &method.class.file.pool;
    let markers = method.code.local_variables().filter(|variable| pool.utf8(variable.name) == Ok(&marker));
    // A default argument may call an overload, whose copy comes earlier and lies under a line of its own.
    let first_copied = method.class.origins.first_copied_line().unwrap_or(u32::MAX);
    let is_own =
        |at: &usize| method.lines.get(*at).copied().flatten().is_some_and(|line| u32::from(line) < first_copied);
    let start = markers.map(|marker| marker.start).filter(is_own).min()?;
    // The two instructions before it set the marker.
    output.ignore(start.saturating_sub(2)..method.insns.len());
    for at in 1..start {
        default_lambda(method, at, output);
    }
    Some(())
}

/// A copy has the body of a lambda that is a default argument, and never makes an object of it.
fn default_lambda(method: &Method<'_>, at: usize, output: &mut FilterOutput) -> Option<()> {
    let past = method.target(at - 1, op::IFEQ)?;
    let class_at = |at: usize, op: u8| method.class.file.pool.class_name(method.insn(at, op)?.constant()?).ok();
    let made = method.reference_of(at, op::GETSTATIC).map(|instance| instance.owner).or(class_at(at, op::NEW))?;
    let is_function = class_at(past.checked_sub(2)?, op::CHECKCAST)?.starts_with("kotlin/jvm/functions/");
    (is_function && made.strip_prefix(method.class.name())?.starts_with('$')).then(|| output.ignore(at..past))
}
