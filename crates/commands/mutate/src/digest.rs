//! The hash functions behind the history's digests. Changing one voids every stored verdict.

use xxhash_rust::xxh3::xxh3_64;

pub fn of_bytes(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

pub fn of_text(text: &str) -> u64 {
    of_bytes(text.as_bytes())
}

/// The order of the parts matters.
pub fn mix(parts: &[u64]) -> u64 {
    let bytes: Vec<_> = parts.iter().flat_map(|part| part.to_le_bytes()).collect();
    of_bytes(&bytes)
}

/// The order of the parts does not matter.
pub fn sum(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, u64::wrapping_add)
}

pub fn hex(digest: u64) -> String {
    format!("{digest:016x}")
}
