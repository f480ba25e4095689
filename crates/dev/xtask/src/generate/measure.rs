//! What JaCoCo and PIT say of some tests.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use firsthand_testkit::{files, pit, run};
use roxmltree::{Document, Node, ParsingOptions};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counter {
    pub covered: usize,
    pub total: usize,
}

impl Counter {
    /// One of JaCoCo's, of a class, a method or a source file.
    pub fn of(element: Node<'_, '_>, kind: &str) -> Self {
        let mut counters = element.children().filter(|child| child.has_tag_name("counter"));
        let Some(counter) = counters.find(|counter| counter.attribute("type") == Some(kind)) else {
            return Self::default();
        };
        let number = |name: &str| counter.attribute(name).and_then(|text| text.parse().ok()).unwrap_or(0);
        Self { covered: number("covered"), total: number("covered") + number("missed") }
    }

    pub fn percent(self) -> f64 {
        100.0 * self.covered as f64 / self.total.max(1) as f64
    }

    fn add(&mut self, other: Self) {
        self.covered += other.covered;
        self.total += other.total;
    }
}

impl fmt::Display for Counter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} of {}", self.covered, self.total)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Coverage {
    pub lines: Counter,
    pub branches: Counter,
}

impl Coverage {
    /// From JaCoCo's XML, of the source files that are wanted, which go by their paths without `.java`.
    pub fn read(xml: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let text = files::read(xml);
        let mut coverage = Self::default();
        for file in parse(&text)?.descendants().filter(|element| element.has_tag_name("sourcefile")) {
            if path_of(file).is_some_and(|path| is_wanted(&path)) {
                coverage.lines.add(Counter::of(file, "LINE"));
                coverage.branches.add(Counter::of(file, "BRANCH"));
            }
        }
        Ok(coverage)
    }
}

pub fn parse(xml: &str) -> Result<Document<'_>> {
    Ok(Document::parse_with_options(xml, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() })?)
}

fn path_of(source_file: Node<'_, '_>) -> Option<String> {
    let package = source_file.parent()?.attribute("name")?;
    Some(format!("{package}/{}", source_file.attribute("name")?.strip_suffix(".java")?))
}

/// One run of PIT.
pub struct PitRun<'a> {
    pub class_path: &'a [PathBuf],
    /// The folder of the classes to mutate.
    pub classes: &'a Path,
    /// Globs, with commas between them.
    pub target_classes: &'a str,
    pub target_tests: &'a str,
    pub jvm_options: &'a [String],
}

impl PitRun<'_> {
    pub fn verdicts(&self, out: &Path) -> pit::Verdicts {
        let mut pit = pit::command(self.class_path, self.classes, self.classes, out);
        pit.args([
            "--mutators",
            pit::OPERATORS,
            "--targetClasses",
            self.target_classes,
            "--targetTests",
            self.target_tests,
            "--timeoutConst",
            "1500",
        ]);
        if !self.jvm_options.is_empty() {
            pit.args(["--jvmArgs", &self.jvm_options.join(",")]);
        }
        run(&mut pit).success();
        pit::read(&out.join("mutations.xml"))
    }
}

/// PIT itself counts a mutant that exhausts memory or crashes its JVM as detected too.
pub fn is_detected(status: &str) -> bool {
    ["KILLED", "TIMED_OUT"].contains(&status)
}
