//! The run file: what one test JVM recorded.
//!
//! The agent appends [`Record`]s through a [`Writer`], and [`Run::read`] puts them together again. This crate reads
//! no class file and knows no JVM. `docs/formats.md` describes the bytes.

mod call;
mod container;
mod footprint;
mod framework_method;
mod numbering;
mod read;
mod record;
mod scope;
mod scope_records;
mod write;

pub use call::{Call, NumberedCall, SpelledCall, Via};
pub use container::{FORMAT_VERSION, ReadError, Writer};
pub use firsthand_classfile::{InternalName, MethodRef};
pub use footprint::{AccessKind, Dependency, Footprints, Initialiser, Input, Output, Retired, TestClass};
pub use framework_method::{FrameworkFact, FrameworkMethod, Handler, Trigger};
pub use read::{Meaning, Meanings, Run};
pub use record::{
    CoarseMethod, Detail, Ending, HitSet, InlinedLine, InlinedProbes, MAX_PROBES, Mark, Record, RecordedClass,
};
pub use scope::{Framework, Outcome, Scope, ScopeId, ScopeKind};
