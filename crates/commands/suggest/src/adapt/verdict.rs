//! What the trial of a draft has shown: the candidate agrees with its twin, or differs in a way that may be pinned.

use firsthand_project::Secrets;
use firsthand_testwriter::syntax::{Kind, Node, Role, STRING, make, simple_name, text_of};
use firsthand_worker::{Observation, Part, Value};

use super::checks::{argument, comparison_in, expected_exception};
use super::draft::{Draft, Form};
use super::tidy::tidy;

/// These mean that we built the receiver or the arguments wrongly, and say nothing about the candidate.
const OUR_FAULT: [&str; 4] = [
    "java.lang.NullPointerException",
    "java.lang.ClassCastException",
    "java.lang.StackOverflowError",
    "java.lang.OutOfMemoryError",
];
const NO_EXCEPTION: &str = "no exception";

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

pub fn verdict<'u>(draft: &Draft<'u>, seen: &[Observation], secrets: &Secrets) -> Verdict<'u> {
    let mut body = Vec::new();
    let mut first_difference = None;
    let mut can_pin = true;
    for (number, statement) in draft.body.iter().enumerate() {
        let observed = Observed::of(number, seen, secrets);
        let twin_call = draft.origin.twin.first_call_in(statement);
        if let Some(thrown) = observed.get(Part::Exception) {
            let exception = thrown.class.as_deref().unwrap_or_default();
            // Past a check that throws for the state it finds, the test means nothing.
            let Some(call) = twin_call else { return Verdict::Unusable };
            if OUR_FAULT.contains(&exception) || observed.get(Part::Actual).is_some() {
                return Verdict::Unusable;
            }
            first_difference.get_or_insert(difference_by_throwing(statement, call, exception, &observed));
            can_pin &= matches!(statement.kind, Kind::Statement | Kind::Try | Kind::Variable);
            body.push(draft.origin.style.expecting(exception, call.clone()));
            let clean_up_start = draft.body.len().saturating_sub(draft.clean_up);
            body.extend_from_slice(&draft.body[clean_up_start.max(number + 1)..]);
            break;
        }
        let Some(failure) = observed.get(Part::Failure) else {
            body.push(statement.clone());
            continue;
        };
        let asserts_same = statement.expression().is_some_and(|call| call.name() == "assertSame");
        if asserts_same && observed.get(Part::Equal).is_some() {
            body.push(as_equality(statement));
            continue;
        }
        let compared = comparison_in(draft, statement).and_then(|comparison| argument(statement, comparison.actual));
        let subject = compared.or(twin_call);
        first_difference.get_or_insert(difference_by_failing(statement, subject, failure, &observed));
        match subject.and_then(|subject| pinned_check(draft, statement, subject, &observed)) {
            Some(statements) => body.extend(statements),
            None => can_pin = false,
        }
    }
    let mut draft = draft.with_body(body);
    tidy(&mut draft);
    match first_difference {
        None => Verdict::Agrees(draft),
        Some(first) => Verdict::Differs { first, pinned: can_pin.then_some(Draft { form: Form::Pinned, ..draft }) },
    }
}

/// What one statement has reported, with secrets masked.
struct Observed {
    reports: Vec<Observation>,
    /// In the actual result or state.
    holds_secret: bool,
}

impl Observed {
    fn of(number: usize, seen: &[Observation], secrets: &Secrets) -> Self {
        let mut reports: Vec<Observation> = seen.iter().filter(|report| report.check == number).cloned().collect();
        let mut holds_secret = false;
        for report in &mut reports {
            if let Some(text) = &mut report.value.text {
                holds_secret |= matches!(report.part, Part::Actual | Part::State) && secrets.occur_in(text);
                *text = secrets.mask(text);
            }
        }
        Self { reports, holds_secret }
    }

    /// The last, where a loop has given several.
    fn get(&self, part: Part) -> Option<&Value> {
        self.reports.iter().rfind(|report| report.part == part).map(|report| &report.value)
    }
}

fn difference_by_throwing(statement: &Node, call: &Node, exception: &str, observed: &Observed) -> Difference {
    Difference {
        call: text_of(call),
        expected: expectation(statement, observed).unwrap_or_else(|| NO_EXCEPTION.to_owned()),
        actual: simple_name(exception).to_owned(),
        is_about_throwing: expected_exception(statement).is_none(),
        holds_secret: false,
    }
}

fn difference_by_failing(statement: &Node, subject: Option<&Node>, failure: &Value, observed: &Observed) -> Difference {
    let actual = match observed.get(Part::Actual) {
        Some(value) => shown(value),
        None if observed.get(Part::State).is_some() => NO_EXCEPTION.to_owned(),
        None => shown(failure),
    };
    Difference {
        call: text_of(subject.unwrap_or(statement)),
        expected: expectation(statement, observed).unwrap_or_else(|| expectation_by_source(statement)),
        actual,
        is_about_throwing: expected_exception(statement).is_some(),
        holds_secret: observed.holds_secret,
    }
}

/// The exception that a statement expects, or else the value.
fn expectation(statement: &Node, observed: &Observed) -> Option<String> {
    match expected_exception(statement) {
        Some(exception) => Some(simple_name(exception).to_owned()),
        None => observed.get(Part::Expected).map(shown),
    }
}

fn expectation_by_source(statement: &Node) -> String {
    match statement.expression().map(Node::name) {
        Some("assertTrue") => "true".to_owned(),
        Some("assertFalse") => "false".to_owned(),
        Some("assertNull") => "null".to_owned(),
        Some("assertNotNull") => "not null".to_owned(),
        _ => text_of(statement),
    }
}

/// The statements that expect what was seen. `None` if that cannot or must not be pinned.
fn pinned_check(draft: &Draft<'_>, statement: &Node, subject: &Node, observed: &Observed) -> Option<Vec<Node>> {
    let is_replaceable = matches!(statement.kind, Kind::Statement | Kind::Try);
    if !is_replaceable || observed.holds_secret || subject.name() == "hashCode" {
        return None;
    }
    let style = &draft.origin.style;
    if let Some(actual) = observed.get(Part::Actual) {
        return Some(vec![style.equality(actual, subject.clone())?]);
    }
    let receiver = subject.receiver().filter(|receiver| receiver.variable().is_some())?;
    Some(vec![make::statement(subject.clone()), style.equality(observed.get(Part::State)?, receiver.clone())?])
}

/// With `assertEquals` for `assertSame`.
fn as_equality(statement: &Node) -> Node {
    let mut changed = statement.clone();
    changed.edit(&mut |node| {
        if node.role == Role::Callee
            && let Some(callee) = &node.symbol
            && callee.name == "assertSame"
        {
            node.replace(make::static_method(&callee.owner, "assertEquals", node.kind == Kind::Select));
        }
    });
    changed
}

fn shown(value: &Value) -> String {
    let class = value.class.as_deref().unwrap_or_default();
    match &value.text {
        Some(text) if class == STRING => make::quoted(text, '"'),
        Some(text) => text.clone(),
        None => format!("an instance of {}", simple_name(class)),
    }
}
