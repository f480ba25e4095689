//! The framing of a run file: a header, then compressed and checksummed blocks of records.

use std::io::{self, Write};

use crate::Record;

const MAGIC: &[u8; 8] = b"FHRUN\r\n\x1a";
pub const FORMAT_VERSION: u16 = 2;
const HEADER_BYTES: usize = MAGIC.len() + 2;
/// A block is written once it holds this much.
const BLOCK_BYTES: usize = 256 << 10;
/// No block expands to more than this, nor to more than LZ4's greatest ratio.
const MAX_BLOCK_BYTES: usize = 64 << 20;
const MAX_RATIO: usize = 256;

/// Appends records to a run file. They reach `out` in whole blocks, at the latest on [`Writer::flush`].
///
/// After one failed write all later ones fail. Records refer to each other by position, so a file must have no gap.
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    pending: Vec<u8>,
    failure: Option<io::ErrorKind>,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(&[&MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat())?;
        Ok(Self { out, pending: Vec::new(), failure: None })
    }

    pub fn push(&mut self, record: &Record) -> io::Result<()> {
        self.pending = postcard::to_extend(record, std::mem::take(&mut self.pending)).map_err(io::Error::other)?;
        if self.pending.len() >= BLOCK_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let payload = lz4_flex::compress_prepend_size(&self.pending);
        self.pending.clear();
        let length = payload.len() as u32;
        let checksum = crc32fast::hash(&payload);
        let block = [&length.to_le_bytes()[..], &checksum.to_le_bytes(), &payload].concat();
        match self.failure {
            Some(kind) => Err(kind.into()),
            None => self.out.write_all(&block).inspect_err(|error| self.failure = Some(error.kind())),
        }
    }
}

/// Why nothing of a file can be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("it is not a Firsthand run file; remove it from the data folder")]
    Foreign,
    #[error(
        "it has format version {0}, and this Firsthand reads up to version {FORMAT_VERSION}; upgrade Firsthand or run the tests again"
    )]
    UnknownVersion(u16),
}

/// Why reading stopped before the end of the bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    Cut,
    Damaged,
}

/// Checks the header and returns the blocks behind it. A file cut inside its header has none.
pub(crate) fn body(file: &[u8]) -> Result<&[u8], ReadError> {
    if !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
        return Err(ReadError::Foreign);
    }
    let Some((header, body)) = file.split_first_chunk::<HEADER_BYTES>() else { return Ok(&[]) };
    match u16::from_le_bytes([header[MAGIC.len()], header[MAGIC.len() + 1]]) {
        // Version 2 only added kinds of records.
        1..=FORMAT_VERSION => Ok(body),
        version => Err(ReadError::UnknownVersion(version)),
    }
}

pub(crate) fn for_each_record(mut body: &[u8], mut accept: impl FnMut(Record) -> Result<(), Stop>) -> Result<(), Stop> {
    while !body.is_empty() {
        let (length, rest) = body.split_first_chunk().ok_or(Stop::Cut)?;
        let (checksum, rest) = rest.split_first_chunk().ok_or(Stop::Cut)?;
        let (payload, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or(Stop::Cut)?;
        body = rest;
        // A fuzzer cannot find checksums, and would never get past them.
        if !cfg!(fuzzing) && crc32fast::hash(payload) != u32::from_le_bytes(*checksum) {
            return Err(Stop::Damaged);
        }
        let (size, compressed) = lz4_flex::block::uncompressed_size(payload).map_err(|_| Stop::Damaged)?;
        if size > MAX_BLOCK_BYTES.min(compressed.len().saturating_mul(MAX_RATIO)) {
            return Err(Stop::Damaged);
        }
        let block = lz4_flex::decompress(compressed, size).map_err(|_| Stop::Damaged)?;
        let mut records = &block[..];
        while !records.is_empty() {
            let (record, rest) = postcard::take_from_bytes(records).map_err(|_| Stop::Damaged)?;
            records = rest;
            accept(record)?;
        }
    }
    Ok(())
}
