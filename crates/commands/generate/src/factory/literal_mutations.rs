//! The mutation operators that change one literal of a sequence.

use std::iter;

use fastrand::Rng;
use firsthand_sequences::Value;
use firsthand_testwriter::syntax::STRING;

use super::builder::SequenceBuilder;
use super::literals::{number_literal, string_literal};
use super::weighted::pick;
use crate::execution::Fitness;

impl SequenceBuilder<'_> {
    pub(super) fn perturb_literal(&mut self) -> Option<()> {
        self.change_literal(|builder, class, old| {
            let literals = &builder.components.literals;
            Some(if builder.chance(70) {
                literals.neighbour(class, old, builder.rng)
            } else {
                literals.random(class, false, builder.rng)
            })
        })
    }

    /// Changes a literal by what a comparison missed. If the literal reaches that comparison unchanged, or only
    /// shifted, this covers the goal at once.
    pub(super) fn move_literal_towards(&mut self, fitness: &Fitness) -> Option<()> {
        self.change_literal(|builder, class, old| moved_towards(fitness, class, old, builder.rng))
    }

    /// Gives one literal a new value, if `change` has one for its class and text.
    fn change_literal(&mut self, change: impl FnOnce(&mut Self, &str, &str) -> Option<Value>) -> Option<()> {
        let literals = self.literals_used();
        let old = self.rng.choice(&literals)?;
        let Value::Literal(class, text) = old else { return None };
        let new = change(self, class, text)?;

        // Equal values may have to stay equal, so now and then all change together.
        let occurrences = literals.iter().filter(|literal| *literal == old).count();
        let only_occurrence = if self.chance(80) { Some(self.rng.usize(..occurrences)) } else { None };
        let mut occurrence = 0;
        for statement in &mut self.sequence {
            statement.call.edit(&mut |value| {
                if value == old {
                    if only_occurrence.is_none_or(|only| only == occurrence) {
                        *value = new.clone();
                    }
                    occurrence += 1;
                }
            });
        }
        Some(())
    }
}

fn moved_towards(fitness: &Fitness, class: &str, old: &str, rng: &mut Rng) -> Option<Value> {
    // Which operand the literal has become is not known, nor whether the goal is equality.
    let is_right_operand = rng.bool();
    let overshoot = pick(&[0.0, 0.0, 1.0, -1.0], rng);
    if let Some((left, right)) = fitness.texts.as_ref().and_then(|texts| texts.split_once('\0')) {
        if class != STRING {
            return None;
        }
        let has_right = old.contains(right) && (is_right_operand || !old.contains(left));
        return Some(if has_right { with_replaced(old, right, left) } else { with_replaced(old, left, right) });
    }
    let gap = if is_right_operand { fitness.left - fitness.right } else { fitness.right - fitness.left };
    match class {
        STRING => {
            let resized = || resized(old, old.len() as f64 + gap + overshoot);
            Some(string_literal(&with_other_char(old, fitness.left, fitness.right + overshoot).unwrap_or_else(resized)))
        }
        "java.lang.Character" => {
            let old = f64::from(u32::from(old.chars().next()?));
            Some(number_literal(class, old + gap + overshoot))
        }
        _ => {
            let old: f64 = old.parse().ok()?;
            Some(number_literal(class, old + gap * pick(&[1.0, 1.0, 1.0, 0.5], rng) + overshoot))
        }
    }
}

fn with_replaced(text: &str, seen: &str, wanted: &str) -> Value {
    if text.contains(seen) { string_literal(&text.replacen(seen, wanted, 1)) } else { string_literal(wanted) }
}

/// In case the numbers that were compared are characters, of which the text has the first.
fn with_other_char(text: &str, seen: f64, wanted: f64) -> Option<String> {
    let as_char = |code: f64| char::from_u32(code as u32).filter(|letter| !letter.is_control());
    let seen = as_char(seen).filter(|letter| text.contains(*letter))?;
    Some(text.replacen(seen, &as_char(wanted)?.to_string(), 1))
}

/// In case it was the length that was compared.
fn resized(text: &str, length: f64) -> String {
    text.chars().chain(iter::repeat('a')).take(length.min(40.0) as usize).collect()
}
