//! Makes a class count its steps, refuse huge arrays, and tell when it reads a clock or draws random numbers.

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, CodeEditor, Insn, MethodDescriptor, Pool, Result, op};
use firsthand_mutants::Mutation;
use firsthand_sequences::referenced_member;
use firsthand_testwriter::prove::is_nondeterministic;

use super::runtime::call_probes;

/// The path and the bytes of the changed class.
pub fn with_limits(class: &ClassFile<'_>) -> Result<(String, Vec<u8>)> {
    with_limits_and_mutants(class, &[])
}

/// Each mutant is behind the switch with its number.
pub fn with_limits_and_mutants(class: &ClassFile<'_>, mutants: &[(u32, &Mutation)]) -> Result<(String, Vec<u8>)> {
    let counting_steps = firsthand_mutate::write_schemata(class, mutants, true)?.bytes;
    let mut class = ClassFile::parse(&counting_steps)?;
    for method in 0..class.methods.len() {
        let Some(code) = class.code(&class.methods[method])? else { continue };
        let mut editor = CodeEditor::new(&code, 1);
        for (position, insn) in code.insns.iter().enumerate() {
            if uses_clock_or_random(&class.pool, insn) {
                editor.before(position, firsthand_guard::notice(&mut class.pool, firsthand_guard::CLOCK)?);
            } else if matches!(insn.op, op::NEWARRAY | op::ANEWARRAY) {
                let check_length = call_probes(&mut class.pool, "allocate", "(I)V")?;
                editor.before(position, [Insn::simple(op::DUP), check_length]);
            }
        }
        if !editor.is_empty() {
            // A method without room stays as it is.
            let _ = editor.apply(&mut class, method);
        }
    }
    Ok((format!("{}.class", class.name()), class.to_bytes()?))
}

fn uses_clock_or_random(pool: &Pool<'_>, insn: &Insn) -> bool {
    let Some(member) = referenced_member(pool, insn) else { return false };
    match MethodDescriptor::parse(member.descriptor) {
        Ok(method) => is_nondeterministic(&binary_name(member.owner), member.name, method.parameters.len()),
        // A shared `Random` is never in the same state twice, whatever its seed.
        Err(_) => insn.op == op::GETSTATIC && member.descriptor.ends_with("Random;"),
    }
}
