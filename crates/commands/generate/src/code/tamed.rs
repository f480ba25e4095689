//! Every class of the application counts its steps, makes no huge array, and tells when it reads a clock or throws dice.

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, CodeEditor, Insn, MethodDescriptor, Result, op};
use firsthand_mutants::Mutation;
use firsthand_testwriter::prove::is_nondeterministic;

use super::feedback;

/// The path and the bytes.
pub fn tamed(class: &ClassFile<'_>) -> Result<(String, Vec<u8>)> {
    with_mutants(class, &[])
}

/// Each mutant is behind the switch with its number.
pub fn with_mutants(class: &ClassFile<'_>, mutants: &[(u32, &Mutation)]) -> Result<(String, Vec<u8>)> {
    let switched = firsthand_mutate::write_schemata(class, mutants, true)?.bytes;
    let mut class = ClassFile::parse(&switched)?;
    for method in 0..class.methods.len() {
        let Some(code) = class.code(&class.methods[method])? else { continue };
        let mut editor = CodeEditor::new(&code, 1);
        for (at, insn) in code.insns.iter().enumerate() {
            let member = insn.constant().and_then(|it| class.pool.member(it).ok());
            let is_nondeterministic = member.is_some_and(|it| match MethodDescriptor::parse(it.descriptor) {
                Ok(signature) => is_nondeterministic(&binary_name(it.owner), it.name, signature.parameters.len()),
                // Shared dice are never in the same state twice, whatever their seed.
                Err(_) => insn.op == op::GETSTATIC && it.descriptor.ends_with("Random;"),
            });
            if is_nondeterministic {
                editor.before(at, firsthand_guard::notice(&mut class.pool, firsthand_guard::CLOCK)?);
            } else if matches!(insn.op, op::NEWARRAY | op::ANEWARRAY) {
                editor.before(at, [Insn::simple(op::DUP), feedback(&mut class.pool, "allocate", "(I)V")?]);
            }
        }
        // A method without room stays as it is.
        let _ = (!editor.is_empty()).then(|| editor.apply(&mut class, method));
    }
    Ok((format!("{}.class", class.name()), class.to_bytes()?))
}
