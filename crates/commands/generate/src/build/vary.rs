//! Small changes to a sequence.

use firsthand_sequences::{Type, Value};
use firsthand_testwriter::syntax::{OBJECT, STRING};

use super::{Builder, MAX_STEPS, number, text, weighted};
use crate::catalog::Given;
use crate::sequence::{Gave, append, needed, only, without};
use crate::trials::Approach;

impl Builder<'_> {
    /// A new sequence.
    pub fn fresh(&mut self) {
        (0..4).find_map(|_| self.enter());
        while self.chance(45) && self.follow().is_some() {}
        if self.chance(8) {
            self.twin();
        }
    }

    /// One or a few changes. `near` is what was compared where the sequence came near to the goal that it is aimed at.
    pub fn vary(&mut self, near: Option<&Approach>) {
        loop {
            (0..4).find_map(|_| match (self.rng.u8(..100), near) {
                (0..20, Some(near)) => self.close_gap(near),
                (0..20, None) => self.extend(),
                (20..45, _) => self.nudge(),
                (45..60, _) => self.replace_argument(),
                (60..78, _) => self.interpose(),
                (78..82, _) => self.repeat(),
                (82..87, _) => self.drop_step(),
                (87..91, _) => self.replace_receiver(),
                (91..94, _) => self.twin(),
                _ => self.extend(),
            });
            if self.chance(60) {
                break;
            }
        }
        let (steps, entries) = (&self.steps, &self.kit.entries);
        let is_wanted = |at: usize| {
            at + 1 == steps.len()
                || (steps[at].receiver().is_some()
                    && (steps[at].operation.may_change() || entries.is_own(&steps[at].operation)))
        };
        self.steps = only(steps, &needed(steps, is_wanted));
    }

    /// Later steps are likelier to matter.
    fn some_step(&mut self) -> Option<usize> {
        let length = Some(self.steps.len()).filter(|it| *it > 0)?;
        Some(self.rng.usize(..length).max(self.rng.usize(..length)))
    }

    /// Lets `work` add steps before the one at a position.
    fn before<T>(&mut self, at: usize, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let rest = self.steps.split_off(at);
        let done = self.attempt(|builder| work(builder).filter(|_| builder.steps.len() + rest.len() <= MAX_STEPS));
        let added = self.steps.len() - at;
        for mut step in rest {
            step.renumber(|old| if old < at { old } else { old + added });
            self.steps.push(step);
        }
        done
    }

    pub fn extend(&mut self) -> Option<()> {
        self.steps.pop_if(|step| step.gave == Gave::End);
        if self.chance(20) && self.steps.last().is_some_and(|it| it.receiver().is_some()) {
            self.steps.pop();
        }
        if self.chance(75) { self.follow() } else { self.enter() }.map(drop)
    }

    /// Gives one literal a new value, if `change` has one for it.
    fn change_literal(&mut self, mut change: impl FnMut(&mut Self, &str, &str) -> Option<Value>) -> Option<()> {
        let literals = self.steps.iter().flat_map(|it| &it.call.arguments).flat_map(Value::all);
        let literals = Vec::from_iter(literals.filter(|it| matches!(it, Value::Literal(..))).cloned());
        let chosen = self.rng.choice(literals)?;
        let Value::Literal(class, old) = &chosen else { return None };
        let new = change(self, class, old)?;
        // Equal values may have to stay equal.
        let count =
            self.steps.iter().flat_map(|it| &it.call.arguments).flat_map(Value::all).filter(|it| **it == chosen);
        let (count, mut seen) = (count.count(), 0);
        let only = self.chance(80).then(|| self.rng.usize(..count));
        for step in &mut self.steps {
            step.call.edit(&mut |value| {
                if *value == chosen {
                    *value = if only.is_none_or(|only| only == seen) { new.clone() } else { chosen.clone() };
                    seen += 1;
                }
            });
        }
        Some(())
    }

    fn nudge(&mut self) -> Option<()> {
        self.change_literal(|builder, class, old| match builder.chance(70) {
            true => Some(builder.kit.literals.nearby(class, old, builder.rng)),
            false => Some(builder.kit.literals.fresh(class, false, builder.rng)),
        })
    }

    /// If an argument reaches the comparison unchanged, or only shifted, this meets the goal at once.
    fn close_gap(&mut self, near: &Approach) -> Option<()> {
        self.change_literal(|builder, class, old| {
            let (turned, off) = (builder.rng.bool(), [0.0, 0.0, 1.0, -1.0][builder.rng.usize(..4)]);
            if let Some((one, other)) = near.texts.as_ref().and_then(|it| it.split_once('\0')) {
                let (seen, wanted) =
                    if old.contains(other) && (turned || !old.contains(one)) { (other, one) } else { (one, other) };
                return (class == STRING).then(|| {
                    text(&if old.contains(seen) { old.replacen(seen, wanted, 1) } else { wanted.to_owned() })
                });
            }
            let gap = if turned { near.left - near.right } else { near.right - near.left };
            let letter = |code: f64| char::from_u32(code as u32).filter(|it| !it.is_control());
            match class {
                STRING => {
                    let (seen, wanted) = (letter(near.left).filter(|it| old.contains(*it)), letter(near.right + off));
                    let longer = old
                        .chars()
                        .chain(std::iter::repeat('a'))
                        .take((old.len() as f64 + gap + off).min(40.0) as usize);
                    Some(text(
                        &seen
                            .zip(wanted)
                            .map_or_else(|| longer.collect(), |it| old.replacen(it.0, &it.1.to_string(), 1)),
                    ))
                }
                "java.lang.Character" => Some(number(class, f64::from(old.chars().next()? as u32) + gap + off)),
                _ => Some(number(
                    class,
                    old.parse::<f64>().ok()? + gap * [1.0, 1.0, 1.0, 0.5][builder.rng.usize(..4)] + off,
                )),
            }
        })
    }

    fn replace_argument(&mut self) -> Option<()> {
        let at = self.some_step()?;
        let (typing, length) = (self.steps[at].typing.clone(), self.steps.len());
        let position = self.rng.choice(0..self.steps[at].call.arguments.len())?;
        let (ty, old) = (&typing.signature.parameters[position], self.steps[at].call.arguments[position].clone());
        let is_element = self.steps[at].operation.parameters.get(position).is_some_and(|it| it.class() == OBJECT);
        let value = self.before(at, |builder| match (old, ty) {
            _ if ty.is_void() => None,
            (Value::Array(element, mut values), Type::Array(ty)) if values.len() < 8 && builder.chance(70) => {
                let at = builder.rng.usize(..=values.len());
                let end = values.len().min(at + builder.rng.usize(..2));
                let new = if builder.chance(75) { Some(builder.value(ty, true, 0)?) } else { None };
                values.splice(at..end, new);
                Some(Value::Array(element, values))
            }
            _ if !ty.is_primitive() && builder.chance(8) => Some(Value::Null),
            _ => builder.value(ty, is_element, 0),
        })?;
        let moved = at + self.steps.len() - length;
        self.steps[moved].call.arguments[position] = value;
        Some(())
    }

    /// Puts another object in the place of one, wherever it is used.
    fn replace_receiver(&mut self) -> Option<()> {
        let old = self.some_step().and_then(|at| self.steps[at].receiver())?;
        let (ty, length) = (self.steps[old].ty().clone(), self.steps.len());
        let new = self.before(old, |builder| builder.object(&ty, 0))?;
        let old = old + self.steps.len() - length;
        self.steps[old + 1..].iter_mut().for_each(|step| step.renumber(|it| if it == old { new } else { it }));
        Some(())
    }

    /// Changes an object before a step uses it.
    fn interpose(&mut self) -> Option<()> {
        let at = self.some_step()?;
        let mut used = Vec::from_iter(self.steps[at].uses());
        used.extend(self.steps[at].receiver().into_iter().flat_map(|it| self.steps[it].uses()));
        let object = self.rng.choice(used).filter(|it| self.steps[*it].is_object())?;
        let (at, to_change) = (self.rng.usize(object + 1..=at), self.chance(80));
        self.before(at, |builder| builder.call_on(object, to_change)).map(drop)
    }

    fn repeat(&mut self) -> Option<()> {
        let at = self.some_step()?;
        let (step, times) = (self.steps[at].clone(), [1, 1, 2, 3, 5][self.rng.usize(..5)]);
        let receiver = step.receiver().filter(|_| step.operation.may_change())?;
        self.before(at, |builder| {
            (0..times).try_for_each(|_| {
                builder.invoke(&step.call.member.owner, &step.operation, Some(receiver), None, 1).map(drop)
            })
        })
    }

    fn drop_step(&mut self) -> Option<()> {
        let at = self.rng.choice(0..self.steps.len().saturating_sub(1))?;
        self.steps = Some(without(&self.steps, at)).filter(|it| !it.is_empty())?;
        Some(())
    }

    /// Makes an object a second time, perhaps with a difference, and gives it to a method of the first.
    pub fn twin(&mut self) -> Option<()> {
        self.steps.pop_if(|step| step.gave == Gave::End);
        let is_candidate = |at: &usize| {
            let step = &self.steps[*at];
            step.gave == Gave::Subject
                || (step.gave == Gave::Unknown && self.kit.makers.nest.iter().any(|it| it == step.ty().class()))
        };
        let first = self.rng.choice(Vec::from_iter((0..self.steps.len()).filter(is_candidate)))?;
        let keeps = needed(&self.steps, |at| {
            at == first || (self.steps[at].receiver() == Some(first) && self.steps[at].operation.is_command())
        });
        let (kit, position) = (self.kit, keeps[..first].iter().filter(|it| **it).count());
        let differs = self.rng.bool();
        let mut copy = Builder::new(kit, self.rng, only(&self.steps, &keeps));
        differs.then(|| copy.nudge());
        let copy = copy.steps;
        self.attempt(|builder| {
            let (second, ty) = (append(&mut builder.steps, &copy) + position, builder.steps[first].ty().clone());
            let usable = kit.catalog.usable(ty.class());
            let takes_it = |it: &std::sync::Arc<crate::catalog::Operation>| match &it.parameters[..] {
                [_] if it.member.name == "equals" => 3.0,
                [only]
                    if it.needs_receiver()
                        && only.class() != OBJECT
                        && kit.catalog.is_subclass(ty.class(), only.class()) =>
                {
                    1.0
                }
                [Type::Variable(_)] if it.member.name == "compareTo" => 1.0,
                _ => 0.0,
            };
            let operation = weighted(&usable, takes_it, builder.rng)?;
            let types = [Some(ty.clone())];
            let given = Given { receiver: Some(&ty), arguments: &types, ..Given::default() };
            let signature = kit.catalog.instantiate(operation, given).filter(|it| builder.admits(it, &types))?;
            builder.push(operation, Some(first), vec![Value::Result(second)], signature);
            Some(())
        })
    }
}
