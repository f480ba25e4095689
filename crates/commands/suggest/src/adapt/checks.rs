//! The statements of a test that check something.

use crate::syntax::{Kind, Node, Role, STRING};

const CHECKING: [&str; 5] = ["assert", "verify", "check", "fail", "expectThrows"];

pub fn is_check(statement: &Node) -> bool {
    let checks = |node: &Node| {
        let is_helper = node.receiver().is_none_or(|receiver| !receiver.contains(|it| it.variable().is_some()));
        node.kind == Kind::Assert
            || (node.kind == Kind::Call && is_helper && CHECKING.iter().any(|it| node.name().starts_with(it)))
    };
    statement.kind != Kind::Variable && statement.contains(checks)
}

/// An assertion of JUnit or TestNG about one value. The numbers are positions among its arguments.
#[derive(Debug, Clone, Copy)]
pub struct Comparison {
    pub expected: Option<usize>,
    pub actual: usize,
}

/// `is_subject` tells the actual value where a test has given the two in the wrong order.
pub fn comparison(statement: &Node, is_subject: impl Fn(&Node) -> bool) -> Option<Comparison> {
    let call = statement.expression().filter(|it| it.kind == Kind::Call)?;
    let (method, arguments) = (call.target()?, call.with_role(Role::Argument).collect::<Vec<_>>());
    let (is_testng, is_jupiter) = (method.owner == "org.testng.Assert", method.owner.starts_with("org.junit.jupiter."));
    if !["junit.", "org.junit.", "org.testng."].iter().any(|start| method.owner.starts_with(start)) {
        return None;
    }
    let values = match &*method.name {
        "assertEquals" | "assertSame" | "assertArrayEquals" => 2,
        "assertTrue" | "assertFalse" | "assertNull" | "assertNotNull" => 1,
        _ => return None,
    };
    let leads_with_message = !is_testng && !is_jupiter && arguments.len() > values && method.parameters[0] == STRING;
    let first = usize::from(leads_with_message);
    if values == 1 {
        return Some(Comparison { expected: None, actual: first });
    }
    let (expected, actual) = if is_testng { (first + 1, first) } else { (first, first + 1) };
    let is_reversed = is_subject(arguments.get(expected)?) && !is_subject(arguments.get(actual)?);
    let (expected, actual) = if is_reversed { (actual, expected) } else { (expected, actual) };
    Some(Comparison { expected: Some(expected), actual })
}

pub fn argument(statement: &Node, position: usize) -> Option<&Node> {
    statement.expression()?.with_role(Role::Argument).nth(position)
}

pub fn argument_mut(statement: &mut Node, position: usize) -> Option<&mut Node> {
    statement.children_mut().next()?.children_mut().filter(|child| child.role == Role::Argument).nth(position)
}

/// The exception that a statement expects.
pub fn expected_exception(statement: &Node) -> Option<&str> {
    if statement.kind == Kind::Try && statement.first(Kind::Block).is_some_and(ends_in_failure) {
        return statement.first(Kind::Catch)?.first(Kind::Variable)?.target().map(|variable| &*variable.ty);
    }
    let takes_code = |node: &Node| node.kind == Kind::Call && node.name().contains("Throw");
    statement.contains(takes_code).then(|| class_literal(statement))?
}

/// The class of the first `X.class` in a node.
pub fn class_literal(node: &Node) -> Option<&str> {
    let literal = node.all().find(|it| it.kind == Kind::Select && it.name() == "class")?;
    literal.child(Role::Qualifier)?.target().map(|class| &*class.ty)
}

fn ends_in_failure(block: &Node) -> bool {
    let always_fails = |call: &Node| {
        let last = call.with_role(Role::Argument).last().and_then(crate::read::truth);
        call.name() == "fail" || (call.name() == "assertTrue" && last == Some(false))
    };
    block.children().next_back().and_then(Node::expression).is_some_and(always_fails)
}
