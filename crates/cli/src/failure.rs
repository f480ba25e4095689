//! Why a command failed, and the exit code that says so.

use std::io;
use std::path::Path;
use std::process::ExitCode;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The command has already said which, and why.
    #[error("a rule failed")]
    Rule,
    /// Wrong usage or input, as a sentence that names the cause and the next step.
    #[error("{0}")]
    Input(String),
    #[error(transparent)]
    Project(#[from] firsthand_project::Error),
    #[error(transparent)]
    Mutation(#[from] firsthand_mutate::Error),
    #[error("Firsthand itself failed; please report the message above")]
    Bug,
}

impl Failure {
    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(match self {
            Self::Rule => 1,
            Self::Mutation(firsthand_mutate::Error::Worker(error)) if error.is_ours() => 3,
            Self::Input(_) | Self::Project(_) | Self::Mutation(_) => 2,
            Self::Bug => 3,
        })
    }

    /// What another crate has refused, in its own words.
    pub fn from_error(error: impl std::error::Error) -> Self {
        Self::Input(error.to_string())
    }

    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Input(format!("cannot {action} {}: {cause}", path.display()))
    }
}
