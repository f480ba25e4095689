//! Constant arguments. The compiler decides the conditions on them at once, so the copy has no trace of those.

use std::collections::HashMap;

use firsthand_classfile::{Operand, op};

use super::listing::Listing;
use super::token::Token;

#[derive(Debug, Clone, Copy)]
enum Value {
    Int(i32),
    Null,
    NotNull,
}

/// By the name of the parameter.
#[derive(Debug, Default)]
pub(super) struct ConstantArguments<'c>(HashMap<&'c str, Value>);

impl<'c> ConstantArguments<'c> {
    /// Reads the stores that precede the copy at `start`. They belong to it if their variables end with it.
    pub fn of(copy: &'c Listing, start: usize) -> Self {
        let marker = copy.variables.iter().find(|variable| variable.is_marker() && variable.range.start == start);
        let Some(marker) = marker else { return Self::default() };
        let parameters = copy.variables.iter().filter(|variable| {
            variable.slot < marker.slot && variable.range.start <= start && variable.range.end == marker.range.end
        });
        let values = parameters.filter_map(|parameter| {
            let stores_it = |at: &usize| {
                let insn = &copy.insns[*at];
                (op::ISTORE..=op::ASTORE).contains(&insn.op) && insn.local() == Some(parameter.slot)
            };
            let store = (1..start).rev().find(stores_it)?;
            Some((&*parameter.name, pushed_before(copy, store)?))
        });
        Self(values.collect())
    }

    /// Whether the conditional jump `at` of the original is taken, if the arguments decide that.
    pub fn jumps(&self, original: &Listing, at: usize) -> Option<bool> {
        let value = |distance: usize| match &original.tokens[at.checked_sub(distance)?] {
            Token::Load(name) => self.0.get(&**name).copied(),
            Token::Int(number) => Some(Value::Int(*number)),
            _ => None,
        };
        let is_duplicated = at > 0 && original.insns[at - 1].op == op::DUP;
        let top = value(if is_duplicated { 2 } else { 1 })?;
        match (original.insns[at].op, top) {
            (op::IFNULL, _) => Some(matches!(top, Value::Null)),
            (op::IFNONNULL, _) => Some(!matches!(top, Value::Null)),
            (jump @ op::IFEQ..=op::IFLE, Value::Int(left)) => Some(holds(jump - op::IFEQ, left, 0)),
            (jump @ op::IF_ICMPEQ..=op::IF_ICMPLE, Value::Int(right)) => match value(2)? {
                Value::Int(left) => Some(holds(jump - op::IF_ICMPEQ, left, right)),
                _ => None,
            },
            _ => None,
        }
    }
}

fn pushed_before(copy: &Listing, store: usize) -> Option<Value> {
    // A jump to the store brings another value.
    if copy.insns.iter().any(|insn| insn.jump_target() == Some(store)) {
        return None;
    }
    let push = (0..store).rev().find(|at| copy.insns[*at].op != op::CHECKCAST)?;
    let insn = &copy.insns[push];
    match (insn.op, &insn.operand) {
        (op::ICONST_M1..=op::ICONST_5, _) => Some(Value::Int(i32::from(insn.op) - i32::from(op::ICONST_0))),
        (op::BIPUSH | op::SIPUSH, Operand::Int(number)) => Some(Value::Int((*number).into())),
        (op::ACONST_NULL, _) => Some(Value::Null),
        (op::LDC, _) if copy.insns[store].op == op::ASTORE => Some(Value::NotNull),
        _ => None,
    }
}

/// `relation` counts in the order of the opcodes.
fn holds(relation: u8, left: i32, right: i32) -> bool {
    [left == right, left != right, left < right, left >= right, left > right, left <= right][usize::from(relation)]
}
