//! `snapshot.fhsnap`: the class files and the environment that a run's tests ran against.

use serde::{Deserialize, Serialize};

use crate::class_files::{ClassFiles, StoredClass};
use crate::environment::Environment;

const MAGIC: &[u8; 8] = b"FHSNAP\r\n";
const FORMAT_VERSION: u16 = 1;
/// LZ4 expands no block to more than this.
const MAX_RATIO: usize = 256;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    pub unix_millis: u64,
    pub environment: Environment,
    pub classes: ClassFiles,
}

/// The line of JSON that the class files follow.
#[derive(Serialize, Deserialize)]
struct Index {
    unix_millis: u64,
    environment: Environment,
    application: Vec<IndexEntry>,
    tests: Vec<IndexEntry>,
}

#[derive(Serialize, Deserialize)]
struct IndexEntry {
    path: String,
    size: usize,
}

impl Snapshot {
    pub fn to_bytes(&self) -> Vec<u8> {
        let entry = |class: &StoredClass| IndexEntry { path: class.path.clone(), size: class.bytes.len() };
        let index = Index {
            unix_millis: self.unix_millis,
            environment: self.environment.clone(),
            application: self.classes.application.iter().map(entry).collect(),
            tests: self.classes.tests.iter().map(entry).collect(),
        };
        let mut content = serde_json::to_vec(&index).expect("all keys are strings");
        content.push(b'\n');
        self.classes.all().for_each(|class| content.extend(&class.bytes));
        let block = lz4_flex::compress_prepend_size(&content);
        [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &crc32fast::hash(&block).to_le_bytes(), &block].concat()
    }

    /// The error says what is wrong with it, as in `its snapshot is damaged`.
    pub fn parse(file: &[u8]) -> Result<Self, &'static str> {
        let damaged = "its snapshot is damaged";
        let (version, rest) = file.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or(damaged)?;
        if u16::from_le_bytes(*version) > FORMAT_VERSION {
            return Err("its snapshot is from a later version of Firsthand");
        }
        expanded(rest).and_then(|content| Self::from_content(&content)).ok_or(damaged)
    }

    fn from_content(content: &[u8]) -> Option<Self> {
        let end_of_index = content.iter().position(|byte| *byte == b'\n')?;
        let index: Index = serde_json::from_slice(&content[..end_of_index]).ok()?;
        let mut rest = &content[end_of_index + 1..];
        let mut take = |entry: IndexEntry| {
            let bytes = rest.split_off(..entry.size)?.to_vec();
            Some(StoredClass { path: entry.path, bytes })
        };
        let tests = index.tests.into_iter().map(&mut take).collect::<Option<_>>()?;
        let application = index.application.into_iter().map(&mut take).collect::<Option<_>>()?;
        let classes = ClassFiles { application, tests };
        Some(Self { unix_millis: index.unix_millis, environment: index.environment, classes })
    }
}

fn expanded(checked_block: &[u8]) -> Option<Vec<u8>> {
    let (checksum, block) = checked_block.split_first_chunk()?;
    let (size, compressed) = lz4_flex::block::uncompressed_size(block).ok()?;
    if crc32fast::hash(block) != u32::from_le_bytes(*checksum) || size > compressed.len().saturating_mul(MAX_RATIO) {
        return None;
    }
    lz4_flex::decompress(compressed, size).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snapshot_with_any_byte_changed_or_cut_off_is_refused() {
        let class = |path: &str| StoredClass { path: path.to_owned(), bytes: path.repeat(3).into_bytes() };
        let classes =
            ClassFiles { application: vec![class("A.class"), class("B.class")], tests: vec![class("T.class")] };
        let snapshot = Snapshot { unix_millis: 7, environment: Environment::default(), classes };
        let bytes = snapshot.to_bytes();
        assert_eq!(Snapshot::parse(&bytes), Ok(snapshot));
        for position in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[position] ^= 0x40;
            assert!(Snapshot::parse(&changed).is_err(), "byte {position}");
            assert!(Snapshot::parse(&bytes[..position]).is_err(), "{position} bytes");
        }
    }
}
