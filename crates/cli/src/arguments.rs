//! `firsthand COMMAND @FILE`. Windows limits a command line to 32 KB, which a class path can pass, and on any
//! system other users can read it.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;
use std::{env, fs};

use firsthand_worker::{Error, Result};

const MAX_BYTES: u64 = 64 << 20;

/// The program's arguments. Only a lone option names a file, so that a value may start with `@`.
pub fn expanded() -> Result<Vec<OsString>> {
    let mut arguments: Vec<_> = env::args_os().collect();
    let [_, _, only] = &arguments[..] else { return Ok(arguments) };
    let Some(file) = only.to_str().and_then(|word| word.strip_prefix('@')).map(Path::new) else { return Ok(arguments) };
    let text = read(file).map_err(Error::io("read options from", file))?;
    arguments.pop();
    arguments.extend(split(&text).into_iter().map(OsString::from));
    Ok(arguments)
}

fn read(file: &Path) -> io::Result<String> {
    let source: Box<dyn Read> = if file == "-" { Box::new(io::stdin()) } else { Box::new(fs::File::open(file)?) };
    let text = io::read_to_string(source.take(MAX_BYTES + 1))?;
    if text.len() as u64 > MAX_BYTES { Err(io::Error::other("it is larger than 64 MiB, the limit")) } else { Ok(text) }
}

/// One on each line, or each ended by NUL where values may hold line ends.
fn split(text: &str) -> Vec<&str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\0') {
        text.split_terminator('\0').collect()
    } else {
        text.lines().filter(|line| !line.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn options_are_lines_unless_nul_ends_them() {
        assert_eq!(split("\u{feff}--data\r\na b\r\n\r\n"), ["--data", "a b"]);
        assert_eq!(split("--env=A=1\n2\0--top=1\0"), ["--env=A=1\n2", "--top=1"]);
    }
}
