//! The mutation-testing-report-schema, which Stryker's viewer and dashboard read.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use firsthand_mutants::{Mutant, TestName, Verdict};
use serde_json::{Value, json};

use super::Mutations;

impl Mutations<'_> {
    pub fn write_stryker(&self, out: &mut impl Write) -> io::Result<()> {
        let killers =
            self.judged().filter_map(|(_, it)| if let Verdict::Killed { test, .. } = it { Some(test) } else { None });
        let killers = Vec::from_iter(BTreeSet::from_iter(killers));
        let mut by_file = BTreeMap::<usize, Vec<Value>>::new();
        for (id, (mutant, verdict)) in self.judged().enumerate() {
            let file = self.report.analysis.file_of(mutant.method);
            by_file.entry(file).or_default().push(self.for_stryker(id, mutant, verdict, &killers));
        }
        let mut files = serde_json::Map::new();
        for (file, mutants) in by_file {
            let path = &self.report.paths[file];
            let language = if path.ends_with(".kt") { "kotlin" } else { "java" };
            // The viewer needs the lines that it is to point at.
            let last =
                mutants.iter().filter_map(|it| it["location"]["end"]["line"].as_u64()).max().unwrap_or(0) as usize;
            let padding = "\n".repeat(last.saturating_sub(self.sources[file].len()));
            let source = self.sources[file].join("\n") + "\n" + &padding;
            // Modules can each have a file that is known only by its package.
            let name = if files.contains_key(path) { format!("{path} ({file})") } else { path.clone() };
            files.insert(name, json!({ "language": language, "source": source, "mutants": mutants }));
        }
        let mut classes = BTreeMap::<&str, Vec<Value>>::new();
        for (id, test) in killers.iter().enumerate() {
            classes
                .entry(&test.class)
                .or_default()
                .push(json!({ "id": id.to_string(), "name": super::short_name(test) }));
        }
        let test_files =
            BTreeMap::from_iter(classes.into_iter().map(|(class, tests)| (class, json!({ "tests": tests }))));
        let report = json!({
            "schemaVersion": "2",
            "thresholds": { "high": 80, "low": 60 },
            "framework": { "name": "Firsthand", "version": env!("CARGO_PKG_VERSION") },
            "files": files,
            "testFiles": test_files,
        });
        serde_json::to_writer(&mut *out, &report)?;
        out.write_all(b"\n")
    }

    fn for_stryker(&self, id: usize, mutant: &Mutant, verdict: &Verdict, killers: &[&TestName]) -> Value {
        let change = self.change(mutant);
        let (text, line) = (change.line.unwrap_or_default(), mutant.mutation.line.unwrap_or(1).max(1));
        let whole = text.len() - text.trim_start().len()..text.len();
        let span = change.edit.as_ref().map_or(whole, |(span, _)| span.clone());
        let position = |at: usize| json!({ "line": line, "column": text[..at].encode_utf16().count() + 1 });
        let mut all = json!({
            "id": id.to_string(),
            "mutatorName": mutant.mutation.operator.name(),
            "description": change.words,
            "location": { "start": position(span.start), "end": position(span.end) },
        });
        change.edit.into_iter().for_each(|(_, text)| all["replacement"] = text.into());
        verdict.tests_run().into_iter().for_each(|count| all["testsCompleted"] = count.into());
        all["status"] = Value::from(match verdict {
            Verdict::Killed { test, .. } => {
                all["killedBy"] = json!(Vec::from_iter(killers.binary_search(&test).map(|id| id.to_string())));
                "Killed"
            }
            Verdict::TimedOut { .. } => "Timeout",
            Verdict::Survived { .. } => "Survived",
            Verdict::NoCoverage => "NoCoverage",
            Verdict::Error { cause } => {
                all["statusReason"] = cause.as_str().into();
                "RuntimeError"
            }
            Verdict::Refused { .. } | Verdict::Unjudged { .. } => {
                all["statusReason"] = super::fate(verdict).into();
                if matches!(verdict, Verdict::Refused { .. }) { "Ignored" } else { "Pending" }
            }
        });
        all
    }
}
