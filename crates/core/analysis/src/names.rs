//! Names: as the JVM has them, as the source has them, and as test classes echo them.

use firsthand_classfile::MethodDescriptor;
use rustc_hash::FxHashMap;

use crate::catalog::MAX_NESTING;
use crate::{Class, Method};

/// Turns an internal name (`a/b/C$D`) into a binary one (`a.b.C$D`).
pub fn binary_name(internal: &str) -> String {
    internal.replace('/', ".")
}

/// The package of a binary name, and the rest.
pub(crate) fn split(class: &str) -> (&str, &str) {
    class.rsplit_once('.').unwrap_or(("", class))
}

/// The simple name of the outermost class.
pub(crate) fn outermost(class: &str) -> &str {
    let simple = split(class).1;
    simple.split('$').find(|part| !part.is_empty()).unwrap_or(simple)
}

/// Whether javac, Kotlin or Scala gave this name to the body of a lambda.
pub(crate) fn is_lambda(method: &str) -> bool {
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

/// Sets the source name of every class.
pub(crate) fn name_classes(classes: &mut [Class]) {
    let by_name: FxHashMap<&str, &Class> = classes.iter().map(|class| (&*class.name, class)).collect();
    let names: Vec<_> = classes.iter().map(|class| class_in_source(class, &by_name, 0)).collect();
    classes.iter_mut().zip(names).for_each(|(class, name)| class.source_name = name);
}

fn class_in_source(class: &Class, by_name: &FxHashMap<&str, &Class>, depth: usize) -> String {
    let Some(nesting) = class.outline.nesting.as_ref().filter(|_| depth < MAX_NESTING) else {
        return split(&class.name).1.to_owned();
    };
    let outer = by_name.get(&*nesting.outer);
    let outer_name = outer.map_or_else(|| type_in_source(&nesting.outer), |it| class_in_source(it, by_name, depth + 1));
    let constant = outer.and_then(|outer| outer.outline.constants.iter().find(|(created, _)| *created == class.name));
    if class.is_lambda() {
        let method = nesting.in_method.as_deref().filter(|_| outer.is_none_or(|outer| !outer.is_lambda()));
        return method.map_or(outer_name.clone(), |method| format!("{outer_name}.{method}"));
    }
    if let Some(name) = nesting.simple_name.as_ref().or(constant.map(|(_, field)| field)) {
        return format!("{outer_name}.{name}");
    }
    let supertype = class.outline.interfaces.first().or(class.outline.superclass.as_ref());
    let supertype = supertype.map_or("Object", |name| name.rsplit(['.', '$']).next().unwrap_or(name));
    match nesting.in_method.as_deref().filter(|method| !method.starts_with('<') && !is_lambda(method)) {
        Some(method) => format!("{outer_name}.{method}().new {supertype}"),
        None => format!("{outer_name}.new {supertype}"),
    }
}

fn type_in_source(class: &str) -> String {
    split(class).1.replace('$', ".")
}

pub(crate) fn method_in_source(class: &Class, method: &Method) -> String {
    let class_name = &class.source_name;
    let parameters = parameters(method.descriptor(), false);
    match method.name() {
        _ if class.is_lambda() => format!("lambda in {class_name}"),
        "<init>" => format!("new {class_name}({parameters})"),
        "<clinit>" => format!("static initializer of {class_name}"),
        name if is_lambda(name) => {
            let around = name.split('$').find(|part| !["", "lambda", "anonfun"].contains(part));
            format!("lambda in {class_name}.{}", around.unwrap_or(name))
        }
        // Kotlin appends `$module` to internal members, and `-hash` to those that take value classes.
        name => {
            let plain = name.split(['$', '-']).next().filter(|plain| !plain.is_empty());
            format!("{class_name}.{}({parameters})", plain.unwrap_or(name))
        }
    }
}

/// A method's parameters, as `Item, int`, or if `qualified` as `shop.Item, int`.
pub fn parameters(descriptor: &str, qualified: bool) -> String {
    let parameters = MethodDescriptor::parse(descriptor).map(|it| it.parameters).unwrap_or_default();
    parameters.into_iter().map(|it| parameter_in_source(it, qualified)).collect::<Vec<_>>().join(", ")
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
