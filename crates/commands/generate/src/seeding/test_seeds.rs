//! The objects and arguments that the project's own tests build, found by interpreting their bytecode. Straight-line
//! code is followed through variables, fields and helpers; whatever depends on anything else is passed over.

use std::collections::BTreeMap;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, Code, Insn, MemberRef, MethodDescriptor, Operand, Pool, access, op};
use firsthand_sequences::{Call, Member, Type, Value, declared_method, referenced_member};
use firsthand_testwriter::syntax::type_of;
use rustc_hash::FxHashMap;

use super::literal::{named_type, pushed_literal};

const MAX_SEEDS_PER_MEMBER: usize = 6;
/// In one seed, with all inside it.
const MAX_VALUES: usize = 40;
const MAX_HELPER_DEPTH: usize = 3;
/// For each method of the tests, with its helpers.
const MAX_INSTRUCTIONS: usize = 20_000;
const FRAMEWORKS: [&str; 6] = ["junit/", "org/junit/", "org/testng/", "org/assertj/", "org/hamcrest/", "org/mockito/"];
const SET_UP_PREFIXES: [&str; 4] = ["<", "setUp", "init", "before"];
const MUTATOR_PREFIXES: [&str; 5] = ["set", "add", "put", "append", "push"];

/// For each member that tests call, some of those calls. Their operands are values that stand alone.
#[derive(Debug, Default)]
pub struct Seeds {
    by_member: BTreeMap<Member, Vec<Value>>,
}

impl Seeds {
    pub fn of(test_classes: &[ClassFile<'_>]) -> Self {
        let by_name: FxHashMap<_, _> = test_classes.iter().map(|class| (class.name(), class)).collect();
        let mut seeds = Self::default();
        for class in test_classes {
            let mut interpreter = Interpreter {
                test_classes: &by_name,
                seeds: &mut seeds,
                heap: Vec::new(),
                fields: FxHashMap::default(),
                instructions_left: 0,
            };
            interpreter.run_class(class);
        }
        seeds
    }

    /// The seeds of the members that pass the test.
    pub fn of_members(&self, is_wanted: impl Fn(&Member) -> bool) -> impl Iterator<Item = &Value> {
        self.by_member.iter().filter(move |(member, _)| is_wanted(member)).flat_map(|(_, seeds)| seeds)
    }

    fn add(&mut self, member: &Member, seed: &Value) {
        let known = self.by_member.entry(member.clone()).or_default();
        if known.len() < MAX_SEEDS_PER_MEMBER && !known.contains(seed) {
            known.push(seed.clone());
        }
    }
}

/// A position in [`Interpreter::heap`], or `None` for what is not known.
type Slot = Option<usize>;

struct Interpreter<'i> {
    /// By internal name.
    test_classes: &'i FxHashMap<&'i str, &'i ClassFile<'i>>,
    seeds: &'i mut Seeds,
    heap: Vec<Value>,
    /// Of the test classes, by name.
    fields: FxHashMap<&'i str, Slot>,
    instructions_left: usize,
}

struct Frame {
    stack: Vec<Slot>,
    locals: Vec<Slot>,
    /// How many helpers deep it is.
    depth: usize,
}

impl Frame {
    fn pop(&mut self) -> Slot {
        self.stack.pop().flatten()
    }
}

impl<'i> Interpreter<'i> {
    /// Each method finds what the set-up has left.
    fn run_class(&mut self, class: &'i ClassFile<'i>) {
        let is_set_up = |name: &str| SET_UP_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        for method in class.methods.iter().filter(|method| is_set_up(method.name())) {
            self.run_method(class, method);
        }
        for method in class.methods.iter().filter(|method| !is_set_up(method.name())) {
            let heap = self.heap.clone();
            let fields = self.fields.clone();
            self.run_method(class, method);
            self.heap = heap;
            self.fields = fields;
        }
    }

    fn run_method(&mut self, class: &'i ClassFile<'i>, method: &firsthand_classfile::Member<'i>) {
        self.instructions_left = MAX_INSTRUCTIONS;
        if let Ok(Some(code)) = class.code(method) {
            self.run_code(class, &code, Vec::new(), 0);
        }
    }

    /// What the code returns first.
    fn run_code(&mut self, class: &'i ClassFile<'i>, code: &Code, mut locals: Vec<Slot>, depth: usize) -> Slot {
        locals.resize(locals.len().max(code.max_locals.into()), None);
        let mut frame = Frame { stack: Vec::new(), locals, depth };
        for insn in &code.insns {
            self.instructions_left = self.instructions_left.checked_sub(1)?;
            if matches!(insn.op, op::IRETURN..=op::ARETURN) {
                return frame.pop();
            }
            self.execute(&class.pool, insn, &mut frame)?;
        }
        None
    }

    /// `None` if the instruction is malformed.
    fn execute(&mut self, pool: &'i Pool<'i>, insn: &Insn, frame: &mut Frame) -> Option<()> {
        if let Some(literal) = pushed_literal(pool, insn) {
            frame.stack.push(self.allocate(literal));
            return Some(());
        }
        let local = insn.local().map(usize::from);
        match (insn.op, referenced_member(pool, insn)) {
            (op::ACONST_NULL, _) => frame.stack.push(self.allocate(Value::Null)),
            (op::LDC, _) => frame.stack.push(named_type(pool, insn).and_then(|ty| self.allocate(Value::Class(ty)))),
            (op::NEW, _) => frame.stack.push(self.allocate(unknown_object())),
            (op::DUP, _) => frame.stack.push(frame.stack.last().copied().flatten()),
            (op::CHECKCAST, _) => {}
            (op::ILOAD..=op::ALOAD, _) => frame.stack.push(*frame.locals.get(local?)?),
            (op::ISTORE..=op::ASTORE, _) => *frame.locals.get_mut(local?)? = frame.pop(),
            (op::IINC, _) => *frame.locals.get_mut(local?)? = None,
            (op::NEWARRAY | op::ANEWARRAY, _) => {
                let length = frame.pop();
                frame.stack.push(self.new_array(pool, insn, length));
            }
            (op::IASTORE..=op::SASTORE, _) => self.store_element(frame),
            (op::GETSTATIC, Some(field)) => frame.stack.push(self.read_field(field, true)),
            (op::GETFIELD, Some(field)) => {
                frame.pop();
                frame.stack.push(self.read_field(field, false));
            }
            (op::PUTSTATIC | op::PUTFIELD, Some(field)) => {
                self.fields.insert(field.name, frame.pop());
                frame.stack.clear();
            }
            (op::INVOKEVIRTUAL..=op::INVOKEINTERFACE, Some(callee)) => {
                let result = self.invoke(callee, insn.op == op::INVOKESTATIC, frame);
                if !callee.descriptor.ends_with('V') {
                    frame.stack.push(result);
                }
            }
            _ => frame.stack.clear(),
        }
        Some(())
    }

    fn allocate(&mut self, value: Value) -> Slot {
        self.heap.push(value);
        Some(self.heap.len() - 1)
    }

    fn index_in(&self, slot: Slot) -> Option<usize> {
        let Value::Literal(_, text) = &self.heap[slot?] else { return None };
        text.parse().ok()
    }

    fn new_array(&mut self, pool: &Pool<'_>, insn: &Insn, length: Slot) -> Slot {
        let element_type = match insn.operand {
            // JVMS table 6.5.newarray-A
            Operand::Int(code @ 4..=11) => type_of(&"ZCFDBSIJ"[code as usize - 4..][..1]),
            _ => named_type(pool, insn)?,
        };
        let length = self.index_in(length).filter(|length| *length < MAX_VALUES)?;
        let initial = if Type::raw(&element_type).is_primitive() {
            converted(Value::literal("java.lang.Integer", 0), &element_type)
        } else {
            Value::Null
        };
        self.allocate(Value::Array(element_type, vec![initial; length]))
    }

    fn store_element(&mut self, frame: &mut Frame) {
        let value = frame.pop().map(|slot| self.heap[slot].clone());
        let index = self.index_in(frame.pop());
        let Some(array) = frame.pop() else { return };
        match (&mut self.heap[array], index, value) {
            (Value::Array(element_type, elements), Some(index), Some(value)) if index < elements.len() => {
                elements[index] = converted(value, element_type);
            }
            (array, ..) => *array = unknown_object(),
        }
    }

    fn read_field(&mut self, field: MemberRef<'_>, is_static: bool) -> Slot {
        if self.test_classes.contains_key(field.owner) {
            self.fields.get(field.name).copied().flatten()
        } else if is_static {
            self.allocate(Value::Constant(binary_name(field.owner), field.name.to_owned()))
        } else {
            None
        }
    }

    fn invoke(&mut self, callee: MemberRef<'i>, is_static: bool, frame: &mut Frame) -> Slot {
        let parameters = MethodDescriptor::parse(callee.descriptor).ok()?.parameters;
        let mut slots: Vec<Slot> = parameters.iter().map(|_| frame.pop()).collect();
        slots.reverse();
        let receiver = if is_static { None } else { frame.pop() };
        if self.test_classes.contains_key(callee.owner) {
            return self.run_helper(callee, &parameters, &slots, frame.depth);
        }

        let mut arguments = Vec::new();
        for (slot, parameter) in slots.iter().zip(&parameters) {
            arguments.push(converted(self.heap[(*slot)?].clone(), &type_of(parameter)));
        }
        let member = Member::new(&binary_name(callee.owner), callee.name, callee.descriptor);
        let is_boxing = Type::box_of(&member.owner).is_some() && member.name == "valueOf";
        if is_boxing && let [literal @ Value::Literal(..)] = &arguments[..] {
            return self.allocate(converted(literal.clone(), &type_of(parameters[0])));
        }
        if FRAMEWORKS.iter().any(|package| callee.owner.starts_with(package)) {
            return None;
        }
        let receiver_value =
            if is_static || member.is_constructor() { None } else { Some(self.heap[receiver?].clone()) };
        self.record(Call { member, receiver: receiver_value, arguments }, receiver)
    }

    fn run_helper(&mut self, callee: MemberRef<'_>, parameters: &[&str], arguments: &[Slot], depth: usize) -> Slot {
        if depth >= MAX_HELPER_DEPTH || callee.descriptor.ends_with('V') {
            return None;
        }
        let class = *self.test_classes.get(callee.owner)?;
        let helper = declared_method(class, callee.name, callee.descriptor)?;
        let mut locals = Vec::new();
        if !helper.is(access::STATIC) {
            locals.push(None);
        }
        for (argument, parameter) in arguments.iter().zip(parameters) {
            locals.push(*argument);
            if MethodDescriptor::slots(parameter) == 2 {
                locals.push(None);
            }
        }
        let code = class.code(helper).ok()??;
        self.run_code(class, &code, locals, depth + 1)
    }

    /// Keeps a call as a seed, notes what it does to its receiver, and gives its result.
    fn record(&mut self, call: Call, receiver: Slot) -> Slot {
        let result = Value::Built(vec![call.clone()]);
        if !call.is_replayable() || result.all().count() > MAX_VALUES {
            return None;
        }
        self.seeds.add(&call.member, &result);
        let has_mutator_name = MUTATOR_PREFIXES.iter().any(|prefix| call.member.name.starts_with(prefix));
        let changes_receiver = has_mutator_name || call.member.descriptor.ends_with('V');
        match receiver.map(|slot| &mut self.heap[slot]) {
            Some(object) if call.member.is_constructor() => *object = result.clone(),
            Some(Value::Built(history)) if changes_receiver => {
                history.push(Call::on_first(call.member, call.arguments))
            }
            _ => {}
        }
        self.allocate(result)
    }
}

fn unknown_object() -> Value {
    Value::Opaque(String::new())
}

/// A literal as one of a primitive type, since the JVM has one kind of constant for all the small ones.
fn converted(value: Value, wanted: &str) -> Value {
    let Value::Literal(_, text) = &value else { return value };
    let Some(box_class) = Type::box_of(wanted).filter(|box_class| *box_class != wanted) else { return value };
    match (wanted, text.parse::<u32>()) {
        ("boolean", Ok(number)) => Value::literal(box_class, number != 0),
        ("char", Ok(number)) => Value::literal(box_class, char::from_u32(number).unwrap_or(' ')),
        ("float" | "double", Ok(number)) => Value::literal(box_class, format!("{number}.0")),
        _ => Value::literal(box_class, text),
    }
}
