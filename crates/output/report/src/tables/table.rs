//! A table of names and numbers, as aligned text, CSV or HTML.

use std::io::{self, Write};
use std::iter;

use crate::csv_writer::{text_cell, write_rows};
use crate::text::{escaped, printable};

#[derive(Debug, Clone)]
pub struct Table {
    headings: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

#[derive(Debug, Clone)]
pub enum Cell {
    Text(String),
    /// With its decimals; `None` where there is nothing to count.
    Number(Option<f64>, usize),
    /// From 0 to 1. CSV has it so, and readers get a percentage.
    Ratio(Option<f64>),
}

impl Table {
    pub fn new(
        headings: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self { headings: headings.into_iter().map(Into::into).collect(), rows: rows.into_iter().collect() }
    }

    /// The headings and then each row, aligned.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![String::new(); 1 + self.rows.len()];
        for (column, heading) in self.headings.iter().enumerate() {
            let mut texts = vec![printable(heading).into_owned()];
            texts.extend(self.rows.iter().map(|row| row[column].shown()));
            let width = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
            let is_text = self.is_text(column);
            for (line, text) in lines.iter_mut().zip(texts) {
                *line += &if is_text { format!("{text:<width$}  ") } else { format!("{text:>width$}  ") };
            }
        }
        lines.iter().map(|line| line.trim_end().to_owned()).collect()
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let headings = self.headings.iter().map(|heading| text_cell(&heading.replace(' ', "_"))).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::for_csv).collect());
        write_rows(iter::once(headings).chain(rows), out)
    }

    pub(super) fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        let class_of = |column| if self.is_text(column) { "" } else { r#" class="number""# };
        write!(out, r#"<div class="table"><table><thead><tr>"#)?;
        for (column, heading) in self.headings.iter().enumerate() {
            write!(out, r#"<th scope="col"{}>{}</th>"#, class_of(column), escaped(heading))?;
        }
        writeln!(out, "</tr></thead><tbody>")?;
        for row in &self.rows {
            write!(out, "<tr>")?;
            for (column, cell) in row.iter().enumerate() {
                match cell {
                    Cell::Ratio(Some(ratio)) => {
                        write!(out, r#"<td class="number bar" style="--share:{:.0}%">"#, 100.0 * ratio)?;
                    }
                    _ => write!(out, "<td{}>", class_of(column))?,
                }
                write!(out, "{}</td>", escaped(&cell.shown()))?;
            }
            writeln!(out, "</tr>")?;
        }
        writeln!(out, "</tbody></table></div>")
    }

    fn is_text(&self, column: usize) -> bool {
        self.rows.iter().all(|row| matches!(row[column], Cell::Text(_)))
    }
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
            Self::Ratio(Some(ratio)) if *ratio < 1.0 => format!("{:.1}%", (100.0 * ratio).min(99.9)),
            Self::Ratio(Some(_)) => "100.0%".to_owned(),
            Self::Number(None, _) | Self::Ratio(None) => "-".to_owned(),
        }
    }

    fn for_csv(&self) -> String {
        match self {
            Self::Text(text) => text_cell(text),
            Self::Number(Some(value), 0) => value.to_string(),
            Self::Number(Some(value), _) | Self::Ratio(Some(value)) => format!("{value:.6}"),
            Self::Number(None, _) | Self::Ratio(None) => String::new(),
        }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}
