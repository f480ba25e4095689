//! The mutation-testing-report-schema, which Stryker's viewer and dashboard read.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use firsthand_mutants::{Mutant, TestName, Verdict};
use serde::Serialize;

use super::mutations::Mutations;
use super::words::{fate, short_name};

impl Mutations<'_> {
    pub fn write_stryker(&self, out: &mut impl Write) -> io::Result<()> {
        let killers = self.killers();
        let mut by_file = BTreeMap::<usize, Vec<MutantResult>>::new();
        for (id, (mutant, verdict)) in self.with_verdicts().enumerate() {
            let file = self.report.analysis.file_of(mutant.method);
            by_file.entry(file).or_default().push(self.mutant_result(id, mutant, verdict, &killers));
        }
        let mut files = BTreeMap::new();
        for (file, mutants) in by_file {
            let path = &self.report.paths[file];
            // Modules can each have a file that is known only by its package.
            let name = if files.contains_key(path) { format!("{path} ({file})") } else { path.clone() };
            files.insert(name, self.file_result(file, mutants));
        }
        let mut test_files = BTreeMap::<&str, TestFile>::new();
        for (id, test) in killers.iter().enumerate() {
            let definition = TestDefinition { id: id.to_string(), name: short_name(test) };
            test_files.entry(&test.class).or_default().tests.push(definition);
        }
        let document = Document {
            schema_version: "2",
            thresholds: Thresholds { high: 80, low: 60 },
            framework: Framework { name: "Firsthand", version: env!("CARGO_PKG_VERSION") },
            files,
            test_files,
        };
        serde_json::to_writer(&mut *out, &document)?;
        writeln!(out)
    }

    /// Sorted. A test's position is its id.
    fn killers(&self) -> Vec<&TestName> {
        let mut killers = BTreeSet::new();
        for (_, verdict) in self.with_verdicts() {
            if let Verdict::Killed { test, .. } = verdict {
                killers.insert(test);
            }
        }
        killers.into_iter().collect()
    }

    fn file_result(&self, file: usize, mutants: Vec<MutantResult>) -> FileResult {
        let lines = &self.sources[file];
        // The viewer needs the lines that it is to point at.
        let last_line = mutants.iter().map(|mutant| mutant.location.end.line).max().unwrap_or(0) as usize;
        let padding = "\n".repeat(last_line.saturating_sub(lines.len()));
        let language = if self.report.paths[file].ends_with(".kt") { "kotlin" } else { "java" };
        FileResult { language, source: lines.join("\n") + "\n" + &padding, mutants }
    }

    fn mutant_result(&self, id: usize, mutant: &Mutant, verdict: &Verdict, killers: &[&TestName]) -> MutantResult {
        let change = self.change(mutant);
        let text = change.line.unwrap_or_default();
        let span = match &change.replacement {
            Some(replacement) => replacement.span.clone(),
            None => text.len() - text.trim_start().len()..text.len(),
        };
        let line = mutant.mutation.line.unwrap_or(1).max(1);
        let position = |offset: usize| Position { line, column: text[..offset].encode_utf16().count() + 1 };
        MutantResult {
            id: id.to_string(),
            mutator_name: mutant.mutation.operator.name(),
            description: change.words,
            location: Location { start: position(span.start), end: position(span.end) },
            replacement: change.replacement.map(|replacement| replacement.text),
            status: status(verdict),
            status_reason: match verdict {
                Verdict::Error { cause } => Some(cause.clone()),
                Verdict::Refused { .. } | Verdict::Unjudged { .. } => Some(fate(verdict)),
                _ => None,
            },
            killed_by: match verdict {
                Verdict::Killed { test, .. } => killers.binary_search(&test).ok().map(|id| [id.to_string()]),
                _ => None,
            },
            tests_completed: verdict.tests_run(),
        }
    }
}

fn status(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Killed { .. } => "Killed",
        Verdict::TimedOut { .. } => "Timeout",
        Verdict::Survived { .. } => "Survived",
        Verdict::NoCoverage => "NoCoverage",
        Verdict::Error { .. } => "RuntimeError",
        Verdict::Refused { .. } => "Ignored",
        Verdict::Unjudged { .. } => "Pending",
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Document<'d> {
    schema_version: &'static str,
    thresholds: Thresholds,
    framework: Framework,
    files: BTreeMap<String, FileResult>,
    test_files: BTreeMap<&'d str, TestFile>,
}

#[derive(Serialize)]
struct Thresholds {
    high: u8,
    low: u8,
}

#[derive(Serialize)]
struct Framework {
    name: &'static str,
    version: &'static str,
}

#[derive(Serialize)]
struct FileResult {
    language: &'static str,
    source: String,
    mutants: Vec<MutantResult>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MutantResult {
    id: String,
    mutator_name: &'static str,
    description: String,
    location: Location,
    #[serde(skip_serializing_if = "Option::is_none")]
    replacement: Option<String>,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    killed_by: Option<[String; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests_completed: Option<u32>,
}

#[derive(Serialize)]
struct Location {
    start: Position,
    end: Position,
}

/// Both count from 1.
#[derive(Serialize)]
struct Position {
    line: u32,
    column: usize,
}

#[derive(Default, Serialize)]
struct TestFile {
    tests: Vec<TestDefinition>,
}

#[derive(Serialize)]
struct TestDefinition {
    id: String,
    name: String,
}
