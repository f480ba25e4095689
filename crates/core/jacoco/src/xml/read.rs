//! Reads a report. No DTD is fetched and no entity of one expanded; unknown elements and attributes are passed over.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use firsthand_coverage::{Counter, Counters, Coverage, Line};
use quick_xml::encoding::{DetectedEncoding, detect_encoding};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::counters::by_type;
use crate::error::Result;
use crate::{Class, Error, Method, Package, Report, Session, SourceFile};

/// Larger reports are refused.
pub const MAX_XML_BYTES: u64 = 1 << 30;
const MAX_DEPTH: usize = 64;

impl Report {
    /// Reads a report of JaCoCo, or of a tool that writes its format. Elements may nest 64 deep.
    pub fn from_xml(file: &[u8]) -> Result<Self> {
        if file.len() as u64 > MAX_XML_BYTES {
            return Err(Error::XmlTooLarge);
        }
        // A byte order mark overrules the declaration, and is removed.
        let (text, ..) = declared_encoding(file).unwrap_or(UTF_8).decode(file);
        let mut parser = Parser { text: &text, reader: Reader::from_str(&text), depth: 0 };
        parser.reader.config_mut().expand_empty_elements = true;
        let root = parser.child().ok().flatten().filter(|root| tag(root) == "report").ok_or(Error::NotXml)?;
        let mut report = Self { name: parser.text_of(&root, "name")?, ..Self::default() };
        report.counters = parser.group(&mut report)?;
        // Two reports in one file would otherwise lose the second in silence.
        match parser.child() {
            Err(Error::XmlCut) => Ok(report),
            _ => Err(parser.malformed("there is more after the end of the report")),
        }
    }
}

/// Build tools write the report in the project's encoding.
fn declared_encoding(file: &[u8]) -> Option<&'static Encoding> {
    match detect_encoding(file)? {
        DetectedEncoding::Utf16LeLike => Some(UTF_16LE),
        DetectedEncoding::Utf16BeLike => Some(UTF_16BE),
        _ => {
            let start = file.utf8_chunks().next()?.valid();
            let Event::Decl(declaration) = Reader::from_str(start).read_event().ok()? else { return None };
            // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
            Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
        }
    }
}

fn tag<'e>(element: &'e BytesStart<'_>) -> &'e str {
    element.name().into_inner()
}

struct Parser<'t> {
    text: &'t str,
    reader: Reader<&'t [u8]>,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn group(&mut self, report: &mut Report) -> Result<Counters> {
        self.content(|parser, child| {
            match tag(child) {
                "group" => drop(parser.group(report)?),
                "package" => report.packages.push(parser.package(child)?),
                "sessioninfo" => report.sessions.push(parser.session(child)?),
                _ => {}
            }
            Ok(())
        })
    }

    fn session(&self, element: &BytesStart<'_>) -> Result<Session> {
        let time = |name| self.number(element, name).map(Option::unwrap_or_default);
        Ok(Session { id: self.text_of(element, "id")?, start: time("start")?, dump: time("dump")? })
    }

    fn package(&mut self, element: &BytesStart<'_>) -> Result<Package> {
        let name = self.text_of(element, "name")?;
        let mut classes = Vec::new();
        let mut source_files = Vec::new();
        let counters = self.content(|parser, child| {
            match tag(child) {
                "class" => classes.push(parser.class(child)?),
                "sourcefile" => source_files.push(parser.source_file(child)?),
                _ => {}
            }
            Ok(())
        })?;
        Ok(Package { name, classes, source_files, counters })
    }

    fn class(&mut self, element: &BytesStart<'_>) -> Result<Class> {
        let name = self.text_of(element, "name")?;
        let source_file = self.attribute(element, "sourcefilename")?;
        let mut methods = Vec::new();
        let counters = self.content(|parser, child| {
            if tag(child) == "method" {
                let name = parser.text_of(child, "name")?;
                let descriptor = parser.text_of(child, "desc")?;
                let first_line = parser.number::<i64>(child, "line")?.and_then(|line| line.try_into().ok());
                methods.push(Method { name, descriptor, first_line, counters: parser.content(|_, _| Ok(()))? });
            }
            Ok(())
        })?;
        Ok(Class { name: name.into(), source_file, methods, counters })
    }

    fn source_file(&mut self, element: &BytesStart<'_>) -> Result<SourceFile> {
        let name = self.text_of(element, "name")?;
        let mut listed = Coverage::default();
        let counters = self.content(|parser, child| {
            if tag(child) == "line" {
                let number = parser.number(child, "nr")?.ok_or_else(|| parser.lacks(child, "nr"))?;
                let instructions = parser.counter(child, "mi", "ci")?;
                let branches = parser.counter(child, "mb", "cb")?;
                listed.lines.push(Line { number, instructions, branches });
            }
            Ok(())
        })?;
        Ok(SourceFile { name, lines: Coverage::sum([&listed]).lines, counters })
    }

    /// Reads to the end of the open element and returns its counters. Of any other child, what `visit` leaves unread
    /// is skipped.
    fn content(&mut self, mut visit: impl FnMut(&mut Self, &BytesStart<'t>) -> Result<()>) -> Result<Counters> {
        let depth = self.depth;
        let mut counters = Counters::default();
        while let Some(child) = self.child()? {
            if tag(&child) == "counter" {
                let kind = self.text_of(&child, "type")?;
                if let Some((_, counter)) = by_type(&mut counters).into_iter().find(|(name, _)| *name == kind) {
                    *counter = self.counter(&child, "missed", "covered")?;
                }
            } else {
                visit(self, &child)?;
            }
            while self.depth > depth {
                self.child()?;
            }
        }
        Ok(counters)
    }

    /// Opens the next child, or closes the open element.
    fn child(&mut self) -> Result<Option<BytesStart<'t>>> {
        loop {
            match self.reader.read_event() {
                Ok(Event::Start(_)) if self.depth == MAX_DEPTH => {
                    return Err(self.malformed("elements nest more than 64 deep"));
                }
                Ok(Event::Start(element)) => {
                    self.depth += 1;
                    return Ok(Some(element));
                }
                Ok(Event::End(_)) => {
                    self.depth = self.depth.saturating_sub(1);
                    return Ok(None);
                }
                Ok(Event::Eof) => return Err(Error::XmlCut),
                Ok(_) => {}
                Err(quick_xml::Error::Syntax(_)) if !self.text.trim_end().ends_with("</report>") => {
                    return Err(Error::XmlCut);
                }
                Err(error) => return Err(self.unreadable(&error)),
            }
        }
    }

    fn counter(&self, element: &BytesStart<'_>, missed: &str, covered: &str) -> Result<Counter> {
        let count = |name| self.number::<u32>(element, name).map(Option::unwrap_or_default);
        let covered = count(covered)?;
        Ok(Counter { covered, total: covered.saturating_add(count(missed)?) })
    }

    fn number<N: std::str::FromStr>(&self, element: &BytesStart<'_>, name: &str) -> Result<Option<N>> {
        let wrong = |_| self.malformed(format!("`{name}` of <{}> is not a whole number in range", tag(element)));
        self.attribute(element, name)?.map(|text| text.trim().parse().map_err(wrong)).transpose()
    }

    fn text_of(&self, element: &BytesStart<'_>, name: &str) -> Result<String> {
        self.attribute(element, name)?.ok_or_else(|| self.lacks(element, name))
    }

    fn attribute(&self, element: &BytesStart<'_>, name: &str) -> Result<Option<String>> {
        let found = element.try_get_attribute(name).map_err(|error| self.unreadable(&error))?;
        let text = found.map(|attribute| attribute.normalized_value(XmlVersion::Implicit1_0).map(String::from));
        text.transpose().map_err(|error| self.unreadable(&error))
    }

    fn lacks(&self, element: &BytesStart<'_>, name: &str) -> Error {
        self.malformed(format!("<{}> lacks `{name}`", tag(element)))
    }

    /// The parser's error says only "ill-formed"; its source says how.
    fn unreadable(&self, error: &dyn std::error::Error) -> Error {
        self.malformed(error.source().unwrap_or(error))
    }

    /// The parser's own messages quote the file, so they are shortened and stripped of control characters.
    fn malformed(&self, cause: impl ToString) -> Error {
        let before = &self.text[..self.text.floor_char_boundary(self.reader.buffer_position() as usize)];
        Error::XmlMalformed {
            line: before.split('\n').count(),
            column: before.chars().rev().take_while(|c| *c != '\n').count(),
            cause: cause.to_string().chars().filter(|c| !c.is_control()).take(200).collect(),
        }
    }
}
