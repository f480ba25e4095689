//! The user's choice of mutants, by PIT's names.

use crate::filters::AvoidedCall;
use crate::operator::Operator;
use crate::operators::{GROUPS, OPERATORS, STANDARD};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Selection {
    /// In the order of [`OPERATORS`].
    pub(crate) operators: Vec<Operator>,
    /// Besides logging.
    pub(crate) avoided_calls: Vec<AvoidedCall>,
}

impl Default for Selection {
    fn default() -> Self {
        Self::new(&[], &[]).expect("the standard group has operators")
    }
}

impl Selection {
    /// Each of the `mutators` is an operator or a group. One after a `-` is taken from the others, or from the standard
    /// group if there are no others. The error is a message for the user.
    pub fn new(mutators: &[String], avoided_calls: &[String]) -> Result<Self, String> {
        let mut added = Vec::new();
        let mut removed = Vec::new();
        for name in mutators {
            match name.trim().strip_prefix('-') {
                Some(name) => removed.extend(operators_named(name)?),
                None => added.extend(operators_named(name.trim())?),
            }
        }
        if added.is_empty() {
            added = operators_named(STANDARD)?;
        }
        let mut operators = OPERATORS.to_vec();
        operators.retain(|operator| added.contains(operator) && !removed.contains(operator));
        if operators.is_empty() {
            return Err(format!("the mutators {} leave no operator; take out fewer", mutators.join(",")));
        }
        let parse = |text: &String| text.parse().map_err(|advice| format!("cannot avoid calls to `{text}`; {advice}"));
        Ok(Self { operators, avoided_calls: avoided_calls.iter().map(parse).collect::<Result<_, _>>()? })
    }
}

/// Never empty.
fn operators_named(name: &str) -> Result<Vec<Operator>, String> {
    if let Some(operator) = OPERATORS.iter().find(|operator| operator.name.eq_ignore_ascii_case(name)) {
        return Ok(vec![*operator]);
    }
    let Some(group) = GROUPS.iter().find(|group| group.name.eq_ignore_ascii_case(name)) else {
        let operators = OPERATORS.iter().map(|operator| operator.name.to_uppercase());
        let names = Vec::from_iter(GROUPS.iter().map(|group| group.name.to_owned()).chain(operators));
        return Err(format!("Firsthand has no mutator `{name}`; choose from {}", names.join(", ")));
    };
    let members: Result<Vec<_>, _> = group.members.iter().map(|member| operators_named(member)).collect();
    Ok(members?.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(mutators: &str) -> Result<Vec<&'static str>, String> {
        let selection = Selection::new(&Vec::from_iter(mutators.split(',').map(str::to_owned)), &[])?;
        Ok(selection.operators.iter().map(|operator| operator.name).collect())
    }

    #[test]
    fn names_are_pits_or_ours_in_any_case_and_a_minus_takes_some_out() {
        assert_eq!(chosen("MATH, invert_negs,math").unwrap(), ["invert_negatives", "math"]);
        assert_eq!(chosen("-TRUE_RETURNS,RETURNS,-false_returns").unwrap().len(), 3);
        assert_eq!(chosen("-MATH").unwrap().len(), Selection::default().operators.len() - 1);
        assert!(chosen("MATH,-MATH").unwrap_err().contains("leave no operator"));
        assert!(chosen("INLINE_CONSTS").unwrap_err().contains("no mutator `INLINE_CONSTS`; choose from STANDARD, "));
    }

    #[test]
    fn the_group_of_all_has_every_operator_and_every_group_is_known() {
        assert_eq!(chosen("ALL").unwrap().len(), OPERATORS.len());
        assert!(GROUPS.iter().all(|group| chosen(group.name).is_ok()));
    }
}
