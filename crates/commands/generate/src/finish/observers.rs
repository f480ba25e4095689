//! The calls that could show what a sequence has done.

use fastrand::Rng;
use firsthand_sequences::{Type, Value};
use firsthand_testwriter::syntax::{OBJECT, STRING};

use crate::build::{Builder, Kit, is_jdks};
use crate::catalog::{Given, Operation};
use crate::sequence::{Gave, Step};

const MAX_OBJECTS: usize = 4;
/// For the first object, and for each other.
const MAX_OBSERVERS: [usize; 2] = [16, 6];

/// The steps, and then observers of what the last one has given or may have changed.
pub fn observed(kit: &Kit<'_>, steps: &[Step]) -> Vec<Step> {
    let mut unused = Rng::with_seed(0);
    let mut builder = Builder::new(kit, &mut unused, steps.to_vec());
    for (rank, object) in touched(steps).into_iter().take(MAX_OBJECTS).enumerate() {
        let ty = steps[object].ty();
        if let Type::Array(element) = ty {
            let name = if matches!(**element, Type::Array(_)) { "deepToString" } else { "toString" };
            builder.call("java.util.Arrays", name, None, &[Value::Result(object)]);
            continue;
        }
        let usable = kit.catalog.usable(ty.class());
        let is_foreign = is_jdks(ty.class());
        let mut observers = Vec::from_iter(usable.iter().filter(|it| is_observer(it, is_foreign)));
        observers.sort_by_key(|it| {
            let is_plain = it.result.is_primitive() || it.result.class() == STRING;
            (it.member.name != "toString", !is_plain, !kit.entries.is_own(it), it.is_deprecated)
        });
        observers.dedup_by_key(|it| &it.member.name);
        for observer in observers.into_iter().take(MAX_OBSERVERS[rank.min(1)]) {
            let signature = kit.catalog.instantiate(observer, Given { receiver: Some(ty), ..Given::default() });
            signature.map(|signature| builder.push(observer, Some(object), Vec::new(), signature));
        }
    }
    builder.steps
}

/// The last result, and the objects behind the last call.
fn touched(steps: &[Step]) -> Vec<usize> {
    let Some(last) = steps.last().filter(|it| it.gave != Gave::End) else { return Vec::new() };
    let mut all = vec![steps.len() - 1];
    let mut at = 0;
    while let Some(step) = all.get(at).map(|it| &steps[*it]) {
        let behind = step.uses().filter(|_| at > 0 || last.operation.may_change() || !last.call.arguments.is_empty());
        let new = Vec::from_iter(behind.filter(|it| !all.contains(it)));
        all.extend(new);
        at += 1;
    }
    let is_plain = |ty: &Type| ty.class() == STRING || Type::box_of(ty.class()).is_some();
    let is_fixed =
        |at: usize| steps[at].is_stub() || (steps[at].call.member.is_field() && steps[at].call.receiver.is_none());
    all.retain(|at| steps[*at].is_object() && !is_plain(steps[*at].ty()) && !is_fixed(*at));
    all.dedup();
    all
}

fn is_observer(operation: &Operation, is_foreign: bool) -> bool {
    let name = &*operation.member.name;
    let is_telling = match is_foreign {
        true => [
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
        ]
        .contains(&name),
        false => {
            (operation.is_query() && name != "hashCode" && operation.result.erased() != OBJECT.to_owned() + "[]")
                || name.ends_with("Index")
        }
    };
    operation.needs_receiver()
        && operation.is_public()
        && operation.parameters.is_empty()
        && is_telling
        && !operation.result.is_void()
}
