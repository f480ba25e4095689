//! Standard output and standard error, with or without colour, or captured for a build plugin.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

use anstream::AutoStream;
use anstream::adapter::strip_str;
use firsthand_plugin::Captured;
use firsthand_project::lock;
use firsthand_report::{Notice, OptionSpelling, write_warnings};
use firsthand_worker::{Error, Result};

use crate::output;

/// Takes the place of the process's streams while [`capture`] runs.
static CAPTURE: Mutex<Option<Capture>> = Mutex::new(None);

#[derive(Debug, Default)]
struct Capture {
    printed: Captured,
    spelling: OptionSpelling,
}

/// Runs a command without printing. A rule that fails is no error here, and nor is an interruption.
pub fn capture(spelling: OptionSpelling, command: impl FnOnce() -> Result<()>) -> Result<Captured> {
    *lock(&CAPTURE) = Some(Capture { spelling, printed: Captured::default() });
    let result = command();
    let capture = lock(&CAPTURE).take().unwrap_or_default();
    match result {
        Ok(()) | Err(Error::RuleFailed | Error::Stopped) => {
            Ok(Captured { has_passed: result.is_ok(), ..capture.printed })
        }
        Err(error) => Err(error),
    }
}

pub fn is_captured() -> bool {
    lock(&CAPTURE).is_some()
}

/// How the user of this command types an option.
pub fn spelling() -> OptionSpelling {
    lock(&CAPTURE).as_ref().map(|capture| capture.spelling.clone()).unwrap_or_default()
}

#[derive(Debug, Clone, Copy, clap::Args)]
pub struct Console {
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

impl Console {
    pub fn print(self, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<()> {
        let mut text = Vec::new();
        output::check_stdout(write(&mut text))?;
        if let Some(capture) = lock(&CAPTURE).as_mut() {
            capture.printed.parts.push(plain(&text));
            return Ok(());
        }
        let mut out = AutoStream::new(io::stdout().lock(), self.choice());
        output::check_stdout(out.write_all(&text).and_then(|()| out.flush()))
    }

    pub fn warn(self, notices: &[Notice]) {
        let mut text = Vec::new();
        // There is nowhere to report a standard error that cannot be written.
        let _ = write_warnings(notices, &mut text);
        match lock(&CAPTURE).as_mut() {
            Some(capture) => capture.printed.warnings.push_str(&plain(&text)),
            None => drop(AutoStream::new(io::stderr().lock(), self.choice()).write_all(&text)),
        }
    }

    fn choice(self) -> anstream::ColorChoice {
        match self.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        }
    }
}

fn plain(text: &[u8]) -> String {
    strip_str(&String::from_utf8_lossy(text)).to_string()
}

/// A pipe may lead to a log in any encoding, so only a terminal gets more than ASCII from us.
pub fn takes_unicode() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()));
    let utf8 =
        cfg!(windows) || locale.is_some_and(|locale| locale.to_ascii_lowercase().replace('-', "").contains("utf8"));
    utf8 && io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb")
}
