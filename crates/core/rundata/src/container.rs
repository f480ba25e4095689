//! The framing of a run file: a header, then compressed and checksummed blocks of records.

use std::io::{self, Write};

use rayon::prelude::*;

use crate::Record;
use crate::numbering::Numbering;

const MAGIC: &[u8; 8] = b"FHRUN\r\n\x1a";
pub const FORMAT_VERSION: u16 = 2;
const HEADER_BYTES: usize = MAGIC.len() + 2;
/// A block is written once it holds this much.
const BLOCK_BYTES: usize = 256 << 10;
/// No block expands to more than this, nor to more than LZ4's greatest ratio.
const MAX_BLOCK_BYTES: usize = 64 << 20;
const MAX_RATIO: usize = 256;
/// Blocks are decoded side by side, in batches that expand to about this much.
const BATCH_BYTES: usize = 1 << 20;

/// Appends records to a run file. They reach `out` in whole blocks, at the latest on [`Writer::flush`].
///
/// After one failed write all later ones fail. Records refer to each other by position, so a file must have no gap.
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    pending: Vec<u8>,
    failure: Option<io::ErrorKind>,
    numbering: Numbering,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(&[&MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat())?;
        Ok(Self { out, pending: Vec::new(), failure: None, numbering: Numbering::default() })
    }

    pub fn push(&mut self, record: &Record) -> io::Result<()> {
        match record {
            Record::Call(call) => self.numbering.records_of(call).iter().try_for_each(|record| self.append(record)),
            other => self.append(other),
        }
    }

    fn append(&mut self, record: &Record) -> io::Result<()> {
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

pub(crate) fn for_each_record(
    mut body: &[u8],
    mut accept: impl FnMut(Record) -> Result<(), Stop> + Send,
) -> Result<(), Stop> {
    let mut current = Batch::default();
    let mut next = Batch::default();
    loop {
        let is_last = body.is_empty();
        // Each batch is taken in while the next is decoded.
        let (taken, ()) = rayon::join(|| current.hand_to(&mut accept), || next.decode_from(&mut body));
        taken?;
        if is_last {
            return Ok(());
        }
        std::mem::swap(&mut current, &mut next);
    }
}

/// The records of some blocks.
#[derive(Default)]
struct Batch {
    buffers: Vec<Buffers>,
    /// How each block ended, and then the search for more.
    ends: Vec<Result<(), Stop>>,
}

impl Batch {
    fn decode_from(&mut self, body: &mut &[u8]) {
        let mut blocks = Vec::new();
        let end = take_batch(body, &mut blocks);
        self.buffers.resize_with(self.buffers.len().max(blocks.len() + 1), Buffers::default);
        self.ends = blocks.par_iter().zip(&mut self.buffers).map(|(block, buffers)| block.decode(buffers)).collect();
        self.ends.push(end);
    }

    /// Leaves the buffers empty, unless it fails.
    fn hand_to(&mut self, mut accept: impl FnMut(Record) -> Result<(), Stop>) -> Result<(), Stop> {
        for (decoded, end) in self.buffers.iter_mut().zip(&self.ends) {
            decoded.records.drain(..).try_for_each(&mut accept)?;
            (*end)?;
        }
        Ok(())
    }
}

/// On an error, `batch` has the blocks before it.
fn take_batch<'f>(body: &mut &'f [u8], batch: &mut Vec<Block<'f>>) -> Result<(), Stop> {
    let mut bytes = 0;
    while !body.is_empty() && bytes < BATCH_BYTES {
        let block = Block::take(body)?;
        bytes += block.size;
        batch.push(block);
    }
    Ok(())
}

struct Block<'f> {
    compressed: &'f [u8],
    /// What it expands to.
    size: usize,
}

/// What a block is decoded into. They are used again, since fresh memory costs more than the decoding.
#[derive(Default)]
struct Buffers {
    bytes: Vec<u8>,
    records: Vec<Record>,
}

impl<'f> Block<'f> {
    fn take(body: &mut &'f [u8]) -> Result<Self, Stop> {
        let (length, rest) = body.split_first_chunk().ok_or(Stop::Cut)?;
        let (checksum, rest) = rest.split_first_chunk().ok_or(Stop::Cut)?;
        let (payload, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or(Stop::Cut)?;
        *body = rest;
        // A fuzzer cannot find checksums, and would never get past them.
        if !cfg!(fuzzing) && crc32fast::hash(payload) != u32::from_le_bytes(*checksum) {
            return Err(Stop::Damaged);
        }
        let (size, compressed) = lz4_flex::block::uncompressed_size(payload).map_err(|_| Stop::Damaged)?;
        if size > MAX_BLOCK_BYTES.min(compressed.len().saturating_mul(MAX_RATIO)) {
            return Err(Stop::Damaged);
        }
        Ok(Self { compressed, size })
    }

    /// On an error, `records` has those that are intact.
    fn decode(&self, Buffers { bytes, records }: &mut Buffers) -> Result<(), Stop> {
        bytes.resize(self.size, 0);
        let length = lz4_flex::decompress_into(self.compressed, bytes).map_err(|_| Stop::Damaged)?;
        let mut rest = &bytes[..length];
        while !rest.is_empty() {
            let (record, behind) = postcard::take_from_bytes(rest).map_err(|_| Stop::Damaged)?;
            // No writer puts more into a block, and records take far more room than their bytes.
            if records.len() == BLOCK_BYTES {
                return Err(Stop::Damaged);
            }
            rest = behind;
            records.push(record);
        }
        Ok(())
    }
}
