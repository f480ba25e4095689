//! Puts probes into one method.

use std::fmt;

use firsthand_classfile::{ClassFile, Code, CodeEditor, Error, Insn, Operand, op};
use firsthand_probes::Position;

use crate::run_file::RunFile;
use crate::runtime;
use crate::slots::Slot;

/// Why a method or class gets no probes.
#[derive(Debug)]
pub enum Refusal {
    Class(Error),
    NoSlots,
}

impl Refusal {
    /// Whether fewer probes in the method might do.
    pub fn is_for_size(&self) -> bool {
        matches!(self, Self::NoSlots | Self::Class(Error::CodeTooLong | Error::JumpTooFar))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Class(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Class(error) => error.fmt(out),
            Self::NoSlots => out.write_str("the JVM has reached the limit of 33 million probes"),
        }
    }
}

/// Where a probe goes.
#[derive(Debug, Clone, Copy)]
pub enum Place {
    Entry,
    At(Position),
}

/// Inserts a probe at each place, and returns the first of their consecutive slots.
pub fn insert(
    class: &mut ClassFile<'_>,
    method: usize,
    code: &Code,
    places: &[Place],
    run_file: &RunFile,
) -> Result<Slot, Refusal> {
    let first = run_file.slots().allocate_for_method(places.len()).ok_or(Refusal::NoSlots)?;
    let descriptor = if first.card().is_some() { "(I)[Z" } else { "()[Z" };
    let enter = runtime::invoke(&mut class.pool, &runtime::chunk_class(first.chunk()), "enter", descriptor)?;
    let mut load_array = match first.card() {
        Some(card) => vec![Insn::push(card), enter],
        None => vec![enter],
    };
    let mut editor = CodeEditor::new(code, 3);
    // The JIT compilers inline by size, so an accessor's one probe does without a variable.
    if places.len() > 1 {
        let local = Operand::Local(editor.add_local(class.pool.add_class("[Z")?));
        editor.on_entry(load_array.drain(..).chain([Insn::new(op::ASTORE, local.clone())]));
        load_array.push(Insn::new(op::ALOAD, local));
    }
    for (offset, place) in places.iter().enumerate() {
        let store = [Insn::push(first.plus(offset).index()), Insn::push(1), Insn::simple(op::BASTORE)];
        let probe = load_array.iter().cloned().chain(store);
        match *place {
            Place::Entry => editor.on_entry(probe),
            Place::At(position) => insert_at(position, probe, &mut editor),
        }
    }
    editor.apply(class, method)?;
    Ok(first)
}

pub fn insert_at(position: Position, probe: impl IntoIterator<Item = Insn>, editor: &mut CodeEditor<'_>) {
    match position {
        Position::Before(at) => editor.before(at, probe),
        Position::FallThrough { to } => editor.on_fall_through(to, probe),
        Position::Jump { from, to, .. } => editor.on_jump(from, to, probe),
    }
}
