//! The statements of a test that check something.

use firsthand_testwriter::read::boolean_value;
use firsthand_testwriter::syntax::{Kind, Node, Role, STRING};

use super::draft::Draft;

/// How the names of the methods that check start.
const CHECKING: [&str; 5] = ["assert", "verify", "check", "fail", "expectThrows"];

pub fn is_check(statement: &Node) -> bool {
    statement.kind != Kind::Variable && statement.contains(|node| node.kind == Kind::Assert || is_checking_call(node))
}

/// A method that is called on one of the test's objects is the application's, whatever its name.
fn is_checking_call(node: &Node) -> bool {
    let has_variable = |receiver: &Node| receiver.contains(|inner| inner.variable().is_some());
    node.kind == Kind::Call
        && CHECKING.iter().any(|start| node.name().starts_with(start))
        && !node.receiver().is_some_and(has_variable)
}

/// An assertion of JUnit or TestNG about one value. The numbers are positions among its arguments.
#[derive(Debug, Clone, Copy)]
pub struct Comparison {
    pub expected: Option<usize>,
    pub actual: usize,
}

/// `is_subject` tells the actual value where a test has given the two in the wrong order.
pub fn comparison(statement: &Node, is_subject: impl Fn(&Node) -> bool) -> Option<Comparison> {
    let call = statement.expression().filter(|expression| expression.kind == Kind::Call)?;
    let method = call.target()?;
    if !["junit.", "org.junit.", "org.testng."].iter().any(|start| method.owner.starts_with(start)) {
        return None;
    }
    let values = match &*method.name {
        "assertEquals" | "assertSame" | "assertArrayEquals" => 2,
        "assertTrue" | "assertFalse" | "assertNull" | "assertNotNull" => 1,
        _ => return None,
    };
    let arguments: Vec<&Node> = call.arguments().collect();
    let is_testng = method.owner == "org.testng.Assert";
    let has_message_last = is_testng || method.owner.starts_with("org.junit.jupiter.");
    let starts_with_message = !has_message_last && arguments.len() > values && method.parameters[0] == STRING;
    let first = usize::from(starts_with_message);
    if values == 1 {
        return Some(Comparison { expected: None, actual: first });
    }
    let mut expected = if is_testng { first + 1 } else { first };
    let mut actual = if is_testng { first } else { first + 1 };
    if is_subject(arguments.get(expected)?) && !is_subject(arguments.get(actual)?) {
        std::mem::swap(&mut expected, &mut actual);
    }
    Some(Comparison { expected: Some(expected), actual })
}

/// Its subject is a call of the twin, or a variable with the result of one.
pub fn comparison_in(draft: &Draft<'_>, statement: &Node) -> Option<Comparison> {
    let twin = &draft.origin.twin;
    let is_result = |variable: usize| {
        draft.body.iter().any(|other| other.defined_variable() == Some(variable) && twin.is_called_in(other))
    };
    comparison(statement, |side| twin.is_called_in(side) || side.all().filter_map(Node::variable).any(is_result))
}

pub fn argument(statement: &Node, position: usize) -> Option<&Node> {
    statement.expression()?.arguments().nth(position)
}

pub fn argument_mut(statement: &mut Node, position: usize) -> Option<&mut Node> {
    statement.children_mut().next()?.children_mut().filter(|child| child.role == Role::Argument).nth(position)
}

/// The exception that a statement expects.
pub fn expected_exception(statement: &Node) -> Option<&str> {
    if statement.kind == Kind::Try && statement.first(Kind::Block).is_some_and(ends_in_failure) {
        let caught = statement.first(Kind::Catch)?.first(Kind::Variable)?;
        return Some(&caught.target()?.ty);
    }
    // Such as `assertThrows` and `assertThatThrownBy`.
    let takes_code = |node: &Node| node.kind == Kind::Call && node.name().contains("Throw");
    if statement.contains(takes_code) { class_literal(statement) } else { None }
}

/// The class of the first `X.class` in a node.
pub fn class_literal(node: &Node) -> Option<&str> {
    let literal = node.all().find(|inner| inner.kind == Kind::Select && inner.name() == "class")?;
    Some(&literal.child(Role::Qualifier)?.target()?.ty)
}

fn ends_in_failure(block: &Node) -> bool {
    let Some(call) = block.children().next_back().and_then(Node::expression) else { return false };
    let condition = call.arguments().last().and_then(boolean_value);
    call.name() == "fail" || (call.name() == "assertTrue" && condition == Some(false))
}
