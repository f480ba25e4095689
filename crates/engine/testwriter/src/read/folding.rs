//! Constant folding, for the expressions that inlining has left with nothing to decide.

use crate::parts;
use crate::syntax::{Kind, Node, OBJECT, Role, make, text_of};

/// A simpler node that means the same. Its children must have been folded.
pub fn folded(node: &Node) -> Option<Node> {
    let first = node.children().next()?;
    let last = node.children().next_back()?;
    match node.kind {
        Kind::Not => Some(boolean_literal(!boolean_value(first)?)),
        Kind::And => short_circuit(first, last, false),
        Kind::Or => short_circuit(first, last, true),
        Kind::Conditional => node.children().nth(if boolean_value(first)? { 1 } else { 2 }).cloned(),
        Kind::Wildcard if &*first.ty == OBJECT && text_of(node).contains("super") => Some(first.clone()),
        Kind::Wildcard if &*first.ty == OBJECT => Some(make::node(Kind::Wildcard, "", parts!["?"])),
        Kind::Parens if node.role != Role::Condition && first.is_primary() => Some(first.clone()),
        _ => None,
    }
}

/// The value of a condition that is a literal.
pub fn boolean_value(condition: &Node) -> Option<bool> {
    let condition = condition.bare();
    if condition.kind == Kind::Literal { text_of(condition).parse().ok() } else { None }
}

/// `deciding` is the value of the left operand for which the right one is not evaluated.
fn short_circuit(left: &Node, right: &Node, deciding: bool) -> Option<Node> {
    match boolean_value(left) {
        Some(value) if value == deciding => Some(boolean_literal(value)),
        Some(_) => Some(right.clone()),
        None if boolean_value(right) == Some(!deciding) => Some(left.clone()),
        None => None,
    }
}

fn boolean_literal(value: bool) -> Node {
    make::literal("boolean", &value.to_string())
}
