//! The run file: what one test JVM recorded.
//!
//! The agent appends [`Record`]s through a [`Writer`], and [`Run::read`] puts them together again. This crate reads
//! no class file and knows no JVM. `docs/formats.md` describes the bytes.

mod container;
mod read;
mod record;

pub use container::{FORMAT_VERSION, ReadError, Writer};
pub use firsthand_classfile::{InternalName, MethodRef};
pub use read::{Meaning, Meanings, Run};
pub use record::{
    Call, CoarseMethod, Detail, Ending, Framework, HitSet, InlinedLine, InlinedProbes, MAX_PROBES, Mark, Outcome,
    Record, RecordedClass, Scope, ScopeId, ScopeKind, Via,
};
