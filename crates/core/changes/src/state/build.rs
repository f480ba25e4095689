//! State that a piece of work left behind.

use firsthand_classfile::access;

use crate::code::{Facts, Place, Write, WriteKind};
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

impl Build {
    /// Whether it is there to fill the place, and did not just change it on the way.
    pub fn fills(&self, facts: &Facts<'_>, place: Place) -> bool {
        match self.kind {
            BuildKind::Cache(method) => {
                let writes = facts.writes(method);
                // Code that a library calls once has no write of its own.
                writes.is_empty() || writes.iter().any(|write| write.place == place && write.kind != WriteKind::Set)
            }
            BuildKind::Initialiser(_) | BuildKind::Restored => true,
            BuildKind::Leak => false,
        }
    }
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
