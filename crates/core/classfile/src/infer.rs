//! The types of the locals and the stack between two stack map frames. Every join has a frame, so no types are merged,
//! and no other class is needed.

use crate::frames::{DOUBLE, FLOAT, INTEGER, LONG, NULL, TOP, Type, UNINITIALIZED_THIS};
use crate::{
    ClassFile, Code, Constant, Error, Insn, MethodDescriptor, MethodSignature, Operand, Pool, PoolIndex, Result,
    access, op,
};

const MALFORMED: Error = Error::Malformed("stack map");
/// In the order of the opcodes that come in fours.
const NUMBERS: [Type; 4] = [INTEGER, LONG, FLOAT, DOUBLE];

/// By slot: a long or a double is followed by `top`.
#[derive(Debug, Clone, Default)]
pub(crate) struct State {
    locals: Vec<Type>,
    stack: Vec<Type>,
}

/// The states before and after each of these instructions, which ascend.
pub(crate) fn around(
    class: &mut ClassFile<'_>,
    method: usize,
    code: &Code,
    places: &[usize],
) -> Result<Vec<[State; 2]>> {
    let mut locals = initial_locals(class, method)?;
    let mut state = State { locals: by_slot(&locals), stack: Vec::new() };
    let mut rows = code.frames().iter().peekable();
    let mut next = 0;
    let mut found = Vec::new();
    for &place in places {
        while let Some(row) = rows.next_if(|row| row.at <= place) {
            row.locals.apply(&mut locals)?;
            state = State { locals: by_slot(&locals), stack: by_slot(&row.stack) };
            next = row.at;
        }
        for at in next..place {
            state.step(class, code, at)?;
        }
        let before = state.clone();
        state.step(class, code, place)?;
        next = place + 1;
        found.push([before, state.clone()]);
    }
    Ok(found)
}

impl ClassFile<'_> {
    /// The descriptor of the value on top of the stack before an instruction, as the verifier sees it: a `boolean` is
    /// an `I`. `None` for an empty stack, for `null` and for an object whose constructor has not run.
    pub fn top_of_stack(&self, method: usize, code: &Code, at: usize) -> Result<Option<String>> {
        // The types that are met on the way are added to the pool.
        let mut class = self.clone();
        let [before, _] = around(&mut class, method, code, &[at])?.swap_remove(0);
        Ok(match before.stack().pop() {
            Some(Type::Object(index)) => {
                let name = class.pool.class_name(index)?;
                Some(if name.starts_with('[') { name.to_owned() } else { format!("L{name};") })
            }
            other => NUMBERS
                .iter()
                .zip(["I", "J", "F", "D"])
                .find(|(number, _)| Some(**number) == other)
                .map(|(_, name)| name.to_owned()),
        })
    }
}

/// The locals of the implicit frame at the start of a method.
pub(crate) fn initial_locals(class: &mut ClassFile<'_>, method: usize) -> Result<Vec<Type>> {
    let method = &class.methods[method];
    let mut locals = Vec::new();
    if !method.is(access::STATIC) {
        let unconstructed = method.name() == "<init>" && class.super_name().is_some();
        locals.push(if unconstructed { UNINITIALIZED_THIS } else { Type::Object(class.this_class.index) });
    }
    for parameter in MethodDescriptor::parse(method.descriptor())?.parameters {
        locals.push(Type::of(&mut class.pool, parameter)?);
    }
    Ok(locals)
}

fn by_slot(types: &[Type]) -> Vec<Type> {
    types.iter().flat_map(|value| [*value, TOP].into_iter().take(value.slots())).collect()
}

fn by_value(slots: &[Type]) -> Vec<Type> {
    let is_second_half = |at: usize| at > 0 && slots[at - 1].slots() == 2;
    (0..slots.len()).filter(|at| !is_second_half(*at)).map(|at| slots[at]).collect()
}

impl State {
    /// As a frame lists them.
    pub fn locals(&self) -> Vec<Type> {
        by_value(&self.locals)
    }

    /// As a frame lists it.
    pub fn stack(&self) -> Vec<Type> {
        by_value(&self.stack)
    }

    fn step(&mut self, class: &mut ClassFile<'_>, code: &Code, at: usize) -> Result<()> {
        let insn = &code.insns[at];
        let opcode = insn.op;
        let pool = &mut class.pool;
        let number = |first: u8, kinds: u8| NUMBERS[usize::from((opcode - first) % kinds)];
        let constant = || insn.constant().ok_or(MALFORMED);
        let (popped, pushed) = match opcode {
            op::NOP | op::IINC | op::INEG..=op::DNEG | op::I2B..=op::I2S | op::GOTO => (0, None),
            op::ACONST_NULL => (0, Some(NULL)),
            op::ICONST_M1..=op::ICONST_5 | op::BIPUSH | op::SIPUSH => (0, Some(INTEGER)),
            op::LCONST_0 | op::LCONST_1 => (0, Some(LONG)),
            op::FCONST_0..=op::FCONST_2 => (0, Some(FLOAT)),
            op::DCONST_0 | op::DCONST_1 => (0, Some(DOUBLE)),
            op::LDC | op::LDC2_W => (0, Some(loaded(pool, constant()?)?)),
            op::ILOAD..=op::DLOAD => (0, Some(number(op::ILOAD, 4))),
            op::ALOAD => (0, Some(*self.locals.get(slot_of(insn)?).ok_or(MALFORMED)?)),
            op::IALOAD..=op::DALOAD => (2, Some(number(op::IALOAD, 4))),
            op::AALOAD => (2, Some(element(pool, self.peek(2)?)?)),
            op::BALOAD..=op::SALOAD | op::FCMPL | op::FCMPG => (2, Some(INTEGER)),
            op::ISTORE..=op::ASTORE => return self.store(slot_of(insn)?, matches!(opcode, op::LSTORE | op::DSTORE)),
            op::LASTORE | op::DASTORE => (4, None),
            op::IASTORE..=op::SASTORE => (3, None),
            op::POP | op::IFEQ..=op::IFLE | op::IFNULL | op::IFNONNULL | op::MONITORENTER | op::MONITOREXIT => {
                (1, None)
            }
            op::POP2 | op::IF_ICMPEQ..=op::IF_ACMPNE => (2, None),
            op::DUP..=op::SWAP => {
                insn.shuffle(&mut self.stack);
                (0, None)
            }
            op::IADD..=op::DREM => (number(op::IADD, 4).slots(), None),
            op::ISHL..=op::LUSHR => (1, None),
            op::IAND..=op::LXOR => (number(op::IAND, 2).slots(), None),
            op::I2L..=op::D2F => {
                let from = usize::from(opcode - op::I2L) / 3;
                let to = usize::from(opcode - op::I2L) % 3;
                (NUMBERS[from].slots(), Some(NUMBERS[to + usize::from(to >= from)]))
            }
            op::LCMP | op::DCMPL | op::DCMPG => (4, Some(INTEGER)),
            op::GETSTATIC..=op::PUTFIELD => {
                let descriptor = pool.member(constant()?)?.descriptor.to_owned();
                let receiver = usize::from(opcode >= op::GETFIELD);
                match opcode {
                    op::GETSTATIC | op::GETFIELD => (receiver, Some(Type::of(pool, &descriptor)?)),
                    _ => (receiver + MethodDescriptor::slots(&descriptor), None),
                }
            }
            op::INVOKEVIRTUAL..=op::INVOKEDYNAMIC => return self.invoke(class, code, insn),
            op::NEW => (0, Some(Type::Uninitialized(at))),
            op::NEWARRAY => {
                let Operand::Int(kind @ 4..=11) = insn.operand else { return Err(MALFORMED) };
                (1, Some(Type::of(pool, &format!("[{}", b"ZCFDBSIJ"[kind as usize - 4] as char))?))
            }
            op::ANEWARRAY => {
                let name = pool.class_name(constant()?)?;
                let array = if name.starts_with('[') { format!("[{name}") } else { format!("[L{name};") };
                (1, Some(Type::of(pool, &array)?))
            }
            op::ARRAYLENGTH | op::INSTANCEOF => (1, Some(INTEGER)),
            op::CHECKCAST => (1, Some(Type::Object(constant()?))),
            op::MULTIANEWARRAY => {
                let Operand::PoolAndCount(array, dimensions) = insn.operand else { return Err(MALFORMED) };
                (dimensions.into(), Some(Type::Object(array)))
            }
            op::JSR | op::RET => return Err(MALFORMED),
            // What follows a switch, a return or a throw has a frame.
            _ => (0, None),
        };
        self.pop_and_push(popped, pushed)
    }

    fn pop_and_push(&mut self, popped: usize, pushed: Option<Type>) -> Result<()> {
        self.stack.truncate(self.stack.len().checked_sub(popped).ok_or(MALFORMED)?);
        self.stack.extend(by_slot(pushed.as_slice()));
        Ok(())
    }

    fn peek(&self, depth: usize) -> Result<Type> {
        Ok(self.stack[self.stack.len().checked_sub(depth).ok_or(MALFORMED)?])
    }

    fn store(&mut self, slot: usize, is_wide: bool) -> Result<()> {
        let slots = 1 + usize::from(is_wide);
        let value = by_slot(&[self.peek(slots)?]);
        self.locals.resize(self.locals.len().max(slot + value.len()), TOP);
        if slot > 0 && self.locals[slot - 1].slots() == 2 {
            self.locals[slot - 1] = TOP;
        }
        self.locals[slot..slot + value.len()].copy_from_slice(&value);
        self.pop_and_push(slots, None)
    }

    fn invoke(&mut self, class: &mut ClassFile<'_>, code: &Code, insn: &Insn) -> Result<()> {
        let constant = insn.constant().ok_or(MALFORMED)?;
        let MethodSignature { name, descriptor } = match insn.op {
            op::INVOKEDYNAMIC => {
                let site = class.pool.call_site(constant)?;
                MethodSignature { name: site.name, descriptor: site.descriptor }
            }
            _ => class.pool.member(constant)?.signature(),
        };
        let constructs = name == "<init>";
        let descriptor = descriptor.to_owned();
        let signature = MethodDescriptor::parse(&descriptor)?;
        let popped =
            signature.parameter_slots() + usize::from(!matches!(insn.op, op::INVOKESTATIC | op::INVOKEDYNAMIC));
        if constructs {
            let unfinished = self.peek(popped)?;
            let finished = match unfinished {
                Type::Uninitialized(at) => code.insns[at].constant().ok_or(MALFORMED)?,
                UNINITIALIZED_THIS => class.this_class.index,
                _ => return Err(MALFORMED),
            };
            let copies = self.locals.iter_mut().chain(&mut self.stack).filter(|value| **value == unfinished);
            for copy in copies {
                *copy = Type::Object(finished);
            }
        }
        let pushed = match signature.returns {
            "V" => None,
            returns => Some(Type::of(&mut class.pool, returns)?),
        };
        self.pop_and_push(popped, pushed)
    }
}

fn slot_of(insn: &Insn) -> Result<usize> {
    insn.local().map(usize::from).ok_or(MALFORMED)
}

fn loaded(pool: &mut Pool<'_>, constant: PoolIndex) -> Result<Type> {
    let descriptor = match pool.get(constant) {
        Constant::Integer(_) => "I",
        Constant::Float(_) => "F",
        Constant::Long(_) => "J",
        Constant::Double(_) => "D",
        Constant::String(_) => "Ljava/lang/String;",
        Constant::Class(_) => "Ljava/lang/Class;",
        Constant::MethodType(_) => "Ljava/lang/invoke/MethodType;",
        Constant::MethodHandle(..) => "Ljava/lang/invoke/MethodHandle;",
        Constant::Dynamic(_, name_and_type) => {
            let (_, descriptor) = pool.name_and_type(*name_and_type)?;
            descriptor
        }
        _ => return Err(MALFORMED),
    }
    .to_owned();
    Type::of(pool, &descriptor)
}

fn element(pool: &mut Pool<'_>, array: Type) -> Result<Type> {
    let Type::Object(class) = array else { return Ok(NULL) };
    let descriptor = pool.class_name(class)?.strip_prefix('[').ok_or(MALFORMED)?.to_owned();
    Type::of(pool, &descriptor)
}
