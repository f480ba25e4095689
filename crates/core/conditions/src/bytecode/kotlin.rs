//! The fields and calls that Kotlin makes of a plain name.

use firsthand_classfile::MemberRef;

use super::comparison::Value;

/// What the source has in place of a member. `inputs` start with its object.
pub(super) fn kotlin_value(member: MemberRef<'_>, inputs: &[Value]) -> Option<Value> {
    match (member.name, inputs.first()) {
        // An `object`.
        ("INSTANCE", None) => Some(Value::Field(member.owner.rsplit(['/', '$']).next()?.to_owned())),
        // A `var` that a lambda captures.
        ("element", Some(variable)) if member.owner.starts_with("kotlin/jvm/internal/Ref$") => Some(variable.clone()),
        ("invoke", Some(Value::Parameter(name) | Value::Local(name) | Value::Field(name)))
            if member.owner.starts_with("kotlin/jvm/functions/") =>
        {
            Some(Value::Call(name.clone()))
        }
        _ => None,
    }
}
