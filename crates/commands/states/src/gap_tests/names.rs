//! What the test for a gap is called, and what its comment says.

use firsthand_testwriter::syntax::{capitalised, words};

use crate::model::{Machine, State, StateKind, Transition};

const MAX_NAME_WORDS: usize = 7;
/// Each comes before those that are a part of it.
const OPERATOR_WORDS: [(&str, &str); 10] = [
    ("!=", " not "),
    ("≠", " not "),
    ("==", " is "),
    (">=", " from "),
    ("<=", " up to "),
    ("=", " is "),
    (">", " above "),
    ("<", " below "),
    ("!", " not "),
    ("-", " minus "),
];

/// `popThrowsWhenEmpty`.
pub fn test_name(method: &str, machine: &Machine, gap: &Transition) -> String {
    let ending = if machine.states[gap.to].kind == StateKind::Exception { "Throws" } else { "" };
    format!("{method}{ending}When{}", in_name(&machine.states[gap.from]))
}

pub fn comment(machine: &Machine, gap: &Transition) -> String {
    let target = &machine.states[gap.to];
    let effect = match target.kind {
        StateKind::Exception => format!("throws {}", target.name),
        _ if gap.from == gap.to => "leaves that as it is".to_owned(),
        _ => format!("leads to {}", target.name),
    };
    format!("Where {}, {} {effect}.", machine.states[gap.from].name, gap.method)
}

/// `Full` for `isFull()`, and `SizeAbove1` for `size() > 1`.
fn in_name(state: &State) -> String {
    let facts: Vec<Vec<String>> = state.name.split(", ").map(spelled).collect();
    let name: String = facts.join(&"And".to_owned()).into_iter().take(MAX_NAME_WORDS).collect();
    name.trim_end_matches("And").to_owned()
}

/// One fact of a state, as capitalised words.
fn spelled(fact: &str) -> Vec<String> {
    let mut text = fact.rsplit(": ").next().unwrap_or(fact).to_owned();
    for (operator, word) in OPERATOR_WORDS {
        text = text.replace(operator, word);
    }
    let mut spelled = Vec::new();
    for part in text.split(|letter: char| !letter.is_ascii_alphanumeric()) {
        let mut of_part = if part.contains(char::is_lowercase) { words(part) } else { vec![part.to_lowercase()] };
        if of_part.len() > 1 && ["is", "get"].contains(&of_part[0].as_str()) {
            of_part.remove(0);
        }
        spelled.extend(of_part.iter().filter(|word| !word.is_empty()).map(|word| capitalised(word)));
    }
    spelled
}
