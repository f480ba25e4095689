//! Reads the condition of a jump back from the instructions before it.

use std::collections::BTreeSet;

use firsthand_classfile::{ClassFile, Code, Insn, Member, MemberRef, MethodDescriptor, Pool, Switch, access, op};

use super::comparison::{Comparison, Relation, Value};
use super::kotlin::kotlin_value;
use super::texts::{cases_of, constant_text};

const UNKNOWN: &str = "…";
/// Of the instructions that one condition is read from.
const MAX_LENGTH: usize = 24;

/// A way on from a conditional.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Exit {
    Jump(usize),
    FallThrough,
}

/// Before Java 11, a nested class reads a private field through a method that javac adds. This gives the field's name.
type FieldBehindAccessor<'a> = &'a dyn Fn(MemberRef<'_>) -> Option<String>;

/// Serves all conditionals of one method.
#[expect(missing_debug_implementations, reason = "it holds a closure")]
pub struct ConditionReader<'a> {
    pool: &'a Pool<'a>,
    code: &'a Code,
    is_static: bool,
    field_behind_accessor: FieldBehindAccessor<'a>,
    /// For each instruction, whether a jump leads there.
    is_target: Vec<bool>,
    /// The position of the conditional at hand.
    jump: usize,
    /// The first instruction that has been read, or `None` once one could not be.
    read_from: Option<usize>,
    /// The names of those that the latest condition reads.
    pub fields: BTreeSet<String>,
}

struct Expression {
    text: String,
    value: Value,
    is_boolean: bool,
    /// The right side of a comparison of wide or floating values, whose left side is this.
    compared_to: Option<Box<Expression>>,
    /// The receiver and arguments of a call, or the object of a field.
    inputs: Vec<Value>,
}

impl Expression {
    fn new(text: impl Into<String>, value: Value) -> Self {
        Self { text: text.into(), value, is_boolean: false, compared_to: None, inputs: Vec::new() }
    }

    fn typed(self, descriptor: &str) -> Self {
        Self { is_boolean: descriptor == "Z", ..self }
    }
}

impl<'a> ConditionReader<'a> {
    pub fn new(
        class: &'a ClassFile<'a>,
        method: &Member<'_>,
        code: &'a Code,
        field_behind_accessor: FieldBehindAccessor<'a>,
    ) -> Self {
        let mut is_target = vec![false; code.insns.len()];
        for insn in &code.insns {
            for target in insn.switch().map(Switch::destinations).into_iter().flatten().chain(insn.jump_target()) {
                is_target[target] = true;
            }
        }
        Self {
            pool: &class.pool,
            code,
            is_static: method.is(access::STATIC),
            field_behind_accessor,
            is_target,
            jump: 0,
            read_from: None,
            fields: BTreeSet::new(),
        }
    }

    /// What holds when this exit of the conditional at `jump` is taken, as Java.
    pub fn condition(&mut self, jump: usize, exit: Exit) -> String {
        let insn = &self.code.insns[jump];
        let Some(on_jump) = Relation::of_jump(insn.op) else {
            self.start_at(jump);
            let cases = match (insn.switch(), exit) {
                (Some(switch), Exit::Jump(destination)) => cases_of(switch, destination),
                _ => UNKNOWN.to_owned(),
            };
            return format!("{} is {cases}", self.pop().text);
        };
        let relation = if exit == Exit::FallThrough { on_jump.negated() } else { on_jump };
        let [left, right] = self.sides(jump);
        match relation {
            _ if !left.is_boolean || right.value != Value::Zero => {
                format!("{} {} {}", left.text, relation.symbol(), right.text)
            }
            Relation::Equal if left.text.contains(" instanceof ") => format!("!({})", left.text),
            Relation::Equal => format!("!{}", left.text),
            _ => left.text,
        }
    }

    /// `None` if the instruction is no conditional jump. Kotlin writes `a == b` and `a < b` on objects as calls.
    pub fn comparison(&mut self, jump: usize, is_kotlin: bool) -> Option<Comparison> {
        let relation = Relation::of_jump(self.code.insns[jump].op)?;
        let [left, right] = self.sides(jump);
        if let (true, Value::Call(name), [first, second], Value::Zero) =
            (is_kotlin, &left.value, &left.inputs[..], &right.value)
            && ["areEqual", "compare", "compareTo"].contains(&name.as_str())
        {
            let relation = if left.is_boolean { relation.negated() } else { relation };
            return Some(Comparison { left: first.clone(), relation, right: second.clone(), is_boolean: false });
        }
        Some(Comparison { left: left.value, relation, right: right.value, is_boolean: left.is_boolean })
    }

    fn start_at(&mut self, jump: usize) {
        self.jump = jump;
        self.read_from = Some(jump);
        self.fields.clear();
    }

    fn sides(&mut self, jump: usize) -> [Expression; 2] {
        self.start_at(jump);
        let mut top = self.pop();
        match (self.code.insns[jump].op, top.compared_to.take()) {
            (op::IFEQ..=op::IFLE, Some(right)) => [top, *right],
            (op::IFEQ..=op::IFLE, None) => [top, Expression::new("0", Value::Zero)],
            (op::IFNULL | op::IFNONNULL, _) => [top, Expression::new("null", Value::Null)],
            _ => [self.pop(), top],
        }
    }

    /// The next value down the stack.
    fn pop(&mut self) -> Expression {
        if let Some(position) = self.step_back()
            && let Some(expression) = self.pushed_by(position)
        {
            return expression;
        }
        self.read_from = None;
        Expression::new(UNKNOWN, Value::Unknown)
    }

    /// Moves to the instruction before, unless a jump can bypass that.
    fn step_back(&mut self) -> Option<usize> {
        let current = self.read_from.filter(|at| self.jump - at < MAX_LENGTH && !self.is_target[*at])?;
        self.read_from = current.checked_sub(1);
        self.read_from
    }

    fn pushed_by(&mut self, position: usize) -> Option<Expression> {
        let insn = &self.code.insns[position];
        let pool = self.pool;
        Some(match insn.op {
            op::ILOAD..=op::ALOAD => self.local_variable(insn, position)?,
            op::GETSTATIC | op::GETFIELD => {
                let field = pool.member(insn.constant()?).ok()?;
                let read = self.field(field.name, insn.op == op::GETFIELD).typed(field.descriptor);
                Expression { value: kotlin_value(field, &read.inputs).unwrap_or(read.value), ..read }
            }
            op::INVOKEVIRTUAL..=op::INVOKEINTERFACE => self.call(pool.member(insn.constant()?).ok()?, insn.op)?,
            op::ARRAYLENGTH => Expression::new(qualifier(&self.pop()) + "length", Value::Field("length".to_owned())),
            op::IALOAD..=op::SALOAD => {
                let index = self.pop().text;
                Expression::new(format!("{}[{index}]", self.pop().text), Value::ArrayElement)
            }
            // There is an opcode for each of four types, and for each of two.
            op::IADD..=op::DREM => self.binary(["+", "-", "*", "/", "%"][usize::from(insn.op - op::IADD) / 4]),
            op::IAND..=op::LXOR => self.binary(["&", "|", "^"][usize::from(insn.op - op::IAND) / 2]),
            op::LCMP..=op::DCMPG => {
                let compared_to = Some(Box::new(self.pop()));
                Expression { compared_to, ..self.pop() }
            }
            op::INSTANCEOF => {
                let object = self.pop().text;
                let class = pool.class_name(insn.constant()?).ok()?.rsplit(['/', '$']).next()?;
                Expression::new(format!("{object} instanceof {class}"), Value::InstanceOf(class.to_owned())).typed("Z")
            }
            op::CHECKCAST | op::DUP | op::I2L..=op::I2S => self.pop(),
            op::ACONST_NULL => Expression::new("null", Value::Null),
            _ => Expression::new(constant_text(pool, insn)?, Value::Constant),
        })
    }

    fn local_variable(&mut self, load: &Insn, position: usize) -> Option<Expression> {
        let slot = load.local()?;
        if load.op == op::ALOAD && slot == 0 && !self.is_static {
            return Some(Expression::new("this", Value::Local("this".to_owned())));
        }
        let mut variables = self.code.local_variables();
        let variable =
            variables.find(|variable| variable.slot == slot && (variable.start..variable.end).contains(&position));
        let Some(variable) = variable else { return Some(self.unnamed_variable(slot, position)) };
        let name = self.pool.utf8(variable.name).ok()?;
        let value = if variable.start == 0 { Value::Parameter(name.to_owned()) } else { Value::Local(name.to_owned()) };
        Some(Expression::new(name, value).typed(self.pool.utf8(variable.descriptor).ok()?))
    }

    /// Kotlin passes the operand of `?.` and `?:` through a variable of its own.
    fn unnamed_variable(&mut self, slot: u16, position: usize) -> Expression {
        let is_just_stored = self.code.insns[..position]
            .last()
            .is_some_and(|before| before.op == op::ASTORE && before.local() == Some(slot));
        let has_names = self.code.local_variables().next().is_some();
        if is_just_stored && has_names && self.step_back().is_some() {
            return self.pop();
        }
        Expression::new(format!("local{slot}"), Value::Unnamed)
    }

    fn field(&mut self, name: &str, has_object: bool) -> Expression {
        self.fields.insert(name.to_owned());
        let object = has_object.then(|| self.pop());
        let text = object.as_ref().map(qualifier).unwrap_or_default() + name;
        let inputs = Vec::from_iter(object.map(|object| object.value));
        Expression { inputs, ..Expression::new(text, Value::Field(name.to_owned())) }
    }

    fn call(&mut self, callee: MemberRef<'_>, opcode: u8) -> Option<Expression> {
        let method = MethodDescriptor::parse(callee.descriptor).ok().filter(|method| method.returns != "V")?;
        if let Some(field) = (self.field_behind_accessor)(callee) {
            return Some(self.field(&field, true).typed(method.returns));
        }
        let mut arguments: Vec<_> = method.parameters.iter().map(|_| self.pop()).collect();
        arguments.reverse();
        let receiver = (opcode != op::INVOKESTATIC).then(|| self.pop());
        let texts: Vec<_> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        let qualifier = receiver.as_ref().map(qualifier).unwrap_or_default();
        let text = format!("{qualifier}{}({})", callee.name, texts.join(", "));

        let inputs: Vec<_> = receiver.into_iter().chain(arguments).map(|input| input.value).collect();
        let value = match &inputs[..] {
            // The source mostly does not have this call.
            [boxed] if callee.is_boxing() => boxed.clone(),
            _ => kotlin_value(callee, &inputs).unwrap_or_else(|| Value::Call(callee.name.to_owned())),
        };
        Some(Expression { inputs, ..Expression::new(text, value).typed(method.returns) })
    }

    fn binary(&mut self, operator: &str) -> Expression {
        let right = self.pop().text;
        Expression::new(format!("({} {operator} {right})", self.pop().text), Value::Arithmetic)
    }
}

/// With its dot, and nothing for the object itself or the one around it.
fn qualifier(object: &Expression) -> String {
    if object.text == "this" || object.text.starts_with("this$") { String::new() } else { format!("{}.", object.text) }
}
