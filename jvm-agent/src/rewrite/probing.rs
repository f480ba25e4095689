//! Puts probes into one method.

use std::fmt;

use firsthand_classfile::{ClassFile, Code, CodeEditor, Error, Insn, Operand, op};
use firsthand_probes::Position;

use crate::recording::{Log, Slot};
use crate::runtime;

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

/// Where a probe goes; `None` is the method's entry.
pub type Place = Option<Position>;

/// Inserts a probe at each place, and returns the first of their consecutive slots.
pub fn insert(
    class: &mut ClassFile<'_>,
    method: usize,
    code: &Code,
    places: &[Place],
    log: &Log,
) -> Result<Slot, Refusal> {
    let first = log.slots().allocate_for_method(places.len()).ok_or(Refusal::NoSlots)?;
    let descriptor = if first.card().is_some() { "(I)[Z" } else { "()[Z" };
    let enter = runtime::invoke(&mut class.pool, &runtime::chunk_class(first.chunk()), "enter", descriptor)?;
    let mut hits: Vec<Insn> = first.card().map(Insn::push).into_iter().chain([enter]).collect();
    let mut editor = CodeEditor::new(code, 3);
    // The JIT compilers inline by size, so an accessor's one probe does without a variable.
    if places.len() > 1 {
        let local = Operand::Local(editor.add_local(class.pool.add_class("[Z")?));
        editor.on_entry(hits.drain(..).chain([Insn::new(op::ASTORE, local.clone())]));
        hits.push(Insn::new(op::ALOAD, local));
    }
    for (offset, place) in places.iter().enumerate() {
        let store = [Insn::push(first.plus(offset).index()), Insn::push(1), Insn::simple(op::BASTORE)];
        let probe = hits.iter().cloned().chain(store);
        match *place {
            None => editor.on_entry(probe),
            Some(Position::Before(at)) => editor.before(at, probe),
            Some(Position::FallThrough { to }) => editor.on_fall_through(to, probe),
            Some(Position::Jump { from, to, .. }) => editor.on_jump(from, to, probe),
        }
    }
    editor.apply(class, method)?;
    Ok(first)
}
