//! Recognises the methods that a compiler made only to pass a call on.

use firsthand_classfile::{ClassFile, Member, MemberRef, access, op};
use firsthand_rundata::MethodRef;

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

pub fn forward_of(class: &ClassFile<'_>, method: &Member<'_>, is_kotlin: bool) -> Option<Forward> {
    let name = method.name();
    let annotated = |annotation| class.annotations_of(method).is_ok_and(|all| all.contains(&annotation));
    let is_short_kotlin = is_kotlin && method.attribute("Code")?.len() < LONGEST_STUB;
    let is_groovy_made = annotated("Lgroovy/transform/Generated;");
    if !(method.is(access::BRIDGE | access::SYNTHETIC) || is_short_kotlin || is_groovy_made) {
        return None;
    }
    let code = class.code(method).ok()??;
    let calls = code.insns.iter().filter(|insn| insn.is_invoke());
    let calls = calls.filter_map(|insn| Some((insn.op, class.pool.member(insn.constant()?).ok()?)));
    let calls: Vec<_> = calls.filter(|(_, to)| !SUPPORT.iter().any(|prefix| to.owner.starts_with(prefix))).collect();
    let &(opcode, to): &(u8, MemberRef<'_>) = calls.last()?;
    let is_own = to.owner == class.name();
    let suffix = to.name.strip_prefix(name);
    let is_only_call = calls.len() == 1 && code.insns.iter().all(|insn| insn.jump_target().is_none());
    let is_stub = method.is(access::BRIDGE)
        || (is_kotlin && is_only_call && to.owner.ends_with("$DefaultImpls") && !is_own && to.name == name);
    let forwards = if method.is(access::SYNTHETIC) {
        name.starts_with("access$") || name.strip_suffix("$default") == Some(to.name) || (name == "<init>" && is_own)
    } else if is_groovy_made {
        // An overload for a default argument.
        is_own && to.name == name
    } else {
        is_only_call
            && match suffix {
                Some("$suspendImpl" | "-impl") => is_own,
                Some("$default") => annotated("Lkotlin/jvm/JvmOverloads;"),
                Some("") if name == "<init>" => to.descriptor.ends_with("DefaultConstructorMarker;)V") && is_own,
                Some("") => !is_own && method.is(access::STATIC) && annotated("Lkotlin/jvm/JvmStatic;"),
                _ => to.name.starts_with("access$") && to.name.ends_with("$jd"),
            }
            // A secondary constructor may call `this(…)` with default arguments too, but then it is written code.
            && (name != "<init>" || annotated("Lkotlin/jvm/JvmOverloads;") || code.line_entries().next().is_none())
    };
    (is_stub || forwards).then(|| Forward {
        to: super::method_name(to),
        is_virtual: matches!(opcode, op::INVOKEVIRTUAL | op::INVOKEINTERFACE),
        is_stub,
    })
}
