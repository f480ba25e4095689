//! The one error of this crate.

pub type Result<T> = std::result::Result<T, Error>;

/// Why a class file cannot be read, or a changed one cannot be written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("it does not start like a class file")]
    NotAClass,
    #[error("it ends too early")]
    Truncated,
    #[error("it has bytes after its end")]
    TrailingBytes,
    #[error("constant {index} has the unknown tag {tag}")]
    UnknownConstant { index: u16, tag: u8 },
    #[error("constant {index} should be {expected}")]
    WrongConstant { index: u16, expected: &'static str },
    #[error("a method has the unknown opcode {0}")]
    UnknownOpcode(u8),
    #[error("it has a malformed {0}")]
    Malformed(&'static str),
    #[error("the constant pool would pass 65,535 entries")]
    PoolFull,
    #[error("the method would pass a size limit of the JVM")]
    CodeTooLong,
    #[error("a jump would pass its 32 KB range")]
    JumpTooFar,
}
