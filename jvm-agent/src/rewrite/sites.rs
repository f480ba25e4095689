//! Which calls in test code get a probe, and the code of those probes.

use std::sync::Arc;

use firsthand_classfile::{
    CodeEditor, Constant, Insn, MemberRef, MethodDescriptor, Operand, Pool, PoolIndex, Result, op,
};

use crate::calls::{ClassIndex, Invocation, Reached, Receiver, Target, method_ref};
use crate::runtime::{self, CALLS};

/// Common classes that have no subclass, so that calls on them need no probe.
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

/// The most that a probe puts on the stack.
pub const EXTRA_STACK: u16 = 4;

/// What the probe of a call tells the runtime besides the site.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CallProbe {
    Plain,
    /// The call's first operand.
    Receiver,
    /// The member that is being invoked by reflection, and any receiver.
    Reflection,
    /// That a call starts whose callee only the stack can tell, and when it has returned.
    Dispatch,
}

/// An invocation that may reach application code.
#[derive(Debug, Clone)]
pub struct ProbedCall {
    pub probe: CallProbe,
    pub target: Target,
}

/// The probe for an invocation, if it may reach application code.
pub fn classify(index: &ClassIndex, opcode: u8, member: MemberRef<'_>) -> Option<ProbedCall> {
    if let Some(probe) = dynamic_call_probe(member) {
        return Some(ProbedCall { probe, target: Target::Dynamic });
    }
    let is_virtual = matches!(opcode, op::INVOKEVIRTUAL | op::INVOKEINTERFACE);
    if is_final_in_jdk(member) || (!is_virtual && !index.contains(member.owner)) {
        return None;
    }
    // Kotlin passes the receiver of a call with default arguments as the first argument.
    let has_receiver = member.name != "<init>" && (opcode != op::INVOKESTATIC || member.descriptor.starts_with("(L"));
    let invocation = Invocation { method: Arc::new(method_ref(member)), is_virtual };
    let probe = match index.follow(&invocation, Receiver::Unknown) {
        Reached::Application(_) | Reached::Unclear => CallProbe::Plain,
        Reached::ByReceiver if has_receiver => CallProbe::Receiver,
        Reached::ByReceiver | Reached::Nothing => return None,
    };
    Some(ProbedCall { probe, target: Target::Method(invocation) })
}

/// The probe for a method that calls whatever it is told to.
fn dynamic_call_probe(MemberRef { owner, name, .. }: MemberRef<'_>) -> Option<CallProbe> {
    match owner {
        "java/lang/reflect/Method" if name == "invoke" => Some(CallProbe::Reflection),
        "java/lang/reflect/Constructor" | "java/lang/Class" if name == "newInstance" => Some(CallProbe::Reflection),
        "java/lang/invoke/MethodHandle" if name.starts_with("invoke") => Some(CallProbe::Dispatch),
        "org/codehaus/groovy/runtime/callsite/CallSite" if name.starts_with("call") => Some(CallProbe::Dispatch),
        "org/codehaus/groovy/runtime/ScriptBytecodeAdapter"
            if name.starts_with("invoke") || name.contains("Property") =>
        {
            Some(CallProbe::Dispatch)
        }
        "org/spockframework/runtime/SpockRuntime" if name == "verifyMethodCondition" => Some(CallProbe::Dispatch),
        _ => None,
    }
}

/// Whether it is a method of the JDK that the application cannot override.
fn is_final_in_jdk(MemberRef { owner, name, descriptor }: MemberRef<'_>) -> bool {
    owner.starts_with('[')
        || FINAL_CLASSES.contains(&owner)
        || ["java/lang/reflect/Field", "java/lang/reflect/Method", "java/lang/reflect/Constructor"].contains(&owner)
        || owner.starts_with("java/lang/invoke/")
        || (name == "getClass" && descriptor == "()Ljava/lang/Class;")
}

/// Whether a bootstrap method and the name of its call site stand for a call in Groovy source.
pub fn is_groovy_call(bootstrap: MemberRef<'_>, name: &str) -> bool {
    bootstrap.owner.starts_with("org/codehaus/groovy/vmplugin/") && name != "cast"
}

/// The runtime's methods, added to a class's constants as they are first needed.
#[derive(Debug, Default)]
pub struct CallProbes {
    /// By the kind of probe.
    before_call: [Option<Insn>; 4],
    returned: Option<Insn>,
}

impl CallProbes {
    /// Puts a probe before the invocation at `at`, whose operands are on the stack.
    pub fn insert(
        &mut self,
        probe: CallProbe,
        site: u32,
        at: usize,
        insn: &Insn,
        editor: &mut CodeEditor<'_>,
        pool: &mut Pool<'_>,
    ) -> Result<()> {
        let mut before = Vec::new();
        let mut restore = Vec::new();
        if matches!(probe, CallProbe::Receiver | CallProbe::Reflection) {
            let member = pool.member(insn.constant().unwrap_or(PoolIndex(0)))?;
            let parameters = MethodDescriptor::parse(member.descriptor)?.parameters;
            let above = &parameters[usize::from(insn.op == op::INVOKESTATIC)..];
            match (probe, above.len()) {
                // The method and its receiver lie under the array of arguments.
                (CallProbe::Reflection, 2) => before.extend([op::DUP_X2, op::POP, op::DUP2_X1].map(Insn::simple)),
                _ => copy_operand(above, editor, &mut before, &mut restore),
            }
            if probe == CallProbe::Reflection && above.len() < 2 {
                // A constructor has no receiver.
                before.push(Insn::simple(op::ACONST_NULL));
            }
        }
        before.extend(self.call(probe, site, pool)?);
        editor.before(at, before.into_iter().chain(restore));
        if probe == CallProbe::Dispatch {
            editor.after(at, [push(site, pool)?, invoke_cached(&mut self.returned, "returned", "(I)V", pool)?]);
        }
        Ok(())
    }

    /// The call of the runtime, which takes what the probe tells from the stack.
    pub fn call(&mut self, probe: CallProbe, site: u32, pool: &mut Pool<'_>) -> Result<[Insn; 2]> {
        let site = push(site, pool)?;
        let cache = &mut self.before_call[probe as usize];
        let invoke = match probe {
            CallProbe::Plain => invoke_cached(cache, "call", "(I)V", pool),
            CallProbe::Receiver => invoke_cached(cache, "call", "(Ljava/lang/Object;I)V", pool),
            CallProbe::Reflection => invoke_cached(cache, "reflect", "(Ljava/lang/Object;Ljava/lang/Object;I)V", pool),
            CallProbe::Dispatch => invoke_cached(cache, "dispatch", "(I)V", pool),
        };
        Ok([site, invoke?])
    }
}

fn invoke_cached(cache: &mut Option<Insn>, name: &str, descriptor: &str, pool: &mut Pool<'_>) -> Result<Insn> {
    if let Some(insn) = cache {
        return Ok(insn.clone());
    }
    let insn = runtime::invoke(pool, CALLS, name, descriptor)?;
    *cache = Some(insn.clone());
    Ok(insn)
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
    let slots = |types: &[&str]| types.iter().map(|descriptor| MethodDescriptor::slots(descriptor)).sum::<usize>();
    let mut spilled = 0;
    while slots(above) > 2
        && let Some((last, rest)) = above.split_last()
    {
        let size = MethodDescriptor::slots(last);
        let local = Operand::Local(editor.scratch(spilled + size).saturating_add(spilled as u16));
        let typed = |int_opcode| Insn::new(MethodDescriptor::typed(int_opcode, last), local.clone());
        before.push(typed(op::ISTORE));
        let mut reload = vec![typed(op::ILOAD)];
        let is_reference = last.len() > 1;
        if is_reference {
            // A test may wait for the argument to be collected.
            reload.extend([Insn::simple(op::ACONST_NULL), typed(op::ISTORE)]);
        }
        restore.splice(0..0, reload);
        above = rest;
        spilled += size;
    }
    let copy: &[u8] = match slots(above) {
        0 => &[op::DUP],
        1 => &[op::DUP2, op::POP],
        _ => &[op::DUP2_X1, op::POP2, op::DUP_X2],
    };
    before.extend(copy.iter().copied().map(Insn::simple));
}
