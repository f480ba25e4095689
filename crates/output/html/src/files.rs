//! The names of a report's files, and the mark by which a later run knows them.

pub const FRONT_PAGE: &str = "index.html";
/// The folder beside the front page that has all other files.
pub const FILES: &str = "firsthand-files";
/// [`is_ours`] needs no more of a file's bytes.
pub const MARK_LENGTH: u64 = 64;

/// The byte order mark outranks whatever charset a CI server sends.
pub(crate) const MARK: &str = "\u{feff}/* Written by Firsthand. */\n";
pub(crate) const PAGE_MARK: &str = "\u{feff}<!doctype html><!-- Written by Firsthand. -->\n";

/// Whether a report wrote the file of this name that starts so. A run that is killed can leave an empty file.
pub fn is_ours(name: &str, start: &[u8]) -> bool {
    let hash = name.strip_suffix(".js").and_then(|stem| stem.rsplit_once('-')).map_or("", |(_, hash)| hash);
    let is_data = hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
    match name {
        FRONT_PAGE => start.is_empty() || start.starts_with(PAGE_MARK.as_bytes()),
        _ if is_data || matches!(name, "report.js" | "report.css") => {
            start.is_empty() || start.starts_with(MARK.as_bytes())
        }
        _ => false,
    }
}

/// `file-0123456789abcdef.js` for `file:src/Cart.java`. A hash suits every file system, and the page can work it
/// out without a list of all names. It is FNV-1a, which takes three lines in `assets/js/data.js`.
/// With a number of [`bundles`], it is taken modulo that.
pub(crate) fn data_path(name: &str, bundles: u64) -> String {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in name.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    if bundles > 0 {
        hash %= bundles;
    }
    let kind = name.split(':').next().unwrap_or(name);
    format!("{FILES}/{kind}-{hash:016x}.js")
}

/// Creating a file costs more than filling it, so in a large report the views of one kind share this many. With 0, each
/// has its own.
pub(crate) fn bundles(source_files: usize) -> u64 {
    const MAX_UNBUNDLED: usize = 300;
    const VIEWS_PER_BUNDLE: usize = 24;
    if source_files > MAX_UNBUNDLED { (source_files / VIEWS_PER_BUNDLE) as u64 | 1 } else { 0 }
}

/// Adds a statement that hands the page the JSON that `content` writes.
pub(crate) fn add_data(
    script: &mut Vec<u8>,
    name: &str,
    stamp: &str,
    content: impl FnOnce(&mut Vec<u8>) -> serde_json::Result<()>,
) {
    script.extend(format!("receive({},\"{stamp}\",", serde_json::Value::from(name)).bytes());
    content(script).expect("the data is plain, and memory takes any write");
    script.extend(b");\n");
}
