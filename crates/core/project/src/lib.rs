//! The description of a project, its data folder and its class files.
//!
//! ```text
//! DATA/runs/NAME/project.json   written by `firsthand prepare`
//! DATA/runs/NAME/*.fhrun        one per test JVM, written by the agent
//! DATA/runs/NAME/carried-*      run files too: the tests that an affected or limited run need not repeat
//! DATA/runs/NAME/snapshot.fhsnap   what the tests ran against
//! DATA/runs/NAME/suite.json     which tests the run must have, and how it ended
//! DATA/runs/NAME/not-recorded   left by a build that could not prepare the run
//! DATA/modules.txt              written for a build plugin: the other data folders of a whole build
//! STATE/launches/HASH.json      written by `firsthand prepare`: the values that may be secret
//! STATE/launches/key            likewise: the key for digests of such values
//! ```

mod classes;
mod configuration;
mod data;
mod data_folder;
mod description;
pub mod digest;
mod encoding;
mod error;
mod inputs;
mod launch;
mod listed_variables;
mod modules;
pub mod paths;
pub mod private_digest;
mod secrets;
mod state;
pub mod suite;

pub use classes::{ClassEntry, ClassRoots, MAX_CLASS_BYTES};
pub use data::RunFolder;
pub use data_folder::DataFolder;
pub use description::Project;
pub use encoding::java_encoding;
pub use error::{Error, Result, io_error};
pub use inputs::Inputs;
pub use launch::{FORK_NUMBER, Launch};
pub use modules::Modules;
pub use secrets::Secrets;

/// Also after another thread has panicked with it: that panic is reported where the thread is joined.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
