//! Where state is kept, and the ways in which code changes it.

use super::uses::Callee;
use crate::program::{ClassId, FieldId};

/// Where state is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    /// The field, and the collection, array or library's object in it.
    Field(FieldId),
    SystemProperties,
    /// The default locale and time zone, and the standard streams.
    JdkDefaults,
    /// The caches and databases of a Spring or Quarkus context.
    Context,
}

impl Place {
    pub fn field(self) -> Option<FieldId> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WriteKind {
    /// It stores what the method computes, if that is not there yet. Whoever comes later would compute the same.
    Cache,
    /// Any other change.
    Set,
    /// A constructor fills a field of its object.
    Construct,
    /// It calls a library's object, which may keep what the project's callbacks tell it.
    Consult,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Write {
    /// The position of the instruction.
    pub at: usize,
    pub place: Place,
    pub kind: WriteKind,
    /// Whether the method may run without it.
    pub is_conditional: bool,
}

/// Code that a library's object in a field calls once and remembers, as a `ThreadLocal` or Kotlin's `lazy` does.
#[derive(Debug, Clone, Copy)]
pub enum Deferred {
    Lambda { body: Callee, field: FieldId },
    Object { class: ClassId, field: FieldId },
}
