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
    /// Likewise, of a file of JaCoCo's.
    #[error("{0}")]
    Jacoco(String),
    #[error(transparent)]
    Project(#[from] firsthand_project::Error),
    #[error(transparent)]
    Mutation(#[from] firsthand_mutate::Error),
    #[error("Firsthand itself failed; please report the message above")]
    Bug,
    /// Our own failure in a worker, in its own words.
    #[error("{0}")]
    Worker(String),
}

impl Failure {
    pub fn exit_code(&self) -> ExitCode {
        match self {
            Self::Rule => ExitCode::from(1),
            _ if self.is_ours() => ExitCode::from(3),
            _ => ExitCode::from(2),
        }
    }

    /// Whether it is our own failure, and not due to the project or the machine.
    pub fn is_ours(&self) -> bool {
        match self {
            Self::Mutation(error) => error.is_ours(),
            Self::Bug | Self::Worker(_) => true,
            Self::Rule | Self::Input(_) | Self::Jacoco(_) | Self::Project(_) => false,
        }
    }

    /// What another crate has refused, in its own words.
    pub fn from_error(error: impl Blame) -> Self {
        if error.is_ours() { Self::Worker(error.to_string()) } else { Self::Input(error.to_string()) }
    }

    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Input(format!("cannot {action} {}: {cause}", path.display()))
    }
}

/// An error that may wrap a worker's.
pub trait Blame: std::error::Error {
    /// Whether it is our own failure, and not due to the project or the machine.
    fn is_ours(&self) -> bool;
}

impl Blame for firsthand_worker::Error {
    fn is_ours(&self) -> bool {
        Self::is_ours(self)
    }
}

/// Each error is named with its variants that wrap another one.
macro_rules! blame_as_wrapped {
    ($($error:ty: $($variant:ident),+;)+) => {$(
        impl Blame for $error {
            fn is_ours(&self) -> bool {
                match self {
                    $(Self::$variant(error) => error.is_ours(),)+
                    _ => false,
                }
            }
        }
    )+};
}

blame_as_wrapped! {
    firsthand_testwriter::Error: Worker;
    firsthand_sequences::Error: Worker;
    firsthand_mutate::Error: Worker;
    firsthand_contest::Error: Worker;
    firsthand_compare::Error: Worker, Mutation;
    firsthand_suggest::Error: Worker, Proof, Mutation;
    firsthand_states::Error: Worker, Proof, Sequences;
    firsthand_generate::Error: Worker, Proof, Sequences, Mutation;
}
