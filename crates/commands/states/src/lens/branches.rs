//! States told apart by the branches that a call takes in them.

use firsthand_sequences::Branches;
use firsthand_testwriter::syntax::simple_name;

use super::{Column, Dimension};
use crate::Fact;
use crate::space::{Concrete, Space};

/// Longer ones would push the condition out of a label.
const MAX_ARGUMENTS: usize = 14;

/// With `fields`, only the conditionals that read one of them count.
pub fn taken(space: &Space<'_>, branches: &Branches, slot: usize, fields: &[String]) -> Dimension {
    let call = space.calls[space.menu[slot]].to_string();
    let name = &space.calls[space.menu[slot]].member.name;
    let short = if call.len() > name.len() + MAX_ARGUMENTS { format!("{name}(…)") } else { call.clone() };
    let counts = |branch: &u32| {
        let read = &branches.conditionals[branches.conditional_of(*branch)].fields;
        fields.is_empty() || fields.iter().any(|field| read.contains(field))
    };
    let key = |state: &Concrete| {
        let trial = state.trials.get(slot).copied().flatten()?;
        Some(Vec::from_iter(space.branch_sets.items[trial.branches].iter().copied().filter(counts)))
    };
    // The paper's true, false and both; a conditional that is not reached has no fact.
    let fact = |taken: &[u32]| {
        let conditional = &branches.conditionals[branches.conditional_of(taken[0])];
        let conditions: Vec<_> = taken.iter().map(|branch| &*branches.conditions[*branch as usize]).collect();
        let value = match conditions[..] {
            [one, _] if conditional.branches.len() == 2 => format!("{one}, both ways"),
            _ => conditions.join("; "),
        };
        let line = conditional.line.map(|line| format!(":{line}")).unwrap_or_default();
        let on_line =
            branches.conditionals.iter().filter(|it| (&it.class, it.line) == (&conditional.class, conditional.line));
        let number = on_line.take_while(|it| it.branches != conditional.branches).count();
        let number = if number > 0 { format!("#{}", number + 1) } else { String::new() };
        Fact {
            name: format!("{call} at {}{line}{number}", simple_name(&conditional.class)),
            text: format!("{short}: {value}"),
            value,
        }
    };
    let facts = |taken: &Vec<u32>| {
        taken
            .chunk_by(|one, other| branches.conditional_of(*one) == branches.conditional_of(*other))
            .map(fact)
            .collect()
    };
    let exact = Column::new(space.states.iter().map(key), |all| all.iter().map(facts).collect());
    Dimension { exact, coarse: None, is_flag: false }
}
