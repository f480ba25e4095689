//! Finds the methods that only a framework, a library or a DSL calls. A test should not call those itself.

use firsthand_classfile::access;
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
        return Some(Callback::Framework);
    }
    if has_callers {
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
    if graph.may_override_library(id) && (ran_for_others || looks_like_override(class, method)) {
        return Some(Callback::Library);
    }
    ran_for_others.then_some(Callback::Framework)
}

/// For a method without callers in a class that may never have been loaded, so that the agent could not tell.
fn looks_like_override(class: &Class, method: &Method) -> bool {
    let outline = &class.outline;
    let is_anonymous = outline.nesting.as_ref().is_some_and(|nesting| nesting.simple_name.is_none());
    if is_anonymous || method.declaration.is(access::PROTECTED) {
        return true;
    }
    let mut supertypes = outline.superclass.iter().chain(&outline.interfaces).map(|name| name.to_internal());
    let own_library = library_of(&class.name.to_internal()).to_owned();
    supertypes.any(|supertype| {
        let library = library_of(&supertype);
        let is_foreign = library != own_library && !firsthand_handlers::is_platform(&supertype);
        is_foreign && (!method.declaration.bridged.is_empty() || method.descriptor().contains(library))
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
