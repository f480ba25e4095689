//! Text as editors and spreadsheets save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use firsthand_project::io_error;
use firsthand_worker::{Error, Result};

const MAX_BYTES: u64 = 4 << 20;

/// Reads UTF-8, or UTF-16 with a byte order mark. The result has `\n` between its lines.
pub fn read(path: &Path) -> Result<String> {
    let file = File::open(path).map_err(io_error("read", path))?;
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(io_error("read", path))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::in_file(path, None, "it is larger than 4 MB, the limit"));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(Error::in_file(path, None, "it is not plain text; save it as text or CSV in UTF-8"));
    }
    let no_break_space = '\u{a0}';
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace(no_break_space, " "))
}

/// What is wrong with a text.
#[derive(Debug)]
pub struct Fault {
    line: Option<usize>,
    message: String,
}

impl Fault {
    pub fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    pub fn of_file(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    pub fn in_file(self, path: &Path) -> Error {
        Error::in_file(path, self.line, &self.message)
    }
}

/// With a decimal point or a decimal comma.
pub fn parse_number(text: &str) -> Option<f64> {
    let number: f64 = text.trim().replace(',', ".").parse().ok()?;
    number.is_finite().then_some(number)
}

/// For comparing names: in lower case, and with only its letters and digits.
pub fn normalized(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
