//! Methods that are counted, but neither listed nor gated.

use firsthand_classfile::access;

use crate::hierarchy::Hierarchy;
use crate::{Callback, Class, Excuse, Method, MethodId, Options, Shape};

/// The annotation that makes a framework call a method may stand on an interface.
pub(crate) fn inherit_entry_points(classes: &mut [Class], hierarchy: &Hierarchy) {
    let has_entry_points: Vec<_> =
        classes.iter().map(|class| class.virtual_methods().any(|(_, method)| method.entry_point)).collect();
    for at in 0..classes.len() {
        let annotated: Vec<_> = hierarchy.ancestors(at).into_iter().filter(|class| has_entry_points[*class]).collect();
        for id in MethodId::in_class(classes, at) {
            let declaration = &id.of(classes).declaration;
            let inherited = (annotated.iter().flat_map(|class| classes[*class].virtual_methods()))
                .any(|(_, above)| above.entry_point && declaration.is_virtual() && above.matches(declaration));
            classes[at].methods[id.method].declaration.entry_point |= inherited;
        }
    }
}

pub(crate) fn assign(classes: &mut [Class], options: &Options) {
    for at in 0..classes.len() {
        let by_glob = options.excuse.find_class(&classes[at].name).is_some();
        for id in MethodId::in_class(classes, at) {
            classes[at].methods[id.method].excuse = excuse(classes, id, by_glob, options);
        }
    }
    if !options.excuse.is_empty() || !options.excuse_annotations.is_empty() {
        silence_inner_code(classes);
    }
}

/// What the user says of a class or method holds for the classes and lambdas that are written inside it.
fn silence_inner_code(classes: &mut [Class]) {
    // A class sorts after the one around it, whose name starts its own.
    for at in 0..classes.len() {
        inherit_from_outer_class(classes, at);
        silence_lambdas(&mut classes[at].methods);
    }
}

fn inherit_from_outer_class(classes: &mut [Class], inner: usize) {
    let Some(nesting) = &classes[inner].outline.nesting else { return };
    let Ok(outer) = classes.binary_search_by(|class| class.name.cmp(&nesting.outer)) else { return };
    let annotated = classes[outer].outline.annotated;
    let of_method = nesting.in_method.as_ref().and_then(|name| users_excuse_of(&classes[outer], name));
    let class = &mut classes[inner];
    class.outline.annotated |= annotated;
    if let Some(excuse) = of_method.or(annotated.then_some(Excuse::Annotation)) {
        for method in &mut class.methods {
            method.excuse = Some(excuse);
        }
    }
}

/// Only the method's name is known, so all of its overloads must agree.
fn users_excuse_of(class: &Class, name: &str) -> Option<Excuse> {
    let mut overloads = class.methods.iter().filter(|method| method.name() == name);
    if overloads.clone().all(Method::is_silenced) { overloads.next()?.excuse } else { None }
}

fn silence_lambdas(methods: &mut [Method]) {
    let mut pending: Vec<_> = (0..methods.len()).filter(|at| methods[*at].is_silenced()).collect();
    while let Some(user) = pending.pop() {
        for used in methods[user].body.uses.clone() {
            if methods[used].is_lambda() && !methods[used].is_silenced() {
                methods[used].excuse = methods[user].excuse;
                pending.push(used);
            }
        }
    }
}

fn excuse(classes: &[Class], id: MethodId, by_glob: bool, options: &Options) -> Option<Excuse> {
    let class = &classes[id.class];
    let method = id.of(classes);
    let named = || options.excuse.find(&format!("{}#{}", class.name, method.name())).is_some();
    if by_glob || (!options.excuse.is_empty() && named()) {
        return Some(Excuse::Glob);
    }
    if class.outline.annotated || method.annotated {
        return Some(Excuse::Annotation);
    }
    if method.handler.is_some() {
        // A test cannot be asked to send a request if the recording would not show it.
        let cannot_tell = method.reach().ran() && !method.called_directly() && !method.knows_senders;
        return cannot_tell.then_some(Excuse::EntryPoint);
    }
    let bytecode_only = (class.outline.hidden)
        .or(method.kotlin_internal.then_some(Excuse::KotlinInternal))
        .or((method.accessible && method.declaration.is(access::SYNTHETIC)).then_some(Excuse::Synthetic));
    if bytecode_only.is_some() || !method.reach().ran() {
        return bytecode_only;
    }
    match method.shape() {
        _ if is_meant_for_others(method) => Some(Excuse::EntryPoint),
        Shape::Accessor => Some(Excuse::Accessor),
        Shape::FieldConstructor => Some(Excuse::FieldConstructor),
        Shape::BuilderSetter => Some(Excuse::BuilderSetter),
        Shape::Delegate => Some(Excuse::Delegate),
        Shape::Refusal | Shape::Straight | Shape::Branching => None,
    }
}

/// Only what class files say counts. If it mattered who called, a new test could lower direct API coverage.
fn is_meant_for_others(method: &Method) -> bool {
    method.declaration.entry_point
        || (method.declaration.overrides_library && !method.has_callers)
        || method.callback == Some(Callback::Dsl)
}
