//! Recognises the methods that a compiler made only to pass a call on.

use firsthand_classfile::{ClassFile, Code, Member, MemberRef, access, op};
use firsthand_rundata::MethodRef;

use super::site::method_ref;

/// Compilers call into these to box, cast and check on the way.
const SUPPORT: [&str; 4] = ["java/", "kotlin/", "groovy/", "org/codehaus/groovy/"];

/// Kotlin's stubs are a few loads and one call; a longer `Code` attribute need not be decoded.
const LONGEST_STUB: usize = 400;

#[derive(Debug)]
pub struct Forward {
    pub to: MethodRef,
    pub is_virtual: bool,
    /// It stands in for an inherited or overriding method, so any code may be its caller.
    pub is_stub: bool,
}

pub fn is_kotlin(class: &ClassFile<'_>) -> bool {
    class.annotations().is_ok_and(|annotations| annotations.contains(&"Lkotlin/Metadata;"))
}

/// Where the method passes its call on to, if that is all it does.
pub fn forward_of(class: &ClassFile<'_>, method: &Member<'_>, is_kotlin: bool) -> Option<Forward> {
    let is_short_kotlin = is_kotlin && method.attribute("Code")?.len() < LONGEST_STUB;
    let is_made_by_groovy = is_annotated(class, method, "Lgroovy/transform/Generated;");
    if !(method.is(access::BRIDGE | access::SYNTHETIC) || is_short_kotlin || is_made_by_groovy) {
        return None;
    }
    let code = class.code(method).ok()??;
    let calls = calls_past_support(class, &code);
    let &Call { opcode, callee } = calls.last()?;
    let name = method.name();
    let stays_in_class = callee.owner == class.name();
    let is_only_call = calls.len() == 1 && code.insns.iter().all(|insn| insn.jump_target().is_none());
    let calls_default_impl = callee.owner.ends_with("$DefaultImpls") && !stays_in_class && callee.name == name;
    let is_stub = method.is(access::BRIDGE) || (is_kotlin && is_only_call && calls_default_impl);
    let forwards = if method.is(access::SYNTHETIC) {
        name.starts_with("access$")
            || name.strip_suffix("$default") == Some(callee.name)
            || (name == "<init>" && stays_in_class)
    } else if is_made_by_groovy {
        // An overload for a default argument.
        stays_in_class && callee.name == name
    } else {
        is_only_call && is_kotlin_forwarder(class, method, &code, callee)
    };
    if !is_stub && !forwards {
        return None;
    }
    let is_virtual = matches!(opcode, op::INVOKEVIRTUAL | op::INVOKEINTERFACE);
    Some(Forward { to: method_ref(callee), is_virtual, is_stub })
}

struct Call<'class> {
    opcode: u8,
    callee: MemberRef<'class>,
}

/// The calls in a method, without those into [`SUPPORT`].
fn calls_past_support<'class>(class: &'class ClassFile<'_>, code: &Code) -> Vec<Call<'class>> {
    let mut calls = Vec::new();
    for insn in code.insns.iter().filter(|insn| insn.is_invoke()) {
        if let Some(callee) = insn.constant().and_then(|index| class.pool.member(index).ok())
            && !SUPPORT.iter().any(|prefix| callee.owner.starts_with(prefix))
        {
            calls.push(Call { opcode: insn.op, callee });
        }
    }
    calls
}

/// Kotlin does not mark these as synthetic, so only the name of their one callee tells.
fn is_kotlin_forwarder(class: &ClassFile<'_>, method: &Member<'_>, code: &Code, callee: MemberRef<'_>) -> bool {
    let is_constructor = method.name() == "<init>";
    let is_overload = || is_annotated(class, method, "Lkotlin/jvm/JvmOverloads;");
    // A secondary constructor may call `this(…)` with default arguments too, but then it is written code.
    if is_constructor && !is_overload() && code.line_entries().next().is_some() {
        return false;
    }
    let stays_in_class = callee.owner == class.name();
    match callee.name.strip_prefix(method.name()) {
        Some("$suspendImpl" | "-impl") => stays_in_class,
        Some("$default") => is_overload(),
        Some("") if is_constructor => stays_in_class && callee.descriptor.ends_with("DefaultConstructorMarker;)V"),
        Some("") => {
            !stays_in_class && method.is(access::STATIC) && is_annotated(class, method, "Lkotlin/jvm/JvmStatic;")
        }
        _ => callee.name.starts_with("access$") && callee.name.ends_with("$jd"),
    }
}

fn is_annotated(class: &ClassFile<'_>, method: &Member<'_>, annotation: &str) -> bool {
    class.annotations_of(method).is_ok_and(|annotations| annotations.contains(&annotation))
}
