//! Why a worker could not do its job. A test that fails is no such error.

use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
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

impl Error {
    /// Whether it is our own failure, and not due to the project or the machine.
    pub fn is_ours(&self) -> bool {
        matches!(self, Self::Garbled(_) | Self::Failed(_))
    }
}
