//! The objects and arguments that the project's own tests build, read from their bytecode. Straight code is followed
//! through variables, fields and helpers; whatever depends on anything else is passed over.

use std::collections::BTreeMap;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, Code, MemberRef, MethodDescriptor, Operand, access, op};
use firsthand_sequences::{Call, Member, Type, Value};
use firsthand_testwriter::syntax::type_of;
use rustc_hash::FxHashMap;

use super::pushed;

const MAX_PER_MEMBER: usize = 6;
/// Of one value, with all inside it.
const MAX_VALUES: usize = 40;
const MAX_HELPER_DEPTH: usize = 3;
/// For each method of the tests, with its helpers.
const MAX_INSTRUCTIONS: usize = 20_000;
const FRAMEWORKS: [&str; 6] = ["junit/", "org/junit/", "org/testng/", "org/assertj/", "org/hamcrest/", "org/mockito/"];

/// For each member that tests call, some of those calls. Their operands are values that stand alone.
#[derive(Debug, Default)]
pub struct Seeds(pub BTreeMap<Member, Vec<Value>>);

/// A position in [`Reader::heap`], or `None` for what is not known.
type Slot = Option<usize>;

struct Reader<'r> {
    classes: &'r FxHashMap<&'r str, &'r ClassFile<'r>>,
    seeds: &'r mut Seeds,
    heap: Vec<Value>,
    fields: FxHashMap<&'r str, Slot>,
    budget: usize,
}

impl Seeds {
    pub fn of(tests: &[ClassFile<'_>]) -> Self {
        let (classes, mut seeds) = (FxHashMap::from_iter(tests.iter().map(|it| (it.name(), it))), Self::default());
        for class in tests {
            let (heap, fields) = Default::default();
            let mut reader = Reader { classes: &classes, seeds: &mut seeds, heap, fields, budget: 0 };
            let sets_up =
                |name: &str| name.starts_with('<') || ["setUp", "init", "before"].iter().any(|it| name.starts_with(it));
            let (first, later): (Vec<_>, Vec<_>) = class.methods.iter().partition(|it| sets_up(it.name()));
            for (at, method) in first.iter().chain(&later).enumerate() {
                let before = (at >= first.len()).then(|| (reader.heap.clone(), reader.fields.clone()));
                reader.budget = MAX_INSTRUCTIONS;
                class.code(method).ok().flatten().and_then(|code| reader.run(class, &code, Vec::new(), 0));
                before.into_iter().for_each(|before| (reader.heap, reader.fields) = before);
            }
        }
        seeds
    }
}

impl<'r> Reader<'r> {
    fn allot(&mut self, value: Value) -> Slot {
        self.heap.push(value);
        Some(self.heap.len() - 1)
    }

    /// What the code returns first.
    fn run(&mut self, class: &'r ClassFile<'r>, code: &Code, mut locals: Vec<Slot>, depth: usize) -> Slot {
        let (mut stack, pool) = (Vec::<Slot>::new(), &class.pool);
        locals.resize(locals.len().max(code.max_locals.into()), None);
        for insn in &code.insns {
            self.budget = self.budget.checked_sub(1)?;
            let (member, local) = (insn.constant().and_then(|it| pool.member(it).ok()), insn.local().map(usize::from));
            let named = insn.constant().and_then(|it| pool.class_name(it).ok());
            let named = named.map(|it| if it.starts_with('[') { type_of(it) } else { binary_name(it) });
            let made = match (insn.op, member, pushed(pool, insn)) {
                (_, _, Some((class, text))) => self.allot(Value::Literal(class.to_owned(), text)),
                (op::ACONST_NULL, ..) => self.allot(Value::Null),
                (op::LDC, ..) => named.and_then(|it| self.allot(Value::Class(it))),
                (op::NEW, ..) => self.allot(Value::Opaque(String::new())),
                (op::DUP, ..) => stack.last().copied().flatten(),
                (op::CHECKCAST, ..) => continue,
                (op::ILOAD..=op::ALOAD, ..) => *locals.get(local?)?,
                (op::ISTORE..=op::ASTORE | op::IINC, ..) => {
                    *locals.get_mut(local?)? = stack.pop_if(|_| insn.op != op::IINC).flatten();
                    continue;
                }
                (op::NEWARRAY | op::ANEWARRAY, ..) => {
                    let element = match insn.operand {
                        Operand::Int(kind @ 4..=11) => Some(type_of(&"ZCFDBSIJ"[kind as usize - 4..][..1])),
                        _ => named,
                    };
                    let length = stack.pop().flatten().and_then(|it| self.number(it)).filter(|it| *it < MAX_VALUES);
                    element.zip(length).and_then(|(element, length)| {
                        let zero = converted(Value::Literal("java.lang.Integer".to_owned(), "0".to_owned()), &element);
                        let empty = if Type::raw(&element).is_primitive() { zero } else { Value::Null };
                        self.allot(Value::Array(element, vec![empty; length]))
                    })
                }
                (op::IASTORE..=op::SASTORE, ..) => {
                    let [value, index, array] = [(); 3].map(|()| stack.pop().flatten());
                    self.store(array, index, value);
                    continue;
                }
                (op::GETSTATIC | op::GETFIELD, Some(field), _) => {
                    stack.pop_if(|_| insn.op == op::GETFIELD);
                    match self.classes.contains_key(field.owner) {
                        true => self.fields.get(field.name).copied().flatten(),
                        false if insn.op == op::GETFIELD => None,
                        false => self.allot(Value::Constant(binary_name(field.owner), field.name.to_owned())),
                    }
                }
                (op::PUTSTATIC | op::PUTFIELD, Some(field), _) => {
                    self.fields.insert(field.name, stack.pop().flatten());
                    stack.clear();
                    continue;
                }
                (op::INVOKEVIRTUAL..=op::INVOKEINTERFACE, Some(callee), _) => {
                    let result = self.call(callee, insn.op == op::INVOKESTATIC, &mut stack, depth);
                    stack.extend((!callee.descriptor.ends_with('V')).then_some(result));
                    continue;
                }
                (op::IRETURN..=op::ARETURN, ..) => return stack.pop()?,
                _ => {
                    stack.clear();
                    continue;
                }
            };
            stack.push(made);
        }
        None
    }

    fn number(&self, slot: usize) -> Option<usize> {
        if let Value::Literal(_, text) = &self.heap[slot] { text.parse().ok() } else { None }
    }

    fn store(&mut self, array: Slot, index: Slot, value: Slot) -> Option<()> {
        let (index, value) = (index.and_then(|it| self.number(it)), value.map(|it| self.heap[it].clone()));
        match (&mut self.heap[array?], index, value) {
            (Value::Array(element, all), Some(at), Some(value)) if at < all.len() => {
                all[at] = converted(value, element)
            }
            (array, ..) => *array = Value::Opaque(String::new()),
        }
        Some(())
    }

    fn call(&mut self, callee: MemberRef<'r>, is_static: bool, stack: &mut Vec<Slot>, depth: usize) -> Slot {
        let parameters = MethodDescriptor::parse(callee.descriptor).ok()?.parameters;
        let mut slots = Vec::from_iter(parameters.iter().map(|_| stack.pop().flatten()));
        slots.reverse();
        let receiver = if is_static { None } else { stack.pop().flatten() };
        if let Some(class) = self.classes.get(callee.owner).copied() {
            let helper =
                class.methods.iter().find(|it| (it.name(), it.descriptor()) == (callee.name, callee.descriptor));
            let helper = helper.filter(|_| depth < MAX_HELPER_DEPTH && !callee.descriptor.ends_with('V'))?;
            let mut locals = Vec::from_iter((!helper.is(access::STATIC)).then_some(None));
            for (slot, ty) in slots.iter().zip(&parameters) {
                locals.extend([*slot, None].into_iter().take(MethodDescriptor::slots(ty)));
            }
            return self.run(class, &class.code(helper).ok()??, locals, depth + 1);
        }
        let argument = |(slot, ty): (&Slot, &&str)| Some(converted(self.heap[(*slot)?].clone(), &type_of(ty)));
        let arguments: Vec<_> = slots.iter().zip(&parameters).map(argument).collect::<Option<_>>()?;
        let (owner, name, descriptor) =
            (binary_name(callee.owner), callee.name.to_owned(), callee.descriptor.to_owned());
        if Type::box_of(&owner).is_some() && matches!((&*name, &arguments[..]), ("valueOf", [Value::Literal(..)])) {
            return self.allot(converted(arguments[0].clone(), &type_of(parameters[0])));
        }
        let is_made = is_static || name == "<init>";
        let on = if is_made { None } else { Some(self.heap[receiver?].clone()) };
        let call = Call { member: Member { owner, name, descriptor }, receiver: on, arguments };
        let result = Value::Built(vec![call.clone()]);
        let is_ours = !FRAMEWORKS.iter().any(|start| callee.owner.starts_with(start));
        if !is_ours || !call.is_replayable() || result.all().count() > MAX_VALUES {
            return None;
        }
        let known = self.seeds.0.entry(call.member.clone()).or_default();
        if known.len() < MAX_PER_MEMBER && !known.contains(&result) {
            known.push(result.clone());
        }
        let changes = ["set", "add", "put", "append", "push"].iter().any(|start| callee.name.starts_with(start));
        match receiver.map(|it| &mut self.heap[it]) {
            Some(object) if call.member.is_constructor() => *object = result.clone(),
            Some(Value::Built(history)) if changes || callee.descriptor.ends_with('V') => {
                history.push(Call::on_first(call.member, call.arguments));
            }
            _ => {}
        }
        self.allot(result)
    }
}

/// The JVM has one kind of constant for all small primitives.
fn converted(value: Value, wanted: &str) -> Value {
    let (Value::Literal(_, text), Some(class)) = (&value, Type::box_of(wanted).filter(|it| *it != wanted)) else {
        return value;
    };
    let text = match (wanted, text.parse::<u32>()) {
        ("boolean", Ok(number)) => (number != 0).to_string(),
        ("char", Ok(number)) => char::from_u32(number).unwrap_or(' ').to_string(),
        ("float" | "double", Ok(number)) => format!("{number}.0"),
        _ => text.clone(),
    };
    Value::Literal(class.to_owned(), text)
}
