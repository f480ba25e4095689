//! What the Kotlin compiler adds to code that coverage counts, and `assert`.

use firsthand_analysis::demangled;
use firsthand_classfile::{access, op};

use crate::body::Body;
use crate::flow::is_load;
use crate::{opcodes, results};

/// The compiler calls classes whose names start like this.
const RUNTIME: [&str; 6] = [
    "kotlin/jvm/internal/",
    "kotlin/coroutines/jvm/internal/",
    "kotlin/internal/",
    "kotlin/ResultKt",
    "kotlin/io/CloseableKt",
    "kotlin/jdk7/AutoCloseableKt",
];

/// `is_generated` already has what coverage leaves out.
pub fn mark_machinery(body: &Body<'_>, is_generated: &mut [bool]) {
    if is_default_accessor(body, is_generated) {
        is_generated.fill(true);
        return;
    }
    if body.member.is(access::SYNTHETIC) {
        mark_default_arguments(body, is_generated);
    }
    // Without them, every variable would look like one of the compiler's.
    let has_variable_names = body.code.local_variables().next().is_some();
    for at in 0..is_generated.len() {
        if is_generated[at] {
            continue;
        }
        if is_conversion_to_boolean(body, at) {
            is_generated[at..at + 4].fill(true);
        }
        is_generated[at] |= calls_runtime(body, at)
            || repeats_condition(body, at, is_generated)
            || (has_variable_names && is_machinery_of_loop(body, at))
            || (body.insns()[at].op == op::ARETURN && results::passes_on_suspension(body, at));
    }
}

/// The condition is computed before the test of whether assertions are on, so the whole line goes.
pub fn mark_assertions(body: &Body<'_>, is_avoided: &mut [bool]) {
    let is_switch = |at: &usize| body.reference(*at).is_some_and(|field| field.owner == "kotlin/_Assertions");
    let lines: Vec<_> = (0..is_avoided.len()).filter(is_switch).filter_map(|at| body.lines[at]).collect();
    for (at, line) in body.lines.iter().enumerate() {
        is_avoided[at] |= line.is_some_and(|line| lines.contains(&line));
    }
}

fn calls_runtime(body: &Body<'_>, at: usize) -> bool {
    body.called(at).is_some_and(|called| RUNTIME.iter().any(|start| called.owner.starts_with(start)))
}

/// The getter or setter of a property that has none in the source: it only uses the property's field or delegate.
fn is_default_accessor(body: &Body<'_>, is_generated: &[bool]) -> bool {
    let name = demangled(body.member.name());
    let Some(property) = ["get", "set", "is"].iter().find_map(|verb| name.strip_prefix(verb)) else { return false };
    let is_property = |field: &str| {
        field.eq_ignore_ascii_case(property) || field.strip_prefix("is").is_some_and(|rest| rest == property)
    };
    let mut uses_field = false;
    let mut does_more = false;
    for at in (0..is_generated.len()).filter(|at| !is_generated[*at]) {
        let insn = &body.insns()[at];
        let field = body.reference(at).filter(|_| matches!(insn.op, op::GETSTATIC..=op::PUTFIELD));
        match field.map(|field| field.name) {
            Some(field) if field.strip_suffix("$delegate").is_some_and(is_property) => return true,
            Some(field) if is_property(field) => uses_field = true,
            _ => does_more |= !(is_load(insn) || insn.is_return() || matches!(insn.op, op::DUP | op::POP | op::ASTORE)),
        }
    }
    uses_field && !does_more
}

/// The variant that fills in default arguments tests a mask for each, and ends by calling the function.
fn mark_default_arguments(body: &Body<'_>, is_generated: &mut [bool]) {
    let length = is_generated.len();
    let is_variant = body.member.name().ends_with("$default");
    if !is_variant && body.member.name() != "<init>" {
        return;
    }
    for at in 0..length {
        // Coverage leaves out only the jump.
        if body.has_opcodes(at, &[op::IAND, op::IFEQ]) && is_generated[at + 1] {
            is_generated[at] = true;
        }
    }
    if is_variant {
        is_generated[length.saturating_sub(2)..].fill(true);
    }
}

/// `flag != 0`, by which a coroutine makes a boolean of what it has kept as an `int`.
fn is_conversion_to_boolean(body: &Body<'_>, jump: usize) -> bool {
    let has_shape =
        jump > 0 && body.has_opcodes(jump - 1, &[op::ILOAD, op::IFEQ, op::ICONST_1, op::GOTO, op::ICONST_0]);
    let is_boolean = || body.variable(jump - 1).is_some_and(|flag| body.class.pool.utf8(flag.descriptor) == Ok("Z"));
    has_shape && is_boolean() && body.insns()[jump].jump_target() == Some(jump + 3)
}

/// `require(a < b)` makes `true` or `false` of its condition, and then tests that once more.
fn repeats_condition(body: &Body<'_>, jump: usize, is_generated: &[bool]) -> bool {
    if !matches!(body.insns()[jump].op, op::IFEQ | op::IFNE) {
        return false;
    }
    let is_own_constant =
        |at: &usize| matches!(body.insns()[*at].op, op::ICONST_0 | op::ICONST_1) && !is_generated[*at];
    body.flow.producers(jump, 0).is_some_and(|producers| producers.iter().all(is_own_constant))
}

/// Of `for`, and of the loops that the standard library inlines under its caller's line, such as `repeat` and `maxOf`.
fn is_machinery_of_loop(body: &Body<'_>, at: usize) -> bool {
    let insn = &body.insns()[at];
    if insn.op == op::IINC {
        return body.variable(at).is_none() || is_step_of_range(body, at);
    }
    if opcodes::negated_jump(insn.op).is_none() && insn.op != op::IADD {
        return false;
    }
    let Some(start) = at.checked_sub(2) else { return false };
    let is_hidden = |load: usize| is_load(&body.insns()[load]) && body.variable(load).is_none();
    // Other hidden variables only hold a value of the source for a moment.
    let is_from_last_turn =
        |load: usize| body.flow.stores(load).is_some_and(|stores| stores.iter().any(|store| *store > at));
    let has_two_operands = matches!(insn.op, op::IADD | op::IF_ICMPEQ..=op::IF_ICMPLE);
    is_hidden(start) && (body.names(at - 1, "hasNext") || (has_two_operands && is_from_last_turn(start)))
}

/// It stands at the end of the loop, on the line of its head, and its variable ends with the loop.
fn is_step_of_range(body: &Body<'_>, increment: usize) -> bool {
    let jump = body.insns().get(increment + 1).filter(|jump| jump.op == op::GOTO);
    let Some(head) = jump.and_then(|jump| jump.jump_target()).filter(|head| *head < increment) else { return false };
    let ends_with_loop = body.variable(increment).is_some_and(|counter| counter.end <= increment + 2);
    ends_with_loop && body.lines[increment] <= body.lines[head]
}
