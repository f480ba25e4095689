//! Sequences of statements, as in Randoop, and the edits that keep their references intact.
//!
//! A statement refers to the result of an earlier one by that one's position.

use std::sync::Arc;

use firsthand_sequences::{Call, CallTypes, TestStatement, Type, Value};

use crate::cluster::Operation;

pub type Sequence = Vec<Statement>;

/// A call that knows its types.
#[derive(Debug, Clone)]
pub struct Statement {
    pub call: Call,
    pub operation: Arc<Operation>,
    pub types: Arc<CallTypes>,
    /// Of its last execution.
    pub result_kind: ResultKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResultKind {
    /// It has not run yet.
    Unknown,
    /// Also no result at all.
    Null,
    /// An object of the class under test, or of a class nested in it.
    UnderTest,
    Other,
    /// It did not plainly return, so no statement can follow it.
    Terminal,
}

impl Statement {
    pub fn result_type(&self) -> &Type {
        &self.types.signature.result
    }

    /// Whether later statements can call its result.
    pub fn gives_object(&self) -> bool {
        let has_result = !matches!(self.result_kind, ResultKind::Null | ResultKind::Terminal);
        has_result && !self.result_type().is_void() && !self.result_type().is_primitive()
    }

    pub fn is_terminal(&self) -> bool {
        self.result_kind == ResultKind::Terminal
    }

    /// The position of the statement whose result it is called on.
    pub fn receiver(&self) -> Option<usize> {
        self.call.receiver.as_ref()?.results().first().copied()
    }

    /// The positions of the statements whose results it uses.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.call.inputs()
    }

    /// Points each of its references at another position.
    pub fn renumber(&mut self, new_position: impl Fn(usize) -> usize) {
        self.call.edit(&mut |value| {
            if let Value::Result(position) = value {
                *position = new_position(*position);
            }
        });
    }

    pub fn is_stub(&self) -> bool {
        self.call.member.is_stub()
    }

    /// The answer of a stub's `void` method does not count.
    pub fn passes_null(&self) -> bool {
        let mut arguments = self.call.arguments.iter().zip(&self.types.signature.parameters);
        arguments.any(|(argument, ty)| !ty.is_void() && argument.all().any(|value| *value == Value::Null))
    }

    /// Without an assertion.
    pub fn for_test(&self) -> TestStatement {
        TestStatement { types: Some(self.types.clone()), ..TestStatement::plain(self.call.clone()) }
    }
}

/// The backward slice: for each statement, whether it is wanted, is used by one in the slice, or may change an object
/// that is.
pub fn slice(sequence: &[Statement], is_wanted: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut in_slice = vec![false; sequence.len()];
    let mut is_used = vec![false; sequence.len()];
    for (position, statement) in sequence.iter().enumerate().rev() {
        let is_on_used_object = statement.receiver().is_some_and(|receiver| is_used[receiver]);
        let changes_used_object = is_on_used_object && statement.operation.may_change();
        in_slice[position] = is_used[position] || changes_used_object || is_wanted(position);
        if in_slice[position] {
            for input in statement.inputs() {
                is_used[input] = true;
            }
        }
    }
    in_slice
}

/// For each statement, whether the last one plainly depends on it.
pub fn slice_of_last(sequence: &[Statement]) -> Vec<bool> {
    slice(sequence, |position| position + 1 == sequence.len())
}

/// The statements that make an object and set it up.
#[derive(Debug, Clone)]
pub struct Construction {
    pub statements: Sequence,
    /// The position of the one that gives the object.
    pub object: usize,
}

impl Construction {
    /// For the result of the statement at position `object`.
    pub fn extract(sequence: &[Statement], object: usize) -> Self {
        let sets_up = |statement: &Statement| statement.receiver() == Some(object) && statement.operation.is_command();
        let is_kept = slice(sequence, |position| position == object || sets_up(&sequence[position]));
        Self { statements: retain(sequence, &is_kept), object: position_among_kept(&is_kept, object) }
    }

    /// Gives the position of the object in the longer sequence.
    pub fn append_to(&self, sequence: &mut Sequence) -> usize {
        append(sequence, &self.statements) + self.object
    }
}

/// The statements that are kept, which must include all that they use.
pub fn retain(sequence: &[Statement], is_kept: &[bool]) -> Sequence {
    let mut kept = Vec::new();
    for (position, statement) in sequence.iter().enumerate() {
        if is_kept[position] {
            let mut statement = statement.clone();
            statement.renumber(|old| position_among_kept(is_kept, old));
            kept.push(statement);
        }
    }
    kept
}

fn position_among_kept(is_kept: &[bool], old_position: usize) -> usize {
    is_kept[..old_position].iter().filter(|kept| **kept).count()
}

/// Without one statement, and without all that need its result.
pub fn remove(sequence: &[Statement], removed: usize) -> Sequence {
    let mut is_kept = Vec::new();
    for (position, statement) in sequence.iter().enumerate() {
        let has_inputs = statement.inputs().all(|input| is_kept[input]);
        is_kept.push(position != removed && has_inputs);
    }
    retain(sequence, &is_kept)
}

/// Gives the position of the first statement that is appended.
pub fn append(sequence: &mut Sequence, more: &[Statement]) -> usize {
    let start = sequence.len();
    for statement in more {
        let mut statement = statement.clone();
        statement.renumber(|old| old + start);
        sequence.push(statement);
    }
    start
}

/// Makes the statements after position `old` use the result at `new` in its place.
pub fn redirect(sequence: &mut [Statement], old: usize, new: usize) {
    for statement in &mut sequence[old + 1..] {
        statement.renumber(|input| if input == old { new } else { input });
    }
}

/// Writes `null` where a result that was null is passed on, so that it counts as one.
pub fn spell_out_nulls(sequence: &mut [Statement]) {
    let is_null: Vec<bool> = sequence.iter().map(|statement| statement.result_kind == ResultKind::Null).collect();
    for statement in sequence {
        for argument in &mut statement.call.arguments {
            argument.edit(&mut |value| {
                if matches!(value, Value::Result(position) if is_null[*position]) {
                    *value = Value::Null;
                }
            });
        }
    }
}

pub fn passes_null(sequence: &[Statement]) -> bool {
    sequence.iter().any(Statement::passes_null)
}

/// How hard a sequence is to read, and how far it is from what a maintainer would write.
pub fn cost(sequence: &[Statement]) -> usize {
    let unrelated = slice_of_last(sequence).iter().filter(|in_slice| !**in_slice).count();
    sequence.iter().map(statement_cost).sum::<usize>() + 60 * unrelated
}

fn statement_cost(statement: &Statement) -> usize {
    let mut cost = if statement.is_stub() {
        20 + 12 * statement.types.stubbed.len()
    } else if statement.call.member.is_field() {
        4
    } else {
        10
    };
    if !statement.operation.is_public() {
        cost += 15;
    }
    if statement.types.is_deprecated {
        cost += 8;
    }
    cost + statement.call.arguments.iter().flat_map(Value::all).map(value_cost).sum::<usize>()
}

fn value_cost(value: &Value) -> usize {
    match value {
        Value::Literal(_, text) if text.is_ascii() => 1 + text.len() / 3,
        Value::Literal(_, text) => 5 + text.len() / 3,
        Value::Null => 12,
        _ => 1,
    }
}
