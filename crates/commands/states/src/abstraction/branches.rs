//! Branch coverage abstraction: states are told apart by the branches that a call takes in them.

use firsthand_sequences::{Branches, Call, Conditional};
use firsthand_testwriter::syntax::simple_name;

use super::function::{Dimension, Partition};
use crate::concrete::{ConcreteMachine, ConcreteState};
use crate::interner::Interner;
use crate::model::Fact;

/// Longer arguments would push the condition out of a label.
const MAX_ARGUMENTS_LENGTH: usize = 14;

/// With `fields`, only the conditionals that read one of them count.
pub fn of_call(concrete: &ConcreteMachine<'_>, branches: &Branches, slot: usize, fields: &[&String]) -> Dimension {
    let counts = |branch: &u32| {
        let conditional = &branches.conditionals[branches.conditional_of(*branch)];
        fields.is_empty() || fields.iter().any(|field| conditional.fields.contains(*field))
    };
    let mut branch_sets = Interner::<Vec<u32>>::default();
    let value_in = |state: &ConcreteState| {
        let taken = &concrete.branch_sets.values[state.trial(slot)?.branches];
        Some(branch_sets.intern(taken.iter().copied().filter(counts).collect()))
    };
    let value_of_state = concrete.states.iter().map(value_in).collect();

    let mut values = Vec::new();
    for taken in &branch_sets.values {
        let by_conditional =
            taken.chunk_by(|first, second| branches.conditional_of(*first) == branches.conditional_of(*second));
        values.push(by_conditional.map(|taken| fact(concrete.call_in(slot), branches, taken)).collect());
    }
    Dimension { exact: Partition { value_of_state, values }, bucketed: None, is_flag: false }
}

/// The paper's true, false and both, for the branches that a call took of one conditional.
fn fact(call: &Call, branches: &Branches, taken: &[u32]) -> Fact {
    let conditional = &branches.conditionals[branches.conditional_of(taken[0])];
    let conditions: Vec<&str> = taken.iter().map(|branch| &*branches.conditions[*branch as usize]).collect();
    let value = match conditions[..] {
        [first, _] if conditional.branches.len() == 2 => format!("{first}, both ways"),
        _ => conditions.join("; "),
    };
    let method = &call.member.name;
    let call = call.to_string();
    let name = format!("{call} at {}", location(conditional, branches));
    let short_call = if call.len() > method.len() + MAX_ARGUMENTS_LENGTH { format!("{method}(…)") } else { call };
    Fact { name, text: format!("{short_call}: {value}"), value }
}

/// `Stack:12`, or `Stack:12#2` for the second conditional on that line.
fn location(conditional: &Conditional, branches: &Branches) -> String {
    let mut location = simple_name(&conditional.class).to_owned();
    if let Some(line) = conditional.line {
        location += &format!(":{line}");
    }
    let on_line =
        branches.conditionals.iter().filter(|other| other.class == conditional.class && other.line == conditional.line);
    let earlier = on_line.take_while(|other| other.branches != conditional.branches).count();
    if earlier > 0 {
        location += &format!("#{}", earlier + 1);
    }
    location
}
