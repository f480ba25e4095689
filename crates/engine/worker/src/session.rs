//! A test JVM that takes requests and answers them, for as long as it is kept.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;

use crate::copy::WorkingCopy;
use crate::process::Process;
use crate::{Result, Supervisor, lock};
use firsthand_project::io_error;

/// Recording twice, or waiting for a debugger, would only be in the way.
const UNWANTED_AGENTS: [&str; 3] = ["firsthand_agent", "jacoco", "jdwp"];

/// How to start a [`Session`]. Its main class makes a `dev.firsthand.worker.Session`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Launch<'l> {
    pub main: &'l str,
    /// Class folders that come before the project's.
    pub ahead: &'l [PathBuf],
    /// JVM options that come before the project's, which may so override them.
    pub defaults: &'l [String],
    /// JVM options that come after the project's.
    pub options: &'l [String],
}

/// The JVM works in a copy of the project's folder that is its own, and is killed when this is dropped.
#[derive(Debug)]
pub struct Session {
    process: Process,
    answers: Receiver<Vec<u8>>,
    _place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Silence {
    /// The JVM has ended.
    Ended,
    /// It said nothing in the time given.
    Late,
}

/// Is handed back once the process is gone.
#[derive(Debug)]
struct Place {
    idle: Arc<Mutex<Vec<WorkingCopy>>>,
    copy: Option<WorkingCopy>,
    folder: PathBuf,
}

impl Supervisor {
    /// Sessions can be opened on several threads at once.
    pub fn session(&self, launch: Launch<'_>) -> Result<Session> {
        let idle = lock(&self.idle).pop();
        let mut copy =
            idle.map_or_else(|| WorkingCopy::plan(self.module_dir(), &self.folder()?, self.scratch.path()), Ok)?;
        copy.restore()?;
        let folder = self.folder()?;
        let class_path: Vec<_> = launch.ahead.iter().chain(&self.class_path).map(|entry| copy.moved(entry)).collect();
        let mut java = self.jdk.command(&class_path, &folder)?;
        let wanted = |option: &&String| {
            let is_agent = ["-agent", "-javaagent", "-Xrun"].iter().any(|start| option.starts_with(start));
            !(is_agent && UNWANTED_AGENTS.iter().any(|name| option.contains(name)))
        };
        java.args(launch.defaults);
        java.args(self.project.launch.jvm_options.iter().filter(wanted).map(|option| copy.redirect(option)));
        java.envs(self.project.launch.env.iter().map(|(name, value)| (name, copy.redirect(value))));
        let here = copy.path().join(self.working_dir().strip_prefix(self.module_dir()).unwrap_or("".as_ref()));
        fs::create_dir_all(&here).map_err(io_error("create", &here))?;
        java.env("PWD", &here).current_dir(&here).args(launch.options).arg(launch.main);

        let mut process = Process::start(&mut java, &folder.join("log"))?;
        let (sender, answers) = mpsc::channel();
        let (output, log) = (process.answers(), folder.join("log"));
        thread::spawn(move || {
            let lines =
                output.into_iter().flat_map(|output| BufReader::new(output).split(b'\n').map_while(|it| it.ok()));
            for line in lines.filter(|line| !line.is_empty()) {
                match line.strip_prefix(b"\x01") {
                    Some(answer) => drop(sender.send(answer.to_vec())),
                    // The JVM prints some of its complaints to standard output.
                    None => crate::process::append_to_log(&log, &line),
                }
            }
        });
        Ok(Session { process, answers, _place: Place { idle: self.idle.clone(), copy: Some(copy), folder } })
    }
}

impl Session {
    /// A JVM that cannot be written to has ended, as the next [`Self::answer`] will say.
    pub fn send<T: AsRef<str>>(&mut self, request: &[T]) {
        let _ = self.process.send(request.iter().map(AsRef::as_ref));
    }

    /// An answer that is no `T` counts as the JVM's end.
    pub fn answer<T: DeserializeOwned>(&mut self, patience: Duration) -> std::result::Result<T, Silence> {
        const GLANCE: Duration = Duration::from_millis(250);
        let mut waited = Duration::ZERO;
        loop {
            // A process that a test started can hold the pipe open after the JVM's end.
            let has_ended = !waited.is_zero() && self.process.has_ended();
            match self.answers.recv_timeout(GLANCE.min(patience)) {
                Ok(line) => return serde_json::from_slice(&line).map_err(|_| Silence::Ended),
                Err(RecvTimeoutError::Timeout) if !has_ended => waited += GLANCE,
                Err(_) => return Err(Silence::Ended),
            }
            if waited >= patience {
                return Err(Silence::Late);
            }
        }
    }

    /// The end of what the JVM itself printed.
    pub fn last_words(&self) -> String {
        self.process.last_words()
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        lock(&self.idle).extend(self.copy.take());
        let _ = fs::remove_dir_all(&self.folder);
    }
}
