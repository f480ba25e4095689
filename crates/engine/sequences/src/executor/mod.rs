//! Runs sequences in a JVM of its own, in a copy of the project's folder. A call that hangs or exits costs only its
//! own outcome.

mod jvm;
mod recovery;
mod results;

pub use self::jvm::{Executor, ExecutorOptions};
pub use self::results::{Effect, Execution, MemberInfo};
