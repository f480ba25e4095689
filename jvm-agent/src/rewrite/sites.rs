//! Which calls in test code are noted, and the code that notes them.

use std::sync::Arc;

use firsthand_classfile::{CodeEditor, Constant, Insn, MemberRef, MethodDescriptor, Operand, Pool, Result, op};

use crate::calls::{ClassIndex, Reached, Receiver, Target, method_name};
use crate::runtime::{self, CALLS};

/// Common classes that have no subclass, so that calls on them need no note.
const FINAL_CLASSES: [&str; 16] = [
    "java/lang/Boolean",
    "java/lang/Byte",
    "java/lang/Character",
    "java/lang/Class",
    "java/lang/Double",
    "java/lang/Float",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Short",
    "java/lang/String",
    "java/lang/StringBuffer",
    "java/lang/StringBuilder",
    "java/util/Locale",
    "java/util/Optional",
    "java/util/regex/Matcher",
    "java/util/regex/Pattern",
];

/// The most that a note puts on the stack.
pub const EXTRA_STACK: u16 = 4;

/// What a note tells the runtime besides the site.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Note {
    Plain,
    /// The call's first operand.
    Receiver,
    /// The member that is being invoked by reflection, and any receiver.
    Reflection,
    /// That a call starts whose callee only the stack can tell, and when it has returned.
    Dispatch,
}

/// How to note an invocation, if it may reach application code.
pub fn classify(index: &ClassIndex, opcode: u8, member: MemberRef<'_>) -> Option<(Note, Target)> {
    let MemberRef { owner, name, .. } = member;
    let is_virtual = matches!(opcode, op::INVOKEVIRTUAL | op::INVOKEINTERFACE);
    let dynamic = match owner {
        "java/lang/reflect/Method" => (name == "invoke").then_some(Note::Reflection),
        "java/lang/reflect/Constructor" | "java/lang/Class" => (name == "newInstance").then_some(Note::Reflection),
        "java/lang/invoke/MethodHandle" => name.starts_with("invoke").then_some(Note::Dispatch),
        "org/codehaus/groovy/runtime/callsite/CallSite" => name.starts_with("call").then_some(Note::Dispatch),
        "org/codehaus/groovy/runtime/ScriptBytecodeAdapter" => {
            (name.starts_with("invoke") || name.contains("Property")).then_some(Note::Dispatch)
        }
        "org/spockframework/runtime/SpockRuntime" => (name == "verifyMethodCondition").then_some(Note::Dispatch),
        _ => None,
    };
    if let Some(note) = dynamic {
        return Some((note, Target::Dynamic));
    }
    let is_closed = owner.starts_with('[')
        || FINAL_CLASSES.contains(&owner)
        || ["java/lang/reflect/Field", "java/lang/reflect/Method", "java/lang/reflect/Constructor"].contains(&owner)
        || owner.starts_with("java/lang/invoke/")
        || (name, member.descriptor) == ("getClass", "()Ljava/lang/Class;");
    if is_closed || (!is_virtual && index.shape(owner).is_none()) {
        return None;
    }
    let method = method_name(member);
    let note = match index.follow(&method, is_virtual, Receiver::Unknown) {
        Reached::Nothing => return None,
        Reached::Application(_) | Reached::Unclear => Note::Plain,
        // Kotlin passes the receiver of a call with default arguments as the first argument.
        Reached::ByReceiver
            if name != "<init>" && (opcode != op::INVOKESTATIC || member.descriptor.starts_with("(L")) =>
        {
            Note::Receiver
        }
        Reached::ByReceiver => return None,
    };
    Some((note, Target::Method { method: Arc::new(method), is_virtual }))
}

/// Whether a bootstrap method and the name of its call site stand for a call in Groovy source.
pub fn is_groovy_call(bootstrap: MemberRef<'_>, name: &str) -> bool {
    bootstrap.owner.starts_with("org/codehaus/groovy/vmplugin/") && name != "cast"
}

/// The runtime's methods, added to a class's constants as they are first needed.
#[derive(Debug, Default)]
pub struct Notes([Option<Insn>; 5]);

impl Notes {
    /// Notes the invocation at `at`, whose operands are on the stack.
    pub fn insert(
        &mut self,
        note: Note,
        site: u32,
        at: usize,
        insn: &Insn,
        editor: &mut CodeEditor<'_>,
        pool: &mut Pool<'_>,
    ) -> Result<()> {
        let mut before = Vec::new();
        let mut restore = Vec::new();
        if matches!(note, Note::Receiver | Note::Reflection) {
            let member = pool.member(insn.constant().unwrap_or(firsthand_classfile::PoolIndex(0)))?;
            let parameters = MethodDescriptor::parse(member.descriptor)?.parameters;
            let above = &parameters[usize::from(insn.op == op::INVOKESTATIC)..];
            match (note, above.len()) {
                // The method and its receiver lie under the array of arguments.
                (Note::Reflection, 2) => before.extend([op::DUP_X2, op::POP, op::DUP2_X1].map(Insn::simple)),
                _ => copy_operand(above, editor, &mut before, &mut restore),
            }
            before.extend((note == Note::Reflection && above.len() < 2).then_some(Insn::simple(op::ACONST_NULL)));
        }
        before.extend(self.call(note, site, pool)?);
        editor.before(at, before.into_iter().chain(restore));
        if note == Note::Dispatch {
            editor.after(at, [push(site, pool)?, self.method(4, "returned", "(I)V", pool)?]);
        }
        Ok(())
    }

    /// The call of the runtime, which takes what the note tells from the stack.
    pub fn call(&mut self, note: Note, site: u32, pool: &mut Pool<'_>) -> Result<[Insn; 2]> {
        let (name, descriptor) = match note {
            Note::Plain => ("call", "(I)V"),
            Note::Receiver => ("call", "(Ljava/lang/Object;I)V"),
            Note::Reflection => ("reflect", "(Ljava/lang/Object;Ljava/lang/Object;I)V"),
            Note::Dispatch => ("dispatch", "(I)V"),
        };
        Ok([push(site, pool)?, self.method(note as usize, name, descriptor, pool)?])
    }

    fn method(&mut self, number: usize, name: &str, descriptor: &str, pool: &mut Pool<'_>) -> Result<Insn> {
        match &self.0[number] {
            Some(insn) => Ok(insn.clone()),
            None => Ok(self.0[number].insert(runtime::invoke(pool, CALLS, name, descriptor)?).clone()),
        }
    }
}

fn push(site: u32, pool: &mut Pool<'_>) -> Result<Insn> {
    match i16::try_from(site) {
        Ok(small) => Ok(Insn::push(small)),
        Err(_) => Ok(Insn::new(op::LDC, Operand::Pool(pool.add(Constant::Integer(site as i32))?))),
    }
}

/// Copies the reference that lies under the `above` types to the top. The original stays on the stack, so that a null
/// pointer exception still names where it came from.
fn copy_operand(mut above: &[&str], editor: &mut CodeEditor<'_>, before: &mut Vec<Insn>, restore: &mut Vec<Insn>) {
    let slots = |types: &[&str]| types.iter().map(|each| MethodDescriptor::slots(each)).sum::<usize>();
    let mut spilled = 0;
    while let Some((last, rest)) = above.split_last().filter(|_| slots(above) > 2) {
        let size = MethodDescriptor::slots(last);
        let local = Operand::Local(editor.scratch(spilled + size).saturating_add(spilled as u16));
        let typed = |int_opcode| Insn::new(MethodDescriptor::typed(int_opcode, last), local.clone());
        before.push(typed(op::ISTORE));
        // A test may wait for the argument to be collected.
        let clear = [Insn::simple(op::ACONST_NULL), typed(op::ISTORE)].into_iter().filter(|_| last.len() > 1);
        restore.splice(0..0, [typed(op::ILOAD)].into_iter().chain(clear));
        (above, spilled) = (rest, spilled + size);
    }
    let copy: &[u8] = match slots(above) {
        0 => &[op::DUP],
        1 => &[op::DUP2, op::POP],
        _ => &[op::DUP2_X1, op::POP2, op::DUP_X2],
    };
    before.extend(copy.iter().copied().map(Insn::simple));
}
