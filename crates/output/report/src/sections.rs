//! The summary that a command prints.

use std::io::{self, Write};
use std::path::Path;

use firsthand_project::paths::shown;

use crate::tables::Table;
use crate::text::printable;

/// A summary of lists, each under its heading and cut to a length.
#[derive(Debug)]
pub struct Sections {
    lines: Vec<String>,
    top: usize,
    /// Where the rest of a list is.
    rest: String,
}

impl Sections {
    pub fn new(heading: String, top: usize, json: Option<&Path>) -> Self {
        let rest =
            json.map_or("see them with --top or --json".to_owned(), |file| format!("all are in {}", shown(file)));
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
    pub fn add_table(&mut self, heading: &str, table: &Table) {
        self.lines.extend([String::new(), heading.to_owned()]);
        self.lines.extend(table.lines().into_iter().map(|line| format!("  {line}")));
    }

    /// Says how many of so many entries were left out.
    pub fn add_more(&mut self, count: usize) {
        if count > self.top {
            self.lines.push(format!("  and {} more; {}", count - self.top, self.rest));
        }
    }

    pub fn end(mut self, last_lines: Vec<String>, out: &mut dyn Write) -> io::Result<()> {
        if !last_lines.is_empty() {
            self.lines.push(String::new());
            self.lines.extend(last_lines);
        }
        self.lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
    }
}
