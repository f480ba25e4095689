//! Makes a draft read as if someone had written it for the new receiver.

use std::collections::BTreeSet;

use firsthand_testwriter::syntax::{Kind, Node, SymbolKind, capitalised, make, text_of};
use firsthand_testwriter::write::numbered;

use super::checks::is_check;
use super::draft::Draft;
use super::variable_names::noun;

/// Removes the variables that nothing reads any more, and the checks that have become copies of each other.
pub fn tidy(draft: &mut Draft<'_>) {
    for at in (0..draft.body.len()).rev() {
        if is_unused_declaration(draft, at) {
            draft.body.remove(at);
        }
    }
    let mut texts = BTreeSet::new();
    // One that uses a variable may mean something else the second time, as `iterator.next()` does.
    draft.body.retain(|statement| !is_check(statement) || uses_locals(statement) || texts.insert(text_of(statement)));
}

fn is_unused_declaration(draft: &Draft<'_>, at: usize) -> bool {
    let statement = &draft.body[at];
    if statement.kind != Kind::Variable || draft.origin.twin.is_called_in(statement) {
        return false;
    }
    let later = &draft.body[at + 1..];
    let is_read_later = |variable: usize| later.iter().any(|other| other.mentions(variable));
    let may_change_what_is_read = |call: &Node| call.receiver().and_then(Node::variable).is_some_and(is_read_later);
    statement.id().is_some_and(|variable| !is_read_later(variable)) && !statement.contains(may_change_what_is_read)
}

fn uses_locals(node: &Node) -> bool {
    node.contains(|inner| inner.names(SymbolKind::LocalVariable))
}

/// Gives each of the new expressions a variable, if it stands in several places.
pub fn name_repeats(draft: &mut Draft<'_>, new: &[Node]) {
    let mut named = BTreeSet::new();
    for expression in new {
        if matches!(expression.kind, Kind::Call | Kind::New)
            && !uses_locals(expression)
            && is_repeated(draft, expression)
            && named.insert(text_of(expression))
        {
            extract_variable(draft, expression, 1 + named.len());
        }
    }
}

/// Definitions do not count, since each of them names its own object.
fn is_repeated(draft: &Draft<'_>, expression: &Node) -> bool {
    let statements = draft.body.iter().filter(|statement| statement.definition().is_none());
    statements.flat_map(Node::all).filter(|node| is_same(node, expression)).count() > 1
}

fn is_same(node: &Node, expression: &Node) -> bool {
    node.kind == expression.kind && node.ty == expression.ty && text_of(node) == text_of(expression)
}

/// It is declared before the checks that lead up to its first use. `number` tells the new variables apart.
fn extract_variable(draft: &mut Draft<'_>, expression: &Node, number: usize) {
    let uses =
        |statement: &Node| statement.definition().is_none() && statement.contains(|node| is_same(node, expression));
    let Some(first_use) = draft.body.iter().position(uses) else { return };
    let local = make::local(number, &free_name(draft, expression), &expression.ty);
    for statement in draft.body.iter_mut().filter(|statement| statement.definition().is_none()) {
        statement.edit(&mut |node| {
            if is_same(node, expression) {
                node.replace(make::name(&local));
            }
        });
    }
    let ty = draft.origin.class.types.declared(&expression.ty, None);
    let declaration = make::declaration(draft.origin.style.local_modifiers(), ty, &local, Some(expression.clone()));
    let position = draft.body[..first_use].iter().rposition(|statement| !is_check(statement)).map_or(0, |at| at + 1);
    draft.body.insert(position, declaration);
}

/// After the one constant that it is made with, else after its class.
fn free_name(draft: &Draft<'_>, expression: &Node) -> String {
    let is_free = |name: &str| !draft.contains(|node| node.name() == name);
    let noun = noun(&expression.ty);
    let constants: Vec<&Node> =
        expression.all().filter(|node| node.kind == Kind::Name && node.names(SymbolKind::Field)).collect();
    if let [constant] = constants[..]
        && !constant.name().contains('_')
    {
        let name = constant.name().to_lowercase() + &capitalised(&noun);
        if is_free(&name) {
            return name;
        }
    }
    numbered(&noun, is_free)
}
