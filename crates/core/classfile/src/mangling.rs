//! Takes off what Kotlin appends to the names of methods.

/// The name as the source has it: also without the `$module` of an internal member, or a `$default`.
pub fn demangled(name: &str) -> &str {
    let plain = without_value_class_hash(name).split('$').next();
    plain.filter(|plain| !plain.is_empty()).unwrap_or(name)
}

/// A method that takes or returns a value class ends in `-hash`, but its bridge and what it overrides do not. A `$`
/// stays, since it makes the name that of another method.
pub fn without_value_class_hash(name: &str) -> &str {
    name.split_once('-').map_or(name, |(plain, _)| plain)
}
