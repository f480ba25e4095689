//! Running a program and keeping what it printed.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fmt};

/// How a program ended. Displays as the command with all of its output, for assertion messages.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// The exit code; `None` when a signal ended the program.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    command: String,
}

/// Runs `command` to its end. Panics only if it cannot be started.
#[track_caller]
pub fn run(command: &mut Command) -> Outcome {
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => panic!("cannot start {}: {error}; is it installed and on PATH?", command.get_program().display()),
    };
    Outcome {
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        command: format!("{command:?}"),
    }
}

impl Outcome {
    /// Panics, showing all output, unless the exit code is 0.
    #[track_caller]
    pub fn success(self) -> Self {
        assert!(self.code == Some(0), "{self}");
        self
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = self.code.map_or("a signal".to_owned(), |code| format!("exit code {code}"));
        write!(f, "{}\nended with {end}\n--- stdout\n{}\n--- stderr\n{}", self.command, self.stdout, self.stderr)
    }
}

/// Joins entries with the platform's path separator.
pub fn class_path(entries: impl IntoIterator<Item = impl AsRef<Path>>) -> OsString {
    env::join_paths(entries.into_iter().map(|entry| entry.as_ref().to_owned()))
        .expect("a class path entry cannot contain the path separator")
}
