//! State that a piece of work left behind.

use firsthand_classfile::access;

use crate::code::{Facts, Place, Write};
use crate::program::{ClassId, MethodId};

/// One execution of code that leaves state behind.
#[derive(Debug)]
pub struct Build {
    /// A position in the run's work.
    pub work: usize,
    pub kind: BuildKind,
    /// All that may have had a part in it, ascending.
    pub methods: Vec<MethodId>,
    pub places: Vec<Place>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuildKind {
    Initialiser(ClassId),
    /// This method filled a cache or a lazy field, or a library may have kept what it gave.
    Cache(MethodId),
    /// A change that stayed. All of the work may have gone into it.
    Leak,
    /// A change that was put back, so that only the code which does that matters to others.
    Restored,
}

/// A write that happened.
#[derive(Debug, Clone, Copy)]
pub struct Written {
    pub method: MethodId,
    pub write: Write,
}

/// Whether the JVM has only one of it.
pub fn is_static(facts: &Facts<'_>, place: Place) -> bool {
    match place {
        Place::Field(field) => facts.program[field].is(access::STATIC),
        Place::SystemProperties | Place::JdkDefaults => true,
        Place::Context => false,
    }
}
