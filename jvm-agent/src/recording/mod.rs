//! Gives each hit to a scope: a test, a container or the whole JVM.

mod buffers;
mod initialisers;
mod recorder;
mod scopes;
mod tasks;

pub use recorder::Recorder;
pub use scopes::{Caller, NO_NOTIFIER, Role};
