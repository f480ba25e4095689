//! A `switch` statement that names every constant of an enum has a way past all its cases, which nothing can take.

use firsthand_classfile::op;

use crate::filters::{Edge, FilterOutput, Method};

pub(super) fn implicit_default(method: &Method<'_>, at: usize, output: &mut FilterOutput) -> Option<()> {
    let switch = method.switch(at)?;
    // Mostly a table turns the ordinal into the number of a case.
    let through_table = method.op(at.checked_sub(1)?)? == op::IALOAD;
    let ordinal = method.reference_of(at.checked_sub(1 + usize::from(through_table))?, op::INVOKEVIRTUAL)?;
    let constants = *method.class.enum_sizes.get(ordinal.owner)?;
    let named = switch.cases.iter().filter(|(_, to)| *to != switch.default).count();
    // Kotlin jumps to the switch with -1 for a null.
    if ordinal.name != "ordinal" || named != constants || method.has_label(at) {
        return None;
    }
    // Code that only the default leads to is written in the source, and stays a gap.
    let leads_there = |other: usize| method.exits(other).iter().any(|exit| exit.to == switch.default);
    let mut others = method.scan(0..method.insns.len()).filter(|other| *other != at);
    others.any(leads_there).then(|| output.rule_out(Edge::default_of(at)))
}
