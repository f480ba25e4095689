//! The cases of a switch lead to its default, and the default to its first case.

use crate::edit::Edit;
use crate::operator::{Operator, Site};

pub const OPERATOR: Operator = Operator {
    name: "experimental_switch",
    pit_mutator: "experimental.SwitchMutator",
    edit,
    describe: |_| "swapped the cases of a switch with its default".to_owned(),
    is_often_equivalent: false,
};

fn edit(site: &Site<'_>) -> Option<Edit> {
    let switch = site.insn.switch()?;
    switch.cases.iter().any(|(_, target)| *target != switch.default).then_some(Edit::SwapDefault)
}
