//! Gives each hit to a scope, and writes it down.

mod lanes;
mod log;
mod recorder;
mod scopes;
mod slots;

pub use log::Log;
pub use recorder::Recorder;
pub use scopes::{Caller, NO_NOTIFIER};
pub use slots::Slot;
