//! Tests of the search that need no JVM, and what they share with the tests of single modules.

mod factory;
pub mod safe;
mod search;
mod sequences;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use firsthand_sequences::{Call, Value};

use crate::evaluation::Candidate;
use crate::execution::ObservedSequence;
use crate::factory::SequenceBuilder;
use crate::sequence::{Sequence, Statement};

/// One statement for [`sequence_of`]: the name of an operation of `Safe`, its receiver and its arguments.
type Spec = (&'static str, Option<usize>, Vec<Value>);

pub fn sequence_of(specs: Vec<Spec>) -> Sequence {
    safe::with_components(|components| {
        let operations = components.cluster.usable_operations(safe::SAFE);
        let mut rng = Rng::with_seed(0);
        let mut builder = SequenceBuilder::new(components, &mut rng, Vec::new());
        for (name, receiver, arguments) in specs {
            let operation = operations.iter().find(|operation| operation.member.name == name).unwrap();
            builder.add_call(operation, receiver, arguments).expect("the arguments fit");
        }
        builder.sequence
    })
}

pub fn new_safe() -> Spec {
    ("<init>", None, Vec::new())
}

pub fn add(receiver: usize, amount: i32) -> Spec {
    ("add", Some(receiver), vec![int(amount)])
}

pub fn int(value: i32) -> Value {
    Value::literal("java.lang.Integer", value)
}

/// A new safe, to which each amount is added.
pub fn add_calls(amounts: &[i32]) -> Sequence {
    let mut specs = vec![new_safe()];
    specs.extend(amounts.iter().map(|amount| add(0, *amount)));
    sequence_of(specs)
}

/// Without observers, and adding nothing.
pub fn candidate(statements: Sequence) -> Candidate {
    Candidate {
        assertions: vec![None; statements.len()],
        sequence: ObservedSequence { core_length: statements.len(), statements },
        goals: BTreeSet::new(),
        kills: BTreeMap::new(),
        infected: Vec::new(),
    }
}

/// The result of the first statement is `this`, and that of any other `<result N>`.
pub fn shown(sequence: &[Statement]) -> String {
    let calls = sequence.iter().map(|statement| &statement.call);
    calls.map(Call::to_string).collect::<Vec<_>>().join("; ")
}
