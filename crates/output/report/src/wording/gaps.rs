//! What one gap lacks, and what a test must do to close it.

use firsthand_analysis::{Gap, Missing, SurvivingChange};

use crate::phrase::{Phrase, some_of};
use crate::text::count;

const LINES_SHOWN: usize = 3;

/// "`owner == null` was never true".
pub fn describe_gap(gap: &Gap) -> Phrase {
    let source = Phrase::source;
    match &gap.missing {
        Missing::Method => "never ran".into(),
        Missing::Branches { missed, total } => format!("{missed} of {} never ran", count(*total, "branch")).into(),
        Missing::Value { condition, value } => source(condition) + format!(" was never {value}"),
        Missing::Null { operand, is_null: true } => source(operand) + " was never null",
        Missing::Null { operand, is_null: false } => source(operand) + " was always null",
        Missing::Element { iterable, has_element } => {
            let problem = if *has_element { " was always empty" } else { " was never empty, and never ran to its end" };
            Phrase::from("the loop over ") + source(iterable) + problem
        }
        // Another case may have fallen through into its code.
        Missing::Case { labels } if gap.lines.is_empty() || !is_label(labels) => case(labels) + " was never chosen",
        Missing::Case { labels } => case(labels) + " never ran",
        Missing::OtherValue { switch } => source(switch) + " never had a value without a case",
        Missing::Catch { clause: Some(clause), .. } => source(clause) + " never ran",
        Missing::Catch { class, clause: None } => Phrase::from("the catch of ") + source(class) + " never ran",
        Missing::Lambda { source: Some(lambda) } => source(lambda) + " never ran",
        Missing::Lambda { source: None } => "a lambda never ran".into(),
        Missing::Lines => format!("{} never ran", numbered(&gap.lines)).into(),
        Missing::Survivor(SurvivingChange { edit, description, .. }) => match edit {
            Some([call, after]) if after.is_empty() => Phrase::from("no test fails without ") + source(call),
            Some([before, after]) => Phrase::from("no test fails if ") + source(before) + " becomes " + source(after),
            None => Phrase::from("a mutant survived: ") + source(description),
        },
    }
}

/// What completes "a test that".
pub(super) fn goal(gap: &Gap) -> Phrase {
    let source = Phrase::source;
    let line = gap.line.map(|line| format!(" at line {line}")).unwrap_or_default();
    match &gap.missing {
        Missing::Value { condition, value } => Phrase::from("makes ") + source(condition) + format!(" {value}"),
        Missing::Null { operand, is_null: true } => Phrase::from("makes ") + source(operand) + " null",
        Missing::Null { operand, is_null: false } => Phrase::from("gives ") + source(operand) + " a value",
        Missing::Element { iterable, has_element: true } => Phrase::from("gives ") + source(iterable) + " an element",
        Missing::Element { iterable, has_element: false } => Phrase::from("gets past the end of ") + source(iterable),
        Missing::Case { labels } => Phrase::from("chooses ") + case(labels),
        Missing::OtherValue { switch } => Phrase::from("gives ") + source(switch) + " another value",
        Missing::Catch { class, .. } => Phrase::from("provokes the ") + source(class),
        Missing::Lambda { .. } => format!("runs the lambda{line}").into(),
        _ if gap.lines.is_empty() => format!("takes the other way{line}").into(),
        _ => format!("reaches {}", numbered(&gap.lines)).into(),
    }
}

/// Java's labels say what they are, and Kotlin's are bare values.
fn is_label(labels: &str) -> bool {
    labels.starts_with("case ") || labels.starts_with("default")
}

fn case(labels: &str) -> Phrase {
    Phrase::from(if is_label(labels) { "" } else { "the case " }) + Phrase::source(labels)
}

/// `lines 4, 5, 6 and 2 more`.
pub(super) fn numbered(lines: &[u32]) -> String {
    let numbers = some_of(lines.iter().map(u32::to_string), LINES_SHOWN);
    format!("{} {numbers}", if lines.len() == 1 { "line" } else { "lines" })
}
