//! The form in which a draft is tried: no check can stop it, and each reports what it compared.

use firsthand_testwriter::parts;
use firsthand_testwriter::syntax::{Kind, Node, Role, make};
use firsthand_worker::OBSERVE;

use super::checks::{Comparison, argument_mut, comparison_in, is_check};
use super::draft::Draft;
use super::origin::Twin;

/// Each statement reports under its position in the body.
pub fn instrumented<'u>(draft: &Draft<'u>) -> Draft<'u> {
    let twin = &draft.origin.twin;
    let mut body = Vec::new();
    for (number, statement) in draft.body.iter().enumerate() {
        if statement.definition().is_some() {
            body.push(instrumented_definition(statement, number, twin).unwrap_or_else(|| statement.clone()));
        } else if is_check(statement) || twin.is_called_in(statement) {
            body.push(instrumented_check(draft, statement, number));
        } else {
            body.push(statement.clone());
        }
    }
    draft.with_body(body)
}

/// An expression that gives the same value, and reports it. `part` is the name of a [`firsthand_worker::Part`].
pub fn reported(number: usize, part: &str, value: Node) -> Node {
    let ty = value.ty.clone();
    make::node(Kind::Other, &ty, parts![format!("{OBSERVE}.value({number}, \"{part}\", "), value, ")"])
}

fn instrumented_check(draft: &Draft<'_>, statement: &Node, number: usize) -> Node {
    let mut check = statement.clone();
    if let Some(Comparison { expected, actual }) = comparison_in(draft, statement) {
        if let Some(expected) = expected.and_then(|position| argument_mut(&mut check, position)) {
            report(number, "Expected", expected);
        }
        if let Some(actual) = argument_mut(&mut check, actual) {
            report(number, "Actual", actual);
        }
    } else {
        check.edit(&mut |node| report_twin_call_below(node, number, &draft.origin.twin));
    }
    let handler = format!(" }} catch (Throwable firsthand) {{ {OBSERVE}.failed({number}, firsthand); }}");
    make::node(Kind::Try, "", parts!["try { ", check, handler])
}

/// Reports the call's result, or if it has none, the state in which it leaves its receiver.
fn report_twin_call_below(parent: &mut Node, number: usize, twin: &Twin) {
    let Some(call) = parent.children_mut().find(|child| twin.is_called_by(child)) else { return };
    if &*call.ty != "void" {
        return report(number, "Actual", call);
    }
    let receiver = match call.receiver() {
        Some(receiver) if receiver.variable().is_some() => receiver.clone(),
        _ => make::string(""),
    };
    let statements = vec![make::statement(call.clone()), make::statement(reported(number, "State", receiver))];
    let block = make::block(statements, "");
    if parent.kind == Kind::Statement {
        parent.replace(block);
    } else if parent.kind == Kind::Lambda
        && let Some(body) = parent.children_mut().last()
    {
        body.replace(block);
    }
}

fn report(number: usize, part: &str, value: &mut Node) {
    if value.kind != Kind::Null && !value.ty.is_empty() {
        value.replace(reported(number, part, value.clone()));
    }
}

/// If the twin's call that gives a variable its value throws, the trial says so and ends. `None` for any other value.
fn instrumented_definition(statement: &Node, number: usize, twin: &Twin) -> Option<Node> {
    let call = statement.defined_value().filter(|value| twin.is_called_by(value.bare()))?;
    let mut parts = Vec::new();
    let mut assignment = statement.clone();
    if statement.kind == Kind::Variable
        && let Some(variable) = &statement.symbol
    {
        parts.push(make::declaration(None, statement.child(Role::Type)?.clone(), variable, None).into());
        assignment = make::assignment(variable, call.clone());
    }
    let handler = format!(" }} catch (Throwable firsthand) {{ {OBSERVE}.failed({number}, firsthand); return; }}");
    parts.extend(parts![" try { ", assignment, handler]);
    Some(make::node(Kind::Try, "", parts))
}
