//! Why a command could not do its job, and the exit code that says so. A test that fails is no such error.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command has already said which, and why.
    #[error("a rule failed")]
    RuleFailed,
    /// A deadline has passed, or the user has interrupted a command that first reports what it has.
    #[error("stopped before the end")]
    Stopped,
    /// Wrong usage or input, as a sentence that names the cause and the next step.
    #[error("{0}")]
    Input(String),
    /// Likewise, of a file of JaCoCo's.
    #[error("{0}")]
    Jacoco(String),
    /// A fault of Firsthand's own, in a few words.
    #[error("Firsthand itself failed; please report {0}")]
    Internal(String),
    #[error("the tests' class path has no JUnit or TestNG to write tests for; add one to the test dependencies")]
    NoFramework,
    #[error("cannot rewrite {class}: {cause}")]
    Rewrite { class: String, cause: firsthand_classfile::Error },
    #[error(transparent)]
    Project(#[from] firsthand_project::Error),
    #[error("cannot start {}: {cause}; install a JDK, or give `firsthand prepare` another --java", java.display())]
    NoJava { java: PathBuf, cause: String },
    #[error("{} has no compiler; run the tests on a JDK, or give `firsthand prepare` one with --java", .0.display())]
    NoCompiler(PathBuf),
    #[error("javac stopped; check the --release and --encoding of `firsthand prepare`. It said:\n{0}")]
    Compiler(String),
    #[error("a test JVM did not start; check the --jvm-option values of `firsthand prepare`. It said:\n{0}")]
    NotStarted(String),
    #[error(
        "{} holds more than {limit}, and tests run in a copy of it; give `firsthand prepare` a smaller --working-dir",
        folder.display()
    )]
    TooLarge { folder: PathBuf, limit: &'static str },
    #[error(transparent)]
    Unguarded(#[from] firsthand_guard::Unguarded),
    #[error("Firsthand itself failed: a worker's answer is garbled ({0}); please report this")]
    Garbled(String),
    #[error("Firsthand itself failed in a worker; please report this:\n{0}")]
    Failed(String),
}

/// `None` if the work was [stopped](Error::Stopped).
pub fn unless_stopped<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Stopped) => Ok(None),
        other => other.map(Some),
    }
}

impl Error {
    /// As shells have it for Ctrl-C.
    pub(crate) const INTERRUPTED_EXIT_CODE: u8 = 130;

    /// Whether it is our own failure, and not due to the project or the machine.
    pub fn is_ours(&self) -> bool {
        matches!(self, Self::Internal(_) | Self::Garbled(_) | Self::Failed(_))
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::RuleFailed => 1,
            Self::Stopped => Self::INTERRUPTED_EXIT_CODE,
            _ if self.is_ours() => 3,
            _ => 2,
        }
    }

    /// For `map_err`.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Input(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// A fault in a file that the user wrote.
    pub fn in_file(path: &Path, line: Option<usize>, fault: &str) -> Self {
        match line {
            Some(line) => Self::Input(format!("{}:{line}: {fault}", path.display())),
            None => Self::Input(format!("{}: {fault}", path.display())),
        }
    }
}
