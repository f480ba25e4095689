//! Text as editors and spreadsheets save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::{Error, Result};
use firsthand_project::io_error;

const MAX_BYTES: u64 = 4 << 20;

/// In UTF-8, in UTF-16 with a byte order mark, or else in Windows' Western encoding; and with `\n` between its lines.
pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(io_error("read", path))?;
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    let text = if is_malformed { WINDOWS_1252.decode(&bytes).0 } else { text };
    let fault = match () {
        _ if bytes.len() as u64 > MAX_BYTES => "it is larger than 4 MB, the limit",
        _ if text.contains('\0') => "it is not plain text; save it as text or CSV in UTF-8",
        _ => return Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")),
    };
    Err(Error::in_file(path, None, fault))
}

/// With a decimal point or a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite())
}

/// For comparing names: in lower case, and with only its letters and digits.
pub fn folded(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words of a command. Quotes keep spaces in one, and a backslash is a character like any other.
pub fn words(command: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for letter in command.chars() {
        match (letter, quote) {
            ('"' | '\'', None) => (quote, word) = (Some(letter), word.or(Some(String::new()))),
            _ if Some(letter) == quote => quote = None,
            (_, None) if letter.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    Some(words).filter(|it| quote.is_none() && !it.is_empty())
}
