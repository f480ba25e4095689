//! What the text of a name says: its parts, whether it is a lambda's, and which class a test class is named for.

use firsthand_classfile::MethodDescriptor;
pub use firsthand_classfile::demangled;

/// The simple name of the outermost class.
pub fn outermost(class: &str) -> &str {
    let simple = class.rsplit('.').next().unwrap_or(class);
    simple.split('$').find(|part| !part.is_empty()).unwrap_or(simple)
}

/// Whether javac, Kotlin or Scala gave this name to the body of a lambda.
pub fn is_lambda(method: &str) -> bool {
    method.starts_with("lambda$") || method.contains("$lambda") || method.starts_with("$anonfun$")
}

/// The class that a test class is named for: `Cart` for `CartTest`, `TestCart_Basics` and `AbstractCartTests$Nested`.
pub(crate) fn subject_of(test_class: &str) -> &str {
    let name = outermost(test_class);
    let name = name.split('_').next().unwrap_or(name);
    let suffixes =
        ["IntegrationTests", "IntegrationTest", "UnitTest", "TestCase", "Tests", "Test", "Spec", "ITCase", "IT"];
    let stripped = suffixes.iter().find_map(|suffix| name.strip_suffix(suffix)).or_else(|| name.strip_prefix("Test"));
    stripped.unwrap_or(name)
}

/// Whether a test class is named for a class or an aspect of it, as `CartTest` and `CartDiscountTest` are for `Cart`.
pub(crate) fn is_named_for(test_class: &str, class: &str) -> bool {
    let class = outermost(class);
    let rest = subject_of(test_class).strip_prefix(class.strip_suffix("Kt").unwrap_or(class));
    rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

/// The internal name in a descriptor such as `La/B;`.
pub(crate) fn class_of_descriptor(descriptor: &str) -> &str {
    descriptor.strip_prefix('L').unwrap_or(descriptor).trim_end_matches(';')
}

/// Whether one of the annotations, given by their descriptors, has one of the user's simple or qualified names.
pub(crate) fn has_annotation_named(annotations: &[&str], names: &[String]) -> bool {
    annotations.iter().any(|descriptor| firsthand_handlers::is_named(class_of_descriptor(descriptor), names))
}

/// A method's parameters, as `Item, int`, or if `qualified` as `shop.Item, int`.
pub fn parameters(descriptor: &str, qualified: bool) -> String {
    parameter_types(descriptor, qualified).join(", ")
}

pub(crate) fn parameter_types(descriptor: &str, qualified: bool) -> Vec<String> {
    let parameters = MethodDescriptor::parse(descriptor).map(|parsed| parsed.parameters).unwrap_or_default();
    parameters.into_iter().map(|parameter| parameter_in_source(parameter, qualified)).collect()
}

fn parameter_in_source(descriptor: &str, qualified: bool) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match element {
        "B" => "byte",
        "C" => "char",
        "D" => "double",
        "F" => "float",
        "I" => "int",
        "J" => "long",
        "S" => "short",
        "Z" => "boolean",
        _ if qualified => &element[1..].trim_end_matches(';').replace(['/', '$'], "."),
        _ => element[1..].trim_end_matches(';').rsplit(['/', '$']).next().unwrap_or(element),
    };
    format!("{name}{}", "[]".repeat(descriptor.len() - element.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn test_classes_are_named_for_their_subject_in_the_usual_ways() {
        for test in ["a.CartTest", "TestCart", "a.TestCart_Basics", "a.CartTests$Empty", "CartIT", "CartDiscountSpec"] {
            assert!(is_named_for(test, "shop.Cart$Line"), "{test}");
        }
        for test in ["a.CartonTest", "a.GoCartTest", "a.Test", ""] {
            assert!(!is_named_for(test, "shop.Cart"), "{test}");
        }
    }
}
