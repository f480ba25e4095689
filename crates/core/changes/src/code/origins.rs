//! Where the operands of each instruction may come from, as far as one method shows.

use std::ops::{BitOr, BitOrAssign};

use firsthand_classfile::{Code, Insn, MemberRef, MethodDescriptor, Operand, access, op};
use rustc_hash::FxHashMap;

use crate::program::{ClassId, FieldId, MethodId, Program};

/// What a value is, or is a part of: an element of a list in a field has that field as its source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    This,
    Parameter,
    /// It is a library's object that was given the lambdas and new objects among its other sources.
    Wrapper,
    Field(FieldId),
    New(ClassId),
    /// The position of its `invokedynamic`.
    Lambda(usize),
}

/// A bit for each of a method's sources. The last bit stands for all that come later.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Sources(u64);

#[derive(Debug, Clone, Copy, Default)]
pub struct Operands {
    /// The receiver, the array or the first argument; for `arraycopy` the destination.
    pub target: Sources,
    /// The value that is stored, or the last argument.
    pub last: Sources,
    pub all: Sources,
}

pub struct Origins<'p> {
    program: &'p Program<'p>,
    method: MethodId,
    sources: Vec<Source>,
    /// The bits of the lambdas and new objects.
    created: Sources,
    /// For each slot, all that is ever stored in it.
    locals: Vec<Sources>,
    stack: Vec<Sources>,
    /// For each instruction.
    pub operands: Vec<Operands>,
}

impl<'p> Origins<'p> {
    pub fn new(program: &'p Program<'p>, method: MethodId, code: &Code) -> Self {
        let mut origins = Self {
            program,
            method,
            sources: Vec::new(),
            created: Sources::default(),
            locals: vec![Sources::default(); usize::from(code.max_locals)],
            stack: Vec::new(),
            operands: vec![Operands::default(); code.insns.len()],
        };
        let has_this = !program[method].is(access::STATIC);
        let parameters =
            MethodDescriptor::parse(program[method].descriptor()).map_or(0, |parsed| parsed.parameter_slots());
        for slot in 0..origins.locals.len().min(parameters + usize::from(has_this)) {
            origins.locals[slot] = origins.bit(if has_this && slot == 0 { Source::This } else { Source::Parameter });
        }
        origins.pass(code);
        // Only a loop can load what a later instruction has stored.
        if code.insns.iter().enumerate().any(|(at, insn)| insn.jump_target().is_some_and(|target| target <= at)) {
            origins.pass(code);
        }
        origins
    }

    pub fn sources(&self, bits: Sources) -> impl Iterator<Item = Source> {
        let is_set = move |position: &usize| bits.0 >> (*position).min(63) & 1 != 0;
        (0..self.sources.len()).filter(is_set).map(|position| self.sources[position])
    }

    pub fn has(&self, bits: Sources, source: Source) -> bool {
        self.sources(bits).any(|other| other == source)
    }

    pub fn fields(&self, bits: Sources) -> impl Iterator<Item = FieldId> {
        self.sources(bits).filter_map(|source| if let Source::Field(field) = source { Some(field) } else { None })
    }

    fn bit(&mut self, source: Source) -> Sources {
        let position = self.sources.iter().position(|known| *known == source).unwrap_or_else(|| {
            self.sources.push(source);
            self.sources.len() - 1
        });
        let bit = Sources(1 << position.min(63));
        if matches!(source, Source::New(_) | Source::Lambda(_)) {
            self.created |= bit;
        }
        bit
    }

    fn pass(&mut self, code: &Code) {
        let mut at_targets: FxHashMap<usize, Vec<Sources>> = FxHashMap::default();
        for row in &code.handlers {
            at_targets.insert(row.handler, vec![Sources::default()]);
        }
        self.stack.clear();
        for (at, insn) in code.insns.iter().enumerate() {
            if let Some(arriving) = at_targets.remove(&at) {
                merge(&mut self.stack, &arriving);
            }
            self.step(at, insn);
            if !self.stack.is_empty() {
                let destinations = insn.switch().map(|switch| switch.destinations()).unwrap_or_default();
                for target in destinations.into_iter().chain(insn.jump_target()) {
                    merge(at_targets.entry(target).or_default(), &self.stack);
                }
            }
            if !insn.falls_through() {
                self.stack.clear();
            }
        }
    }

    fn step(&mut self, at: usize, insn: &Insn) {
        if (op::DUP..=op::SWAP).contains(&insn.op) {
            return insn.shuffle(&mut self.stack);
        }
        let pool = &self.program.file_of(self.method).pool;
        let effect = insn.stack_effect(pool).unwrap_or_default();
        let popped = &self.stack[self.stack.len().saturating_sub(effect.popped)..];
        let member = Some(insn).filter(|insn| (op::GETSTATIC..=op::INVOKEINTERFACE).contains(&insn.op));
        let member = member.and_then(|insn| pool.member(insn.constant()?).ok());
        let target = if member.is_some_and(|member| member.name == "arraycopy") { 2 } else { 0 };
        let operands = Operands {
            target: popped.get(target).copied().unwrap_or_default(),
            last: popped.last().copied().unwrap_or_default(),
            all: popped.iter().fold(Sources::default(), |all, operand| all | *operand),
        };
        self.operands[at] = operands;
        self.stack.truncate(self.stack.len() - popped.len());
        let result = match (insn.op, &insn.operand, member) {
            (op::ILOAD..=op::ALOAD, Operand::Local(slot), _) => {
                self.locals.get(usize::from(*slot)).copied().unwrap_or_default()
            }
            (op::ISTORE..=op::ASTORE, Operand::Local(slot), _) => {
                if let Some(local) = self.locals.get_mut(usize::from(*slot)) {
                    *local |= operands.last;
                }
                return;
            }
            (op::GETSTATIC | op::GETFIELD, _, Some(field)) => {
                self.program.resolve_field(field).map_or(operands.target, |field| self.bit(Source::Field(field)))
            }
            (op::INVOKEVIRTUAL..=op::INVOKEINTERFACE, _, Some(called)) => self.result_of(insn, called, operands),
            (op::INVOKEDYNAMIC, ..) => self.bit(Source::Lambda(at)),
            (op::NEW, Operand::Pool(class), _) => {
                let class = pool.class_name(*class).ok().and_then(|name| self.program.find(name));
                class.map(|class| self.bit(Source::New(class))).unwrap_or_default()
            }
            (op::AALOAD, ..) => operands.target,
            (op::IADD..=op::I2S | op::CHECKCAST, ..) => operands.all,
            _ => Sources::default(),
        };
        self.stack.extend(std::iter::repeat_n(result, effect.pushed));
    }

    fn result_of(&mut self, insn: &Insn, called: MemberRef<'_>, operands: Operands) -> Sources {
        if let Some(callee) = self.program.resolve_method(called) {
            return returned_field(self.program, callee)
                .map(|field| self.bit(Source::Field(field)))
                .unwrap_or_default();
        }
        let created = Sources(operands.all.0 & self.created.0);
        let wrapped = if created == Sources::default() { created } else { created | self.bit(Source::Wrapper) };
        if called.name == "<init>" {
            // What is left on the stack is the copy that `dup` made of the new object.
            if let Some(object) = self.stack.last_mut() {
                *object |= wrapped;
            }
            return wrapped;
        }
        let is_copy = ["clone", "stream", "toArray", "toString"].contains(&called.name);
        let passes_argument = ["requireNonNull", "checkNotNull", "valueOf"].contains(&called.name);
        if is_copy || (insn.op == op::INVOKESTATIC && !passes_argument) { wrapped } else { wrapped | operands.target }
    }
}

/// The field that a getter, lazy or not, returns in the end.
pub fn returned_field(program: &Program<'_>, getter: MethodId) -> Option<FieldId> {
    let [.., read, last] = &program.code_of(getter)?.insns[..] else { return None };
    if !last.is_return() || !matches!(read.op, op::GETSTATIC | op::GETFIELD) {
        return None;
    }
    program.resolve_field(program.file_of(getter).pool.member(read.constant()?).ok()?)
}

fn merge(stack: &mut Vec<Sources>, other: &[Sources]) {
    stack.resize(stack.len().max(other.len()), Sources::default());
    for (value, other) in stack.iter_mut().zip(other) {
        *value |= *other;
    }
}

impl BitOr for Sources {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Sources {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
