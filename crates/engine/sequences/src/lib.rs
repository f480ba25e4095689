//! Sequences of calls on a project's objects: the model, and three things to do with it.
//!
//! A [`Watch`] records the calls that tests make, with arguments that can be made again. An [`Executor`] runs sequences
//! in a JVM of its own, and tells what each call gave, which state it left, and which [`Branches`] it took. A [`Script`]
//! is a sequence with expectations, which [`Pen`] writes as a test. Nothing here decides which sequences are worth it.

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
pub use classes::{lineage, rewrite, runtime};
pub use executor::{Effect, Executor, Fan, Offered, Setup};
use firsthand_worker::{Error, Result};
pub use model::{Call, Member, Value};
pub use state::{Digest, Outcome, Snapshot, StateId};
pub use stub::{stub_class, stub_option};
pub use types::{Signature, Type, Typing};
pub use watch::{Journal, Sighting, Step, Watch, Watched, is_pure};
pub use write::{Expected, Line, Pen, Script, ScriptClass, ScriptClasses, ScriptTest};
