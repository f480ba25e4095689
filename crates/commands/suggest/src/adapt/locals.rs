//! Turns the fields that only a test's own statements use into its variables.

use std::collections::BTreeSet;
use std::rc::Rc;

use firsthand_testwriter::parts;
use firsthand_testwriter::read::FlatClass;
use firsthand_testwriter::syntax::{Kind, Node, NumberedSymbol, Role, STRING, SymbolKind, is_primitive, make};
use firsthand_testwriter::write::numbered;
use firsthand_worker::Symbol;

use super::draft::Draft;

/// Also declares each variable once and under a name of its own, though a helper was inlined twice.
pub fn turn_fields_into_locals(draft: &mut Draft<'_>) {
    let class = draft.origin.class.clone();
    let fields = remaining_fields(draft);
    let defines_field = |statement: &Node| statement.defined_variable().is_some_and(|id| fields.contains(&id));
    draft.body.retain(|statement| !(is_field_initializer(statement) && defines_field(statement)));

    let mut locals: Vec<Rc<NumberedSymbol>> = Vec::new();
    for at in 0..draft.body.len() {
        let Some(variable) = draft.body[at].defined_variable().filter(|id| !fields.contains(id)) else { continue };
        if let Some(local) = locals.iter().find(|local| local.id == variable) {
            draft.body[at] = match draft.body[at].defined_value() {
                Some(value) => make::assignment(local, value.clone()),
                None => make::node(Kind::Other, "", Vec::new()),
            };
            continue;
        }
        let Some(original) = class.sources.declaration(variable).map(|node| class.flatten(node)) else { continue };
        let Some(symbol) = original.target() else { continue };
        let name = numbered(&symbol.name, |name| locals.iter().all(|other| other.name != name));
        let local = as_local(symbol, name);
        declare(draft, at, &local, &original);
        rename(&mut draft.body, variable, &local);
        locals.push(local);
    }
    draft.body.retain(|statement| !statement.parts.is_empty());
}

/// Whether a field stays one whoever uses it: a constant, or one that a framework fills or reads.
pub fn stays_a_field(field: &Node, class: &FlatClass<'_>) -> bool {
    let is_constant = field.has_modifier("static") && field.has_modifier("final");
    let is_managed = field.annotations().any(|annotation| annotation.annotation_type() != "java.lang.SuppressWarnings");
    let has_immutable_value = field.child(Role::Value).is_some()
        && field.target().is_some_and(|symbol| is_primitive(&symbol.ty) || symbol.ty == STRING);
    is_constant
        || is_managed
        || (has_immutable_value && !class.classes.iter().any(|declaration| declaration.assigns_to(field)))
}

/// The statement that stands for a field's initializer. Its role tells it from other assignments.
pub fn field_initializer(field: &Node) -> Option<Node> {
    Some(make::assignment(field.symbol.as_ref()?, field.child(Role::Value)?.clone()).in_role(Role::Value))
}

pub fn is_field_initializer(statement: &Node) -> bool {
    statement.role == Role::Value
}

pub fn rename(statements: &mut [Node], variable: usize, to: &Rc<NumberedSymbol>) {
    for statement in statements {
        statement.edit(&mut |node| {
            if node.id() == Some(variable) && matches!(node.kind, Kind::Name | Kind::Variable) {
                node.symbol = Some(to.clone());
                if node.kind == Kind::Name {
                    node.parts = parts![&*to.name];
                }
            }
        });
    }
}

/// The members that must stay, and all that these or the fixture use.
fn remaining_fields(draft: &Draft<'_>) -> BTreeSet<usize> {
    let class = &draft.origin.class;
    let is_defined_before_use = |field: usize| {
        let first = draft.body.iter().find(|statement| statement.mentions(field));
        first.and_then(Node::defined_variable) == Some(field)
    };
    let can_be_local = |member: &Node| {
        member.kind == Kind::Variable && !stays_a_field(member, class) && member.id().is_some_and(is_defined_before_use)
    };
    let mut staying = class.reached(&draft.body, |_| false);
    staying.retain(|member| !can_be_local(member));
    let roots = staying.iter().map(Rc::as_ref).chain(&draft.fixture);
    class.reached(roots, |_| true).iter().filter_map(|member| member.id()).collect()
}

fn as_local(variable: &NumberedSymbol, name: String) -> Rc<NumberedSymbol> {
    let symbol = Symbol {
        kind: SymbolKind::LocalVariable,
        name,
        owner: String::new(),
        modifiers: Vec::new(),
        ..variable.symbol.clone()
    };
    Rc::new(NumberedSymbol { id: variable.id, symbol })
}

/// Makes the variable's first definition, at this position, a declaration that later ones may assign to.
fn declare(draft: &mut Draft<'_>, at: usize, local: &Rc<NumberedSymbol>, original: &Node) {
    let later = &draft.body[at + 1..];
    let is_redefined = later.iter().any(|statement| statement.defined_variable() == Some(local.id));
    if draft.body[at].kind == Kind::Variable && !is_redefined {
        return;
    }
    let may_assign =
        |node: &Node| node.variable() == Some(local.id) && !matches!(node.role, Role::Qualifier | Role::Argument);
    let is_assigned = later.iter().any(|statement| statement.contains(may_assign));
    let modifiers = if is_assigned { None } else { draft.origin.style.local_modifiers() };
    let ty = original.child(Role::Type).cloned().unwrap_or_else(|| draft.origin.class.types.declared(&local.ty, None));
    draft.body[at] = make::declaration(modifiers, ty, local, draft.body[at].defined_value().cloned());
}
