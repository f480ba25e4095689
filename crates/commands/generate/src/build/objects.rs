//! A value for any type.

use std::sync::Arc;

use firsthand_sequences::{Member, Signature, Type, Value};
use firsthand_testwriter::syntax::{OBJECT, STRING};

use super::makers::Maker;
use super::{Builder, weighted};
use crate::catalog::Operation;
use crate::sequence::append;

const MAX_DEPTH: usize = 5;
const INTEGER: &str = "java.lang.Integer";
/// The types that a text or a number is a usual value of.
const WIDE: [&str; 5] =
    [OBJECT, "java.lang.Comparable", "java.io.Serializable", "java.lang.CharSequence", "java.lang.Number"];

impl Builder<'_> {
    /// An element is only stored or looked for, as the key of a map is.
    pub(super) fn value(&mut self, ty: &Type, is_element: bool, depth: usize) -> Option<Value> {
        let (ty, class) = (ty.bare(), ty.bare().class());
        if !ty.is_primitive() && self.chance(if depth == 0 { 5 } else { 1 }) {
            return Some(Value::Null);
        }
        match ty {
            Type::Array(element) => self.array(element.bare(), depth),
            _ if class == STRING || Type::box_of(class).is_some() => Some(self.literal(ty, is_element)),
            _ if WIDE.contains(&class) => self.anything(ty, is_element, depth),
            _ if class == "java.lang.Class" => Some(self.class_literal(ty)),
            _ => self.object(ty, depth + 1).map(Value::Result).or((depth == 0).then_some(Value::Null)),
        }
    }

    /// Often one that the sequence has already, since `remove(x)` says most after `add(x)`.
    fn literal(&mut self, ty: &Type, is_element: bool) -> Value {
        let class = Type::box_of(ty.class()).unwrap_or(STRING);
        let again = if self.chance(if is_element { 35 } else { 15 }) { self.earlier(|it| it == class) } else { None };
        let result = if self.chance(8) { self.variable(ty).map(Value::Result) } else { None };
        again.or(result).unwrap_or_else(|| self.kit.literals.fresh(class, is_element, self.rng))
    }

    fn earlier(&mut self, test: impl Fn(&str) -> bool) -> Option<Value> {
        let all = self.steps.iter().flat_map(|step| &step.call.arguments).flat_map(Value::all);
        let fitting = Vec::from_iter(all.filter(|it| matches!(it, Value::Literal(class, _) if test(class))));
        self.rng.choice(fitting).cloned()
    }

    pub(super) fn variable(&mut self, ty: &Type) -> Option<usize> {
        let (steps, catalog) = (&self.steps, self.kit.catalog);
        let fits = |at: &usize| (steps[*at].is_object() || ty.is_primitive()) && catalog.fits(steps[*at].ty(), ty);
        self.rng.choice(Vec::from_iter((0..steps.len()).filter(fits)))
    }

    fn anything(&mut self, ty: &Type, is_element: bool, depth: usize) -> Option<Value> {
        let catalog = self.kit.catalog;
        let fits = |class: &str| catalog.fits(&Type::raw(class), ty);
        let mentioned = self.rng.choice(&self.kit.makers.constants.types).filter(|it| *it != ty.class() && fits(it));
        let value = match (self.rng.u8(..100), mentioned) {
            (0..35, _) => self.earlier(|class| fits(class) && class != "java.lang.Boolean"),
            (35..55, _) => self.variable(ty).map(Value::Result),
            (55..80, Some(class)) if depth < 2 && catalog.can_name(class) => {
                let own =
                    if class.ends_with("[]") { None } else { self.holder(class, &Operation::pseudo(class, ""), None) };
                self.value(&own.unwrap_or_else(|| Type::raw(class)), is_element, depth + 1)
            }
            _ => None,
        };
        let plain = match self.rng.u8(..10) {
            0..7 if fits(STRING) => STRING,
            9 if fits("java.lang.Double") => ["java.lang.Double", "java.lang.Long"][self.rng.usize(..2)],
            _ if fits(INTEGER) => INTEGER,
            _ if fits(STRING) => STRING,
            _ => return value.or_else(|| self.value(ty.arguments().first()?, is_element, depth + 1)),
        };
        value.or_else(|| Some(self.kit.literals.fresh(plain, is_element, self.rng)))
    }

    fn class_literal(&mut self, ty: &Type) -> Value {
        let (catalog, makers) = (self.kit.catalog, &self.kit.makers);
        let named = makers.constants.types.iter().chain(makers.nest).map(String::as_str);
        let bound = ty.arguments().first().map(|it| it.bare().erased());
        let all = named.chain([STRING, INTEGER, OBJECT]).chain(bound.as_deref()).filter(|it| catalog.can_name(it));
        let all = all.map(|it| Value::Class(it.to_owned()));
        let fitting = Vec::from_iter(all.filter(|it| self.type_of(it).is_some_and(|it| catalog.fits(&it, ty))));
        self.rng.choice(fitting).unwrap_or(Value::Null)
    }

    pub(super) fn array(&mut self, element: &Type, depth: usize) -> Option<Value> {
        let ty = Type::Array(Box::new(element.clone()));
        if let Some(again) = self.variable(&ty).filter(|_| self.chance(40)) {
            return Some(Value::Result(again));
        }
        let length = [0, 1, 1, 2, 2, 2, 3, 3, 4, 6][self.rng.usize(..10)].min(if depth > 2 { 2 } else { 6 });
        let elements = (0..length).map(|_| self.value(element, true, depth + 1)).collect::<Option<_>>()?;
        let array = Value::Array(element.erased(), elements);
        if depth > 0 || self.chance(70) {
            return Some(array);
        }
        let signature = Signature { parameters: vec![ty.clone()], result: ty.clone() };
        let named = Arc::new(Operation::pseudo(&ty.erased(), Member::VALUE));
        Some(Value::Result(self.push(&named, None, vec![array], signature)))
    }

    /// The step that gives it.
    pub(super) fn object(&mut self, ty: &Type, depth: usize) -> Option<usize> {
        let kit = self.kit;
        if let Some(again) = self.variable(ty).filter(|_| self.chance(if depth > 1 { 70 } else { 40 })) {
            return Some(again);
        }
        let from_pool = |builder: &mut Self| {
            let (steps, object) = kit.pool.draw(ty, kit.catalog, builder.rng)?;
            builder.attempt(|builder| Some(append(&mut builder.steps, steps) + object))
        };
        let is_simple = super::is_jdks(ty.class()) && depth < 3;
        if let Some(object) =
            self.chance(if is_simple { 15 } else { 35 + 12 * depth as u8 }).then(|| from_pool(self)).flatten()
        {
            return Some(object);
        }
        let groups = kit.makers.of(ty.class());
        for _ in 0..[6, 6, 4, 3, 2, 1].get(depth).copied().filter(|_| depth <= MAX_DEPTH).unwrap_or(0) {
            let Some((makers, _)) = weighted(&groups, |group| group.1, self.rng) else { break };
            let ease = |maker: &Maker| match maker {
                Maker::Operation(_, it) => {
                    let demands = (it.demands() + usize::from(it.needs_receiver())) * depth;
                    let frowned_on = if it.is_public() && !it.is_deprecated { 1.0 } else { 0.4 };
                    frowned_on * kit.pool.success(it).max(0.03) / (1.0 + 0.4 * (demands * demands) as f32)
                }
                _ => 1.0,
            };
            let made = match weighted(makers, ease, self.rng) {
                Some(Maker::Operation(class, operation)) => self.invoke(class, operation, None, Some(ty), depth),
                Some(Maker::Seed(seed)) => self.attempt(|builder| {
                    builder.adopt(seed)?.results().pop().filter(|it| kit.catalog.fits(builder.steps[*it].ty(), ty))
                }),
                _ => self.attempt(|builder| builder.stub(ty, depth)),
            };
            if let Some(object) = made {
                self.furnish(object, depth);
                return made;
            }
        }
        self.variable(ty).or_else(|| from_pool(self))
    }

    /// Fills a new collection, and sets some properties of any other new object.
    fn furnish(&mut self, object: usize, depth: usize) {
        let (catalog, step) = (self.kit.catalog, &self.steps[object]);
        let (class, made_by) = (step.ty().class().to_owned(), &step.call.member);
        let is_builder = class.ends_with("Builder") || class.ends_with("Factory");
        if made_by.is_field() || (super::is_jdks(&made_by.owner) && !made_by.is_constructor()) {
            return;
        }
        let usable = catalog.usable(&class);
        let fills = |it: &&Arc<Operation>| match (&*it.member.name, it.parameters.len()) {
            ("put", 2) | ("add", 1) => it.needs_receiver() && it.is_public(),
            _ => false,
        };
        let is_container = ["java.lang.Iterable", "java.util.Map"].iter().any(|it| catalog.is_subclass(&class, it));
        let (operations, count) = match usable.iter().find(fills) {
            Some(filling) if is_container => (vec![filling], [0, 1, 1, 1, 2, 2, 2, 3, 3, 4][self.rng.usize(..10)]),
            _ if super::is_jdks(&class) || !self.chance(if is_builder { 80 } else { 25 }) => return,
            _ => {
                let commands = usable.iter().filter(|it| it.needs_receiver() && it.is_public() && it.is_command());
                (commands.collect(), self.rng.usize(1..if is_builder { 5 } else { 3 }))
            }
        };
        for _ in 0..count.min(6usize.saturating_sub(depth)) {
            let chosen = weighted(&operations, |it| self.kit.pool.success(it), self.rng);
            let is_likely = chosen.filter(|it| self.rng.f32() < 3.0 * self.kit.pool.success(it));
            is_likely.and_then(|operation| self.invoke(&class, operation, Some(object), None, depth + 1));
        }
    }
}
