//! The result of rewriting a class.

#[derive(Debug, Clone)]
pub struct Rewritten {
    pub bytes: Vec<u8>,
    /// A class that `bytes` needs beside it.
    pub companion: Option<Vec<u8>>,
}
