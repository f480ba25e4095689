//! The hash functions behind stored digests. Changing one voids every stored verdict and footprint.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use firsthand_rundata::AccessKind;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// The digest of what does not exist.
pub const ABSENT: u64 = 0;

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

/// As much of a file or folder as this kind of access shows. Only a regular file is ever opened.
pub fn of_file(file: &Path, access: AccessKind) -> u64 {
    let Ok(found) = file.metadata() else { return ABSENT };
    match access {
        AccessKind::List if found.is_dir() => {
            let entries = fs::read_dir(file).into_iter().flatten().flatten();
            mix(&[1, sum(entries.map(|entry| of_text(&entry.file_name().to_string_lossy())))])
        }
        AccessKind::Read if found.is_file() => of_content(file).unwrap_or(1),
        _ => 2 + u64::from(found.is_dir()),
    }
}

fn of_content(file: &Path) -> std::io::Result<u64> {
    let mut file = File::open(file)?;
    let mut hasher = Xxh3::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.digest()),
            length => hasher.update(&buffer[..length]),
        }
    }
}
