//! Reads the condition of a jump back from the instructions before it. The source would not say which of `a || b` a
//! jump stands for, nor whether the compiler has negated it.

use std::collections::BTreeSet;

use firsthand_classfile::{ClassFile, Code, Constant, Member, MemberRef, MethodDescriptor, Operand, access, op};
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::{make, simple_name};

use crate::watch::purity::is_straight;

const UNKNOWN: &str = "…";
/// Of the instructions that one condition is read from.
const MAX_LENGTH: usize = 24;
/// In the order of `IFEQ` to `IFLE`, so that each is beside its negation.
const RELATIONS: [&str; 6] = ["==", "!=", "<", ">=", ">", "<="];

pub struct Reader<'a> {
    bytecode: &'a Bytecode<'a>,
    class: &'a ClassFile<'a>,
    is_static: bool,
    code: &'a Code,
    jump: usize,
    /// The first instruction that has been read, or `None` once one could not be.
    read_from: Option<usize>,
    pub fields: BTreeSet<String>,
}

#[derive(Default)]
struct Expression {
    text: String,
    is_boolean: bool,
    /// The right side of a comparison of wide or floating values, whose left side is the text.
    compared_to: Option<String>,
}

impl<'a> Reader<'a> {
    pub fn new(
        bytecode: &'a Bytecode<'a>,
        class: &'a ClassFile<'a>,
        method: &Member<'_>,
        code: &'a Code,
        jump: usize,
    ) -> Self {
        Self {
            bytecode,
            class,
            is_static: method.is(access::STATIC),
            code,
            jump,
            read_from: None,
            fields: BTreeSet::new(),
        }
    }

    /// What holds when the jump goes to `target`, or with `None` falls through.
    pub fn condition(&mut self, target: Option<usize>) -> String {
        self.read_from = Some(self.jump);
        let (insn, top) = (&self.code.insns[self.jump], self.operand());
        if let Some(switch) = insn.switch() {
            let keys = switch.cases.iter().filter(|case| Some(case.1) == target).map(|case| case.0.to_string());
            return match target == Some(switch.default) {
                true => format!("{} is no case", top.text),
                false => format!("{} is {}", top.text, Vec::from_iter(keys).join(" or ")),
            };
        }
        let relation = |first: u8| RELATIONS[usize::from(insn.op - first) ^ usize::from(target.is_none())];
        match insn.op {
            op::IFEQ | op::IFNE if top.is_boolean => match (relation(op::IFEQ), top.text.contains(" instanceof ")) {
                ("==", true) => format!("!({})", top.text),
                ("==", false) => format!("!{}", top.text),
                _ => top.text,
            },
            op::IFEQ..=op::IFLE => {
                format!("{} {} {}", top.text, relation(op::IFEQ), top.compared_to.as_deref().unwrap_or("0"))
            }
            op::IF_ICMPEQ..=op::IF_ICMPLE => {
                format!("{} {} {}", self.operand().text, relation(op::IF_ICMPEQ), top.text)
            }
            op::IF_ACMPEQ | op::IF_ACMPNE => {
                format!("{} {} {}", self.operand().text, relation(op::IF_ACMPEQ), top.text)
            }
            _ => format!("{} {} null", top.text, relation(op::IFNULL)),
        }
    }

    /// The next value down the stack.
    fn operand(&mut self) -> Expression {
        let at = self.read_from.filter(|from| self.jump - from < MAX_LENGTH && is_straight(self.code, *from, 1));
        self.read_from = at.map(|at| at - 1);
        self.read_from.and_then(|at| self.expression(at)).unwrap_or_else(|| {
            self.read_from = None;
            Expression { text: UNKNOWN.to_owned(), ..Expression::default() }
        })
    }

    fn expression(&mut self, at: usize) -> Option<Expression> {
        let (insn, pool) = (&self.code.insns[at], &self.class.pool);
        let plain = |text: String| Some(Expression { text, ..Expression::default() });
        let typed = |text: String, ty: &str| Some(Expression { text, is_boolean: ty == "Z", compared_to: None });
        let class = |name: &str| simple_name(&name.replace('/', ".")).to_owned();
        match (insn.op, &insn.operand) {
            (op::ACONST_NULL, _) => plain("null".to_owned()),
            (op::ICONST_M1..=op::ICONST_5, _) => plain((i32::from(insn.op) - i32::from(op::ICONST_0)).to_string()),
            (op::LCONST_0 | op::FCONST_0 | op::DCONST_0, _) => plain("0".to_owned()),
            (op::LCONST_1 | op::FCONST_1 | op::DCONST_1, _) => plain("1".to_owned()),
            (op::BIPUSH | op::SIPUSH, Operand::Int(value)) => plain(value.to_string()),
            (op::LDC | op::LDC2_W, Operand::Pool(index)) => plain(match pool.get(*index) {
                Constant::Integer(value) => value.to_string(),
                Constant::Long(value) => value.to_string(),
                Constant::Float(bits) => f32::from_bits(*bits).to_string(),
                Constant::Double(bits) => f64::from_bits(*bits).to_string(),
                _ => make::quoted(pool.string(*index).ok()?, '"'),
            }),
            (op::ALOAD, Operand::Local(0)) if !self.is_static => plain("this".to_owned()),
            (op::ILOAD..=op::ALOAD, Operand::Local(slot)) => {
                match self.code.local_variables().find(|it| it.slot == *slot && (it.start..it.end).contains(&at)) {
                    Some(local) => typed(pool.utf8(local.name).ok()?.to_owned(), pool.utf8(local.descriptor).ok()?),
                    None => plain(format!("local{slot}")),
                }
            }
            (op::GETSTATIC | op::GETFIELD, Operand::Pool(index)) => {
                let field = pool.member(*index).ok()?;
                self.fields.insert(field.name.to_owned());
                let holder = if insn.op == op::GETFIELD { self.qualifier() } else { String::new() };
                typed(holder + field.name, field.descriptor)
            }
            (op::INVOKEVIRTUAL..=op::INVOKEINTERFACE, _) => {
                let callee = pool.member(insn.constant()?).ok()?;
                let signature = MethodDescriptor::parse(callee.descriptor).ok().filter(|it| it.returns != "V")?;
                if let Some(field) = self.field_behind(callee) {
                    self.fields.insert(field.clone());
                    return typed(self.qualifier() + &field, signature.returns);
                }
                let mut arguments: Vec<_> = signature.parameters.iter().map(|_| self.operand().text).collect();
                arguments.reverse();
                let holder = if insn.op == op::INVOKESTATIC { String::new() } else { self.qualifier() };
                typed(format!("{holder}{}({})", callee.name, arguments.join(", ")), signature.returns)
            }
            (op::ARRAYLENGTH, _) => plain(self.qualifier() + "length"),
            (op::IALOAD..=op::SALOAD, _) => {
                let index = self.operand().text;
                plain(format!("{}[{index}]", self.operand().text))
            }
            (op::IADD..=op::DREM | op::IAND..=op::LXOR, _) => {
                let sign = match insn.op {
                    op::IADD..=op::DREM => ["+", "-", "*", "/", "%"][usize::from(insn.op - op::IADD) / 4],
                    _ => ["&", "|", "^"][usize::from(insn.op - op::IAND) / 2],
                };
                let right = self.operand().text;
                plain(format!("({} {sign} {right})", self.operand().text))
            }
            (op::LCMP..=op::DCMPG, _) => {
                let compared_to = Some(self.operand().text);
                Some(Expression { compared_to, ..self.operand() })
            }
            (op::INSTANCEOF, Operand::Pool(index)) => {
                typed(format!("{} instanceof {}", self.operand().text, class(pool.class_name(*index).ok()?)), "Z")
            }
            (op::CHECKCAST | op::I2L..=op::I2S, _) => Some(self.operand()),
            _ => None,
        }
    }

    /// Before Java 11, a nested class reads a private field through a method that javac adds.
    fn field_behind(&self, callee: MemberRef<'_>) -> Option<String> {
        let class = self.bytecode.get(&callee.owner.replace('/', "."))?;
        let accessor = class.methods.iter().find(|it| it.name() == callee.name && it.is(access::SYNTHETIC))?;
        match &class.code(accessor).ok()??.insns[..] {
            [_, read, _] if read.op == op::GETFIELD => Some(class.pool.member(read.constant()?).ok()?.name.to_owned()),
            _ => None,
        }
    }

    /// With its dot, and nothing for the object itself or the one around it.
    fn qualifier(&mut self) -> String {
        let holder = self.operand().text;
        if holder == "this" || holder.starts_with("this$") { String::new() } else { holder + "." }
    }
}
