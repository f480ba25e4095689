//! The tables through which javac and Kotlin switch over an enum. Their numbers depend on all the switches of a file.

use std::collections::BTreeMap;

use firsthand_classfile::{ClassFile, Insn, MemberRef, Operand, access, op};

use crate::program::Program;

/// For each number in the table, the name of its enum constant.
pub type SwitchMap<'p> = BTreeMap<i32, &'p str>;

/// Whether the class has nothing but such tables.
pub fn is_holder(class: &ClassFile<'_>) -> bool {
    class.is(access::SYNTHETIC) && !class.fields.is_empty() && class.fields.iter().all(|field| is_map(field.name()))
}

fn is_map(field: &str) -> bool {
    field.starts_with("$SwitchMap$") || field.starts_with("$EnumSwitchMapping$")
}

/// Reads the table off the static initialiser, if the field is one.
pub fn read<'p>(program: &'p Program<'p>, field: MemberRef<'_>) -> Option<SwitchMap<'p>> {
    if !is_map(field.name) {
        return None;
    }
    let holder = &program[program.find(field.owner)?];
    let insns = &program.code_of(holder.initialiser()?)?.insns;
    let mut map = SwitchMap::new();
    // javac gets the table from its field for each entry. Kotlin fills it first, and then stores it.
    let mut table = None;
    let mut unstored = SwitchMap::new();
    let mut constant = "";
    for (at, insn) in insns.iter().enumerate() {
        let member = insn.constant().and_then(|constant| holder.file.pool.member(constant).ok());
        match (insn.op, member) {
            (op::GETSTATIC, Some(member)) if is_map(member.name) => table = Some(member.name),
            (op::GETSTATIC, Some(member)) => constant = member.name,
            (op::PUTSTATIC, Some(member)) if member.name == field.name => map.append(&mut unstored),
            (op::PUTSTATIC, _) => unstored.clear(),
            (op::IASTORE, _) if table.is_none_or(|table| table == field.name) => {
                let entries = if table.is_some() { &mut map } else { &mut unstored };
                entries.insert(pushed_number(&insns[at.checked_sub(1)?])?, constant);
            }
            _ => {}
        }
    }
    Some(map)
}

fn pushed_number(insn: &Insn) -> Option<i32> {
    match insn.operand {
        Operand::Int(number) => Some(number.into()),
        _ => (op::ICONST_0..=op::ICONST_5).contains(&insn.op).then(|| i32::from(insn.op - op::ICONST_0)),
    }
}
