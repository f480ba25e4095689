//! Observers, as in Randoop: the calls that could show what a sequence has done.

use std::sync::Arc;

use fastrand::Rng;
use firsthand_sequences::{Type, Value};
use firsthand_testwriter::syntax::STRING;

use crate::cluster::Operation;
use crate::execution::ObservedSequence;
use crate::factory::{Components, SequenceBuilder};
use crate::jdk::is_jdk_class;
use crate::sequence::Statement;

const MAX_OBJECTS: usize = 4;
const MAX_OBSERVERS_OF_FIRST: usize = 16;
const MAX_OBSERVERS_OF_OTHERS: usize = 6;
const JDK_OBSERVERS: [&str; 10] = [
    "toString",
    "size",
    "hasNext",
    "hasPrevious",
    "nextIndex",
    "getTime",
    "getKey",
    "getValue",
    "isPresent",
    "hasMoreElements",
];

/// Adds observers of what the last statement has given or may have changed.
pub fn with_observers(components: &Components<'_>, sequence: &[Statement]) -> ObservedSequence {
    let mut unused_rng = Rng::with_seed(0);
    let mut builder = SequenceBuilder::new(components, &mut unused_rng, sequence.to_vec());
    for (rank, object) in affected_objects(sequence).into_iter().take(MAX_OBJECTS).enumerate() {
        let ty = sequence[object].result_type();
        if let Type::Array(element) = ty {
            let name = if element.is_array() { "deepToString" } else { "toString" };
            builder.add_static_call("java.util.Arrays", name, &[Value::Result(object)]);
        } else {
            let limit = if rank == 0 { MAX_OBSERVERS_OF_FIRST } else { MAX_OBSERVERS_OF_OTHERS };
            for observer in observers_of(ty.class(), components).iter().take(limit) {
                builder.add_call(observer, Some(object), Vec::new());
            }
        }
    }
    ObservedSequence { statements: builder.sequence, core_length: sequence.len() }
}

/// The positions of the last result and of the objects behind the last call, nearest first.
fn affected_objects(sequence: &[Statement]) -> Vec<usize> {
    let Some(last) = sequence.last().filter(|last| !last.is_terminal()) else { return Vec::new() };
    let mut positions = vec![sequence.len() - 1];
    let may_affect_inputs = last.operation.may_change() || !last.call.arguments.is_empty();
    let mut visited = 0;
    while may_affect_inputs && visited < positions.len() {
        let inputs = sequence[positions[visited]].inputs();
        let new_inputs: Vec<usize> = inputs.filter(|input| !positions.contains(input)).collect();
        positions.extend(new_inputs);
        visited += 1;
    }
    positions.retain(|position| has_observable_state(&sequence[*position]));
    positions.dedup();
    positions
}

fn has_observable_state(statement: &Statement) -> bool {
    let is_constant = statement.call.reads_static_field();
    statement.gives_object() && !statement.result_type().has_literals() && !statement.is_stub() && !is_constant
}

/// Those that tell most come first.
fn observers_of(class: &str, components: &Components<'_>) -> Vec<Arc<Operation>> {
    let mut observers = components.cluster.usable_operations(class).to_vec();
    observers.retain(|operation| is_observer(operation, class));
    observers.sort_by_key(|observer| {
        let gives_literal = observer.result.is_primitive() || observer.result.class() == STRING;
        let is_under_test = components.entry_points.is_under_test(observer);
        (observer.member.name != "toString", !gives_literal, !is_under_test, observer.is_deprecated)
    });
    observers.dedup_by(|later, earlier| later.member.name == earlier.member.name);
    observers
}

fn is_observer(operation: &Operation, class: &str) -> bool {
    let has_observer_shape = operation.needs_receiver()
        && operation.is_public()
        && operation.parameters.is_empty()
        && !operation.result.is_void();
    if !has_observer_shape {
        return false;
    }
    let name = operation.member.name.as_str();
    if is_jdk_class(class) {
        return JDK_OBSERVERS.contains(&name);
    }
    let tells_something = name != "hashCode" && operation.result.erased() != "java.lang.Object[]";
    (operation.is_query() && tells_something) || name.ends_with("Index")
}
