//! Whether one jump can stand for one condition, and which way round.

use std::ops::Range;

use crate::bytecode::{Comparison, Relation, Value};
use crate::source::{Condition, Ending, Form, Tokens};

/// Kotlin's inline functions that are the negation of one call.
pub(super) const NEGATIONS: [[&str; 2]; 2] = [["isNotEmpty", "isEmpty"], ["isNotBlank", "isBlank"]];

/// How well an operand of the source agrees with one of the bytecode.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Agreement {
    Differs,
    Possible,
    SameName,
}

/// Whether the condition holds when the jump is taken. `None` if the jump is not the condition's.
pub(super) fn holds_on_jump(jump: &Comparison, condition: &Condition, source: &Tokens<'_>) -> Option<bool> {
    let tokens = condition.tokens.clone();
    let is_true_on_jump = jump.relation.agrees_with(Relation::NotEqual).filter(|_| jump.right == Value::Zero);
    let is_equal_on_jump = jump.relation.agrees_with(Relation::Equal);
    let agrees = |value: &Value| is_enough(&[agreement(value, source.ending(tokens.clone()), source)], source);
    match condition.form {
        Form::Comparison { operator, relation } => {
            let sides = [source.ending(tokens.start..operator), source.ending(operator + 1..tokens.end)];
            let fits = sides_agree(jump, sides, source)
                || (relation.is_equality() && sides_agree(jump, [sides[1], sides[0]], source));
            jump.relation.agrees_with(relation).filter(|_| fits)
        }
        Form::TypeTest { keyword } => {
            let is_negated = source.text_before(keyword) == "!";
            let is_instance = is_true_on_jump.filter(|_| tests_type(&jump.left, keyword + 1..tokens.end, source))?;
            Some(is_instance != is_negated)
        }
        Form::Boolean if is_inlined_negation(&jump.left, source.ending(tokens.clone()), source) => {
            is_true_on_jump.map(|is_true| !is_true)
        }
        Form::Boolean if asks_whether_initialized(&tokens, source) => {
            let property = agreement(&jump.left, Ending::Name(source.text(tokens.end - 3)), source);
            let fits = jump.right == Value::Null && property == Agreement::SameName;
            is_equal_on_jump.filter(|_| fits).map(|is_null| !is_null)
        }
        Form::Boolean => is_true_on_jump.filter(|_| agrees(&jump.left)),
        Form::Nullable => is_equal_on_jump.filter(|_| jump.right == Value::Null && agrees(&jump.left)),
        Form::Iterable if matches!(&jump.left, Value::Call(name) if name == "hasNext") => is_true_on_jump,
        Form::Iterable => jump.relation.agrees_with(Relation::Less).filter(|_| walks_array(jump)),
        Form::WhenValue if source.text(tokens.start) == "null" => {
            is_equal_on_jump.filter(|_| jump.right == Value::Null)
        }
        Form::WhenValue => is_equal_on_jump.filter(|_| agrees(&jump.right)),
    }
}

/// Kotlin has many jumps that its source does not show, so there a name must vouch for the pair.
fn is_enough(agreements: &[Agreement], source: &Tokens<'_>) -> bool {
    !agreements.contains(&Agreement::Differs) && (!source.is_kotlin() || agreements.contains(&Agreement::SameName))
}

fn sides_agree(jump: &Comparison, [left, right]: [Ending<'_>; 2], source: &Tokens<'_>) -> bool {
    // ECJ and Kotlin compile `a == true` as `a`, and that is the other way round.
    if jump.right == Value::Zero && jump.is_boolean && right != Ending::Literal("false") {
        return false;
    }
    is_enough(&[agreement(&jump.left, left, source), agreement(&jump.right, right, source)], source)
}

fn agreement(value: &Value, ending: Ending<'_>, source: &Tokens<'_>) -> Agreement {
    let same_name = |is_same: bool| if is_same { Agreement::SameName } else { Agreement::Differs };
    let possible = |is_possible: bool| if is_possible { Agreement::Possible } else { Agreement::Differs };
    match (value, ending) {
        (Value::Null, Ending::Literal("null")) => Agreement::Possible,
        (Value::Null, _) | (_, Ending::Literal("null")) => Agreement::Differs,
        (Value::Zero, Ending::Literal(literal)) => possible(["0", "false", r"'\0'", r"'\u0000'"].contains(&literal)),
        (Value::Zero, _) => possible(matches!(ending, Ending::Name(_))),
        (Value::Unknown, _) => Agreement::Possible,
        (Value::Constant, _) => possible(!matches!(ending, Ending::Call(_) | Ending::ArrayElement)),
        (Value::InstanceOf(_), _) | (_, Ending::Literal(_)) => Agreement::Differs,
        (_, Ending::Other) => Agreement::Possible,
        (Value::Unnamed, Ending::Name(_)) | (Value::ArrayElement, Ending::ArrayElement) => Agreement::Possible,
        // The source spells out the unboxing that was looked through.
        (_, Ending::Call(name)) if name.ends_with("Value") && *value != Value::Call(name.to_owned()) => {
            Agreement::Possible
        }
        // A class literal such as `int.class` is a field, and Java names the field of a singleton.
        (Value::Field(_), Ending::Name("class" | "INSTANCE")) => Agreement::Possible,
        (Value::Parameter(variable) | Value::Local(variable) | Value::Field(variable), Ending::Name(name)) => {
            same_name(as_written(variable) == name)
        }
        (Value::Call(method), _) if method.starts_with("access$") && !source.is_kotlin() => Agreement::Possible,
        (Value::Call(method), Ending::Call(name)) => same_name(as_written(method) == name),
        (Value::Call(method), Ending::Name(name)) => {
            same_name(source.is_kotlin() && is_getter(as_written(method), name))
        }
        (Value::Call(_), Ending::ArrayElement) => possible(source.is_kotlin()),
        _ => Agreement::Differs,
    }
}

/// Without what compilers add to the names of captured variables, receivers, accessors and internal members.
pub(super) fn as_written(name: &str) -> &str {
    let name = name.strip_prefix("val$").or(name.strip_prefix("access$")).unwrap_or(name);
    name.split(['$', '-']).find(|part| !part.is_empty()).unwrap_or(name)
}

pub(super) fn is_getter(method: &str, property: &str) -> bool {
    method == property || method.strip_prefix("get").is_some_and(|rest| rest.eq_ignore_ascii_case(property))
}

fn is_inlined_negation(value: &Value, ending: Ending<'_>, source: &Tokens<'_>) -> bool {
    matches!((ending, value), (Ending::Call(written), Value::Call(called))
        if source.is_kotlin() && NEGATIONS.contains(&[written, called]))
}

/// Kotlin's `::name.isInitialized`.
fn asks_whether_initialized(tokens: &Range<usize>, source: &Tokens<'_>) -> bool {
    tokens.len() >= 4 && source.text(tokens.end - 4) == "::" && source.text(tokens.end - 1) == "isInitialized"
}

/// A record pattern, a nullable type and a guard test more than the class.
fn tests_type(value: &Value, written: Range<usize>, source: &Tokens<'_>) -> bool {
    let Value::InstanceOf(class) = value else { return false };
    let is_nullable = source.is_kotlin() && source.text(written.end - 1) == "?";
    let mut texts = written.map(|at| source.text(at));
    !is_nullable && !texts.clone().any(|text| text == "(") && texts.any(|text| text == class)
}

/// The compiler's index, and its copy of the length.
fn walks_array(jump: &Comparison) -> bool {
    jump.left == Value::Unnamed && jump.right == Value::Unnamed
}
