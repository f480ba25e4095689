//! Tables and plots of numbers, for the terminal, as CSV, and on one HTML page that needs nothing else.

mod plot;

use std::io::{self, Write};

pub use self::plot::Plot;
use crate::text::{escaped, printable};

const STYLE: &str = include_str!("page.css");

#[derive(Debug, Clone)]
pub enum Cell {
    Text(String),
    /// With its decimals; `None` where there is nothing to count.
    Number(Option<f64>, usize),
    /// From 0 to 1. CSV has it so, and readers get a percentage.
    Ratio(Option<f64>),
}

#[derive(Debug, Clone)]
pub struct Table {
    headings: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

/// A part of a page.
#[derive(Debug)]
pub enum Block {
    Heading(String),
    Text(String),
    Table(Table),
    /// Side by side.
    Plots(Vec<Plot>),
}

impl Cell {
    pub fn count(value: impl TryInto<u32>) -> Self {
        Self::Number(value.try_into().ok().map(f64::from), 0)
    }

    fn shown(&self) -> String {
        match self {
            Self::Text(text) => printable(text).into_owned(),
            Self::Number(Some(value), decimals) => format!("{value:.decimals$}"),
            // Only all of it is 100%.
            Self::Ratio(Some(value)) => format!("{:.1}%", if *value < 1.0 { (100.0 * value).min(99.9) } else { 100.0 }),
            _ => "-".to_owned(),
        }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl Table {
    pub fn new(
        headings: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self { headings: headings.into_iter().map(Into::into).collect(), rows: rows.into_iter().collect() }
    }

    fn is_text(&self, column: usize) -> bool {
        self.rows.iter().all(|row| matches!(row[column], Cell::Text(_)))
    }

    /// The headings and then each row, aligned.
    pub fn lines(&self) -> Vec<String> {
        let headings = Vec::from_iter(self.headings.iter().map(|it| printable(it).into_owned()));
        let rows = Vec::from_iter(
            [headings].into_iter().chain(self.rows.iter().map(|row| row.iter().map(Cell::shown).collect())),
        );
        let widths = Vec::from_iter(
            (0..self.headings.len()).map(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0)),
        );
        let cell = |(at, text): (usize, &String)| match self.is_text(at) {
            true => format!("{text:<0$}", widths[at]),
            false => format!("{text:>0$}", widths[at]),
        };
        rows.iter()
            .map(|row| Vec::from_iter(row.iter().enumerate().map(cell)).join("  ").trim_end().to_owned())
            .collect()
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let cell = |cell: &Cell| match cell {
            Cell::Text(text) => crate::csv::text(text),
            Cell::Number(value, 0) => value.map(|it| it.to_string()).unwrap_or_default(),
            Cell::Number(value, _) | Cell::Ratio(value) => value.map(|it| format!("{it:.6}")).unwrap_or_default(),
        };
        let headings = Vec::from_iter(self.headings.iter().map(|it| Cell::Text(it.replace(' ', "_"))));
        [&headings]
            .into_iter()
            .chain(&self.rows)
            .try_for_each(|row| write!(out, "{}\r\n", Vec::from_iter(row.iter().map(cell)).join(",")))
    }

    fn html(&self) -> String {
        let class = |at: usize| if self.is_text(at) { "" } else { r#" class="number""# };
        let head: String = self
            .headings
            .iter()
            .enumerate()
            .map(|(at, it)| format!(r#"<th scope="col"{}>{}</th>"#, class(at), escaped(it)))
            .collect();
        let cell = |(at, cell): (usize, &Cell)| match cell {
            Cell::Ratio(Some(value)) => {
                format!(r#"<td class="number bar" style="--share:{:.0}%">{}</td>"#, 100.0 * value, cell.shown())
            }
            _ => format!("<td{}>{}</td>", class(at), escaped(&cell.shown())),
        };
        let rows: String = self
            .rows
            .iter()
            .map(|row| format!("<tr>{}</tr>\n", row.iter().enumerate().map(cell).collect::<String>()))
            .collect();
        format!("<div class=\"table\"><table><thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table></div>")
    }
}

pub fn write_page(title: &str, blocks: &[Block], out: &mut dyn Write) -> io::Result<()> {
    let title = escaped(title);
    writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>")?;
    writeln!(
        out,
        r#"<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">"#
    )?;
    writeln!(out, "<style>\n{STYLE}</style>\n<main>\n<h1>{title}</h1>")?;
    for block in blocks {
        match block {
            Block::Heading(text) => writeln!(out, "<h2>{}</h2>", escaped(text)),
            Block::Text(text) => writeln!(out, "<p>{}</p>", escaped(text)),
            Block::Table(table) => writeln!(out, "{}", table.html()),
            Block::Plots(plots) => {
                writeln!(out, "<div class=\"plots\">{}</div>", plots.iter().map(Plot::html).collect::<String>())
            }
        }?;
    }
    writeln!(out, "</main>\n</html>")
}
