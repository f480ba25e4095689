//! Writes a report with JaCoCo's order of elements and attributes, on which scripts that match text rely.

use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter, Write};

use firsthand_coverage::{Counters, Line};

use super::counters::by_type;
use crate::{Class, Report, Session, SourceFile};

const PROLOG: &str = concat!(
    r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#,
    r#"<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">"#
);

impl Report {
    /// Writes the report in UTF-8. `out` need not be buffered.
    pub fn write_xml(&self, out: impl Write) -> io::Result<()> {
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        write!(out, r#"{PROLOG}<report name="{}">"#, Text(&self.name))?;
        for Session { id, start, dump } in &self.sessions {
            write!(out, r#"<sessioninfo id="{}" start="{start}" dump="{dump}"/>"#, Text(id))?;
        }
        for package in &self.packages {
            write!(out, r#"<package name="{}">"#, Text(&package.name))?;
            package.classes.iter().try_for_each(|class| write_class(out, class))?;
            package.source_files.iter().try_for_each(|file| write_source_file(out, file))?;
            close(out, "package", package.counters)?;
        }
        close(out, "report", self.counters)?;
        out.flush()
    }
}

fn write_class(out: &mut impl Write, class: &Class) -> io::Result<()> {
    write!(out, r#"<class name="{}""#, Text(&class.name))?;
    if let Some(file) = &class.source_file {
        write!(out, r#" sourcefilename="{}""#, Text(file))?;
    }
    write!(out, ">")?;
    for method in &class.methods {
        write!(out, r#"<method name="{}" desc="{}""#, Text(&method.name), Text(&method.descriptor))?;
        if let Some(line) = method.first_line {
            write!(out, r#" line="{line}""#)?;
        }
        write!(out, ">")?;
        close(out, "method", method.counters)?;
    }
    close(out, "class", class.counters)
}

fn write_source_file(out: &mut impl Write, file: &SourceFile) -> io::Result<()> {
    write!(out, r#"<sourcefile name="{}">"#, Text(&file.name))?;
    for Line { number, instructions, branches } in &file.lines {
        write!(out, r#"<line nr="{number}" mi="{}" ci="{}""#, instructions.missed(), instructions.covered)?;
        write!(out, r#" mb="{}" cb="{}"/>"#, branches.missed(), branches.covered)?;
    }
    close(out, "sourcefile", file.counters)
}

/// Every element ends with those of its counters that count anything.
fn close(out: &mut impl Write, element: &str, mut counters: Counters) -> io::Result<()> {
    for (kind, counter) in by_type(&mut counters).into_iter().filter(|(_, counter)| counter.total > 0) {
        write!(out, r#"<counter type="{kind}" missed="{}" covered="{}"/>"#, counter.missed(), counter.covered)?;
    }
    write!(out, "</{element}>")
}

/// An attribute value. A JVM name may hold characters that XML 1.0 cannot, even as references; those are spelled as
/// Java escapes.
struct Text<'t>(&'t str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\t' | '\n' | '\r' | '\u{7f}'..='\u{9f}' => write!(f, "&#{};", u32::from(c)),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => write!(f, "\\u{:04x}", u32::from(c)),
            _ => f.write_char(c),
        })
    }
}
