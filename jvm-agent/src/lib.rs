//! The JVMTI agent. It rewrites classes as they load, and records per test the probes hit and the calls made.
//!
//! - [`rewrite`] puts probes into application classes and notes call sites in test classes.
//! - [`frameworks`] hooks the test frameworks and executors, and turns what they say into scopes.
//! - [`calls`] works out which application method a test's call reaches.
//! - [`recording`] gives each hit to a scope and writes the run file.
//! - [`vm`] is the only place with `unsafe` code. `docs/architecture.md` has the reasons.

mod agent;
mod calls;
mod frameworks;
mod recording;
mod rewrite;
mod runtime;
#[allow(unsafe_code)]
mod vm;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic ends the recording as failed, so what it left behind a lock is never mistaken for a complete run.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
