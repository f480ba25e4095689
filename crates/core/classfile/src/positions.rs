//! Maps the byte offsets in a method's code to positions in its list of instructions.

use crate::{Error, Result};

pub(crate) struct Positions {
    /// For each byte, and for the end.
    by_offset: Vec<Option<u16>>,
}

impl Positions {
    pub fn new(code_length: usize) -> Self {
        Self { by_offset: vec![None; code_length + 1] }
    }

    pub fn set(&mut self, offset: usize, position: usize) {
        self.by_offset[offset] = Some(position as u16);
    }

    /// An instruction, or the end of the code.
    pub fn boundary(&self, offset: usize) -> Result<usize> {
        self.by_offset.get(offset).copied().flatten().map(usize::from).ok_or(Error::Malformed("code offset"))
    }

    pub fn instruction(&self, offset: usize) -> Result<usize> {
        self.boundary(if offset + 1 < self.by_offset.len() { offset } else { usize::MAX })
    }
}
