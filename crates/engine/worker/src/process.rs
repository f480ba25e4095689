//! Child processes and scratch folders that do not outlive us.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, Once};

use tempfile::TempDir;

use crate::{Result, lock};
use firsthand_project::io_error;

/// What an interruption has to clear away.
static CHILDREN: Mutex<Vec<u32>> = Mutex::new(Vec::new());
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

#[derive(Debug)]
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        static HANDLER: Once = Once::new();
        // Without the handler the workers still end, since they watch their standard input.
        HANDLER.call_once(|| drop(ctrlc::set_handler(end_workers_and_exit)));
        let parent = std::env::temp_dir();
        let folder = tempfile::Builder::new().prefix("firsthand-").tempdir_in(&parent);
        let folder = folder.map_err(io_error("create a folder in", &parent))?;
        lock(&FOLDERS).push(folder.path().to_owned());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

/// As on Ctrl-C.
pub fn end_workers_and_exit() {
    // The lock is kept, so that nothing more is started and no worker's end is taken for a result.
    let children = lock(&CHILDREN);
    children.iter().for_each(|id| kill_tree(*id));
    lock(&FOLDERS).iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
    std::process::exit(130);
}

/// A child that is killed, with all that it started, when this is dropped.
#[derive(Debug)]
pub struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    /// Its standard error goes to `log`.
    pub fn start(command: &mut Command, log: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).open(log).map_err(io_error("create", log))?;
        command.stdin(Stdio::piped()).stderr(file).stdout(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut children = lock(&CHILDREN);
        let program = PathBuf::from(command.get_program());
        let child = command.spawn().map_err(io_error("start", &program))?;
        children.push(child.id());
        Ok(Self { child, log: log.to_owned() })
    }

    /// Sends a list as `Requests` reads it.
    pub fn send<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) -> io::Result<()> {
        let texts: Vec<_> = texts.into_iter().collect();
        let mut bytes = (texts.len() as u32).to_be_bytes().to_vec();
        for text in texts {
            bytes.extend((text.len() as u32).to_be_bytes().iter().chain(text.as_bytes()));
        }
        self.write(&bytes)
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(bytes)
    }

    pub fn answers(&mut self) -> Option<ChildStdout> {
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
    pub fn last_words(&self) -> String {
        const LENGTH: u64 = 2000;
        let mut bytes = Vec::new();
        let _ = File::open(&self.log).and_then(|mut log| {
            log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(LENGTH)))?;
            log.take(LENGTH).read_to_end(&mut bytes)
        });
        String::from_utf8_lossy(&bytes).trim().to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Windows finds a tree only through its living root, and soon gives an ended one's number away.
        if cfg!(unix) || !self.has_ended() {
            kill_tree(self.child.id());
        }
        let _ = self.child.wait();
        lock(&CHILDREN).retain(|id| *id != self.child.id());
    }
}

/// Until the log is a megabyte long.
pub fn append_to_log(log: &Path, line: &[u8]) {
    let file =
        File::options().append(true).open(log).ok().filter(|it| it.metadata().is_ok_and(|it| it.len() < 1 << 20));
    let _ = file.map(|mut file| file.write_all(&[line, b"\n"].concat()));
}

#[cfg(unix)]
fn kill_tree(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    let _ = Pid::from_raw(id as i32).map(|group| kill_process_group(group, Signal::KILL));
}

#[cfg(not(unix))]
fn kill_tree(id: u32) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).output();
}
