//! Reads the condition of a jump back from the instructions before it. The source would not say which of `a || b` a
//! jump stands for, nor whether the compiler has negated it.

use std::collections::BTreeSet;

use firsthand_analysis::binary_name;
use firsthand_classfile::{
    ClassFile, Code, Constant, Insn, Member, MemberRef, MethodDescriptor, Operand, Pool, Switch, access, op,
};
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::{make, simple_name};

use crate::inspect::{only_predecessor, referenced_member};

const UNKNOWN: &str = "…";
/// Of the instructions that one condition is read from.
const MAX_LENGTH: usize = 24;
/// In the order of `IFEQ` to `IFLE`, so that each is beside its negation.
const RELATIONS: [&str; 6] = ["==", "!=", "<", ">=", ">", "<="];

/// A way on from a conditional.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Jump(usize),
    FallThrough,
}

pub struct ConditionReader<'a> {
    bytecode: &'a Bytecode<'a>,
    class: &'a ClassFile<'a>,
    is_static: bool,
    code: &'a Code,
    /// The position of the conditional.
    jump: usize,
    /// The first instruction that has been read, or `None` once one could not be.
    read_from: Option<usize>,
    /// The names of those that the condition reads.
    pub fields: BTreeSet<String>,
}

struct Expression {
    text: String,
    is_boolean: bool,
    /// The right side of a comparison of wide or floating values, whose left side is the text.
    compared_to: Option<String>,
}

impl Expression {
    fn plain(text: impl Into<String>) -> Self {
        Self::typed(text, "")
    }

    fn typed(text: impl Into<String>, descriptor: &str) -> Self {
        Self { text: text.into(), is_boolean: descriptor == "Z", compared_to: None }
    }
}

impl<'a> ConditionReader<'a> {
    pub fn new(
        bytecode: &'a Bytecode<'a>,
        class: &'a ClassFile<'a>,
        method: &Member<'_>,
        code: &'a Code,
        jump: usize,
    ) -> Self {
        let is_static = method.is(access::STATIC);
        Self { bytecode, class, is_static, code, jump, read_from: None, fields: BTreeSet::new() }
    }

    /// What holds when this exit is taken.
    pub fn condition(&mut self, exit: Exit) -> String {
        self.read_from = Some(self.jump);
        let insn = &self.code.insns[self.jump];
        let top = self.pop();
        if let Some(switch) = insn.switch() {
            return format!("{} is {}", top.text, cases_of(switch, exit));
        }
        let is_negated = exit == Exit::FallThrough;
        let relation = |first_opcode: u8| RELATIONS[usize::from(insn.op - first_opcode) ^ usize::from(is_negated)];
        match insn.op {
            op::IFEQ | op::IFNE if top.is_boolean => match relation(op::IFEQ) {
                "==" if top.text.contains(" instanceof ") => format!("!({})", top.text),
                "==" => format!("!{}", top.text),
                _ => top.text,
            },
            op::IFEQ..=op::IFLE => {
                format!("{} {} {}", top.text, relation(op::IFEQ), top.compared_to.as_deref().unwrap_or("0"))
            }
            op::IF_ICMPEQ..=op::IF_ICMPLE => format!("{} {} {}", self.pop().text, relation(op::IF_ICMPEQ), top.text),
            op::IF_ACMPEQ | op::IF_ACMPNE => format!("{} {} {}", self.pop().text, relation(op::IF_ACMPEQ), top.text),
            _ => format!("{} {} null", top.text, relation(op::IFNULL)),
        }
    }

    /// The next value down the stack.
    fn pop(&mut self) -> Expression {
        if let Some(read_from) = self.read_from
            && self.jump - read_from < MAX_LENGTH
            && only_predecessor(self.code, read_from).is_some()
        {
            self.read_from = Some(read_from - 1);
            if let Some(expression) = self.pushed_by(read_from - 1) {
                return expression;
            }
        }
        self.read_from = None;
        Expression::plain(UNKNOWN)
    }

    fn pushed_by(&mut self, position: usize) -> Option<Expression> {
        let insn = &self.code.insns[position];
        let pool = &self.class.pool;
        Some(match insn.op {
            op::ILOAD..=op::ALOAD => self.local_variable(insn, position)?,
            op::GETSTATIC | op::GETFIELD => {
                let field = referenced_member(pool, insn)?;
                self.fields.insert(field.name.to_owned());
                let qualifier = if insn.op == op::GETFIELD { self.pop_qualifier() } else { String::new() };
                Expression::typed(qualifier + field.name, field.descriptor)
            }
            op::INVOKEVIRTUAL..=op::INVOKEINTERFACE => self.call(referenced_member(pool, insn)?, insn.op)?,
            op::ARRAYLENGTH => Expression::plain(self.pop_qualifier() + "length"),
            op::IALOAD..=op::SALOAD => {
                let index = self.pop().text;
                Expression::plain(format!("{}[{index}]", self.pop().text))
            }
            // There is an opcode for each of four types, and for each of two.
            op::IADD..=op::DREM => self.binary(["+", "-", "*", "/", "%"][usize::from(insn.op - op::IADD) / 4]),
            op::IAND..=op::LXOR => self.binary(["&", "|", "^"][usize::from(insn.op - op::IAND) / 2]),
            op::LCMP..=op::DCMPG => {
                let compared_to = Some(self.pop().text);
                Expression { compared_to, ..self.pop() }
            }
            op::INSTANCEOF => {
                let value = self.pop().text;
                let class = binary_name(pool.class_name(insn.constant()?).ok()?);
                Expression::typed(format!("{value} instanceof {}", simple_name(&class)), "Z")
            }
            op::CHECKCAST | op::I2L..=op::I2S => self.pop(),
            _ => Expression::plain(constant_text(pool, insn)?),
        })
    }

    fn local_variable(&self, load: &Insn, position: usize) -> Option<Expression> {
        let slot = load.local()?;
        if load.op == op::ALOAD && slot == 0 && !self.is_static {
            return Some(Expression::plain("this"));
        }
        let mut variables = self.code.local_variables();
        let variable =
            variables.find(|variable| variable.slot == slot && (variable.start..variable.end).contains(&position));
        let Some(variable) = variable else { return Some(Expression::plain(format!("local{slot}"))) };
        let pool = &self.class.pool;
        Some(Expression::typed(pool.utf8(variable.name).ok()?, pool.utf8(variable.descriptor).ok()?))
    }

    fn call(&mut self, callee: MemberRef<'_>, opcode: u8) -> Option<Expression> {
        let method = MethodDescriptor::parse(callee.descriptor).ok().filter(|method| method.returns != "V")?;
        if let Some(field) = self.field_behind_accessor(callee) {
            self.fields.insert(field.clone());
            return Some(Expression::typed(self.pop_qualifier() + &field, method.returns));
        }
        let mut arguments: Vec<String> = method.parameters.iter().map(|_| self.pop().text).collect();
        arguments.reverse();
        let qualifier = if opcode == op::INVOKESTATIC { String::new() } else { self.pop_qualifier() };
        Some(Expression::typed(format!("{qualifier}{}({})", callee.name, arguments.join(", ")), method.returns))
    }

    fn binary(&mut self, operator: &str) -> Expression {
        let right = self.pop().text;
        Expression::plain(format!("({} {operator} {right})", self.pop().text))
    }

    /// Before Java 11, a nested class reads a private field through a method that javac adds.
    fn field_behind_accessor(&self, callee: MemberRef<'_>) -> Option<String> {
        let class = self.bytecode.get(&binary_name(callee.owner))?;
        let accessor =
            class.methods.iter().find(|method| method.name() == callee.name && method.is(access::SYNTHETIC))?;
        match &class.code(accessor).ok()??.insns[..] {
            [_, read, _] if read.op == op::GETFIELD => Some(referenced_member(&class.pool, read)?.name.to_owned()),
            _ => None,
        }
    }

    /// With its dot, and nothing for the object itself or the one around it.
    fn pop_qualifier(&mut self) -> String {
        let object = self.pop().text;
        if object == "this" || object.starts_with("this$") { String::new() } else { object + "." }
    }
}

/// Such as `1 or 2`.
fn cases_of(switch: &Switch, exit: Exit) -> String {
    if exit == Exit::Jump(switch.default) {
        return "no case".to_owned();
    }
    let cases = switch.cases.iter().filter(|(_, target)| exit == Exit::Jump(*target));
    cases.map(|(key, _)| key.to_string()).collect::<Vec<_>>().join(" or ")
}

fn constant_text(pool: &Pool<'_>, insn: &Insn) -> Option<String> {
    Some(match (insn.op, &insn.operand) {
        (op::ACONST_NULL, _) => "null".to_owned(),
        (op::ICONST_M1..=op::ICONST_5, _) => (i32::from(insn.op) - i32::from(op::ICONST_0)).to_string(),
        (op::LCONST_0 | op::FCONST_0 | op::DCONST_0, _) => "0".to_owned(),
        (op::LCONST_1 | op::FCONST_1 | op::DCONST_1, _) => "1".to_owned(),
        (op::BIPUSH | op::SIPUSH, Operand::Int(value)) => value.to_string(),
        (op::LDC | op::LDC2_W, Operand::Pool(index)) => match pool.get(*index) {
            Constant::Integer(value) => value.to_string(),
            Constant::Long(value) => value.to_string(),
            Constant::Float(bits) => f32::from_bits(*bits).to_string(),
            Constant::Double(bits) => f64::from_bits(*bits).to_string(),
            _ => make::quoted(pool.string(*index).ok()?, '"'),
        },
        _ => return None,
    })
}
