//! `report --json`. `docs/cli.md` lists the keys.
//!
//! Long lists are written one entry to a line, and in batches, so that the whole document is never in memory.

mod check;
mod code;
mod findings;
mod tests;
mod why;

use std::io::{self, Write};
use std::mem;

use rayon::prelude::*;
use serde::Serialize;

pub use self::check::write_check_json;
pub use self::why::write_why_json;
use crate::{Notice, Report, Severity};

const SCHEMA: u32 = 1;
const ENTRIES_PER_JOB: usize = 256;
const JOBS_PER_BATCH: usize = 16;

/// `per_test` needs an analysis that was made with the option of that name.
pub fn write_json(report: &Report<'_>, per_test: bool, out: &mut impl Write) -> io::Result<()> {
    let analysis = report.analysis;
    let mut root = Object::open(out)?;
    root.field("schema", &SCHEMA)?;
    root.field("complete", &report.is_complete())?;
    root.field("changed_only", &analysis.narrowed)?;
    root.list("notices", report.notices, JsonNotice::new)?;
    root.field("totals", &code::Totals::new(report, &analysis.totals))?;
    root.list("findings", &analysis.findings, |finding| findings::Finding::new(report, finding))?;
    root.list("siblings", &analysis.siblings, |sibling| findings::Sibling::new(report, sibling))?;
    let counts = |totals: &firsthand_analysis::Totals| totals.methods.total() > 0;
    let packages: Vec<_> = analysis.packages.iter().filter(|package| counts(&package.totals)).collect();
    root.list("packages", &packages, |package| code::Package::new(report, package))?;
    let classes: Vec<_> = analysis.classes.iter().filter(|class| counts(&class.totals)).collect();
    root.list("classes", &classes, |class| code::Class::new(report, class))?;
    root.list("methods", &analysis.methods().collect::<Vec<_>>(), |id| code::Method::new(report, *id))?;
    let files: Vec<_> = analysis.files.iter().zip(report.paths).filter(|(file, _)| counts(&file.totals)).collect();
    root.list("files", &files, |(file, path)| code::File::new(file, path))?;
    root.list("excluded", &analysis.excluded, code::Excluded::new)?;
    tests::write(report, per_test, Object::open(root.key("tests")?)?)?;
    root.close()?;
    out.write_all(b"\n")
}

struct Object<'o, W> {
    out: &'o mut W,
    separator: &'static str,
}

impl<'o, W: Write> Object<'o, W> {
    fn open(out: &'o mut W) -> io::Result<Self> {
        out.write_all(b"{").map(|()| Self { out, separator: "" })
    }

    fn key(&mut self, key: &'static str) -> io::Result<&mut W> {
        write!(self.out, "{}\n\"{key}\":", std::mem::replace(&mut self.separator, ",")).map(|()| &mut *self.out)
    }

    fn field(&mut self, key: &'static str, value: &impl Serialize) -> io::Result<()> {
        Ok(serde_json::to_writer(self.key(key)?, value)?)
    }

    fn list<'i, T: Sync, E: Serialize>(
        &mut self,
        key: &'static str,
        items: &'i [T],
        entry: impl Fn(&'i T) -> E + Sync,
    ) -> io::Result<()> {
        let out = self.key(key)?;
        out.write_all(b"[")?;
        let serialize = |batch: &'i [T], buffers: &mut [Vec<u8>]| {
            batch.par_chunks(ENTRIES_PER_JOB).zip(buffers).try_for_each(|(items, buffer)| {
                items.iter().try_for_each(|item| {
                    buffer.extend(b",\n");
                    serde_json::to_writer(&mut *buffer, &entry(item))
                })
            })
        };
        let (mut filling, mut full) = (vec![Vec::new(); JOBS_PER_BATCH], vec![Vec::new(); JOBS_PER_BATCH]);
        let mut first_comma = 1;
        // Each batch is written while the next is serialized, so an empty one comes last.
        for batch in items.chunks(ENTRIES_PER_JOB * JOBS_PER_BATCH).chain([&items[..0]]) {
            let mut serialized = Ok(());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| serialized = serialize(batch, &mut filling));
                full.iter_mut().filter(|buffer| !buffer.is_empty()).try_for_each(|buffer| {
                    out.write_all(&buffer[mem::take(&mut first_comma)..]).map(|()| buffer.clear())
                })
            })?;
            serialized?;
            mem::swap(&mut filling, &mut full);
        }
        out.write_all(b"]")
    }

    fn close(self) -> io::Result<()> {
        self.out.write_all(b"}")
    }
}

#[derive(Serialize)]
struct JsonNotice<'a> {
    level: &'static str,
    kind: &'static str,
    class: Option<&'a str>,
    message: &'a str,
}

impl<'a> JsonNotice<'a> {
    fn new(notice: &'a Notice) -> Self {
        let level = if notice.severity == Severity::Note { "note" } else { "warning" };
        Self { level, kind: notice.kind, class: notice.class.as_deref(), message: &notice.message }
    }
}
