//! The classes and methods that a compiler names and numbers.

use firsthand_classfile::{Member, access};

use crate::program::top_level;

/// Whether it is anonymous or local, or inside such a class.
pub fn is_numbered_class(name: &str) -> bool {
    name[top_level(name).len()..].split('$').any(|part| part.starts_with(|first: char| first.is_ascii_digit()))
}

/// javac has `lambda$add$0` and Kotlin `add$lambda$0`.
pub fn is_lambda(method: &Member<'_>) -> bool {
    let name = method.name();
    (name.starts_with("lambda$") && method.is(access::SYNTHETIC))
        || (name.contains("$lambda") && method.is(access::PRIVATE))
}

/// What javac makes for Java 8, so that a nested class can use a private member.
pub fn is_accessor(method: &Member<'_>) -> bool {
    let number = method.name().strip_prefix("access$");
    method.is(access::SYNTHETIC) && number.is_some_and(|number| number.bytes().all(|digit| digit.is_ascii_digit()))
}

/// Whether only the code of its own source file calls it, and no library looks for it.
pub fn is_made_by_compiler(method: &Member<'_>) -> bool {
    is_lambda(method) || is_accessor(method) || method.name() == "$deserializeLambda$"
}
