//! Whole methods that nobody wrote, in any language.

use firsthand_classfile::{Constant, MethodSignature, access, op};

use crate::filters::pattern::Step::{Load, Op};
use crate::filters::pattern::construct;
use crate::filters::{Method, marks_generated};

const ENUM: &str = "java/lang/Enum";

pub(super) fn is_generated(method: &Method<'_>) -> bool {
    method.class.is_generated
        || method.member.is(access::BRIDGE)
        || method.annotations.iter().any(|annotation| marks_generated(annotation))
        || is_synthetic_helper(method)
        || is_empty_private_constructor(method)
        || (method.class.extends(ENUM) && is_enum_member(method))
        || (method.class.extends("java/lang/Record") && is_record_member(method))
}

/// Lambda bodies are synthetic but written by hand. So is much in Kotlin, which has filters of its own.
fn is_synthetic_helper(method: &Method<'_>) -> bool {
    let is_lambda =
        method.name().starts_with("lambda$") || (method.class.is_scala && method.name().starts_with("$anonfun$"));
    method.is_synthetic() && !method.class.is_kotlin && !is_lambda
}

/// The constructor that only keeps a utility class from being instantiated.
fn is_empty_private_constructor(method: &Method<'_>) -> bool {
    let parent = method.class.file.super_name().unwrap_or_default();
    method.member.is(access::PRIVATE)
        && method.is_named("<init>", "()V")
        && method.fits(0, &[Load(0), construct(parent, "()V"), Op(op::RETURN)])
}

fn is_enum_member(method: &Method<'_>) -> bool {
    let MethodSignature { name, descriptor } = method.member.signature();
    let ends_in_own_type =
        |start| descriptor.strip_prefix(start).and_then(|rest| rest.strip_suffix(';')) == Some(method.class.name());
    match name {
        "values" => ends_in_own_type("()[L"),
        "valueOf" => ends_in_own_type("(Ljava/lang/String;)L"),
        "<init>" if descriptor == "(Ljava/lang/String;I)V" => {
            method.fits(0, &[Load(0), Op(op::ALOAD), Op(op::ILOAD), construct(ENUM, descriptor), Op(op::RETURN)])
        }
        _ => false,
    }
}

fn is_record_member(method: &Method<'_>) -> bool {
    let returns = |at| method.op(at).is_some_and(|op| (op::IRETURN..=op::ARETURN).contains(&op));
    let MethodSignature { name, descriptor } = method.member.signature();
    let derived = |at| object_method(method, at) == Some(name) && returns(at + 1);
    let is_derived = match (name, descriptor) {
        ("toString", "()Ljava/lang/String;") | ("hashCode", "()I") => derived(1),
        ("equals", "(Ljava/lang/Object;)Z") => method.op(1) == Some(op::ALOAD) && derived(2),
        _ => false,
    };
    let reads_own_field = method.reference_of(1, op::GETFIELD).is_some_and(|field| field.name == name);
    method.fits(0, &[Load(0)]) && (is_derived || (descriptor.starts_with("()") && reads_own_field && returns(2)))
}

/// The name of the method that an `invokedynamic` asks the JDK to derive from a record's components.
fn object_method<'a>(method: &Method<'a>, at: usize) -> Option<&'a str> {
    let pool = &method.class.file.pool;
    let site = pool.call_site(method.insn(at, op::INVOKEDYNAMIC)?.constant()?).ok()?;
    let Constant::MethodHandle(_, factory) =
        pool.get(method.class.bootstrap_methods.get(site.bootstrap_method)?.handle)
    else {
        return None;
    };
    let factory = pool.member(*factory).ok()?;
    ((factory.owner, factory.name) == ("java/lang/runtime/ObjectMethods", "bootstrap")).then_some(site.name)
}
