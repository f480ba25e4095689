//! Which results get a variable, and which are written where they are used.

use super::{Assertion, TestStatement};
use crate::{Member, Value};

/// A longer expression reads better under a name.
const MAX_LENGTH: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Nothing uses its result.
    Statement,
    Variable,
    Inline,
}

pub fn forms(lines: &[TestStatement]) -> Vec<Form> {
    let mut users = vec![Vec::new(); lines.len()];
    for (at, line) in lines.iter().enumerate() {
        let compared = line.assertion.iter().filter_map(|assertion| match assertion {
            Assertion::Equal(value) | Assertion::NotSame(value) => Some(value),
            _ => None,
        });
        line.call.operands().chain(compared).flat_map(Value::results).for_each(|used| users[used].push(at));
    }
    // A line that needs no variable can move down to its user. Any other must not pass one that stays.
    let mut is_free = vec![false; lines.len()];
    let (mut forms, mut lengths) = (Vec::new(), Vec::<usize>::new());
    for (at, line) in lines.iter().enumerate() {
        let used = || line.call.operands().flat_map(Value::results);
        let inside = used().filter(|it| forms[*it] == Form::Inline).map(|it| lengths[it].saturating_sub(8));
        lengths.push(line.call.to_string().len() + inside.sum::<usize>());
        let is_constant = line.call.member.is_field() && line.call.receiver.is_none();
        let fits = match users[at][..] {
            _ if line.typing.is_none() || line.assertion.is_some() => false,
            [] => false,
            _ if is_constant => true,
            [user] => lengths[at] <= MAX_LENGTH && can_stand_in(line, at, &lines[user]),
            _ => false,
        };
        is_free[at] = fits && used().all(|it| is_free[it]);
        forms.push(match fits {
            true => Form::Inline,
            // Neither a lambda nor a field is a statement.
            false if users[at].is_empty() && (line.assertion.is_some() || is_statement(line)) => Form::Statement,
            false => Form::Variable,
        });
    }
    for at in (0..lines.len()).filter(|at| !is_free[*at]) {
        if forms[at] == Form::Inline && !is_free[at + 1..users[at][0]].iter().all(|it| *it) {
            forms[at] = Form::Variable;
        }
    }
    forms
}

fn is_statement(TestStatement { call, .. }: &TestStatement) -> bool {
    ![Member::STUB, Member::VALUE].contains(&&*call.member.name)
        && (!call.member.is_field() || !call.arguments.is_empty())
}

fn can_stand_in(line: &TestStatement, at: usize, user: &TestStatement) -> bool {
    let is_receiver = user.call.receiver == Some(Value::Result(at));
    let is_inferred = line.typing.as_ref().is_some_and(|it| it.is_inferred);
    let is_compared = !user.call.operands().flat_map(Value::results).any(|it| it == at);
    // The exception that is expected has to come from the call itself.
    let may_throw_instead = matches!(user.assertion, Some(Assertion::Throws(_)));
    let is_changed = is_receiver && user.assertion.is_none() && user.call.member.is_field();
    let is_stub = [line, user].iter().any(|it| it.call.member.name == Member::STUB);
    !(is_stub || is_compared || may_throw_instead || is_changed || (is_receiver && is_inferred))
}
