//! Child processes that do not outlive us.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use firsthand_project::{io_error, lock};

use crate::confinement::Confinement;
use crate::error::Result;
use crate::interruption::{CHILDREN, kill_tree};

/// A child that is killed, with all that it started, when this is dropped.
#[derive(Debug)]
pub struct Process {
    child: Child,
    log: PathBuf,
    is_killed: bool,
}

impl Process {
    /// Its standard error goes to `log`.
    pub fn start(command: &mut Command, log: &Path) -> Result<Self> {
        Self::start_confined(command, log, &Confinement::None)
    }

    pub fn start_confined(command: &mut Command, log: &Path, confinement: &Confinement) -> Result<Self> {
        let file = File::options().create(true).append(true).open(log).map_err(io_error("create", log))?;
        command.stdin(Stdio::piped()).stderr(file).stdout(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut children = lock(&CHILDREN);
        let program = PathBuf::from(command.get_program());
        // A confinement is for good, so it takes a thread of its own.
        let spawn = || {
            confinement.apply();
            command.spawn()
        };
        let spawned = std::thread::scope(|scope| scope.spawn(spawn).join());
        let spawned = spawned.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let child = spawned.map_err(io_error("start", &program))?;
        children.push(child.id());
        Ok(Self { child, log: log.to_owned(), is_killed: false })
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(bytes)
    }

    pub fn take_output(&mut self) -> Option<ChildStdout> {
        self.child.stdout.take()
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    pub fn has_failed(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(Some(status)) if !status.success())
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// The end of its log.
    pub fn log_tail(&self) -> String {
        const LENGTH: u64 = 2000;
        let mut bytes = Vec::new();
        let _ = File::open(&self.log).and_then(|mut log| {
            log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(LENGTH)))?;
            log.take(LENGTH).read_to_end(&mut bytes)
        });
        String::from_utf8_lossy(&bytes).trim().to_owned()
    }

    /// With all that it started.
    pub fn kill(&mut self) {
        if std::mem::replace(&mut self.is_killed, true) {
            return;
        }
        // Windows finds a tree only through its living root, and soon gives an ended one's number away.
        if cfg!(unix) || !self.has_ended() {
            kill_tree(self.child.id());
        }
        let _ = self.child.wait();
        lock(&CHILDREN).retain(|id| *id != self.child.id());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Until the log is a megabyte long.
pub fn append_to_log(log: &Path, line: &[u8]) {
    if let Ok(mut file) = File::options().append(true).open(log)
        && file.metadata().is_ok_and(|metadata| metadata.len() < 1 << 20)
    {
        let _ = file.write_all(&[line, b"\n"].concat());
    }
}
