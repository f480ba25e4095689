//! The methods that a framework calls around a handler, to bind, validate and answer its request.

use crate::declaration::{Declaration, find};
use crate::web::{JAX_RS, MICRONAUT, SPRING};

/// Types, each with the methods of it that are helpers.
const INTERFACES: [(&str, &[&str]); 5] = [
    ("org/springframework/validation/Validator", &["supports", "validate"]),
    ("org/springframework/validation/SmartValidator", &["supports", "validate"]),
    ("jakarta/validation/ConstraintValidator", &["initialize", "isValid"]),
    ("io/micronaut/validation/validator/constraints/ConstraintValidator", &["isValid"]),
    ("jakarta/ws/rs/ext/ExceptionMapper", &["toResponse"]),
];

/// For a method that is no handler. So one with `@Path` only finds a sub-resource.
pub(crate) fn is_helper(method: &Declaration<'_>) -> bool {
    let has = |package, names: &[&str]| find(&method.annotations, package, names).is_some();
    has(SPRING, &["ModelAttribute", "InitBinder", "ExceptionHandler", "MessageExceptionHandler"])
        || has(JAX_RS, &["Path"])
        || has(MICRONAUT, &["Error"])
        || (INTERFACES.iter())
            .any(|(interface, methods)| methods.contains(&method.member.name()) && method.lineage.extends(&[interface]))
}
