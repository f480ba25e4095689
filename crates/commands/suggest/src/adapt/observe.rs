//! The trial form of a draft, in which no check can stop the test, and what follows from running it.

use firsthand_project::Secrets;
use firsthand_worker::{OBSERVE, Part, Seen, Value};

use super::checks::{Comparison, argument, argument_mut, comparison, expected_exception, is_check};
use super::polish::tidy;
use super::{Draft, Form};
use crate::parts;
use crate::syntax::{Kind, Node, Role, make, simple_name, text_of};

/// These mean that we built the receiver or the arguments wrongly, and say nothing about the candidate.
const OUR_FAULT: [&str; 4] = [
    "java.lang.NullPointerException",
    "java.lang.ClassCastException",
    "java.lang.StackOverflowError",
    "java.lang.OutOfMemoryError",
];

#[derive(Debug)]
pub enum Verdict<'u> {
    Agrees(Draft<'u>),
    Differs { first: Difference, pinned: Option<Draft<'u>> },
    Unusable,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    /// The call, as source.
    pub call: String,
    pub expected: String,
    pub actual: String,
    /// Whether one of the two throws and the other does not.
    pub is_about_throwing: bool,
    /// Whether a secret is masked in the actual result, which then cannot be pinned.
    pub holds_secret: bool,
}

pub fn trial<'u>(draft: &Draft<'u>) -> Draft<'u> {
    let observed = |(number, statement): (usize, &Node)| {
        if !is_guarded(draft, statement) {
            return guarded_definition(draft, number, statement).unwrap_or_else(|| statement.clone());
        }
        let mut inner = statement.clone();
        let watch = |node: &mut Node, part: &str| {
            if node.kind != Kind::Null && !node.ty.is_empty() {
                node.replace(tell(number, part, node.clone()));
            }
        };
        if let Some(Comparison { expected, actual }) = compared(draft, statement) {
            expected.and_then(|at| argument_mut(&mut inner, at)).into_iter().for_each(|it| watch(it, "Expected"));
            argument_mut(&mut inner, actual).into_iter().for_each(|it| watch(it, "Actual"));
        } else {
            inner.edit(&mut |node| {
                let is_alone = matches!(node.kind, Kind::Statement | Kind::Lambda);
                let Some(call) = node.children_mut().find(|it| draft.origin.focus.is(it)) else { return };
                if call.ty.as_ref() != "void" {
                    watch(call, "Actual");
                } else if is_alone {
                    let receiver = call.receiver().filter(|it| it.variable().is_some()).cloned();
                    let state = make::statement(tell(number, "State", receiver.unwrap_or_else(|| make::string(""))));
                    let block = make::block(vec![make::statement(call.clone()), state], "");
                    if node.kind == Kind::Lambda {
                        node.children_mut().last().into_iter().for_each(|it| it.replace(block.clone()))
                    } else {
                        node.replace(block)
                    }
                }
            });
        }
        let handler = format!(" }} catch (Throwable firsthand) {{ {OBSERVE}.failed({number}, firsthand); }}");
        make::node(Kind::Try, "", parts!["try { ", inner, handler])
    };
    draft.with_body(draft.body.iter().enumerate().map(observed).collect())
}

/// If the call that gives a variable its value throws, the trial says so and ends.
fn guarded_definition(draft: &Draft<'_>, number: usize, statement: &Node) -> Option<Node> {
    let call = statement.definition()?.1.filter(|value| draft.origin.focus.is(value.bare()))?;
    let (declared, assignment) = match (statement.kind, &statement.symbol) {
        (Kind::Variable, Some(variable)) => (
            parts![make::declaration(None, statement.child(Role::Type)?.clone(), variable, None)],
            make::assignment(variable, call.clone()),
        ),
        _ => (Vec::new(), statement.clone()),
    };
    let handler = format!(" }} catch (Throwable firsthand) {{ {OBSERVE}.failed({number}, firsthand); return; }}");
    Some(make::node(Kind::Try, "", [declared, parts![" try { ", assignment, handler]].concat()))
}

pub fn tell(number: usize, part: &str, value: Node) -> Node {
    let ty = value.ty.clone();
    make::node(Kind::Other, &ty, parts![format!("{OBSERVE}.value({number}, \"{part}\", "), value, ")"])
}

/// What the trial of a draft has shown.
pub fn settle<'u>(draft: &Draft<'u>, seen: &[Seen], secrets: &Secrets) -> Verdict<'u> {
    let holds_secret = |number: usize| {
        let mut results =
            seen.iter().filter(|seen| seen.check == number && matches!(seen.part, Part::Actual | Part::State));
        results.any(|seen| seen.value.text.as_deref().is_some_and(|text| secrets.occur_in(text)))
    };
    let mut seen = seen.to_vec();
    for text in seen.iter_mut().filter_map(|seen| seen.value.text.as_mut()) {
        *text = secrets.mask(text);
    }
    let (mut body, mut differences, mut can_pin) = (Vec::new(), Vec::new(), true);
    for (number, statement) in draft.body.iter().enumerate() {
        let saw = |part: Part| seen.iter().rfind(|it| it.check == number && it.part == part).map(|it| &it.value);
        let call = statement.all().find(|node| draft.origin.focus.is(node));
        if let Some(thrown) = saw(Part::Exception) {
            let class = thrown.class.as_deref().unwrap_or_default();
            // Past a check that throws for the state it finds, the test means nothing.
            let Some(call) = call.filter(|_| !OUR_FAULT.contains(&class) && saw(Part::Actual).is_none()) else {
                return Verdict::Unusable;
            };
            let expected = expected_exception(statement).map(throws).or(saw(Part::Expected).map(shown));
            let expected = expected.unwrap_or_else(|| "no exception".to_owned());
            differences.push(Difference {
                call: text_of(call),
                expected,
                actual: throws(class),
                is_about_throwing: expected_exception(statement).is_none(),
                holds_secret: false,
            });
            can_pin &= matches!(statement.kind, Kind::Statement | Kind::Try | Kind::Variable);
            body.push(draft.origin.style.expecting(class, call.clone()));
            body.extend(
                draft.body.iter().skip((number + 1).max(draft.body.len().saturating_sub(draft.clean_up))).cloned(),
            );
            break;
        }
        match saw(Part::Failure) {
            None => body.push(statement.clone()),
            Some(_)
                if saw(Part::Equal).is_some() && statement.expression().is_some_and(|it| it.name() == "assertSame") =>
            {
                body.push(as_equality(statement));
            }
            Some(failure) => {
                let subject = compared(draft, statement).and_then(|it| argument(statement, it.actual)).or(call);
                let holds_secret = holds_secret(number);
                differences.push(Difference { holds_secret, ..difference(statement, subject, failure, &saw) });
                let can_be_pinned = |subject: &&Node| !holds_secret && subject.name() != "hashCode";
                let pins = subject.filter(can_be_pinned).and_then(|subject| pins(draft, statement, subject, &saw));
                can_pin &= pins.is_some();
                body.extend(pins.into_iter().flatten());
            }
        }
    }
    let mut settled = draft.with_body(body);
    tidy(&mut settled);
    match differences.into_iter().next() {
        None => Verdict::Agrees(settled),
        Some(first) => Verdict::Differs { first, pinned: can_pin.then_some(Draft { form: Form::Pinned, ..settled }) },
    }
}

type Saw<'s> = dyn Fn(Part) -> Option<&'s Value> + 's;

fn difference(statement: &Node, subject: Option<&Node>, failure: &Value, saw: &Saw<'_>) -> Difference {
    let exception = expected_exception(statement);
    let by_name = statement.expression().and_then(|call| match call.name() {
        "assertTrue" => Some("true"),
        "assertFalse" => Some("false"),
        "assertNull" => Some("null"),
        "assertNotNull" => Some("not null"),
        _ => None,
    });
    let expected = exception.map(throws).or(saw(Part::Expected).map(shown)).or(by_name.map(str::to_owned));
    let actual = saw(Part::Actual).map(shown).or(saw(Part::State).map(|_| "no exception".to_owned()));
    Difference {
        call: text_of(subject.unwrap_or(statement)),
        expected: expected.unwrap_or_else(|| text_of(statement)),
        actual: actual.unwrap_or_else(|| shown(failure)),
        is_about_throwing: exception.is_some(),
        holds_secret: false,
    }
}

/// The statements that expect what was seen.
fn pins(draft: &Draft<'_>, statement: &Node, subject: &Node, saw: &Saw<'_>) -> Option<Vec<Node>> {
    let style = &draft.origin.style;
    matches!(statement.kind, Kind::Statement | Kind::Try).then_some(())?;
    if let Some(actual) = saw(Part::Actual) {
        return Some(vec![style.equality(actual, subject.clone())?]);
    }
    let receiver = subject.receiver().filter(|it| it.variable().is_some())?;
    Some(vec![make::statement(subject.clone()), style.equality(saw(Part::State)?, receiver.clone())?])
}

fn is_guarded(draft: &Draft<'_>, statement: &Node) -> bool {
    statement.definition().is_none() && (is_check(statement) || draft.origin.focus.is_in(statement))
}

fn compared(draft: &Draft<'_>, statement: &Node) -> Option<Comparison> {
    let focus = &draft.origin.focus;
    let is_result = |id: usize| {
        draft.body.iter().any(|it| focus.is_in(it) && it.definition().is_some_and(|(other, _)| other == id))
    };
    comparison(statement, |side| focus.is_in(side) || side.all().filter_map(Node::variable).any(is_result))
}

fn as_equality(statement: &Node) -> Node {
    let mut changed = statement.clone();
    changed.edit(&mut |node| {
        if let Some(same) = node.symbol.clone().filter(|it| node.role == Role::Callee && it.name == "assertSame") {
            node.replace(make::static_method(&same.owner, "assertEquals", node.kind == Kind::Select));
        }
    });
    changed
}

fn throws(class: &str) -> String {
    simple_name(class).to_owned()
}

fn shown(value: &Value) -> String {
    match (value.class.as_deref(), &value.text) {
        (Some(crate::syntax::STRING), Some(text)) => make::quoted(text, '"'),
        (_, Some(text)) => text.clone(),
        (class, None) => format!("an instance of {}", simple_name(class.unwrap_or_default())),
    }
}
