//! Finds the methods that only a framework, a library or a DSL calls. A test should not call those itself.

use firsthand_classfile::{ClassName, access};
use rayon::prelude::*;

use crate::counts::Seen;
use crate::model::call_graph::CallGraph;
use crate::{Callback, Class, Method, MethodId, Shape};

/// The types of the block that a DSL's function takes, as descriptors have them.
const BLOCKS: [&str; 4] = [
    "Lkotlin/jvm/functions/Function1;",
    "Lkotlin/jvm/functions/Function2;",
    "Ljava/util/function/Consumer;",
    "Lgroovy/lang/Closure;",
];

/// How strongly the class files suggest that a method overrides one of a library. Only the agent can be sure, and only
/// of a class that was loaded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Override {
    Impossible,
    Possible,
    /// The method is protected, or its class is anonymous.
    Likely,
    /// Its signature is made for a library other than the platform.
    OfForeignType,
}

struct Callers {
    id: MethodId,
    exist: bool,
    callback: Option<Callback>,
}

pub(crate) fn assign(classes: &mut [Class], graph: &CallGraph) {
    let read: &[Class] = classes;
    let of_method = |id: MethodId| {
        let exist = graph.any_caller(id, |_| true);
        Callers { id, exist, callback: callback(read, graph, id, exist) }
    };
    let of_classes = (0..read.len()).into_par_iter();
    let found: Vec<_> = of_classes.flat_map_iter(|class| MethodId::in_class(read, class).map(of_method)).collect();
    for Callers { id, exist, callback } in found {
        let method = &mut classes[id.class].methods[id.method];
        method.has_callers = exist;
        method.callback = callback;
    }
}

fn callback(classes: &[Class], graph: &CallGraph, id: MethodId, has_callers: bool) -> Option<Callback> {
    let class = &classes[id.class];
    let method = id.of(classes);
    if method.handler.is_some() || method.is_lambda() || class.is_lambda() || method.name() == "<clinit>" {
        return None;
    }
    if method.declaration.entry_point {
        // A validator that a controller asks by itself does not wait for the framework.
        let awaits_own_caller = !method.reach().ran() && graph.is_called_by_own_type(id);
        return (!awaits_own_caller).then_some(Callback::Framework);
    }
    if has_callers {
        // A wrapper that passes the library's call on makes no API of every implementation.
        if library_override(classes, graph, id) == Override::OfForeignType && !graph.is_called_by_own_type(id) {
            return Some(Callback::Library);
        }
        return is_step_of_dsl(classes, graph, id).then_some(Callback::Dsl);
    }
    if method.declaration.overrides_library {
        return Some(Callback::Library);
    }
    // Class files show neither Groovy's calls, which are made at run time, nor those of an inline function.
    let is_groovy = class.outline.interfaces.iter().any(|name| name.as_str() == "groovy.lang.GroovyObject");
    if is_groovy || method.body.is_inline || method.called_directly() {
        return None;
    }
    // Something entered it that is neither a test nor the application.
    let ran_for_others = method.seen.contains(Seen::ATTRIBUTED);
    let enough = if ran_for_others { Override::Possible } else { Override::Likely };
    if library_override(classes, graph, id) >= enough {
        return Some(Callback::Library);
    }
    ran_for_others.then_some(Callback::Framework)
}

fn library_override(classes: &[Class], graph: &CallGraph, id: MethodId) -> Override {
    let class = &classes[id.class];
    let method = id.of(classes);
    let is_anonymous = class.outline.nesting.as_ref().is_some_and(|nesting| nesting.simple_name.is_none());
    if !graph.may_override_library(id) {
        Override::Impossible
    } else if implements_foreign_type(classes, class, method) {
        Override::OfForeignType
    } else if is_anonymous || method.declaration.is(access::PROTECTED) {
        Override::Likely
    } else {
        Override::Possible
    }
}

/// Whether the class extends a type of a library other than the platform's, and the method has a bridge or takes that
/// library's types.
fn implements_foreign_type(classes: &[Class], class: &Class, method: &Method) -> bool {
    let is_own = |name: &ClassName| classes.binary_search_by(|class| class.name.cmp(name)).is_ok();
    let supertypes = class.outline.superclass.iter().chain(&class.outline.interfaces);
    let mut foreign = supertypes.filter(|name| name.as_str() != "java.lang.Object" && !is_own(name));
    foreign.any(|name| {
        let supertype = name.to_internal();
        let library = library_of(&supertype);
        let takes_its_types =
            || library != library_of(&class.name.to_internal()) && method.descriptor().contains(library);
        !firsthand_handlers::is_platform(&supertype) && (!method.declaration.bridged.is_empty() || takes_its_types())
    })
}

/// The first two parts of a class's package, which tell its maker: `com/fasterxml`.
fn library_of(internal_name: &str) -> &str {
    let package = internal_name.rsplit_once('/').map_or(internal_name, |(package, _)| package);
    package.match_indices('/').nth(1).map_or(package, |(end, _)| &package[..end])
}

/// A DSL's function makes a builder, hands it to the user's block, and then takes the last step itself: `build()`.
fn is_step_of_dsl(classes: &[Class], graph: &CallGraph, id: MethodId) -> bool {
    let method = id.of(classes);
    if !method.declaration.is_virtual() || !method.descriptor().starts_with("()") || method.descriptor().ends_with('V')
    {
        return false;
    }
    if method.shape() == Shape::Accessor {
        return false;
    }
    let takes_block = |caller: MethodId| BLOCKS.iter().any(|block| caller.of(classes).descriptor().contains(block));
    let makes_builder = |caller: MethodId| graph.instantiates(caller, id.class);
    // A call through the builders' common type may reach this method from the functions of other builders too.
    !graph.any_caller(id, |caller| !takes_block(caller)) && graph.any_caller(id, makes_builder)
}
