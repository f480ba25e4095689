//! `cargo xtask generate`: how good generated tests are, by the measures of other tools.

mod classes;
pub mod compare;
pub mod contest;
mod library;
mod measure;

use std::collections::BTreeSet;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use firsthand_testkit::{Profile, files, run as capture};
use serde_json::Value;

use crate::suggest::record;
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
    let listed = rows(&record(&suite, &before));

    let (start, json) = (Instant::now(), before.join("generate.json"));
    let mut generate = Command::new(Profile::release().cli());
    generate.arg("generate").arg("--data").arg(suite::data(&before)).arg("--json").arg(&json);
    eprintln!("{}", capture(generate.args([SECONDS_FOR_FINDINGS, "--apply"])).success().stdout);
    let (seconds, found) = (start.elapsed().as_secs(), files::read_json(&json));
    let classes = items(&found["classes"]);
    suite.add_tests(classes.iter().filter_map(|it| it["file"]["class"].as_str()).map(str::to_owned).collect());

    let after = suite.run_folder("generate", "after");
    let left = BTreeSet::from_iter(rows(&record(&suite, &after)).into_iter().flatten());
    let failures = suite::new_failures(&before, &after);
    ensure!(failures.is_empty(), "with the new tests, these fail: {failures:?}");
    let closed = |methods: &mut dyn Iterator<Item = &String>| methods.filter(|it| !left.contains(*it)).count();
    let whole_rows = listed.iter().filter(|row| closed(&mut row.iter()) == row.len()).count();
    println!(
        "joda-time: {} tests in {seconds} s close {} of {} listed methods, and {whole_rows} of {} rows whole",
        classes.iter().map(|it| items(&it["tests"]).len()).sum::<usize>(),
        closed(&mut listed.iter().flatten()),
        listed.iter().flatten().count(),
        listed.len()
    );
    Ok(())
}

/// The methods of each finding.
fn rows(report: &Value) -> Vec<Vec<String>> {
    let key = |method: &Value| format!("{} {} {}", method["class"], method["name"], method["descriptor"]);
    items(&report["findings"]).iter().map(|finding| items(&finding["methods"]).iter().map(key).collect()).collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
