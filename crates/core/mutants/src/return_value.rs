//! The fixed values that mutants return.

use firsthand_classfile::{Constant, Insn, MemberRef, Operand, Pool, Result, op};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReturnValue {
    Primitive(Literal),
    /// With the wrapper's simple name, and the primitive's descriptor.
    Boxed {
        literal: Literal,
        wrapper: &'static str,
        primitive: &'static str,
    },
    EmptyString,
    /// What a static method without parameters returns. The classes are given by internal names.
    Factory {
        class: &'static str,
        method: &'static str,
        returns: &'static str,
    },
    Null,
    /// Kotlin's.
    Unit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Literal {
    /// The instruction that pushes it.
    pub opcode: u8,
    pub source: &'static str,
}

impl Literal {
    pub const TRUE: Self = Self { opcode: op::ICONST_1, source: "true" };
    pub const FALSE: Self = Self { opcode: op::ICONST_0, source: "false" };
    pub const INT_ZERO: Self = Self { opcode: op::ICONST_0, source: "0" };
    pub const LONG_ZERO: Self = Self { opcode: op::LCONST_0, source: "0" };
    pub const FLOAT_ZERO: Self = Self { opcode: op::FCONST_0, source: "0" };
    pub const DOUBLE_ZERO: Self = Self { opcode: op::DCONST_0, source: "0" };
    pub const INT_ONE: Self = Self { opcode: op::ICONST_1, source: "1" };
    pub const LONG_ONE: Self = Self { opcode: op::LCONST_1, source: "1" };
    pub const FLOAT_ONE: Self = Self { opcode: op::FCONST_1, source: "1" };
    pub const DOUBLE_ONE: Self = Self { opcode: op::DCONST_1, source: "1" };
}

impl ReturnValue {
    /// As a Java expression.
    pub fn source(self) -> String {
        match self {
            Self::Primitive(literal) | Self::Boxed { literal, .. } => literal.source.to_owned(),
            Self::EmptyString => "\"\"".to_owned(),
            Self::Factory { class, method, .. } => {
                let simple_name = class.rsplit('/').next().unwrap_or(class);
                format!("{simple_name}.{method}()")
            }
            Self::Null => "null".to_owned(),
            Self::Unit => "Unit".to_owned(),
        }
    }

    /// The slots that it takes on the stack.
    pub fn slots(self) -> usize {
        if matches!(self.return_opcode(), op::LRETURN | op::DRETURN) { 2 } else { 1 }
    }

    /// The instruction that returns it.
    pub fn return_opcode(self) -> u8 {
        let Self::Primitive(literal) = self else { return op::ARETURN };
        match literal.opcode {
            op::LCONST_0 | op::LCONST_1 => op::LRETURN,
            op::FCONST_0 | op::FCONST_1 => op::FRETURN,
            op::DCONST_0 | op::DCONST_1 => op::DRETURN,
            _ => op::IRETURN,
        }
    }

    /// The code that pushes it.
    pub fn push(self, pool: &mut Pool<'_>) -> Result<Vec<Insn>> {
        Ok(match self {
            Self::Primitive(literal) => vec![Insn::simple(literal.opcode)],
            Self::Boxed { literal, wrapper, primitive } => {
                let wrapper = format!("java/lang/{wrapper}");
                let value_of = invoke_static(pool, &wrapper, "valueOf", &format!("({primitive})L{wrapper};"))?;
                vec![Insn::simple(literal.opcode), value_of]
            }
            Self::Factory { class, method, returns } => {
                vec![invoke_static(pool, class, method, &format!("()L{returns};"))?]
            }
            Self::EmptyString => {
                let text = pool.add_utf8("")?;
                vec![Insn::new(op::LDC, Operand::Pool(pool.add(Constant::String(text))?))]
            }
            Self::Null => vec![Insn::simple(op::ACONST_NULL)],
            Self::Unit => {
                let instance = MemberRef { owner: "kotlin/Unit", name: "INSTANCE", descriptor: "Lkotlin/Unit;" };
                vec![Insn::new(op::GETSTATIC, Operand::Pool(pool.add_member(Constant::Field, instance)?))]
            }
        })
    }
}

fn invoke_static(pool: &mut Pool<'_>, owner: &str, name: &str, descriptor: &str) -> Result<Insn> {
    let is_interface = owner.ends_with("/Stream");
    let kind = if is_interface { Constant::InterfaceMethod } else { Constant::Method };
    let method = pool.add_member(kind, MemberRef { owner, name, descriptor })?;
    Ok(Insn::new(op::INVOKESTATIC, Operand::Pool(method)))
}
