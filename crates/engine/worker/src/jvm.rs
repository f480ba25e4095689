//! One running JVM, and the exchange of one job with it.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{ChildStdout, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use firsthand_guard::{Access, AccessKind, Footprint, Refusal};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::confinement::Confinement;
use crate::copy::BorrowedCopy;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::process::{Process, append_to_log};
use crate::protocol::{EndingKind, Envelope, Job, Line, Mode, QUIT};

const MAIN: &str = "dev.firsthand.worker.Worker";
/// How often a silent JVM is looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const TIME_TO_QUIT: Duration = Duration::from_secs(10);

/// It ends, with all that it started, when this is dropped.
#[derive(Debug)]
pub struct Jvm {
    process: Process,
    lines: Receiver<Vec<u8>>,
    /// Whether it gets to run its shutdown hooks.
    pub ends_normally: bool,
    /// When its job is given up.
    pub deadline: Deadline,
    /// What changed code has created outside the scratch copy, in that order.
    leftovers: Vec<PathBuf>,
    /// Is handed back once the process is gone.
    pub copy: Option<BorrowedCopy>,
    folder: PathBuf,
}

impl Jvm {
    /// `java` lacks only the main class. `folder` is the JVM's own, and goes with it.
    pub fn start(
        java: &mut Command,
        confinement: &Confinement,
        folder: PathBuf,
        copy: Option<BorrowedCopy>,
    ) -> Result<Self> {
        let mark = format!("{:016x}", fastrand::u64(..));
        let log = folder.join("log");
        let mut process = Process::start_confined(java.args([MAIN, &mark]), &log, confinement)?;
        let lines = read_lines(process.take_output(), mark, log);
        Ok(Self {
            process,
            lines,
            ends_normally: false,
            deadline: Deadline::default(),
            leftovers: Vec::new(),
            copy,
            folder,
        })
    }

    /// A JVM that says nothing for longer than `max_silence` has timed out.
    pub fn exchange<Output: DeserializeOwned, Event: DeserializeOwned>(
        &mut self,
        job: &Job<'_, impl Serialize>,
        max_silence: Duration,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Envelope<Output>> {
        let mut line = serde_json::to_vec(job).map_err(|cause| Error::Garbled(cause.to_string()))?;
        line.push(b'\n');
        // A JVM that cannot be written to has ended, as the wait will show.
        let _ = self.process.write(&line);

        // The guard sees the files of the JVM, but not those of the programs that it starts.
        let may_start = job.mode == Mode::Watch || job.allowed.iter().any(|access| access.kind == AccessKind::Start);
        let mut growth = Growth::default();
        let mut end_of_silence = Instant::now() + max_silence;
        let mut has_ended = false;
        loop {
            match self.lines.recv_timeout(POLL_INTERVAL) {
                Ok(line) => match serde_json::from_slice(&line).map_err(|cause| garbled(&line, &cause))? {
                    Line::Event(event) => {
                        end_of_silence = Instant::now() + max_silence;
                        on_event(event);
                    }
                    Line::Leftover(Some(path)) => self.leftovers.push(path),
                    Line::Leftover(None) => self.leftovers.clear(),
                    Line::Reply(envelope) => {
                        self.forget_leftovers_but(&envelope.held);
                        return Ok(growth.added_to(envelope));
                    }
                },
                Err(RecvTimeoutError::Timeout) if !has_ended => {
                    // A process that a test started can hold the pipe open after the JVM's end.
                    has_ended = self.process.has_ended();
                    if let Some(copy) = self.copy.as_ref().filter(|_| may_start) {
                        growth.note(copy.size());
                    }
                    if growth.peak > job.allowed_bytes {
                        return Ok(too_much_written(job.allowed_bytes));
                    }
                }
                Err(_) => return Ok(Envelope::silent(EndingKind::Exited)),
            }
            if self.deadline.has_passed() {
                self.ends_normally = false;
                return Err(Error::Stopped);
            }
            if Instant::now() > end_of_silence {
                return Ok(Envelope::silent(EndingKind::TimedOut));
            }
        }
    }

    /// The others are gone, and another worker may come to use their paths.
    fn forget_leftovers_but(&mut self, held: &Footprint) {
        self.leftovers.retain(|path| held.accesses.contains(&Access::new(AccessKind::Own, path.to_string_lossy())));
    }

    pub fn has_ended(&mut self) -> bool {
        self.process.has_ended()
    }

    /// The end of what the JVM itself printed.
    pub fn log_tail(&self) -> String {
        self.process.log_tail()
    }

    fn quit(&mut self) {
        let deadline = Instant::now() + TIME_TO_QUIT;
        if self.process.write(format!("{QUIT}\n").as_bytes()).is_ok() {
            while !self.process.has_ended() && Instant::now() < deadline {
                thread::sleep(Duration::from_millis(2));
            }
        }
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        if self.ends_normally {
            self.quit();
        }
        self.process.kill();
        // Never a whole tree: a folder that holds anything else stays.
        for leftover in self.leftovers.iter().rev() {
            let _ = fs::remove_file(leftover).or_else(|_| fs::remove_dir(leftover));
        }
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// Of the scratch copy, during one job.
#[derive(Debug, Default)]
struct Growth {
    first_size: Option<u64>,
    peak: u64,
}

impl Growth {
    fn note(&mut self, size: u64) {
        self.peak = self.peak.max(size.saturating_sub(*self.first_size.get_or_insert(size)));
    }

    fn added_to<Output>(&self, mut envelope: Envelope<Output>) -> Envelope<Output> {
        envelope.footprint.bytes = envelope.footprint.bytes.max(self.peak);
        envelope
    }
}

fn too_much_written<Output>(allowed_bytes: u64) -> Envelope<Output> {
    let what = format!("write more than {} MB", allowed_bytes >> 20);
    let refusal = Some(Refusal { what, target: String::new(), is_in_checkout: false });
    Envelope { refusal, ..Envelope::silent(EndingKind::Refused) }
}

/// The line itself may hold secrets, and so may what serde says of it.
fn garbled(line: &[u8], cause: &serde_json::Error) -> Error {
    Error::Garbled(format!("{:?} error at byte {} of {}", cause.classify(), cause.column(), line.len()))
}

/// The lines that start with the mark, without it. The JVM prints some of its complaints among them.
fn read_lines(output: Option<ChildStdout>, mark: String, log: PathBuf) -> Receiver<Vec<u8>> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || -> Option<()> {
        let mut reader = BufReader::with_capacity(1 << 16, output?);
        loop {
            let mut line = Vec::new();
            // A line without its end was cut short by the JVM's death.
            reader.read_until(b'\n', &mut line).ok()?;
            line.pop_if(|last| *last == b'\n')?;
            if line.starts_with(mark.as_bytes()) {
                line.drain(..mark.len());
                sender.send(line).ok()?;
            } else if !line.is_empty() {
                append_to_log(&log, &line);
            }
        }
    });
    lines
}
