//! Random sequences and their mutations.

use std::collections::BTreeSet;

use fastrand::Rng;
use firsthand_sequences::{Call, Member, Type, Value};

use super::safe::{SAFE, with_components, with_owned_components};
use super::{add_calls, int, shown};
use crate::factory::SequenceBuilder;

#[track_caller]
fn assert_well_typed(builder: &SequenceBuilder<'_>) {
    let text = shown(&builder.sequence);
    for (position, statement) in builder.sequence.iter().enumerate() {
        assert!(statement.inputs().all(|input| input < position), "a reference points ahead in {text}");
        let receiver = statement.call.receiver.as_ref().and_then(|receiver| builder.type_of(receiver));
        assert_eq!(receiver, statement.operation.needs_receiver().then(|| Type::raw(SAFE)), "in {text}");
        let parameters = &statement.types.signature.parameters;
        assert_eq!(statement.call.arguments.len(), parameters.len(), "in {text}");
        for (argument, parameter) in statement.call.arguments.iter().zip(parameters) {
            match builder.type_of(argument) {
                Some(ty) => assert_eq!(ty.boxed(), parameter.boxed(), "in {text}"),
                None => assert!(!parameter.is_primitive(), "null is passed for a primitive in {text}"),
            }
        }
    }
}

#[test]
fn mutated_sequences_stay_well_typed_and_short_enough_to_read() {
    with_components(|components| {
        let mut distinct = BTreeSet::new();
        for seed in 0..100 {
            let mut rng = Rng::with_seed(seed);
            let mut builder = SequenceBuilder::new(components, &mut rng, Vec::new());
            builder.randomize();
            for _ in 0..30 {
                assert_well_typed(&builder);
                assert!((1..=30).contains(&builder.sequence.len()), "{}", shown(&builder.sequence));
                distinct.insert(shown(&builder.sequence));
                builder.mutate(None);
            }
        }
        assert!(distinct.len() > 1000, "only {} of 3,000 sequences differ", distinct.len());
    });
}

#[test]
fn a_seed_from_an_existing_test_becomes_typed_statements() {
    let creation = Call { member: Member::new(SAFE, "<init>", "()V"), receiver: None, arguments: Vec::new() };
    let unknown = Call::on_first(Member::new(SAFE, "explode", "()V"), Vec::new());
    let add = Call::on_first(Member::new(SAFE, "add", "(I)V"), vec![int(8)]);
    with_components(|components| {
        let mut rng = Rng::with_seed(0);
        let mut builder = SequenceBuilder::new(components, &mut rng, add_calls(&[]));
        assert_eq!(builder.add_seed(&Value::Built(vec![creation, unknown, add])), Some(Value::Result(1)));
        assert_eq!(shown(&builder.sequence), "new Safe(); new Safe(); <result 1>.add(8)");
        assert_well_typed(&builder);
    });
}

#[test]
fn an_operation_that_has_hung_is_not_called_again() {
    with_owned_components(|mut components, _| {
        let operations = components.cluster.usable_operations(SAFE);
        let mut hung = add_calls(&[1]).remove(1);
        hung.operation = operations.iter().find(|operation| operation.member.name == "add").unwrap().clone();
        components.success_rates.record_hang(&hung);

        let mut called = BTreeSet::new();
        let mut rng = Rng::with_seed(0);
        for _ in 0..300 {
            let mut builder = SequenceBuilder::new(&components, &mut rng, Vec::new());
            builder.randomize();
            called.extend(builder.sequence.into_iter().map(|statement| statement.call.member.name));
        }
        assert!(called.contains("addAll") && !called.contains("add"), "{called:?}");
    });
}

#[test]
fn the_pool_gives_an_object_back_with_its_set_up() {
    with_owned_components(|mut components, _| {
        let mut rng = Rng::with_seed(0);
        components.objects.add(&add_calls(&[4]), 0, &mut rng);
        let drawn = components.objects.draw(&Type::raw(SAFE), components.cluster, &mut rng).unwrap();
        assert_eq!(shown(&drawn.statements), "new Safe(); add(4)");
        assert!(components.objects.draw(&Type::raw("int[]"), components.cluster, &mut rng).is_none());
    });
}
