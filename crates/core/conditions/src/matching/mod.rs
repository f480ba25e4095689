//! Pairs the conditional jumps of a method with the conditions of its source.
//!
//! A jump fits a condition in whose statement it lies, if operator and operands agree. Where several fit each other,
//! they are paired in order, and only if there are as many of each. Any other jump stays without words.

mod fit;
mod vocabulary;

use std::ops::{Range, RangeInclusive};

use self::fit::holds_on_jump;
pub use self::vocabulary::Vocabulary;
use crate::bytecode::Comparison;
use crate::source::{Condition, Form, Tokens};

/// How many lines a statement may reach beyond the line of one of its jumps.
const MAX_STATEMENT_LINES: u32 = 30;
/// A method with more is generated, and pairing takes the square of their number.
const MAX_JUMPS: usize = 1000;

#[derive(Debug, Clone, PartialEq)]
pub struct Jump {
    pub line: u32,
    pub comparison: Comparison,
    /// Whether the tests ever made it jump, and ever made it go on.
    pub has_jumped: bool,
    pub has_fallen_through: bool,
}

/// What the source says of a jump.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    pub tokens: Range<usize>,
    pub form: Form,
    /// Whether the condition holds when the jump is taken. To hold is to be null for [`Form::Nullable`], and to have
    /// another element for [`Form::Iterable`].
    pub holds_on_jump: bool,
}

/// One for each of a method's jumps, which are in the order of its code.
pub fn outcomes_of(jumps: &[Jump], source: &Tokens<'_>) -> Vec<Option<Outcome>> {
    let mut outcomes = vec![None; jumps.len()];
    let lines = || jumps.iter().map(|jump| jump.line);
    let Some((first, last)) = lines().min().zip(lines().max()).filter(|_| jumps.len() <= MAX_JUMPS) else {
        return outcomes;
    };
    let nearby = source.on_lines(first.saturating_sub(MAX_STATEMENT_LINES)..=last + MAX_STATEMENT_LINES);
    let conditions = source.conditions(nearby);
    let lines_of_conditions: Vec<_> = conditions.iter().map(|condition| lines_of(&condition.tokens, source)).collect();
    let fitting = |jump: &Jump| -> Vec<usize> {
        let in_reach = (0..conditions.len()).filter(|at| lines_of_conditions[*at].contains(&jump.line));
        in_reach.filter(|at| holds_on_jump(&jump.comparison, &conditions[*at], source).is_some()).collect()
    };
    let candidates: Vec<_> = jumps.iter().map(fitting).collect();

    for group in groups(&candidates) {
        let pairs = || group.jumps.iter().copied().zip(group.conditions.iter().copied());
        if group.jumps.len() != group.conditions.len() || !pairs().all(|(jump, at)| candidates[jump].contains(&at)) {
            continue;
        }
        for (jump, at) in pairs() {
            let condition = &conditions[at];
            if !is_decided_earlier(condition, &jumps[..jump], &lines_of_conditions[at], source) {
                let holds = holds_on_jump(&jumps[jump].comparison, condition, source);
                let Condition { tokens, form } = condition.clone();
                outcomes[jump] = holds.map(|holds_on_jump| Outcome { tokens, form, holds_on_jump });
            }
        }
    }
    outcomes
}

/// Those that the code of an expression can have. javac often leaves a jump on the first line of its statement.
fn lines_of(tokens: &Range<usize>, source: &Tokens<'_>) -> RangeInclusive<u32> {
    let first = (0..=tokens.start).rev().find(|at| source.is_first_of_statement(*at)).unwrap_or(0);
    source.line(first)..=source.line(tokens.end - 1)
}

/// In `a?.b == c`, a null `a` can decide the condition without its own jump.
fn is_decided_earlier(
    condition: &Condition,
    before: &[Jump],
    lines: &RangeInclusive<u32>,
    source: &Tokens<'_>,
) -> bool {
    let was_null = |jump: &Jump| {
        let jumps_on_null = jump.comparison.relation == crate::Relation::Equal;
        jump.comparison.is_null_check() && if jumps_on_null { jump.has_jumped } else { jump.has_fallen_through }
    };
    condition.tokens.clone().any(|at| source.text(at) == "?.")
        && before.iter().any(|jump| lines.contains(&jump.line) && was_null(jump))
}

/// Jumps and conditions that fit each other, and no others. Both ascend.
#[derive(Default)]
struct Group {
    jumps: Vec<usize>,
    conditions: Vec<usize>,
}

/// `candidates` has, for each jump, the conditions that it fits.
fn groups(candidates: &[Vec<usize>]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for (jump, conditions) in candidates.iter().enumerate() {
        let mut joined = Group { jumps: vec![jump], conditions: conditions.clone() };
        for rival in groups.extract_if(.., |group| group.conditions.iter().any(|at| conditions.contains(at))) {
            joined.jumps.extend(rival.jumps);
            joined.conditions.extend(rival.conditions);
        }
        joined.jumps.sort_unstable();
        joined.conditions.sort_unstable();
        joined.conditions.dedup();
        groups.push(joined);
    }
    groups
}
