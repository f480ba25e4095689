//! The JVMTI agent. It rewrites classes as they load, and records per test the probes hit and the calls made.
//!
//! Each module uses only those below it:
//!
//! - [`entry`] has the functions that the JVM calls, and [`agent`] passes each call on to its part.
//! - [`frameworks`] hooks the test frameworks and executors, and turns what they say into scopes.
//! - [`recording`] gives each hit to a scope.
//! - [`rewrite`] puts probes into application classes and at the call sites of test classes.
//! - [`requests`] works out whether a test sent what a handler is called for.
//! - [`footprint`] hooks the JDK, and records what else tests depend on.
//! - [`calls`] works out which application method a test's call reaches.
//! - [`run_file`] writes the records, [`slots`] places the probes in memory, and [`runtime`] defines the Java side.
//! - [`vm`] makes the calls into the JVM.
//!
//! Only `entry` and `vm` have `unsafe` code. `docs/architecture.md` has the reasons.

mod agent;
mod calls;
#[allow(unsafe_code)]
mod entry;
mod footprint;
mod frameworks;
mod locks;
mod numbered;
mod recording;
mod requests;
mod rewrite;
mod run_file;
mod runtime;
mod slots;
mod stderr;
#[allow(unsafe_code)]
mod vm;
