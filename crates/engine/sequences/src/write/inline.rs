//! Which results get a variable, and which are written where they are used.

use super::test_case::{Assertion, TestCase, TestStatement};
use crate::model::{Call, Member, Value};

/// A longer expression reads better under a name.
const MAX_INLINE_LENGTH: usize = 64;
/// About what a reference to a result takes in the text of a call.
const LENGTH_OF_REFERENCE: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Nothing uses its result.
    Statement,
    Variable,
    Inline,
}

/// One for each statement.
pub fn forms(sequence: &[TestStatement]) -> Vec<Form> {
    let users = users_of_each(sequence);
    let mut forms = Vec::new();
    let mut lengths: Vec<usize> = Vec::new();
    for (position, statement) in sequence.iter().enumerate() {
        let inlined_inputs = statement.call.inputs().filter(|input| forms[*input] == Form::Inline);
        let inlined_length: usize =
            inlined_inputs.map(|input| lengths[input].saturating_sub(LENGTH_OF_REFERENCE)).sum();
        let length = statement.call.to_string().len() + inlined_length;
        lengths.push(length);
        forms.push(preferred_form(sequence, position, &users[position], length));
    }
    keep_order_of_effects(sequence, &users, &mut forms);
    forms
}

impl TestCase {
    /// How many statements of Java these take, with an expected exception as one.
    pub fn count_statements(sequence: &[TestStatement]) -> usize {
        let mut count = 0;
        for (statement, form) in sequence.iter().zip(forms(sequence)) {
            count += match form {
                Form::Inline => 0,
                Form::Statement => 1,
                Form::Variable => 1 + usize::from(statement.assertion.is_some()),
            };
        }
        count
    }
}

/// For each result, the positions of the statements that use it, once for each use.
fn users_of_each(sequence: &[TestStatement]) -> Vec<Vec<usize>> {
    let mut users = vec![Vec::new(); sequence.len()];
    for (position, statement) in sequence.iter().enumerate() {
        let mut used: Vec<usize> = statement.call.inputs().collect();
        if let Some(Assertion::Equal(other) | Assertion::NotSame(other)) = &statement.assertion {
            used.extend(other.results());
        }
        for result in used {
            users[result].push(position);
        }
    }
    users
}

fn preferred_form(sequence: &[TestStatement], position: usize, users: &[usize], length: usize) -> Form {
    let statement = &sequence[position];
    let may_inline = statement.types.is_some() && statement.assertion.is_none();
    match users {
        [] if statement.assertion.is_some() || can_be_statement(&statement.call) => Form::Statement,
        [] => Form::Variable,
        _ if !may_inline => Form::Variable,
        _ if statement.call.reads_static_field() => Form::Inline,
        [user] if length <= MAX_INLINE_LENGTH && can_inline(statement, position, &sequence[*user]) => Form::Inline,
        _ => Form::Variable,
    }
}

/// An expression that needs no variable can move down to its user. Any other must not pass a statement that stays.
fn keep_order_of_effects(sequence: &[TestStatement], users: &[Vec<usize>], forms: &mut [Form]) {
    let mut is_self_contained: Vec<bool> = Vec::new();
    for (statement, form) in sequence.iter().zip(&*forms) {
        let needs_variable = statement.call.inputs().any(|input| !is_self_contained[input]);
        is_self_contained.push(*form == Form::Inline && !needs_variable);
    }
    for (position, form) in forms.iter_mut().enumerate() {
        if *form == Form::Inline && !is_self_contained[position] {
            let passed = &is_self_contained[position + 1..users[position][0]];
            if passed.contains(&false) {
                *form = Form::Variable;
            }
        }
    }
}

/// Neither a lambda, an array nor the reading of a field is one.
fn can_be_statement(call: &Call) -> bool {
    let reads_field = call.member.is_field() && call.arguments.is_empty();
    !call.member.is_stub() && call.member.name != Member::VALUE && !reads_field
}

fn can_inline(statement: &TestStatement, position: usize, user: &TestStatement) -> bool {
    let involves_stub = statement.call.member.is_stub() || user.call.member.is_stub();
    let is_only_compared = !user.call.inputs().any(|input| input == position);
    // The exception that is expected has to come from the call itself.
    if involves_stub || is_only_compared || user.expects_exception() {
        return false;
    }
    let is_receiver = user.call.receiver == Some(Value::Result(position));
    let may_set_field = user.call.member.is_field() && user.assertion.is_none();
    let needs_target_type = statement.types.as_ref().is_some_and(|types| types.is_inferred);
    !(is_receiver && (may_set_field || needs_target_type))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::Form::{Inline, Statement, Variable};
    use super::*;
    use crate::types::{CallTypes, Signature};

    fn typed(name: &str, descriptor: &str, receiver: Option<usize>, arguments: &[usize]) -> TestStatement {
        let member = Member::new("shop.Cart", name, descriptor);
        let types = Some(Arc::new(CallTypes::plain(Signature::erased(&member))));
        let arguments = arguments.iter().copied().map(Value::Result).collect();
        TestStatement {
            types,
            ..TestStatement::plain(Call { member, receiver: receiver.map(Value::Result), arguments })
        }
    }

    fn new_cart() -> TestStatement {
        typed("<init>", "()V", None, &[])
    }

    fn total(cart: usize) -> TestStatement {
        typed("total", "()I", Some(cart), &[])
    }

    #[test]
    fn a_result_gets_a_variable_only_if_it_is_used_twice() {
        assert_eq!(forms(&[new_cart(), total(0)]), [Inline, Statement]);
        assert_eq!(forms(&[new_cart(), total(0), total(0)]), [Variable, Statement, Statement]);
    }

    #[test]
    fn nothing_is_inlined_into_a_call_that_is_expected_to_throw() {
        let throwing = TestStatement { assertion: Some(Assertion::Throws("a.Oops".to_owned())), ..total(0) };
        assert_eq!(forms(&[new_cart(), throwing]), [Variable, Statement]);
    }

    #[test]
    fn a_query_does_not_move_past_a_call_that_could_change_its_answer() {
        let clear = typed("clear", "()V", Some(0), &[]);
        let pay = typed("pay", "(I)V", Some(0), &[1]);
        assert_eq!(forms(&[new_cart(), total(0), pay.clone()]), [Variable, Inline, Statement]);
        assert_eq!(forms(&[new_cart(), total(0), clear, pay]), [Variable, Variable, Statement, Statement]);
    }

    #[test]
    fn an_asserted_variable_counts_as_two_statements() {
        let asserted = TestStatement { assertion: Some(Assertion::NotNull), ..new_cart() };
        assert_eq!(TestCase::count_statements(&[new_cart(), total(0)]), 1);
        assert_eq!(TestCase::count_statements(&[asserted, total(0)]), 3);
    }
}
