//! An object of a given type: one that the sequence has, one from the pool, or a new one.

use std::sync::Arc;

use firsthand_sequences::Type;

use super::builder::SequenceBuilder;
use super::producers::Producer;
use super::success_rates::SuccessRates;
use super::weighted::{choose_weighted, pick};
use crate::cluster::Operation;
use crate::jdk::is_jdk_class;

/// How often a new object is tried for. Deeper down, none is made.
const TRIES_BY_DEPTH: [usize; 6] = [6, 6, 4, 3, 2, 1];
const COLLECTION_SIZES: [usize; 10] = [0, 1, 1, 1, 2, 2, 2, 3, 3, 4];

impl SequenceBuilder<'_> {
    /// The position of the statement that gives it.
    pub(super) fn object(&mut self, ty: &Type, depth: usize) -> Option<usize> {
        if let Some(earlier) = self.earlier_result(ty)
            && self.chance(if depth > 1 { 70 } else { 40 })
        {
            return Some(earlier);
        }
        let is_easy_to_make = is_jdk_class(ty.class()) && depth < 3;
        if self.chance(if is_easy_to_make { 15 } else { 35 + 12 * depth as u8 })
            && let Some(pooled) = self.object_from_pool(ty)
        {
            return Some(pooled);
        }
        if let Some(new) = self.new_object(ty, depth) {
            self.populate(new, depth);
            return Some(new);
        }
        self.earlier_result(ty).or_else(|| self.object_from_pool(ty))
    }

    fn object_from_pool(&mut self, ty: &Type) -> Option<usize> {
        let construction = self.components.objects.draw(ty, self.components.cluster, self.rng)?;
        self.all_or_nothing(|builder| Some(construction.append_to(&mut builder.sequence)))
    }

    fn new_object(&mut self, ty: &Type, depth: usize) -> Option<usize> {
        let success_rates = &self.components.success_rates;
        let groups = self.components.producers.of(ty.class());
        for _ in 0..TRIES_BY_DEPTH.get(depth).copied().unwrap_or(0) {
            let group = choose_weighted(&groups, |group| group.weight, self.rng)?;
            let producer = choose_weighted(&group.producers, |producer| ease(producer, success_rates, depth), self.rng);
            if let Some(object) = self.produce(producer.unwrap_or(&Producer::Stub), ty, depth) {
                return Some(object);
            }
        }
        None
    }

    fn produce(&mut self, producer: &Producer, ty: &Type, depth: usize) -> Option<usize> {
        match producer {
            Producer::Operation { class, operation } => self.add_random_call(class, operation, None, Some(ty), depth),
            Producer::Seed(seed) => self.all_or_nothing(|builder| {
                let object = builder.add_seed(seed)?.results().pop()?;
                let fits = builder.components.cluster.is_assignable(builder.sequence[object].result_type(), ty);
                fits.then_some(object)
            }),
            Producer::Stub => self.all_or_nothing(|builder| builder.add_stub(ty, depth)),
        }
    }

    /// Fills a new collection, and sets some properties of any other new object.
    fn populate(&mut self, object: usize, depth: usize) {
        let cluster = self.components.cluster;
        let made_by = &self.sequence[object].call.member;
        let may_be_shared = made_by.is_field() || (is_jdk_class(&made_by.owner) && !made_by.is_constructor());
        if may_be_shared {
            return;
        }
        let class = self.sequence[object].result_type().class().to_owned();
        let usable = cluster.usable_operations(&class);
        let methods = usable.iter().filter(|operation| operation.needs_receiver() && operation.is_public());
        let is_collection =
            cluster.is_subclass(&class, "java.lang.Iterable") || cluster.is_subclass(&class, "java.util.Map");
        if is_collection && let Some(add) = methods.clone().find(|method| adds_element(method)) {
            let size = pick(&COLLECTION_SIZES, self.rng);
            self.call_repeatedly(object, &class, &[add], size, depth);
            return;
        }
        let is_builder = class.ends_with("Builder") || class.ends_with("Factory");
        if !is_jdk_class(&class) && self.chance(if is_builder { 80 } else { 25 }) {
            let setters: Vec<_> = methods.filter(|method| method.is_command()).collect();
            let count = self.rng.usize(1..if is_builder { 5 } else { 3 });
            self.call_repeatedly(object, &class, &setters, count, depth);
        }
    }

    /// Methods that mostly fail are mostly left out.
    fn call_repeatedly(&mut self, object: usize, class: &str, methods: &[&Arc<Operation>], times: usize, depth: usize) {
        let success_rates = &self.components.success_rates;
        for _ in 0..times.min(6usize.saturating_sub(depth)) {
            if let Some(method) = choose_weighted(methods, |method| success_rates.of(method), self.rng)
                && self.rng.f32() < 3.0 * success_rates.of(method)
            {
                self.add_random_call(class, method, Some(object), None, depth + 1);
            }
        }
    }
}

/// The weight of a producer in its group. The deeper it is, the more it matters that it needs no further objects.
fn ease(producer: &Producer, success_rates: &SuccessRates, depth: usize) -> f32 {
    let Producer::Operation { operation, .. } = producer else { return 1.0 };
    let effort = (operation.object_parameters() + usize::from(operation.needs_receiver())) * depth;
    let preference = if operation.is_public() && !operation.is_deprecated { 1.0 } else { 0.4 };
    preference * success_rates.of(operation).max(0.03) / (1.0 + 0.4 * (effort * effort) as f32)
}

fn adds_element(method: &Operation) -> bool {
    matches!((method.member.name.as_str(), method.parameters.len()), ("put", 2) | ("add", 1))
}
