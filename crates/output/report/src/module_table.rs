//! The summary's table of modules, for a build that has several.

use std::cmp::Reverse;
use std::io::{self, Write};

use firsthand_analysis::{Reach, Totals};

use crate::report::Report;
use crate::style::DIM;
use crate::text::{number, percent, printable};

/// In characters. A longer name loses its start in the terminal.
const MAX_NAME: usize = 32;

#[derive(Debug)]
pub struct ModuleTable {
    /// Of the figures.
    pub headings: Vec<&'static str>,
    /// The most missed lines first.
    pub rows: Vec<ModuleRow>,
}

#[derive(Debug)]
pub struct ModuleRow {
    pub name: String,
    totals: Totals,
}

impl ModuleTable {
    /// `None` if the build has one module. With `--changed-since`, only those that changed have a row.
    pub fn of(report: &Report<'_>) -> Option<Self> {
        let modules = &report.analysis.modules;
        let with_code = modules.iter().filter(|module| module.totals.methods.total() > 0);
        let mut rows: Vec<_> =
            with_code.map(|module| ModuleRow { name: module.name.clone(), totals: module.totals }).collect();
        rows.sort_by_key(|row| Reverse(row.totals.lines[Reach::Missed]));
        let mut headings = vec!["lines", "missed", "line coverage", "branch coverage"];
        if report.knows_callers() {
            headings.push("direct API");
        }
        (modules.len() > 1 && !rows.is_empty()).then_some(Self { headings, rows })
    }

    /// One for each heading.
    pub fn figures(&self, row: &ModuleRow) -> Vec<String> {
        let Totals { lines, branches, api_lines, .. } = row.totals;
        let shares = [lines.coverage(), branches.coverage(), api_lines.direct_share()];
        let mut figures = vec![number(lines.total()), number(lines[Reach::Missed])];
        figures.extend(shares.map(|share| percent(share).unwrap_or_else(|| "-".to_owned())));
        figures.truncate(self.headings.len());
        figures
    }

    /// Sums up the last modules in one row, if there are more than `max_rows`.
    pub fn shorten(&mut self, max_rows: usize) {
        if self.rows.len() <= max_rows {
            return;
        }
        let rest = self.rows.split_off(max_rows.saturating_sub(1));
        let mut totals = Totals::default();
        for row in &rest {
            totals += row.totals;
        }
        self.rows.push(ModuleRow { name: format!("{} more modules", number(rest.len())), totals });
    }

    /// For the terminal.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let names: Vec<_> = self.rows.iter().map(|row| shortened(&printable(&row.name))).collect();
        let name_width = names.iter().map(|name| name.chars().count()).fold("module".len(), usize::max);
        let figures: Vec<_> = self.rows.iter().map(|row| self.figures(row)).collect();
        let width =
            |column: usize| figures.iter().map(|row| row[column].len()).fold(self.headings[column].len(), usize::max);
        write!(out, "  {DIM}{:name_width$}", "module")?;
        for (column, heading) in self.headings.iter().enumerate() {
            write!(out, "  {heading:>0$}", width(column))?;
        }
        writeln!(out, "{DIM:#}")?;
        for (name, row) in names.iter().zip(&figures) {
            write!(out, "  {name:name_width$}")?;
            for (column, figure) in row.iter().enumerate() {
                write!(out, "  {figure:>0$}", width(column))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

fn shortened(name: &str) -> String {
    let length = name.chars().count();
    if length <= MAX_NAME {
        return name.to_owned();
    }
    "...".chars().chain(name.chars().skip(length + "...".len() - MAX_NAME)).collect()
}
