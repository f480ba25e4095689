//! Standard output and standard error, with or without colour.

use std::env;
use std::io::{self, IsTerminal, StdoutLock, Write};

use anstream::AutoStream;
use firsthand_report::{Notice, write_warnings};

use crate::failure::Result;
use crate::output;

#[derive(Debug, Clone, Copy, clap::Args)]
pub struct Console {
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

impl Console {
    pub fn print(self, text: impl FnOnce(&mut AutoStream<StdoutLock<'static>>) -> io::Result<()>) -> Result<()> {
        let mut out = AutoStream::new(io::stdout().lock(), self.choice());
        output::check_stdout(text(&mut out).and_then(|()| out.flush()))
    }

    pub fn warn(self, notices: &[Notice]) {
        // There is nowhere to report a standard error that cannot be written.
        let _ = write_warnings(notices, &mut AutoStream::new(io::stderr().lock(), self.choice()));
    }

    fn choice(self) -> anstream::ColorChoice {
        match self.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        }
    }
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
            json.map_or("see them with --top or --json".to_owned(), |it| format!("all are in {}", output::shown(it)));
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
