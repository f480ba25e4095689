//! What every command that offers tests has in common.
//!
//! It can [`read`] a project's tests as [`syntax`] trees, [`write`] new ones in their style, and [`prove`] them in real
//! JVMs, here and [`elsewhere`]. It does not know what a test is for, and writes only to scratch folders.

pub mod elsewhere;
mod offer;
pub mod prove;
pub mod read;
pub mod syntax;
pub mod write;

pub use offer::{Listing, TestFile};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Worker(#[from] firsthand_worker::Error),
    #[error(transparent)]
    Project(#[from] firsthand_project::Error),
    #[error("the tests' class path has no JUnit or TestNG to write tests for; add one to the test dependencies")]
    NoFramework,
    #[error(
        "cannot change the order of {class} on this JDK ({cause}); give `firsthand prepare` an OpenJDK build with --java"
    )]
    Reorder { class: String, cause: firsthand_classfile::Error },
}
