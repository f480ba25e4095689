//! What JaCoCo and PIT say of some tests.

use std::path::{Path, PathBuf};

use anyhow::Result;
use firsthand_testkit::{files, pit, run};
use roxmltree::{Document, Node, ParsingOptions};

/// A part, and the whole.
pub type Share = (usize, usize);

pub fn parse(xml: &str) -> Result<Document<'_>> {
    Ok(Document::parse_with_options(xml, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() })?)
}

/// One of JaCoCo's counters of a class, a method or a source file.
pub fn counter(node: Node<'_, '_>, kind: &str) -> Share {
    let found = node.children().find(|it| it.has_tag_name("counter") && it.attribute("type") == Some(kind));
    let number = |name| found.and_then(|it| it.attribute(name)?.parse().ok()).unwrap_or(0);
    (number("covered"), number("covered") + number("missed"))
}

/// The lines and the branches of the source files that are wanted, which go by their paths without `.java`.
pub fn covered(xml: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<[Share; 2]> {
    let text = files::read(xml);
    let document = parse(&text)?;
    let name = |file: Node<'_, '_>| {
        Some(format!("{}/{}", file.parent()?.attribute("name")?, file.attribute("name")?.strip_suffix(".java")?))
    };
    let files = Vec::from_iter(
        document.descendants().filter(|it| it.has_tag_name("sourcefile") && name(*it).is_some_and(|it| is_wanted(&it))),
    );
    Ok(["LINE", "BRANCH"]
        .map(|kind| files.iter().map(|it| counter(*it, kind)).fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1))))
}

/// PIT's verdicts. The globs have commas between them.
pub fn verdicts(
    class_path: &[PathBuf],
    classes: &Path,
    [targets, tests]: [&str; 2],
    options: &[String],
    out: &Path,
) -> pit::Verdicts {
    let mut pit = pit::command(class_path, classes, classes, out);
    pit.args(["--targetClasses", targets, "--targetTests", tests, "--timeoutConst", "1500"]);
    if !options.is_empty() {
        pit.args(["--jvmArgs", &options.join(",")]);
    }
    run(&mut pit).success();
    pit::read(&out.join("mutations.xml"))
}

/// PIT itself counts a mutant that exhausts memory or crashes its JVM as detected too.
pub fn is_detected(status: &str) -> bool {
    ["KILLED", "TIMED_OUT"].contains(&status)
}

pub fn percent((part, whole): Share) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}
