//! A sequence is a slice of steps: calls that know their types.

use std::sync::Arc;

use firsthand_sequences::{Call, CallTypes, Member, TestStatement, Type, Value};

use crate::catalog::Operation;

#[derive(Debug, Clone)]
pub struct Step {
    pub call: Call,
    pub operation: Arc<Operation>,
    pub typing: Arc<CallTypes>,
    /// What it gave when it last ran.
    pub gave: Gave,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gave {
    Unknown,
    /// Also nothing at all.
    Null,
    /// An object of the class under test, or of one inside it.
    Subject,
    Other,
    /// No step can follow it.
    End,
}

impl Step {
    pub fn ty(&self) -> &Type {
        &self.typing.signature.result
    }

    /// Whether later steps can call its result.
    pub fn is_object(&self) -> bool {
        !matches!(self.gave, Gave::Null | Gave::End) && !self.ty().is_void() && !self.ty().is_primitive()
    }

    pub fn receiver(&self) -> Option<usize> {
        self.call.receiver.iter().flat_map(Value::results).next()
    }

    pub fn uses(&self) -> impl Iterator<Item = usize> {
        self.call.operands().flat_map(Value::results)
    }

    pub fn renumber(&mut self, new: impl Fn(usize) -> usize) {
        self.call.edit(&mut |value| {
            if let Value::Result(step) = value {
                *step = new(*step);
            }
        });
    }

    pub fn is_stub(&self) -> bool {
        self.call.member.name == Member::STUB
    }

    /// The answer of a stub's `void` method does not count.
    pub fn passes_null(&self) -> bool {
        let mut arguments = self.call.arguments.iter().zip(&self.typing.signature.parameters);
        arguments.any(|(value, ty)| !ty.is_void() && value.all().any(|it| *it == Value::Null))
    }

    pub fn line(&self) -> TestStatement {
        TestStatement { typing: Some(self.typing.clone()), ..TestStatement::plain(self.call.clone()) }
    }
}

/// How hard a sequence is to read, and how far it is from what a maintainer would write.
pub fn cost(steps: &[Step]) -> usize {
    let of_value = |value: &Value| match value {
        Value::Literal(_, text) => 1 + text.len() / 3 + usize::from(!text.is_ascii()) * 4,
        Value::Null => 12,
        _ => 1,
    };
    let of_step = |step: &Step| {
        let own = match () {
            _ if step.is_stub() => 20 + 12 * step.typing.stubbed.len(),
            _ if step.call.member.is_field() => 4,
            _ => 10,
        };
        let frowned_on = 15 * usize::from(!step.operation.is_public()) + 8 * usize::from(step.typing.is_deprecated);
        own + frowned_on + step.call.arguments.iter().flat_map(Value::all).map(of_value).sum::<usize>()
    };
    steps.iter().map(of_step).sum::<usize>() + 60 * focused(steps).iter().filter(|it| !**it).count()
}

/// For each step, whether the last one plainly depends on it.
pub fn focused(steps: &[Step]) -> Vec<bool> {
    needed(steps, |at| at + 1 == steps.len())
}

/// Writes `null` where a result that was null is passed on, so that it counts as one.
pub fn unmask_nulls(steps: &mut [Step]) {
    let is_null = Vec::from_iter(steps.iter().map(|step| step.gave == Gave::Null));
    for argument in steps.iter_mut().flat_map(|step| &mut step.call.arguments) {
        argument.edit(&mut |value| {
            if matches!(value, Value::Result(at) if is_null[*at]) {
                *value = Value::Null;
            }
        });
    }
}

/// The steps that are kept, which must include all that they use.
pub fn only(steps: &[Step], keeps: &[bool]) -> Vec<Step> {
    let position = |old: usize| keeps[..old].iter().filter(|it| **it).count();
    let mut kept = Vec::from_iter(steps.iter().zip(keeps).filter(|it| *it.1).map(|it| it.0.clone()));
    kept.iter_mut().for_each(|step| step.renumber(position));
    kept
}

/// Without a step, and all that need it.
pub fn without(steps: &[Step], dropped: usize) -> Vec<Step> {
    let mut keeps = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        keeps.push(at != dropped && step.uses().all(|used| keeps[used]));
    }
    only(steps, &keeps)
}

/// The wanted steps, those that they use, and those that may change what they use.
pub fn needed(steps: &[Step], is_wanted: impl Fn(usize) -> bool) -> Vec<bool> {
    let (mut keeps, mut is_used) = (vec![false; steps.len()], vec![false; steps.len()]);
    for (at, step) in steps.iter().enumerate().rev() {
        let changes = step.receiver().is_some_and(|it| is_used[it]) && step.operation.may_change();
        keeps[at] = is_used[at] || changes || is_wanted(at);
        step.uses().filter(|_| keeps[at]).for_each(|used| is_used[used] = true);
    }
    keeps
}

/// Appends steps, and says where they start.
pub fn append(steps: &mut Vec<Step>, more: &[Step]) -> usize {
    let start = steps.len();
    steps.extend_from_slice(more);
    steps[start..].iter_mut().for_each(|step| step.renumber(|old| old + start));
    start
}
