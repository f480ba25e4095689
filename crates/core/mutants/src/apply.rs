//! Writes a class with one mutant in it, and nothing else changed.

use firsthand_classfile::{ClassFile, CodeEditor, Error, Insn, Pool, Result, op};

use crate::edit::Edit;
use crate::mutant::Mutation;

/// A mutant has several mutations in a class that has copies of its inline function.
pub fn class_with(class: &ClassFile<'_>, mutations: &[&Mutation]) -> Result<Vec<u8>> {
    let mut class = class.clone();
    for member in 0..class.methods.len() {
        let own: Vec<_> = mutations.iter().filter(|mutation| mutation.member == member).collect();
        if own.is_empty() {
            continue;
        }
        let code = class.code(&class.methods[member])?.ok_or(Error::Malformed("method without code"))?;
        let mut editor = CodeEditor::new(&code, 2);
        for mutation in own {
            for &place in &mutation.places {
                write(&mutation.edit, place, &code.insns[place], &mut editor, &mut class.pool)?;
            }
        }
        editor.apply(&mut class, member)?;
    }
    class.to_bytes()
}

fn write(edit: &Edit, place: usize, insn: &Insn, editor: &mut CodeEditor<'_>, pool: &mut Pool<'_>) -> Result<()> {
    let mut replacement = edit.replacement(insn, pool)?;
    match edit {
        // Behind a test that always holds, the old body needs no new frames.
        Edit::EmptyBody(_) => editor.divert(place, [Insn::simple(op::ICONST_1)], replacement),
        Edit::InlinedResult { exit, .. } => exit.insert(editor, replacement),
        _ => {
            let last = replacement.pop().expect("a replacement is never empty");
            editor.before(place, replacement);
            editor.replace(place, last);
        }
    }
    Ok(())
}
