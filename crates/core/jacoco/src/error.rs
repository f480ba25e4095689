//! The one error of this crate. Each message follows the name of a file or class.

/// The version of the `.exec` format that JaCoCo has written since 0.7.5.
pub(crate) const EXEC_VERSION: u16 = 0x1007;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    // Why an `.exec` file was not read to its end.
    #[error("it is not JaCoCo execution data; give the .exec file that JaCoCo's agent wrote")]
    NotExec,
    #[error("it has format {0:#06x}, and only {EXEC_VERSION:#06x} is read; record again with JaCoCo 0.7.5 or later")]
    ExecVersion(u16),
    #[error("it is cut off in the block at byte {0}; let the test JVM exit normally, and run the tests again")]
    ExecCut(usize),
    #[error("it is damaged at byte {0}; delete it and run the tests again")]
    ExecDamaged(usize),
    #[error(
        "it has two different probe counts for {0:?}, as when different versions of JaCoCo append to one file; delete \
         it and run the tests again"
    )]
    ExecConflict(String),

    // Why a file is not a usable report.
    #[error("it is not a JaCoCo XML report; give the jacoco.xml that JaCoCo's report goal or task writes")]
    NotXml,
    #[error("it ends before the report does; generate the report again")]
    XmlCut,
    #[error("it is larger than 1 GiB, the limit for a report; import each module's own report instead")]
    XmlTooLarge,
    #[error("at line {line}, column {column}: {cause}; generate the report again")]
    XmlMalformed { line: usize, column: usize, cause: String },

    // Why the data that there is for a class cannot be laid over its class file.
    #[error("JaCoCo recorded another build of it; run the tests again, or give the class files that they ran on")]
    OtherBuild,
    #[error(
        "JaCoCo recorded {found} probes for it where {expected} belong; record again with JaCoCo 0.8.16, or import \
         its XML report"
    )]
    ProbeCount { found: usize, expected: usize },
    #[error("it has jsr instructions; compile it for Java 6 or later, or import JaCoCo's XML report")]
    Subroutines,
}
