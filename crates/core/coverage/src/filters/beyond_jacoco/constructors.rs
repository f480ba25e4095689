//! Constructors of classes that are not meant to have instances.

use firsthand_classfile::{access, op};

use crate::filters::Method;
use crate::filters::pattern::Step::{Load, Op};
use crate::filters::pattern::construct;

/// A private constructor without parameters that throws whatever happens. Or, in Groovy, one that is empty in the source.
pub(super) fn only_prevents_instances(method: &Method<'_>) -> bool {
    if !method.member.is(access::PRIVATE) || !method.is_named("<init>", "()V") || !method.code.handlers.is_empty() {
        return false;
    }
    let leaves_straight_code = |at: &usize| method.decides(*at) || !method.insns[*at].falls_through();
    let Some(end) = (0..method.insns.len()).find(leaves_straight_code) else { return false };
    let is_groovys = |at: usize| match method.reference(at) {
        Some(member) => ["<init>", "$getStaticMetaClass", "$getCallSiteArray", "metaClass"].contains(&member.name),
        None => !method.insns[at].is_invoke(),
    };
    match method.insns[end].op {
        op::ATHROW => true,
        op::RETURN => method.class.is_groovy && (0..end).all(is_groovys),
        _ => false,
    }
}

/// The constructor that the compiler gives a class with nothing but static members.
pub(super) fn is_default_of_static_class(method: &Method<'_>) -> bool {
    let class = method.class.file;
    let is_empty = method.is_named("<init>", "()V")
        && method.fits(0, &[Load(0), construct("java/lang/Object", "()V"), Op(op::RETURN)]);
    // A written one has its closing brace on another line, as a rule.
    if !is_empty || method.lines.first() != method.lines.last() || class.interfaces().next().is_some() {
        return false;
    }
    let other_methods = class.methods.iter().enumerate().filter(|(position, _)| *position != method.position);
    let members: Vec<_> = other_methods.map(|(_, member)| member).chain(&class.fields).collect();
    let holds_classes =
        || class.inner_classes().is_ok_and(|rows| rows.iter().any(|row| row.outer == Some(class.name())));
    members.iter().all(|member| member.is(access::STATIC)) && (!members.is_empty() || holds_classes())
}
