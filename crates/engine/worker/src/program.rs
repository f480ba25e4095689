//! Any other program, spoken to in lines. It ends, with all that it started, when this is dropped.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{ChildStdout, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::process::{Process, append_to_log};

/// A longer line comes in pieces.
const MAX_LINE: u64 = 1 << 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Silence {
    /// The program has ended.
    Ended,
    /// It said nothing in the time given.
    Late,
}

#[derive(Debug)]
pub struct Program {
    process: Process,
    lines: Receiver<String>,
}

impl Program {
    /// What it prints goes to `log` too.
    pub fn start(command: &mut Command, log: &Path) -> Result<Self> {
        let mut process = Process::start(command, log)?;
        let (sender, lines) = mpsc::sync_channel(1024);
        if let Some(output) = process.take_output() {
            let log = log.to_owned();
            thread::spawn(move || forward_lines(output, &log, &sender));
        }
        Ok(Self { process, lines })
    }

    /// A program that cannot be written to has ended, as the next [`Self::line`] will say.
    pub fn say(&mut self, line: &str) {
        let _ = self.process.write(format!("{line}\n").as_bytes());
    }

    /// Closes its standard input.
    pub fn say_no_more(&mut self) {
        self.process.close_input();
    }

    /// Whether it has ended, and with an error.
    pub fn has_failed(&mut self) -> bool {
        self.process.has_failed()
    }

    /// The next that it prints, without white space around it.
    pub fn line(&mut self, deadline: Instant) -> std::result::Result<String, Silence> {
        const POLL_INTERVAL: Duration = Duration::from_millis(50);
        while Instant::now() < deadline {
            // A process that it started can hold the pipe open, and it can close the pipe and go on.
            let has_ended = self.process.has_ended();
            match self.lines.recv_timeout(POLL_INTERVAL) {
                Ok(line) => return Ok(line),
                Err(_) if has_ended => return Err(Silence::Ended),
                Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL_INTERVAL),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Silence::Late)
    }

    /// The end of what it printed.
    pub fn log_tail(&self) -> String {
        self.process.log_tail()
    }
}

/// Until the output ends, or nobody listens.
fn forward_lines(output: ChildStdout, log: &Path, sender: &SyncSender<String>) {
    let mut reader = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        if !matches!(reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut line), Ok(1..)) {
            return;
        }
        append_to_log(log, line.trim_ascii_end());
        if sender.send(String::from_utf8_lossy(&line).trim().to_owned()).is_err() {
            return;
        }
    }
}
