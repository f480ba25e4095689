//! A recorded run in terms of the old class files: who ran which methods.

mod indexed;
mod ownership;
mod probes;

pub use self::indexed::{IndexedRun, Owner, RUN_ONCE, Used, Work, context_of};
pub use self::ownership::outermost_classes;
pub use self::probes::{Fate, ProbeMap};
