//! Changes that plainly change nothing.

use firsthand_classfile::{MemberRef, op};

use crate::body::Body;
use crate::edit::Edit;
use crate::flow::is_load;
use crate::opcodes::on_ints;
use crate::return_value::ReturnValue;

const COROUTINE_BOXING: &str = "kotlin/coroutines/jvm/internal/Boxing";

pub fn changes_nothing(body: &Body<'_>, at: usize, edit: &Edit) -> bool {
    match *edit {
        Edit::NegateIncrement { step } => step == 0 || step == i16::MIN,
        Edit::Return(ReturnValue::Null) if is_annotated_not_null(body) => true,
        Edit::Return(value) => always_returns(body, at, value),
        Edit::Swap { from, .. } => has_neutral_operand(body, at, from),
        _ => false,
    }
}

/// Whether the instructions do no more than return the value.
pub fn is_empty_already(body: &Body<'_>, mut places: impl Iterator<Item = usize>, value: Option<ReturnValue>) -> bool {
    places.all(|at| {
        let insn = &body.insns()[at];
        match value {
            Some(value) if insn.is_return() => always_returns(body, at, value),
            Some(value) if pushes(body, at, value) => true,
            _ => is_load(insn) || matches!(insn.op, op::NOP..=op::LDC2_W | op::POP | op::CHECKCAST | op::RETURN),
        }
    })
}

fn is_annotated_not_null(body: &Body<'_>) -> bool {
    let annotations = body.class.annotations_of(body.member).unwrap_or_default();
    annotations.iter().any(|name| name.trim_end_matches(';').ends_with("NotNull"))
}

/// The value may wait in a variable or on the stack while a `finally` block runs or a monitor is left.
fn always_returns(body: &Body<'_>, at: usize, value: ReturnValue) -> bool {
    body.flow.origins(at).is_some_and(|origins| origins.iter().all(|origin| pushes(body, *origin, value)))
}

/// As in `x + 0`, `x << 0` and `x * 1`.
fn has_neutral_operand(body: &Body<'_>, at: usize, operation: u8) -> bool {
    let Some(previous) = body.flow.previous(at) else { return false };
    let operand = body.insns()[previous].op;
    match on_ints(operation) {
        Some(op::IADD | op::ISUB) => matches!(operand, op::ICONST_0 | op::LCONST_0),
        Some(op::ISHL | op::ISHR | op::IUSHR) => operand == op::ICONST_0,
        Some(op::IMUL | op::IDIV) => {
            matches!(operand, op::ICONST_1 | op::ICONST_M1 | op::LCONST_1 | op::FCONST_1 | op::DCONST_1)
        }
        _ => false,
    }
}

fn pushes(body: &Body<'_>, at: usize, value: ReturnValue) -> bool {
    let insn = &body.insns()[at];
    let member = body.reference(at);
    let names_in_jdk = |names: &[&str]| member.is_some_and(|member| names.contains(&member.name) && is_jdks(member));
    let is_unit = member.is_some_and(|field| field.owner == "kotlin/Unit");
    match value {
        ReturnValue::Primitive(literal) => insn.op == literal.opcode,
        ReturnValue::Null => insn.op == op::ACONST_NULL || is_unit,
        ReturnValue::Unit => is_unit,
        ReturnValue::EmptyString => {
            insn.op == op::LDC && insn.constant().is_some_and(|index| body.class.pool.string(index) == Ok(""))
        }
        ReturnValue::Boxed { literal, .. } => {
            let constant = if literal.opcode == op::ICONST_1 { "TRUE" } else { "FALSE" };
            let boxes = names_in_jdk(&["valueOf"]) || member.is_some_and(|called| called.owner == COROUTINE_BOXING);
            names_in_jdk(&[constant]) || (boxes && always_literal(body, at, literal.opcode))
        }
        ReturnValue::Factory { method, .. } => {
            let has_no_parameters = member.is_some_and(|called| called.descriptor.starts_with("()"));
            names_in_jdk(&["EMPTY_LIST", "EMPTY_SET", "EMPTY_MAP"])
                || (names_in_jdk(&[method, "of"]) && has_no_parameters)
        }
    }
}

fn always_literal(body: &Body<'_>, at: usize, opcode: u8) -> bool {
    body.flow.origins(at).is_some_and(|origins| origins.iter().all(|origin| body.insns()[*origin].op == opcode))
}

fn is_jdks(member: MemberRef<'_>) -> bool {
    member.owner.starts_with("java/") || member.owner.starts_with("kotlin/collections/")
}
