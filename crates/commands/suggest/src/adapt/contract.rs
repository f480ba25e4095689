//! A new subclass of an abstract test class, modelled on the one that tests the twin.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::swap::filled;
use super::{Builder, Draft, Form, Origin};
use crate::read::{Scope, truth};
use crate::syntax::{Kind, Named, Node, Role, SymbolKind, make, simple_name};

/// With each construction, once with the twin's flags such as `supportsRemove` and once with the contract's defaults.
pub fn drafts<'u>(origin: &Rc<Origin<'u>>, class: &str, instances: &[Node], builder: &Builder<'_>) -> Vec<Draft<'u>> {
    let scope = &origin.scope;
    let is_inherited = origin.method.target().is_some_and(|test| test.owner != scope.name);
    let Some(members) = members(scope).filter(|_| is_inherited) else { return Vec::new() };
    let twins = &origin.lead.twin_classes;
    let makes_twin = |node: &Node| origin.focus.makes_twin(node);
    let Some(original) = members.iter().flat_map(Node::all).find(|it| makes_twin(it)) else { return Vec::new() };
    let mut constructions = builder.derived(class, original, false);
    constructions.extend(instances.iter().take(2).cloned());
    constructions.extend(builder.derived(class, original, true).into_iter().take(1));

    let mut drafts = Vec::new();
    for construction in &constructions {
        let mut fixture = members.clone();
        fixture.iter_mut().for_each(|member| {
            member.edit(&mut |node| {
                if makes_twin(node) {
                    filled(construction, node).into_iter().for_each(|new| node.replace(new));
                } else if is_own_name(node, scope) {
                    node.replace(make::node(Kind::OwnName, "", Vec::new()));
                } else if node.kind == Kind::Name
                    && node.names(SymbolKind::Class)
                    && twins.contains(&*node.ty)
                    && node.role != Role::Qualifier
                    && builder.types.get(&construction.ty).is_some_and(|it| !it.symbol.is("abstract"))
                {
                    node.replace(make::class(&construction.ty));
                }
            });
        });
        let plain: Vec<_> = fixture.iter().filter(|member| !is_flag(member)).cloned().collect();
        let choices = if plain.len() < fixture.len() { vec![plain, fixture] } else { vec![fixture] };
        drafts.extend(
            choices.into_iter().map(|fixture| Draft { fixture, ..Draft::new(origin, Form::Subclass, Vec::new()) }),
        );
    }
    drafts
}

/// What the class declares to fill in its abstract superclass, and all of its own that this needs.
fn members(scope: &Scope<'_>) -> Option<Vec<Node>> {
    let [own, parent, ..] = scope.classes[..] else { return None };
    let inherited =
        || scope.declarations(Kind::Method).filter(|it| it.target().is_some_and(|it| it.owner != scope.name));
    let overrides = |method: &Node, abstract_only: bool| {
        let arity = |it: &Node| it.target().map(|it| it.parameters.len());
        inherited().any(|it| {
            it.name() == method.name() && arity(it) == arity(method) && (!abstract_only || it.has_modifier("abstract"))
        })
    };
    let is_free = own.target()?.owner.is_empty() && parent.has_modifier("abstract");
    own.children().find(|it| is_free && it.kind == Kind::Method && overrides(it, true))?;
    let is_root = |it: &&Node| {
        let is_hook = it
            .annotations()
            .any(|it| ["Before", "After"].iter().any(|name| simple_name(it.annotation_type()).starts_with(name)));
        it.kind == Kind::Method
            && scope.starter(it).is_none()
            && (overrides(it, false) || is_hook || it.names(SymbolKind::Constructor))
    };
    let mut needed: BTreeSet<_> = own.children().filter(is_root).filter_map(Node::id).collect();
    let declared = || own.children().filter(|it| matches!(it.kind, Kind::Method | Kind::Variable | Kind::Class));
    loop {
        let named = declared()
            .filter(|it| it.id().is_some_and(|id| needed.contains(&id)))
            .flat_map(Node::all)
            .filter_map(Node::id);
        let more: BTreeSet<_> = named.collect();
        if more.is_subset(&needed) {
            return Some(declared().filter(|it| it.id().is_some_and(|id| needed.contains(&id))).cloned().collect());
        }
        needed.extend(more);
    }
}

/// The class's name, in a constructor's head or anywhere else.
fn is_own_name(node: &Node, scope: &Scope<'_>) -> bool {
    let is_it = |symbol: &Rc<Named>| match symbol.kind {
        SymbolKind::Constructor => symbol.owner == scope.name && node.role != Role::Callee,
        kind => kind == SymbolKind::Class && symbol.ty == scope.name,
    };
    node.kind == Kind::Name && node.target().is_some_and(is_it)
}

fn is_flag(member: &Node) -> bool {
    let mut body = member.body();
    let value =
        body.next().filter(|it| it.kind == Kind::Return && body.next().is_none()).and_then(|it| it.children().next());
    value.and_then(truth).is_some() && member.is_annotated(&["Override"])
}
