//! `firsthand COMMAND @FILE`. Windows limits a command line to 32 KB, which a class path can pass, and on any
//! system other users can read it.

use std::ffi::OsString;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::{env, fs, thread};

use crate::failure::{Failure, Result};

const MAX_BYTES: u64 = 64 << 20;

/// The lone option of a command that a build plugin starts. See [`from_plugin`].
const FROM_PLUGIN: &str = "--from-plugin";

/// The program's arguments. Only a lone option names a file, so that a value may start with `@`.
pub fn expanded() -> Result<Vec<OsString>> {
    let mut arguments: Vec<_> = env::args_os().collect();
    let [_, _, only] = &arguments[..] else { return Ok(arguments) };
    if only == FROM_PLUGIN {
        arguments.pop();
        arguments.extend(from_plugin().map_err(Failure::io("read options from", "standard input".as_ref()))?);
        return Ok(arguments);
    }
    let Some(file) = only.to_str().and_then(|it| it.strip_prefix('@')).map(Path::new) else { return Ok(arguments) };
    let text = read(file).map_err(Failure::io("read options from", file))?;
    arguments.pop();
    arguments.extend(split(&text).into_iter().map(OsString::from));
    Ok(arguments)
}

/// A plugin writes the options to standard input, each ended by NUL and the last one empty, and then keeps the pipe
/// open. The system closes it however the build tool ends, so that is when we end too.
fn from_plugin() -> io::Result<Vec<OsString>> {
    let options = read_until_empty(io::stdin().lock().take(MAX_BYTES))?;
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        firsthand_worker::end_workers_and_exit();
    });
    Ok(options)
}

fn read_until_empty(input: impl BufRead) -> io::Result<Vec<OsString>> {
    let mut options = Vec::new();
    for option in input.split(0) {
        let option = String::from_utf8(option?).map_err(io::Error::other)?;
        if option.is_empty() {
            return Ok(options);
        }
        options.push(option.into());
    }
    Err(io::Error::other("they are cut short; end each with NUL, and the list with one more"))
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
    use super::{read_until_empty, split};

    #[test]
    fn options_of_a_plugin_end_with_an_empty_one() {
        assert_eq!(read_until_empty(&b"--env=A=1\n2\0--top=1\0\0later"[..]).unwrap(), ["--env=A=1\n2", "--top=1"]);
        assert!(read_until_empty(&b"--top=1\0"[..]).unwrap_err().to_string().contains("cut short"));
    }

    #[test]
    fn options_are_lines_unless_nul_ends_them() {
        assert_eq!(split("\u{feff}--data\r\na b\r\n\r\n"), ["--data", "a b"]);
        assert_eq!(split("--env=A=1\n2\0--top=1\0"), ["--env=A=1\n2", "--top=1"]);
    }
}
