//! Compiles sources and runs chosen tests in child JVMs, as the project's build would.
//!
//! A [`Supervisor`] belongs to one project, and hands out [`Worker`]s. Their JVMs work in scratch copies of the project's
//! folder, are guarded, have time limits, and end, with all that they started, when this process does. It knows nothing
//! of why a test is run. `docs/workers.md` has the promises.

mod command;
mod compiler;
mod confinement;
mod context;
mod copy;
mod copy_plan;
mod deadline;
pub mod discover;
mod error;
mod file_tree;
mod folders;
mod interruption;
mod jdk;
mod jvm;
mod launcher;
mod locks;
mod process;
mod program;
mod protocol;
mod recorder;
mod runner;
mod scratch;
mod secrets;
mod selector;
mod shard;
mod spec;
mod supervisor;
mod syntax;
mod threads;
mod time;
mod timeout;
mod worker;

pub use compiler::{Compiled, Compiler};
pub use context::Context;
pub use deadline::Deadline;
pub use error::{Error, Result, unless_stopped};
pub use firsthand_guard::{Access, AccessKind, Footprint, Refusal};
pub use firsthand_project::paths::real_path;
pub use interruption::{DeferredInterruption, defer_interruption, exit_after_reports, is_interrupted};
pub use jdk::java_of;
pub use program::{Program, Silence};
pub use recorder::Recorder;
pub use runner::{Job, Observation, Part, Status, Test, TestResult, Value};
pub use scratch::Scratch;
pub use secrets::{secrets_of, string_literals};
pub use selector::{Group, Selector, Starter, Suites, containers};
pub use shard::Shard;
pub use spec::{Code, Permit, WorkerSpec};
pub use supervisor::Supervisor;
pub use syntax::{ClassInfo, FlatNode, Parsed, Role, Symbol, SymbolKind, Unit};
pub use threads::{Stages, each, no_progress, thread_count};
pub use time::parse_time;
pub use timeout::Timeout;
pub use worker::{Ending, Reply, Worker};

/// The class that a test calls to report a [`Observation`].
pub const OBSERVE: &str = "dev.firsthand.worker.Observe";
