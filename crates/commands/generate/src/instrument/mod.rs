//! What is put into class files for a search: probes for its goals, switches for mutants, and limits.

mod limits;
mod probes;
mod runtime;
mod target_classes;

pub use self::limits::with_limits;
pub use self::target_classes::InstrumentedTarget;
