//! A value for a parameter of any type.

use std::sync::Arc;

use firsthand_sequences::{Member, Signature, Type, Value};
use firsthand_testwriter::syntax::{OBJECT, STRING};

use super::builder::SequenceBuilder;
use super::weighted::pick;
use crate::cluster::Operation;

const INTEGER: &str = "java.lang.Integer";
const DOUBLE: &str = "java.lang.Double";
/// The types that a text or a number is a usual value of.
const GENERAL_TYPES: [&str; 5] =
    [OBJECT, "java.lang.Comparable", "java.io.Serializable", "java.lang.CharSequence", "java.lang.Number"];
const ARRAY_LENGTHS: [usize; 10] = [0, 1, 1, 2, 2, 2, 3, 3, 4, 6];

impl SequenceBuilder<'_> {
    /// An element is a value that is only stored or looked for, as the key of a map is.
    pub(super) fn value(&mut self, ty: &Type, is_element: bool, depth: usize) -> Option<Value> {
        let ty = ty.without_wildcard();
        if !ty.is_primitive() && self.chance(if depth == 0 { 5 } else { 1 }) {
            return Some(Value::Null);
        }
        match ty {
            Type::Array(element) => self.array(element.without_wildcard(), depth),
            _ if ty.has_literals() => Some(self.literal(ty, is_element)),
            _ if GENERAL_TYPES.contains(&ty.class()) => self.general_value(ty, is_element, depth),
            _ if ty.class() == "java.lang.Class" => Some(self.class_literal(ty)),
            _ => match self.object(ty, depth + 1) {
                Some(object) => Some(Value::Result(object)),
                None if depth == 0 => Some(Value::Null),
                None => None,
            },
        }
    }

    /// Often one that the sequence has already, since `remove(x)` says most after `add(x)`.
    fn literal(&mut self, ty: &Type, is_element: bool) -> Value {
        let class = Type::box_of(ty.class()).unwrap_or(STRING);
        let repeats = self.chance(if is_element { 35 } else { 15 });
        let repeated = if repeats { self.earlier_literal(|earlier_class| earlier_class == class) } else { None };
        let result = if self.chance(8) { self.earlier_result(ty).map(Value::Result) } else { None };
        repeated.or(result).unwrap_or_else(|| self.components.literals.random(class, is_element, self.rng))
    }

    fn earlier_literal(&mut self, is_wanted_class: impl Fn(&str) -> bool) -> Option<Value> {
        let mut literals = self.literals_used();
        literals.retain(|literal| matches!(literal, Value::Literal(class, _) if is_wanted_class(class)));
        self.rng.choice(literals)
    }

    /// The position of a statement whose result has this type.
    pub(super) fn earlier_result(&mut self, ty: &Type) -> Option<usize> {
        let cluster = self.components.cluster;
        self.choose_statement(|statement| {
            (statement.gives_object() || ty.is_primitive()) && cluster.is_assignable(statement.result_type(), ty)
        })
    }

    /// For one of [`GENERAL_TYPES`].
    fn general_value(&mut self, ty: &Type, is_element: bool, depth: usize) -> Option<Value> {
        let related = self.related_value(ty, is_element, depth);
        let literal_class = self.literal_class_for(ty);
        if related.is_some() {
            return related;
        }
        match literal_class {
            Some(class) => Some(self.components.literals.random(class, is_element, self.rng)),
            // A `Comparable<Money>` is best a `Money`.
            None => self.value(ty.arguments().first()?, is_element, depth + 1),
        }
    }

    /// Perhaps a value that the sequence has already, or one of a type that the class under test mentions.
    fn related_value(&mut self, ty: &Type, is_element: bool, depth: usize) -> Option<Value> {
        let cluster = self.components.cluster;
        let fits = |class: &str| cluster.is_assignable(&Type::raw(class), ty);
        let mentioned = self.rng.choice(&self.components.producers.constants.types);
        let mentioned = mentioned.filter(|class| *class != ty.class() && fits(class));
        match (self.rng.u8(..100), mentioned) {
            (0..35, _) => self.earlier_literal(|class| fits(class) && class != "java.lang.Boolean"),
            (35..55, _) => self.earlier_result(ty).map(Value::Result),
            (55..80, Some(class)) if depth < 2 && cluster.can_name(class) => {
                let parameterized = if class.ends_with("[]") { None } else { self.parameterize(class, None) };
                self.value(&parameterized.unwrap_or_else(|| Type::raw(class)), is_element, depth + 1)
            }
            _ => None,
        }
    }

    fn literal_class_for(&mut self, ty: &Type) -> Option<&'static str> {
        let cluster = self.components.cluster;
        let fits = |class: &str| cluster.is_assignable(&Type::raw(class), ty);
        match self.rng.u8(..10) {
            0..7 if fits(STRING) => Some(STRING),
            9 if fits(DOUBLE) => Some(pick(&[DOUBLE, "java.lang.Long"], self.rng)),
            _ if fits(INTEGER) => Some(INTEGER),
            _ if fits(STRING) => Some(STRING),
            _ => None,
        }
    }

    fn class_literal(&mut self, ty: &Type) -> Value {
        let cluster = self.components.cluster;
        let producers = &self.components.producers;
        let mut classes: Vec<String> = producers.constants.types.iter().cloned().collect();
        classes.extend_from_slice(producers.classes_under_test);
        classes.extend([STRING, INTEGER, OBJECT].map(str::to_owned));
        classes.extend(ty.arguments().first().map(|bound| bound.without_wildcard().erased()));
        let mut literals: Vec<Value> =
            classes.into_iter().filter(|class| cluster.can_name(class)).map(Value::Class).collect();
        literals.retain(|literal| self.type_of(literal).is_some_and(|own| cluster.is_assignable(&own, ty)));
        self.rng.choice(literals).unwrap_or(Value::Null)
    }

    fn array(&mut self, element: &Type, depth: usize) -> Option<Value> {
        let ty = Type::Array(Box::new(element.clone()));
        if let Some(earlier) = self.earlier_result(&ty)
            && self.chance(40)
        {
            return Some(Value::Result(earlier));
        }
        let max_length = if depth > 2 { 2 } else { 6 };
        let mut elements = Vec::new();
        for _ in 0..pick(&ARRAY_LENGTHS, self.rng).min(max_length) {
            elements.push(self.value(element, true, depth + 1)?);
        }
        let array = Value::Array(element.erased(), elements);
        if depth > 0 || self.chance(70) {
            return Some(array);
        }
        // With a variable of its own, the array can be looked at after the call.
        let declaration = Arc::new(Operation::synthetic(&ty.erased(), Member::VALUE));
        let signature = Signature { parameters: vec![ty.clone()], result: ty };
        Some(Value::Result(self.push(&declaration, None, vec![array], signature)))
    }
}
