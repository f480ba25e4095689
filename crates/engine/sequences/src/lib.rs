//! Sequences of calls on a project's objects: the model, and three things to do with it.
//!
//! - A [`CallRecorder`] records the calls that tests make, with arguments that can be made again.
//! - An [`Executor`] runs sequences in a JVM of its own, and tells what each call gave, which state it left, and which
//!   [`Branches`] it took.
//! - A [`TestCaseWriter`] writes a [`TestCase`], which is a sequence with assertions, as a test.
//!
//! Nothing here decides which sequences are worth it.

mod branches;
mod classes;
mod emit;
mod executor;
mod inspect;
mod model;
mod purity;
mod record;
mod state;
mod stub;
mod types;
mod write;

pub use branches::{Branches, Conditional};
pub use classes::runtime;
pub use emit::load_string;
pub use executor::{Effect, Execution, Executor, ExecutorOptions, MemberInfo};
pub use inspect::{class_chain, declared_method, referenced_member};
pub use model::{Call, Member, StateId, Value};
pub use purity::is_pure;
pub use record::{CallLog, CallRecorder, RecordedState, RecordedStep, RecorderOptions};
pub use state::{Digest, Outcome, Snapshot};
pub use stub::{stub_class, stub_option};
pub use types::{Binding, CallTypes, Signature, StubbedMethod, Type};
pub use write::{Assertion, GeneratedClass, GeneratedClasses, GeneratedTest, TestCase, TestCaseWriter, TestStatement};
