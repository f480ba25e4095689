//! `cargo xtask generate`: how good generated tests are, by the measures of other tools.

mod classes;
pub mod compare;
pub mod contest;
mod library;
mod measure;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::suite::json::{items, method_key};
use crate::suite::{self, real};

/// The first of the draw are reported, and the search is tuned only on those after them.
const REPORTED: usize = 30;
const TUNING: usize = 20;
const SECONDS_FOR_FINDINGS: &str = "--budget=5s";

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Part {
    Classes,
    Tuning,
    Findings,
}

pub fn run(parts: &[Part], budget: u32) -> Result<()> {
    parts.iter().try_for_each(|part| match part {
        Part::Classes => classes::run(0..REPORTED, budget),
        Part::Tuning => classes::run(REPORTED..REPORTED + TUNING, budget),
        Part::Findings => findings(),
    })
}

/// A finding is closed if the report no longer lists its method, once the suite has run with the new tests.
fn findings() -> Result<()> {
    let original = real::suite("joda-time")?;
    let mut suite = original.copied_to(&original.run_folder("generate", "project"));
    let before = suite.run_folder("generate", "before");
    let listed = rows(&suite.record(&before));

    let generated = suite::run_command("generate", &before, &[SECONDS_FOR_FINDINGS, "--apply"]);
    let classes = items(&generated.json["classes"]);
    suite.add_tests(classes.iter().filter_map(|class| class["file"]["class"].as_str()).map(str::to_owned).collect());

    let after = suite.run_folder("generate", "after");
    let left: BTreeSet<String> = rows(&suite.record(&after)).into_iter().flatten().collect();
    let failures = suite::new_failures(&before, &after);
    ensure!(failures.is_empty(), "with the new tests, these fail: {failures:?}");
    let tests: usize = classes.iter().map(|class| items(&class["tests"]).len()).sum();
    let methods = listed.concat();
    let closed = methods.iter().filter(|method| !left.contains(*method)).count();
    let whole_rows = listed.iter().filter(|row| row.iter().all(|method| !left.contains(method))).count();
    println!(
        "joda-time: {tests} tests in {} s close {closed} of {} listed methods, and {whole_rows} of {} rows whole",
        generated.seconds,
        methods.len(),
        listed.len()
    );
    Ok(())
}

/// The methods of each finding.
fn rows(report: &Value) -> Vec<Vec<String>> {
    let methods_of = |finding: &Value| items(&finding["methods"]).iter().map(method_key).collect();
    items(&report["findings"]).iter().map(methods_of).collect()
}
