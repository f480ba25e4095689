//! The changes that an operator can make to an instruction.

use firsthand_classfile::{CodeEditor, Insn, InternalName, MethodDescriptor, Operand, Pool, Result, Switch, op};

use crate::return_value::ReturnValue;

/// The schemata writer and the reports know these, and no operator.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Edit {
    /// Another opcode with the same operand and the same effect on the stack. A compiler mostly jumps when the source's
    /// condition is false, so `if (a < b)` is `IF_ICMPGE`.
    Swap {
        from: u8,
        to: u8,
    },
    /// A conditional jump is always taken, or never.
    FixJump {
        jump: u8,
        is_taken: bool,
    },
    /// The cases of a switch lead to its default, and the default to the first case that led elsewhere.
    SwapDefault,
    /// The step of an `iinc` changes its sign.
    NegateIncrement {
        step: i16,
    },
    RemoveNegation,
    /// Of a method that has no result, or whose result is not used.
    RemoveCall {
        owner: InternalName,
        name: String,
        descriptor: String,
        is_static: bool,
        /// Whether Kotlin's `Unit` has to stand for the result, since other code gets to see it.
        gives_unit: bool,
    },
    /// The value is computed, and this is returned instead.
    Return(ReturnValue),
    /// What [`Edit::Return`] comes to in a copy of an inline function.
    InlinedResult {
        value: ReturnValue,
        exit: Exit,
        /// Of the type that the result has there.
        descriptor: String,
    },
    /// The method returns before its first instruction.
    EmptyBody(Option<ReturnValue>),
}

/// The edge by which a copy of an inline function is left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Exit {
    /// `None` if control falls through.
    pub jump: Option<usize>,
    pub to: usize,
}

impl Exit {
    pub fn insert(self, editor: &mut CodeEditor<'_>, code: Vec<Insn>) {
        match self.jump {
            Some(from) => editor.on_jump(from, self.to, code),
            None => editor.on_fall_through(self.to, code),
        }
    }
}

impl Edit {
    /// The code that takes the place of the instruction, or that runs on the exit. It is never empty.
    pub fn replacement(&self, original: &Insn, pool: &mut Pool<'_>) -> Result<Vec<Insn>> {
        let mut code = Vec::new();
        match self {
            Self::Swap { to, .. } => code.push(Insn::new(*to, original.operand.clone())),
            Self::FixJump { jump, is_taken } => {
                let operands = if matches!(*jump, op::IF_ICMPEQ..=op::IF_ACMPNE) { 2 } else { 1 };
                // After a `goto`, the code that can no longer run would need a frame.
                code.extend([pop(operands), Insn::push((*is_taken).into())]);
                code.push(Insn::new(op::IFNE, original.operand.clone()));
            }
            Self::SwapDefault => {
                let switch = original.switch().expect("only a switch has a default");
                code.push(Insn::new(original.op, Operand::Switch(Box::new(with_default_swapped(switch)))));
            }
            Self::NegateIncrement { step } => {
                let local = original.local().expect("an `iinc` names its variable");
                code.push(Insn::new(op::IINC, Operand::Increment(local, -step)));
            }
            Self::RemoveNegation => code.push(Insn::simple(op::NOP)),
            Self::RemoveCall { descriptor, is_static, gives_unit, .. } => {
                let MethodDescriptor { parameters, returns } = MethodDescriptor::parse(descriptor)?;
                for parameter in parameters.into_iter().rev() {
                    code.push(pop(MethodDescriptor::slots(parameter)));
                }
                if !is_static {
                    code.push(pop(1));
                }
                code.extend(if *gives_unit { ReturnValue::Unit.push(pool)? } else { vec![stand_in(returns)] });
            }
            Self::Return(value) => {
                code.push(pop(value.slots()));
                code.extend(value.push(pool)?);
                code.push(original.clone());
            }
            Self::InlinedResult { value, .. } => {
                code.push(pop(value.slots()));
                code.extend(value.push(pool)?);
            }
            Self::EmptyBody(None) => code.push(Insn::simple(op::RETURN)),
            Self::EmptyBody(Some(value)) => {
                code.extend(value.push(pool)?);
                code.push(Insn::simple(value.return_opcode()));
            }
        }
        Ok(code)
    }
}

fn with_default_swapped(switch: &Switch) -> Switch {
    let mut targets = switch.cases.iter().map(|(_, target)| *target);
    let first = targets.find(|target| *target != switch.default).unwrap_or(switch.default);
    let swap = |target: usize| if target == switch.default { first } else { switch.default };
    Switch { default: first, cases: switch.cases.iter().map(|&(key, target)| (key, swap(target))).collect() }
}

/// Pushes some value of the type, for the code that throws it away.
fn stand_in(descriptor: &str) -> Insn {
    Insn::simple(match MethodDescriptor::typed(op::IRETURN, descriptor) {
        op::IRETURN => op::ICONST_0,
        op::LRETURN => op::LCONST_0,
        op::FRETURN => op::FCONST_0,
        op::DRETURN => op::DCONST_0,
        op::ARETURN => op::ACONST_NULL,
        _ => op::NOP,
    })
}

fn pop(slots: usize) -> Insn {
    Insn::simple(if slots == 2 { op::POP2 } else { op::POP })
}
