//! Progress where no terminal shows it: a line on standard error now and then, for a build's log.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::console;

/// A plugin logs the lines that start so as they come. `Output.java` is the other side.
const PLUGIN_MARK: &str = "progress: ";
const SHORTEST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Writes until it is dropped.
#[derive(Debug)]
pub struct ProgressLog {
    /// Closing the channel ends the thread.
    stop: Option<Sender<()>>,
    writer: Option<JoinHandle<()>>,
}

impl ProgressLog {
    /// The pauses grow with the run, so that a long one does not flood the log. No line is written for `None`.
    pub fn start(line: impl Fn() -> Option<String> + Send + 'static) -> Self {
        let mark = if console::is_captured() { PLUGIN_MARK } else { "" };
        let (stop, stopped) = mpsc::channel();
        let start = Instant::now();
        let writer = thread::spawn(move || {
            let pause = || (start.elapsed() / 3).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            while stopped.recv_timeout(pause()) == Err(RecvTimeoutError::Timeout) {
                if let Some(line) = line() {
                    // There is nowhere to report a standard error that cannot be written.
                    let _ = writeln!(io::stderr(), "{mark}Firsthand: {line}");
                }
            }
        });
        Self { stop: Some(stop), writer: Some(writer) }
    }
}

impl Drop for ProgressLog {
    fn drop(&mut self) {
        self.stop = None;
        let _ = self.writer.take().map(JoinHandle::join);
    }
}
