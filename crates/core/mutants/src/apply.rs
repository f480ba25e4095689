//! Writes a class with one mutant in it, and nothing else changed.

use firsthand_classfile::{ClassFile, CodeEditor, Error, Result};

use crate::mutant::Mutation;

pub fn class_with(class: &ClassFile<'_>, mutation: &Mutation) -> Result<Vec<u8>> {
    let mut class = class.clone();
    let code = class.code(&class.methods[mutation.member])?.ok_or(Error::Malformed("method without code"))?;
    let mut editor = CodeEditor::new(&code, 2);
    for &place in &mutation.places {
        let mut replacement = mutation.edit.replacement(&code.insns[place], &mut class.pool)?;
        let last = replacement.pop().expect("a replacement is never empty");
        editor.before(place, replacement);
        editor.replace(place, last);
    }
    editor.apply(&mut class, mutation.member)?;
    class.to_bytes()
}
