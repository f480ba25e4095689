//! How references move through one method, whatever the order of its instructions.

use firsthand_classfile::{Code, Insn, MemberRef, Operand, op};
use rustc_hash::FxHashMap;

use crate::libraries;
use crate::program::{FieldId, MethodId, Program};

/// Something in a method that holds a reference. An array or a library's object stands for its contents too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Local(usize),
    /// What the instruction at this position gives.
    Result(usize),
    /// What is read from the field.
    Read(FieldId),
    /// What is stored in the field, or in the collection that it holds.
    Stored(FieldId),
    /// The object whose field is read or written.
    Receiver(FieldId),
    /// The same, unless what is read is only copied or looked at by a library.
    Owner(FieldId),
    /// What the call at this position passes, in one slot or with `None` in any.
    Argument {
        at: usize,
        slot: Option<usize>,
    },
    Returned,
    GivenToLibrary,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Flow {
    from: Value,
    to: Value,
}

#[derive(Debug, Default)]
pub struct Flows {
    /// Ascending.
    flows: Vec<Flow>,
    /// While they are being found: for each read of a field, by its position, the flow to its [`Value::Owner`].
    owners: FxHashMap<usize, Flow>,
}

/// `None` for a slot that has no reference of interest.
type Stack = Vec<Option<Value>>;

impl Flows {
    pub fn of(program: &Program<'_>, method: MethodId) -> Self {
        let mut flows = Self::default();
        if let Some(code) = program.code_of(method) {
            flows.add_code(program, method, code);
        }
        flows.flows.extend(std::mem::take(&mut flows.owners).into_values());
        flows.flows.sort_unstable();
        flows.flows.dedup();
        flows
    }

    /// Where it goes next.
    pub fn after(&self, value: Value) -> impl Iterator<Item = Value> {
        let first = self.flows.partition_point(|flow| flow.from < value);
        self.flows[first..].iter().take_while(move |flow| flow.from == value).map(|flow| flow.to)
    }

    /// Whether the method itself gets at this field of an object, and not through a getter or an accessor.
    pub fn has_owner_of(&self, field: FieldId) -> bool {
        self.flows.iter().any(|flow| flow.to == Value::Owner(field))
    }

    fn add_code(&mut self, program: &Program<'_>, method: MethodId, code: &Code) {
        let mut at_targets: FxHashMap<usize, Stack> =
            code.handlers.iter().map(|row| (row.handler, vec![None])).collect();
        let mut stack = Stack::new();
        for (at, insn) in code.insns.iter().enumerate() {
            if let Some(arriving) = at_targets.remove(&at) {
                self.join(&mut stack, &arriving, at);
            }
            if (op::DUP..=op::SWAP).contains(&insn.op) {
                insn.shuffle(&mut stack);
                continue;
            }
            let effect = insn.stack_effect(&program.file_of(method).pool).unwrap_or_default();
            let popped = stack.split_off(stack.len().saturating_sub(effect.popped));
            let result = self.add_instruction(program, method, at, &popped);
            stack.extend(std::iter::repeat_n(result, effect.pushed));
            for target in insn.jump_target().into_iter().chain(switch_targets(insn)) {
                self.join(at_targets.entry(target).or_default(), &stack, target);
            }
            if !insn.falls_through() {
                stack.clear();
            }
        }
    }

    /// Two ways meet at an instruction, whose result then stands for the values in which they differ.
    fn join(&mut self, stack: &mut Stack, other: &[Option<Value>], at: usize) {
        stack.resize(stack.len().max(other.len()), None);
        for (value, other) in stack.iter_mut().zip(other) {
            if value.is_none() {
                *value = *other;
            } else if other.is_some() && value != other {
                self.add(&[*value, *other], Value::Result(at));
                *value = Some(Value::Result(at));
            }
        }
    }

    /// Gives what it pushes.
    fn add_instruction(
        &mut self,
        program: &Program<'_>,
        method: MethodId,
        at: usize,
        popped: &[Option<Value>],
    ) -> Option<Value> {
        let insns = &program.code_of(method)?.insns;
        let insn = &insns[at];
        let member = Some(insn).filter(|insn| (op::GETSTATIC..=op::INVOKEINTERFACE).contains(&insn.op));
        let member = member.and_then(|insn| program.file_of(method).pool.member(insn.constant()?).ok());
        let first = popped.first().copied().flatten();
        match (insn.op, &insn.operand, member) {
            (op::ALOAD, Operand::Local(slot), _) => return Some(Value::Local(usize::from(*slot))),
            (op::ASTORE, Operand::Local(slot), _) => self.add(popped, Value::Local(usize::from(*slot))),
            (op::AALOAD | op::CHECKCAST, ..) => return first,
            (op::AASTORE, ..) => self.add_to_content(program, method, popped),
            (op::ARETURN, ..) => self.add(popped, Value::Returned),
            (op::NEW | op::ANEWARRAY | op::MULTIANEWARRAY, ..) => return Some(Value::Result(at)),
            (op::GETSTATIC..=op::PUTFIELD, _, Some(field)) => {
                let Some(resolved) = program.resolve_field(field) else { return first };
                self.add_access(insn, at, resolved, popped);
                return may_lead_to_objects(field.descriptor).then_some(Value::Result(at));
            }
            (op::INVOKEDYNAMIC, ..) => {
                // A lambda stands for all that its body is given and gives.
                self.add(popped, Value::Result(at));
                self.add(&[Some(Value::Result(at))], Value::Argument { at, slot: None });
                return Some(Value::Result(at));
            }
            (_, _, Some(called)) => {
                for (slot, argument) in popped.iter().enumerate() {
                    self.add(&[*argument], Value::Argument { at, slot: Some(slot) });
                }
                if program.resolve_method(called).is_none() {
                    self.add_library_call(insns, at, called, popped);
                    if keeps_arguments(called, first) {
                        self.add_to_content(program, method, popped);
                    }
                }
                let returned = called.descriptor.rsplit(')').next().unwrap_or_default();
                return may_lead_to_objects(returned).then_some(Value::Result(at));
            }
            _ => {}
        }
        None
    }

    fn add_access(&mut self, insn: &Insn, at: usize, field: FieldId, popped: &[Option<Value>]) {
        let receivers = usize::from(matches!(insn.op, op::GETFIELD | op::PUTFIELD));
        let (receiver, stored) = popped.split_at(receivers.min(popped.len()));
        self.add(receiver, Value::Receiver(field));
        self.add(stored, Value::Stored(field));
        self.add(&[Some(Value::Read(field))], Value::Result(at));
        if let [Some(receiver)] = receiver {
            self.owners.insert(at, Flow { from: *receiver, to: Value::Owner(field) });
        }
    }

    fn add_library_call(&mut self, insns: &[Insn], at: usize, called: MemberRef<'_>, operands: &[Option<Value>]) {
        let is_own_clone = called.name == "clone" && insns[at].op == op::INVOKESPECIAL;
        if is_own_clone || called.name == "getClass" {
            return;
        }
        self.add(operands, Value::Result(at));
        self.add(operands, Value::GivenToLibrary);
        for operand in operands.iter().flatten() {
            if matches!(operand, Value::Result(made_at) if insns[*made_at].op == op::INVOKEDYNAMIC) {
                self.add(operands, *operand);
            }
        }
        for argument in operands.iter().skip(1).flatten().filter(|_| called.name != "arraycopy") {
            if let Value::Result(read_at) = argument
                && insns[*read_at].op == op::GETFIELD
            {
                self.owners.remove(read_at);
            }
        }
    }

    /// The first of the operands takes the others in.
    fn add_to_content(&mut self, program: &Program<'_>, method: MethodId, operands: &[Option<Value>]) {
        let [Some(container), content @ ..] = operands else { return };
        let field_read_at = |at: usize| {
            let insn = &program.code_of(method)?.insns[at];
            let field = insn.constant().filter(|_| matches!(insn.op, op::GETSTATIC | op::GETFIELD))?;
            program.resolve_field(program.file_of(method).pool.member(field).ok()?)
        };
        let field = if let Value::Result(at) = container { field_read_at(*at) } else { None };
        self.add(content, field.map_or(*container, Value::Stored));
    }

    fn add(&mut self, values: &[Option<Value>], to: Value) {
        self.flows.extend(values.iter().flatten().map(|from| Flow { from: *from, to }));
    }
}

/// Of a call of a library. What a superclass keeps does not make the project's object a shared one.
fn keeps_arguments(called: MemberRef<'_>, receiver: Option<Value>) -> bool {
    if called.name == "<init>" {
        receiver != Some(Value::Local(0))
    } else {
        libraries::may_mutate(called.owner, called.name)
    }
}

fn switch_targets(insn: &Insn) -> Vec<usize> {
    insn.switch().map(|switch| switch.destinations()).unwrap_or_default()
}

fn may_lead_to_objects(descriptor: &str) -> bool {
    !libraries::is_value(descriptor.trim_start_matches('['))
}
