//! One HTML page of headings, text, tables and plots.

use std::io::{self, Write};

use super::plot::Plot;
use super::table::Table;
use crate::text::escaped;

const STYLE: &str = include_str!("page.css");

/// A part of a page.
#[derive(Debug)]
pub enum Block {
    Heading(String),
    Text(String),
    Table(Table),
    /// Side by side.
    Plots(Vec<Plot>),
}

pub fn write_page(title: &str, blocks: &[Block], out: &mut dyn Write) -> io::Result<()> {
    let title = escaped(title);
    writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>")?;
    write!(out, r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#)?;
    writeln!(out, r#"<link rel="icon" href="data:,">"#)?;
    writeln!(out, "<style>\n{STYLE}</style>\n<main>\n<h1>{title}</h1>")?;
    for block in blocks {
        match block {
            Block::Heading(text) => writeln!(out, "<h2>{}</h2>", escaped(text))?,
            Block::Text(text) => writeln!(out, "<p>{}</p>", escaped(text))?,
            Block::Table(table) => table.write_html(out)?,
            Block::Plots(plots) => {
                write!(out, r#"<div class="plots">"#)?;
                for plot in plots {
                    plot.write_html(out)?;
                }
                writeln!(out, "</div>")?;
            }
        }
    }
    writeln!(out, "</main>\n</html>")
}
