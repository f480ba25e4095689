//! Breaks the lines that a longer receiver has made too long.

use crate::syntax::{Kind, Node, Part, Role, text_of};

/// A statement is broken once: after its `=`, or else before the last argument of its call.
pub fn wrapped(statement: &Node, indent: &str, width: usize) -> Node {
    let mut statement = statement.clone();
    let room = width.saturating_sub(2 * indent.replace('\t', "    ").len());
    let text = text_of(&statement);
    if text.chars().count() <= room || text.contains('\n') {
        return statement;
    }
    if statement.kind == Kind::Variable {
        break_before_last(&mut statement, Role::Value, indent);
    } else if statement.kind == Kind::Statement
        && let Some(call) = statement.children_mut().next()
    {
        break_before_last(call, Role::Argument, indent);
    }
    statement
}

fn break_before_last(node: &mut Node, role: Role, indent: &str) {
    let has_role = |part: &Part| matches!(part, Part::Node(child) if child.role == role);
    if let Some(last) = node.parts.iter().rposition(has_role)
        && let Some(Part::Text(before)) = node.parts[..last].last_mut()
    {
        *before = format!("{}\n{indent}{indent}", before.trim_end()).into();
    }
}
