//! Standard output and standard error, with or without colour, or captured for a build plugin.

use std::collections::BTreeMap;
use std::env;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

use anstream::AutoStream;
use anstream::adapter::strip_str;
use firsthand_project::lock;
use firsthand_project::paths;
use firsthand_report::{Notice, write_warnings};

use crate::output;
use firsthand_worker::{Error, Result};

/// Takes the place of the process's streams while [`capture`] runs.
static CAPTURE: Mutex<Option<Captured>> = Mutex::new(None);

/// What a command has printed.
#[derive(Debug, Default)]
pub struct Captured {
    /// One for each [`Console::print`]. If there is a verdict, it is the last.
    pub parts: Vec<String>,
    pub warnings: String,
    /// Whether no rule has failed.
    pub has_passed: bool,
    /// By option, the Maven parameter that stands for it.
    parameters: BTreeMap<&'static str, &'static str>,
}

/// Runs a command without printing. A rule that fails is no error here.
pub fn capture(
    parameters: BTreeMap<&'static str, &'static str>,
    command: impl FnOnce() -> Result<()>,
) -> Result<Captured> {
    *lock(&CAPTURE) = Some(Captured { parameters, ..Captured::default() });
    let result = command();
    let captured = lock(&CAPTURE).take().unwrap_or_default();
    match result {
        Ok(()) | Err(Error::RuleFailed) => Ok(Captured { has_passed: result.is_ok(), ..captured }),
        Err(error) => Err(error),
    }
}

/// An option, given without its dashes, as the user of this command types it.
pub fn option(name: &str) -> String {
    let parameter = lock(&CAPTURE).as_ref().and_then(|captured| captured.parameters.get(name).copied());
    parameter.map_or_else(|| format!("--{name}"), |parameter| format!("-Dfirsthand.{parameter}"))
}

/// Likewise, with a value.
pub fn option_with(name: &str, value: &str) -> String {
    let option = option(name);
    let separator = if option.starts_with("--") { ' ' } else { '=' };
    format!("{option}{separator}{value}")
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
        if let Some(captured) = lock(&CAPTURE).as_mut() {
            captured.parts.push(plain(&text));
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
            Some(captured) => captured.warnings.push_str(&plain(&text)),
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
    let locale =
        ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(|name| env::var(name).ok().filter(|it| !it.is_empty()));
    let utf8 = cfg!(windows) || locale.is_some_and(|it| it.to_ascii_lowercase().replace('-', "").contains("utf8"));
    utf8 && io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// A summary of lists, each under its heading and cut to a length.
#[derive(Debug)]
pub struct Sections {
    lines: Vec<String>,
    top: usize,
    /// Where the rest of a list is.
    rest: String,
}

impl Sections {
    pub fn new(heading: String, top: usize, json: Option<&std::path::Path>) -> Self {
        let rest =
            json.map_or("see them with --top or --json".to_owned(), |it| format!("all are in {}", paths::shown(it)));
        Self { lines: vec![heading], top, rest }
    }

    /// Each entry has one or more lines.
    pub fn add(&mut self, heading: &str, entries: Vec<Vec<String>>) {
        if !entries.is_empty() {
            let count = entries.len();
            self.lines.extend([String::new(), heading.to_owned()]);
            self.lines.extend(entries.into_iter().take(self.top).flatten().map(|line| format!("  {line}")));
            self.add_more(count);
        }
    }

    /// It is never cut.
    pub fn add_table(&mut self, heading: &str, table: &firsthand_report::Table) {
        self.lines.extend([String::new(), heading.to_owned()]);
        self.lines.extend(table.lines().into_iter().map(|line| format!("  {line}")));
    }

    /// Says how many of so many entries were left out.
    pub fn add_more(&mut self, count: usize) {
        self.lines.extend((count > self.top).then(|| format!("  and {} more; {}", count - self.top, self.rest)));
    }

    pub fn end(mut self, last_lines: Vec<String>, out: &mut impl Write) -> io::Result<()> {
        self.lines.extend((!last_lines.is_empty()).then(String::new).into_iter().chain(last_lines));
        self.lines.iter().try_for_each(|line| writeln!(out, "{}", firsthand_report::printable(line)))
    }
}
