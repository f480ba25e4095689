//! The command line of a test JVM.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use crate::{Jdk, Outcome, class_path, run};

/// Choose what it runs with [`Jvm::main`], [`Jvm::junit4`] or [`Jvm::junit5`].
#[derive(Debug, Clone)]
#[must_use]
pub struct Jvm {
    jdk: Jdk,
    folder: PathBuf,
    options: Vec<OsString>,
    class_path: Vec<PathBuf>,
    program: Vec<String>,
}

impl Jvm {
    pub(crate) fn new(jdk: Jdk, folder: PathBuf, class_path: Vec<PathBuf>) -> Jvm {
        Jvm { jdk, folder, options: Vec::new(), class_path, program: Vec::new() }
    }

    /// Runs on another JDK than the project was compiled with.
    pub fn jdk(self, jdk: Jdk) -> Jvm {
        Jvm { jdk, ..self }
    }

    /// Puts JVM options before ours.
    pub fn before(mut self, options: impl IntoIterator<Item = impl Into<OsString>>) -> Jvm {
        self.options.splice(0..0, options.into_iter().map(Into::into));
        self
    }

    /// Puts JVM options after ours.
    pub fn after(mut self, options: impl IntoIterator<Item = impl Into<OsString>>) -> Jvm {
        self.options.extend(options.into_iter().map(Into::into));
        self
    }

    /// Replaces the class path, for modules and class loaders of the test's own.
    pub fn class_path(self, class_path: Vec<PathBuf>) -> Jvm {
        Jvm { class_path, ..self }
    }

    /// Runs a main class.
    pub fn main(self, class: &str, arguments: &[&str]) -> Jvm {
        Jvm { program: [&[class], arguments].concat().into_iter().map(String::from).collect(), ..self }
    }

    /// Runs JUnit 3 or 4 test classes; needs [`crate::maven::junit4`].
    pub fn junit4(self, classes: &[&str]) -> Jvm {
        self.main("org.junit.runner.JUnitCore", classes)
    }

    /// Runs test classes on the JUnit Platform; needs [`crate::maven::junit5`] or another console launcher.
    pub fn junit5(self, classes: &[&str]) -> Jvm {
        let mut arguments = vec!["execute", "--disable-banner", "--disable-ansi-colors", "--fail-if-no-tests"];
        arguments.extend(classes.iter().flat_map(|class| ["--select-class", class]));
        self.main("org.junit.platform.console.ConsoleLauncher", &arguments)
    }

    /// The command, for a test that must set its environment or kill it.
    pub fn command(&self) -> Command {
        let mut java = self.jdk.java();
        java.current_dir(&self.folder).args(&self.options);
        java.arg("-cp").arg(class_path(&self.class_path)).args(&self.program);
        java
    }

    /// Runs to the end, whatever the exit code; see [`Outcome::success`].
    pub fn run(&self) -> Outcome {
        run(&mut self.command())
    }
}
