//! The methods that a class has because its kind of class has them.

use crate::{Analysis, Method, MethodId, Reach};

/// With the names that projects give to an `equals` for their own type.
const EQUALITY: [&str; 5] = ["equals", "canEqual", "sameValueAs", "sameIdentityAs", "sameAs"];

/// The JDK's types whose many methods an implementation must have, whichever of them it needs.
#[rustfmt::skip]
const WIDE_TYPES: &[&str] = &[
    "java.util.Collection", "java.util.List", "java.util.Set", "java.util.Map", "java.util.Queue", "java.util.Deque",
    "java.util.ListIterator", "java.util.AbstractCollection", "java.util.AbstractList", "java.util.AbstractSet",
    "java.util.AbstractMap",
];

/// Whether it is what an IDE writes, or the like under another name.
pub(super) fn is_method_of_object(method: &Method) -> bool {
    let name = method.name();
    let takes_one_object = method.descriptor().starts_with("(L") && method.descriptor().matches(';').count() == 1;
    let compares = EQUALITY.contains(&name) && method.declaration.is_virtual();
    match (name, method.descriptor()) {
        ("toString", "()Ljava/lang/String;") | ("hashCode", "()I") => true,
        (_, descriptor) => compares && takes_one_object && descriptor.ends_with(";)Z") && !method.body.loops,
    }
}

/// Whether a supertype demands it, and the class is in use without it.
pub(super) fn is_forced_override(analysis: &Analysis<'_>, id: MethodId, is_offered: bool) -> bool {
    let class = &analysis.classes[id.class];
    let method = &analysis[id];
    let graph = &analysis.call_graph;
    if is_offered || method.reach() != Reach::Missed || method.handler.is_some() || !graph.may_override_library(id) {
        return false;
    }
    let mut supertypes = class.outline.superclass.iter().chain(&class.outline.interfaces);
    let is_collection = supertypes.any(|name| WIDE_TYPES.contains(&name.as_str()));
    let is_used_overload = |other: &Method| other.name() == method.name() && other.reach().ran();
    let has_used_overload = method.callback.is_some() && class.methods.iter().any(is_used_overload);
    (has_used_overload || (is_collection && class.has_run())) && !graph.is_called_by_own_type(id)
}
