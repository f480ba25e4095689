//! Turns the fields that only a test's own statements use into its variables.

use std::collections::BTreeSet;
use std::rc::Rc;

use firsthand_worker::Symbol;

use super::Draft;
use crate::parts;
use crate::read::Scope;
use crate::syntax::{Kind, Named, Node, Role, STRING, SymbolKind, is_primitive, make};

/// Whether a field stays one whoever uses it: a constant, or one that a framework fills or reads.
pub fn stays_a_field(field: &Node, scope: &Scope<'_>) -> bool {
    let is_assigned = |class: &&Node| class.contains(|it| it.id() == field.id() && it.role == Role::Target);
    let is_value =
        field.child(Role::Value).is_some() && field.target().is_some_and(|it| is_primitive(&it.ty) || it.ty == STRING);
    let is_managed = field.annotations().any(|it| it.annotation_type() != "java.lang.SuppressWarnings");
    (field.has_modifier("static") && field.has_modifier("final"))
        || is_managed
        || (is_value && !scope.classes.iter().any(is_assigned))
}

/// The statement that stands for a field's initializer.
pub fn initializer(field: &Node) -> Option<Node> {
    Some(make::assignment(field.symbol.as_ref()?, field.child(Role::Value)?.clone()).in_role(Role::Value))
}

pub fn localise(draft: &mut Draft<'_>) {
    let scope = draft.origin.scope.clone();
    let is_defined_first = |field: &Node| {
        let first = draft.body.iter().find(|statement| statement.contains(|it| it.variable() == field.id()));
        first.and_then(Node::definition).is_some_and(|(variable, _)| Some(variable) == field.id())
    };
    let mut members = scope.reached(&draft.body, |_| false);
    members.retain(|it| it.kind != Kind::Variable || stays_a_field(it, &scope) || !is_defined_first(it));
    let roots = members.iter().map(|member| &**member).chain(&draft.fixture);
    let fields: BTreeSet<_> = scope.reached(roots, |_| true).iter().filter_map(|member| member.id()).collect();
    draft.body.retain(|it| it.role != Role::Value || it.definition().is_none_or(|(field, _)| !fields.contains(&field)));

    let mut declared: Vec<Rc<Named>> = Vec::new();
    for at in 0..draft.body.len() {
        let Some((id, value)) = draft.body[at].definition().filter(|(id, _)| !fields.contains(id)) else { continue };
        let Some(original) = scope.sources.declaration(id).map(|it| scope.flatten(it)) else { continue };
        let (Some(symbol), value) = (original.target(), value.cloned()) else { continue };
        if let Some(local) = declared.iter().find(|local| local.id == id) {
            draft.body[at] =
                value.map_or_else(|| make::node(Kind::Other, "", Vec::new()), |it| make::assignment(local, it));
            continue;
        }
        let names =
            (1..).map(|number| if number == 1 { symbol.name.clone() } else { format!("{}{number}", symbol.name) });
        let name = names.into_iter().find(|name| declared.iter().all(|other| other.name != *name)).unwrap_or_default();
        let own = Symbol {
            kind: SymbolKind::LocalVariable,
            name,
            owner: String::new(),
            modifiers: Vec::new(),
            ..symbol.symbol.clone()
        };
        let local = Rc::new(Named { id, symbol: own });
        let is_redefined = draft.body[at + 1..].iter().any(|it| it.definition().is_some_and(|(other, _)| other == id));
        if draft.body[at].kind != Kind::Variable || is_redefined {
            let ty = original.child(Role::Type).cloned().unwrap_or_else(|| scope.types.declared(&symbol.ty, None));
            let is_assigned = draft.body[at + 1..].iter().any(|it| {
                it.contains(|it| it.role != Role::Qualifier && it.role != Role::Argument && it.variable() == Some(id))
            });
            let modifiers = draft.origin.style.local_modifiers().filter(|_| !is_assigned);
            draft.body[at] = make::declaration(modifiers, ty, &local, value);
        }
        rename(&mut draft.body, id, &local);
        declared.push(local);
    }
    draft.body.retain(|statement| !statement.parts.is_empty());
}

pub fn rename(statements: &mut [Node], variable: usize, to: &Rc<Named>) {
    let mut change = |node: &mut Node| {
        if node.id() == Some(variable) && matches!(node.kind, Kind::Name | Kind::Variable) {
            node.symbol = Some(to.clone());
            if node.kind == Kind::Name {
                node.parts = parts![&*to.name];
            }
        }
    };
    statements.iter_mut().for_each(|statement| statement.edit(&mut change));
}
