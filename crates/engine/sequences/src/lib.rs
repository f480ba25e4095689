//! Sequences of calls on a project's objects: the model, and three things to do with it.
//!
//! A [`CallRecorder`] records the calls that tests make, with arguments that can be made again. An [`Executor`] runs sequences
//! in a JVM of its own, and tells what each call gave, which state it left, and which [`Branches`] it took. A [`TestCase`]
//! is a sequence with expectations, which [`TestCaseWriter`] writes as a test. Nothing here decides which sequences are worth it.

mod branches;
mod classes;
mod executor;
mod model;
mod state;
mod stub;
mod types;
mod watch;
mod write;

pub use branches::{Branches, Conditional};
pub use classes::{class_chain, rewrite, runtime};
pub use executor::{Effect, Execution, Executor, ExecutorOptions, MemberInfo};
use firsthand_worker::{Error, Result};
pub use model::{Call, Member, Value};
pub use state::{Digest, Outcome, Snapshot, StateId};
pub use stub::{stub_class, stub_option};
pub use types::{CallTypes, Signature, Type};
pub use watch::{CallLog, CallRecorder, RecordedState, RecordedStep, RecorderOptions, is_pure};
pub use write::{Assertion, GeneratedClass, GeneratedClasses, GeneratedTest, TestCase, TestCaseWriter, TestStatement};
