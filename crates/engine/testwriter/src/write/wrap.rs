//! Breaks the lines that a longer receiver has made too long.

use crate::syntax::{Kind, Node, Part, Role, text_of};

/// A statement is broken once: after its `=`, or else before the last argument of its call.
pub fn wrapped(statement: &Node, indent: &str, width: usize) -> Node {
    let (mut statement, room) = (statement.clone(), width.saturating_sub(2 * indent.replace('\t', "    ").len()));
    let text = text_of(&statement);
    if text.chars().count() <= room || text.contains('\n') {
        return statement;
    }
    let (holder, role) = match statement.kind {
        Kind::Variable => (Some(&mut statement), Role::Value),
        Kind::Statement => (statement.children_mut().next(), Role::Argument),
        _ => (None, Role::Other),
    };
    if let Some(holder) = holder
        && let Some(last) = holder.parts.iter().rposition(|part| matches!(part, Part::Node(it) if it.role == role))
        && let Some(Part::Text(before)) = holder.parts[..last].last_mut()
    {
        *before = format!("{}\n{indent}{indent}", before.trim_end()).into();
    }
    statement
}
