//! Gets an effect for each of the next calls of a sequence, though some of them cost the JVM.

use firsthand_worker::Result;

use super::results::{Effect, Execution};
use crate::model::Call;
use crate::state::Outcome;

/// A method that has cost so many JVMs is not called again.
const MAX_LOSSES_OF_A_METHOD: usize = 2;

/// `ask` runs the sequence with some of the next calls. It gives their effects up to the first that has cost the JVM,
/// or `None` if the JVM is gone without a word.
pub fn execute_all(
    next_calls: &[&Call],
    mut ask: impl FnMut(&[&Call]) -> Result<Option<Execution>>,
) -> Result<Execution> {
    let mut all = Execution::default();
    let mut batch_size = next_calls.len();
    loop {
        let remaining = &next_calls[all.effects.len()..];
        if remaining.first().is_some_and(|call| is_given_up(call, next_calls, &all.effects)) {
            all.effects.push(Effect::only(Outcome::NotMade));
        } else {
            match ask(&remaining[..batch_size.min(remaining.len())])? {
                Some(part) if part.effects.is_empty() && all.effects.is_empty() => return Ok(part),
                Some(part) if part.effects.is_empty() => all.effects.push(Effect::only(Outcome::NotMade)),
                Some(part) => all.take_in(part),
                // Find out at which call.
                None if batch_size > 1 => batch_size = 1,
                None if remaining.is_empty() => return Ok(all),
                None => {
                    // The call is to blame only if the sequence alone does run.
                    if all.snapshot.is_none() {
                        let Some(sequence_alone) = ask(&[])? else { return Ok(Execution::default()) };
                        all.take_in(Execution { effects: Vec::new(), ..sequence_alone });
                    }
                    all.effects.push(Effect::only(Outcome::Exited));
                }
            }
        }
        if all.effects.len() >= next_calls.len() {
            return Ok(all);
        }
    }
}

fn is_given_up(call: &Call, calls: &[&Call], effects_so_far: &[Effect]) -> bool {
    let mut losses = 0;
    for (earlier, effect) in calls.iter().zip(effects_so_far) {
        if earlier.member.name == call.member.name && matches!(effect.outcome, Outcome::Hung | Outcome::Exited) {
            losses += 1;
        }
    }
    losses >= MAX_LOSSES_OF_A_METHOD
}

impl Execution {
    fn take_in(&mut self, part: Execution) {
        self.steps = part.steps;
        self.snapshot = part.snapshot;
        self.effects.extend(part.effects);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Member;

    /// In a simulated JVM, where `hang` ends the request with its last words and `halt` without any.
    fn outcomes(methods: &[&str]) -> Vec<Outcome> {
        let calls: Vec<Call> =
            methods.iter().map(|name| Call::on_first(Member::new("a.B", name, "()V"), Vec::new())).collect();
        let ask = |batch: &[&Call]| {
            let mut execution = Execution::default();
            for call in batch {
                match call.member.name.as_str() {
                    "halt" => return Ok(None),
                    "hang" => {
                        execution.effects.push(Effect::only(Outcome::Hung));
                        break;
                    }
                    _ => execution.effects.push(Effect::only(Outcome::Void)),
                }
            }
            Ok(Some(execution))
        };
        let execution = execute_all(&calls.iter().collect::<Vec<_>>(), ask).unwrap();
        execution.effects.into_iter().map(|effect| effect.outcome).collect()
    }

    #[test]
    fn a_call_that_hangs_costs_only_its_own_outcome() {
        assert_eq!(outcomes(&["get", "hang", "get"]), [Outcome::Void, Outcome::Hung, Outcome::Void]);
    }

    #[test]
    fn the_call_that_ends_the_jvm_without_a_word_is_found() {
        assert_eq!(outcomes(&["get", "halt", "get"]), [Outcome::Void, Outcome::Exited, Outcome::Void]);
    }

    #[test]
    fn a_method_that_has_cost_two_jvms_is_not_called_again() {
        assert_eq!(
            outcomes(&["hang", "hang", "hang", "get"]),
            [Outcome::Hung, Outcome::Hung, Outcome::NotMade, Outcome::Void]
        );
    }

    #[test]
    fn no_call_is_blamed_for_a_sequence_that_ends_the_jvm_itself() {
        let call = Call::on_first(Member::new("a.B", "get", "()V"), Vec::new());
        assert!(execute_all(&[&call, &call], |_| Ok(None)).unwrap().effects.is_empty());
    }
}
