//! Whole methods that only Kotlin generates.

use firsthand_classfile::{MethodDescriptor, MethodSignature, access, op};

use super::default_arguments::CONSTRUCTOR_MARKER;
use crate::filters::Method;
use crate::filters::pattern::Step::{Load, Member, Op, Type};

const SERIALIZER_GETTER: &str = "()Lkotlinx/serialization/KSerializer;";

pub(super) fn is_generated(method: &Method<'_>) -> bool {
    let class = method.class;
    (method.is_synthetic() && (method.name().starts_with("access$") || is_serialization_helper(method)))
        || (class.extends("java/lang/Enum") && method.is_named("getEntries", "()Lkotlin/enums/EnumEntries;"))
        // The bodies of a value class are static; its instance methods unbox and pass on.
        || (class.is_value_class && !method.member.is(access::STATIC))
        || is_serializer_getter(method)
        || is_jvm_overload(method)
        || is_jvm_static_stub(method)
        || is_exposed_boxed_stub(method)
        || is_interface_default_stub(method)
}

/// `@JvmOverloads`: a call of the variant that fills in defaults, and no line until the `return`.
fn is_jvm_overload(method: &Method<'_>) -> bool {
    let Some(call) = method.insns.len().checked_sub(2) else { return false };
    let fills_in_defaults = || {
        method.reference_of(call, op::INVOKESTATIC).is_some_and(|callee| callee.name.ends_with("$default"))
            || (method.reference_of(call, op::INVOKESPECIAL))
                .and_then(|callee| callee.descriptor.strip_suffix(")V"))
                .is_some_and(|parameters| parameters.ends_with(CONSTRUCTOR_MARKER))
    };
    matches!(method.lines[call..], [None, Some(_)]) && method.op(call + 1) == Some(op::RETURN) && fills_in_defaults()
}

/// `@JvmStatic` in a companion object: a static method of the outer class that passes the call on.
fn is_jvm_static_stub(method: &Method<'_>) -> bool {
    method.member.is(access::STATIC)
        && method.annotations.contains(&"Lkotlin/jvm/JvmStatic;")
        && (method.reference_of(0, op::GETSTATIC))
            .is_some_and(|field| (field.owner, field.name) == (method.class.name(), "Companion"))
        && !method.has_label(0)
}

/// `@JvmExposeBoxed`: a variant for Java that unboxes an argument or boxes the result.
fn is_exposed_boxed_stub(method: &Method<'_>) -> bool {
    let converts = |at: usize| match (method.op(at)?, method.reference(at)?.name) {
        (op::INVOKEVIRTUAL, "unbox-impl") => Some(method.op(at.checked_sub(1)?)? == op::ALOAD && !method.has_label(at)),
        (op::INVOKESTATIC, "box-impl") => Some(method.op(at + 1)? == op::ARETURN && !method.has_label(at + 1)),
        _ => None,
    };
    method.annotations.contains(&"Lkotlin/jvm/JvmExposeBoxed;")
        && (0..method.insns.len()).find_map(converts) == Some(true)
}

/// An interface's bodies live either in `$DefaultImpls`, with stubs in the implementing classes, or in the interface,
/// with stubs in `$DefaultImpls`.
fn is_interface_default_stub(method: &Method<'_>) -> bool {
    let is_holder = |class: &str| class.ends_with("$DefaultImpls");
    let mut references = (0..method.insns.len()).filter_map(|at| method.reference(at));
    (method.fits(0, &[Load(0)]) && method.reference_of(1, op::INVOKESTATIC).is_some_and(|call| is_holder(call.owner)))
        || (is_holder(method.class.name())
            && references.any(|call| call.name.starts_with("access$") && call.name.ends_with("$jd")))
}

/// `@Serializable`: the synthetic methods that read, write and cache.
fn is_serialization_helper(method: &Method<'_>) -> bool {
    const CACHES: [&str; 2] = ["_init_$_anonymous_", "_childSerializers$_anonymous_"];
    let MethodSignature { name, descriptor } = method.member.signature();
    let is_cache = name == "get$cachedSerializer" || CACHES.iter().any(|prefix| name.starts_with(prefix));
    name.starts_with("write$Self$")
        || (is_cache && descriptor == SERIALIZER_GETTER)
        || MethodDescriptor::parse(descriptor).is_ok_and(|descriptor| {
            matches!(
                descriptor.parameters[..],
                [_, .., "Lkotlinx/serialization/internal/SerializationConstructorMarker;"]
            )
        })
}

/// `@Serializable`: the companion's `serializer()`. It differs from a written one only by its line, which is that of
/// the companion itself.
fn is_serializer_getter(method: &Method<'_>) -> bool {
    if !method.is_named("serializer", SERIALIZER_GETTER) {
        return false;
    }
    let cached = Member(op::INVOKESPECIAL, method.class.name(), "get$cachedSerializer", SERIALIZER_GETTER);
    let returns_singleton = method.reference_of(0, op::GETSTATIC).is_some_and(|field| field.name == "INSTANCE")
        && method.fits(1, &[Type(op::CHECKCAST, "kotlinx/serialization/KSerializer"), Op(op::ARETURN)]);
    (returns_singleton && is_on_line_of_companion(method)) || method.fits(0, &[Load(0), cached, Op(op::ARETURN)])
}

/// The companion's line is the first of its constructor, which comes earlier in the class.
fn is_on_line_of_companion(method: &Method<'_>) -> bool {
    let class = method.class;
    if !class.name().ends_with("$Companion") {
        return false;
    }
    let signature = MethodSignature { name: "<init>", descriptor: "()V" };
    let constructor = class.plan.methods.iter().find(|plan| class.file.methods[plan.method].signature() == signature);
    let Some(constructor) = constructor.filter(|plan| plan.method < method.position) else { return false };
    let companion_line = constructor.code.lines().into_iter().flatten().next();
    method.lines[0].is_some_and(|own| companion_line.is_none_or(|line| line == own))
}
