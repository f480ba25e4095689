//! A new subclass of an abstract test class, modelled on the one that tests the twin.

use std::collections::BTreeSet;
use std::rc::Rc;

use firsthand_testwriter::read::{FlatClass, boolean_value};
use firsthand_testwriter::syntax::{Kind, Node, Role, SymbolKind, make, simple_name};

use super::draft::{Draft, Form};
use super::instances::InstanceFactory;
use super::origin::Origin;
use super::swap::filled;

/// With each construction, once with the contract's defaults and once with the twin's flags such as `supportsRemove`.
pub fn drafts<'u>(
    origin: &Rc<Origin<'u>>,
    class: &str,
    instances: &[Node],
    factory: &InstanceFactory<'_>,
) -> Vec<Draft<'u>> {
    let is_inherited = origin.method.target().is_some_and(|test| test.owner != origin.class.name);
    if !is_inherited || !implements_contract(&origin.class) {
        return Vec::new();
    }
    let members = needed_members(&origin.class);
    let Some(original) = members.iter().flat_map(Node::all).find(|node| origin.twin.is_made_by(node)) else {
        return Vec::new();
    };
    let mut constructions = factory.with_arguments_of(class, original);
    constructions.extend(instances.iter().take(2).cloned());
    constructions.extend(factory.wrappers_of(class, original).into_iter().take(1));

    let subclass = |fixture: Vec<Node>| Draft { fixture, ..Draft::new(origin, Form::Subclass, Vec::new()) };
    let mut drafts = Vec::new();
    for construction in &constructions {
        let mut fixture = members.clone();
        for member in &mut fixture {
            member.edit(&mut |node| adapt(node, construction, origin));
        }
        if fixture.iter().any(is_flag) {
            drafts.push(subclass(fixture.iter().filter(|member| !is_flag(member)).cloned().collect()));
        }
        drafts.push(subclass(fixture));
    }
    drafts
}

/// Makes a node be about the new class, if it is about the twin's or the model's.
fn adapt(node: &mut Node, construction: &Node, origin: &Origin<'_>) {
    let names_twin_type = node.kind == Kind::Name
        && node.names(SymbolKind::Class)
        && node.role != Role::Qualifier
        && origin.test.twin_classes.contains(&*node.ty);
    if origin.twin.is_made_by(node) {
        if let Some(new) = filled(construction, node) {
            node.replace(new);
        }
    } else if is_own_name(node, &origin.class) {
        node.replace(make::node(Kind::OwnName, "", Vec::new()));
    } else if names_twin_type
        && origin.class.types.get(&construction.ty).is_some_and(|info| !info.symbol.is("abstract"))
    {
        node.replace(make::class(&construction.ty));
    }
}

/// Whether it is a top-level class that fills in a method of its abstract superclass.
fn implements_contract(class: &FlatClass<'_>) -> bool {
    let [own, parent, ..] = class.classes[..] else { return false };
    let is_top_level = own.target().is_some_and(|symbol| symbol.owner.is_empty());
    let fills_in = |method: &Node| overridden_by(method, class).any(|inherited| inherited.has_modifier("abstract"));
    is_top_level
        && parent.has_modifier("abstract")
        && own.children().any(|member| member.kind == Kind::Method && fills_in(member))
}

/// The inherited methods with its name and number of parameters.
fn overridden_by<'u>(method: &Node, class: &FlatClass<'u>) -> impl Iterator<Item = &'u Node> {
    let arity = |method: &Node| method.target().map(|symbol| symbol.parameters.len());
    class.declarations(Kind::Method).filter(move |other| {
        let is_inherited = other.target().is_some_and(|symbol| symbol.owner != class.name);
        is_inherited && other.name() == method.name() && arity(other) == arity(method)
    })
}

/// What the class declares to fill in its abstract superclass, and all of its own that this needs.
fn needed_members(class: &FlatClass<'_>) -> Vec<Node> {
    let members: Vec<&Node> = class.declaration().children().filter(|child| child.is_declaration()).collect();
    let roots = members.iter().filter(|member| is_called_from_outside(member, class));
    let mut needed: BTreeSet<usize> = roots.filter_map(|member| member.id()).collect();
    loop {
        let kept = members.iter().copied().filter(|member| member.id().is_some_and(|id| needed.contains(&id)));
        let named: BTreeSet<usize> = kept.clone().flat_map(Node::all).filter_map(Node::id).collect();
        if named.is_subset(&needed) {
            return kept.cloned().collect();
        }
        needed.extend(named);
    }
}

/// By the superclass or by the framework, and not as a test.
fn is_called_from_outside(member: &Node, class: &FlatClass<'_>) -> bool {
    if member.kind != Kind::Method || class.starter(member).is_some() {
        return false;
    }
    let mut annotations = member.annotations().map(|annotation| simple_name(annotation.annotation_type()));
    let is_lifecycle = annotations.any(|name| name.starts_with("Before") || name.starts_with("After"));
    is_lifecycle || member.names(SymbolKind::Constructor) || overridden_by(member, class).next().is_some()
}

/// The class's name, in a constructor's head or anywhere else.
fn is_own_name(node: &Node, class: &FlatClass<'_>) -> bool {
    if node.kind != Kind::Name {
        return false;
    }
    node.target().is_some_and(|symbol| match symbol.kind {
        SymbolKind::Constructor => symbol.owner == class.name && node.role != Role::Callee,
        SymbolKind::Class => symbol.ty == class.name,
        _ => false,
    })
}

/// An override that only returns `true` or `false`.
fn is_flag(member: &Node) -> bool {
    member.only_returned_value().and_then(boolean_value).is_some() && member.is_annotated(&["Override"])
}
