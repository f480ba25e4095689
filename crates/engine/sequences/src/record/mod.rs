//! Records the outermost calls on the instances of one class while tests run.
//!
//! Changed copies of a few classes go into a scratch folder that comes first on the class path.

mod call_log;
mod hooks;
mod instrument;
mod recorder;
mod rerun;

pub use self::call_log::{CallLog, RecordedState, RecordedStep};
pub use self::instrument::RecorderOptions;
pub use self::recorder::CallRecorder;
