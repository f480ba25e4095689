//! The usual shapes of the calls, methods and classes by which code keeps state.

use firsthand_classfile::{MemberRef, op};

use super::places::Place;
use crate::libraries;
use crate::program::{ClassId, FieldId, MethodId, Program};
use crate::synthetic::is_accessor;

pub fn place_in_jdk(called: MemberRef<'_>) -> Option<Place> {
    match (called.owner, called.name) {
        ("java/lang/System", "setProperty" | "clearProperty" | "setProperties") => Some(Place::SystemProperties),
        ("java/lang/System", "setIn" | "setOut" | "setErr" | "setSecurityManager")
        | ("java/util/Locale" | "java/util/TimeZone", "setDefault") => Some(Place::JdkDefaults),
        _ => None,
    }
}

pub fn makes_empty_collection(program: &Program<'_>, method: MethodId) -> bool {
    let Some([new, _, constructor, _]) = program.code_of(method).map(|code| &code.insns[..]) else { return false };
    let called = constructor.constant().and_then(|called| program.file_of(method).pool.member(called).ok());
    new.op == op::NEW
        && called.is_some_and(|called| called.owner.starts_with("java/util/") && called.descriptor == "()V")
}

pub fn assigned_by_accessor(program: &Program<'_>, method: MethodId) -> Option<FieldId> {
    let is_kotlin_setter = program[method].name().starts_with("access$set");
    let code = program.code_of(method).filter(|_| is_kotlin_setter || is_accessor(&program[method]))?;
    let put = code.insns.iter().find(|insn| matches!(insn.op, op::PUTSTATIC | op::PUTFIELD))?;
    program.resolve_field(program.file_of(method).pool.member(put.constant()?).ok()?)
}

/// An object of the project is changed by its own methods, which are looked at by themselves.
pub fn is_container(program: &Program<'_>, field: FieldId) -> bool {
    let descriptor = program[field].descriptor();
    let is_collection = descriptor.starts_with("Ljava/util/") && !libraries::is_value(descriptor);
    is_collection || descriptor.starts_with('[') || descriptor == "Ljava/lang/StringBuilder;"
}

/// Whether it extends a library's class that keeps what its methods return.
pub fn remembers(program: &Program<'_>, class: ClassId) -> bool {
    const ENDINGS: [&str; 4] = ["ThreadLocal", "ClassValue", "CacheLoader", "Initializer"];
    program.library_supertypes(class).any(|name| ENDINGS.iter().any(|ending| name.ends_with(ending)))
}

/// Such as by Spring's `@Cacheable`, on the method, its class or what it overrides.
pub fn is_cached_by_framework(program: &Program<'_>, method: MethodId) -> bool {
    let is_about_cache = |annotations: Vec<&str>| annotations.iter().any(|annotation| annotation.contains("/Cache"));
    program[program.class_of(method)].supertypes.iter().any(|class| {
        let class = &program[*class];
        let may_be_annotated =
            |declared: &MethodId| program[*declared].attribute("RuntimeVisibleAnnotations").is_some();
        let declared = class.declared(program[method].signature()).filter(may_be_annotated);
        is_about_cache(class.annotations())
            || declared.is_some_and(|declared| is_about_cache(program.annotations_of(declared)))
    })
}
