//! `cargo xtask bench findings`: how many of a project's first ten findings are worth a test, by stored labels.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use firsthand_testkit::{Profile, files, run};
use serde::Deserialize;
use serde_json::Value;

use super::options::{Options, name_of};
use super::targets::Targets;
use crate::suite::json::items;
use crate::table::Table;

const LABELS: &str = include_str!("../../labels/findings.csv");
const JUDGED: usize = 10;

/// A model's judgement of one finding, made from the source and tests as a maintainer would.
#[derive(Deserialize)]
struct Label {
    project: String,
    path: String,
    line: u64,
    worth_a_test: bool,
}

pub fn measure(options: &Options, targets: &mut Targets) -> Result<()> {
    ensure!(!options.project.is_empty(), "name a project that has a recording in target/firsthand as --project");
    let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(LABELS.as_bytes());
    let labels: Vec<Label> = reader.deserialize().collect::<Result<_, _>>()?;

    let mut table = Table::new(&["project", "judged", "worth a test", "unlabelled", "missed branches", "in a finding"]);
    let mut all_judged = 0;
    let mut all_worth = 0;
    for project in &options.project {
        let name = name_of(project);
        let report = report_of(project);
        let findings = items(&report["findings"]);
        let first = &findings[..findings.len().min(JUDGED)];
        let mut worth = 0;
        let mut unlabelled = 0;
        for finding in first {
            match labels.iter().find(|label| label.is_about(&name, finding)) {
                Some(label) => worth += usize::from(label.worth_a_test),
                None => {
                    unlabelled += 1;
                    eprintln!("No label: {name} {}:{} {}", finding["path"], finding["line"], finding["problem"]);
                }
            }
        }
        let missed = report["totals"]["branches"]["missed"].as_u64().unwrap_or_default();
        let listed: u64 = findings.iter().map(missed_branches).sum();
        let counts = [first.len(), worth, unlabelled, missed as usize, listed as usize];
        table.row([name.clone()].into_iter().chain(counts.map(|count| count.to_string())));
        targets.add("missed branches in no finding", &name, missed as f64 - listed as f64, 0.0, None);
        all_judged += first.len();
        all_worth += worth;
    }
    println!("{table}");
    let share = (all_judged - all_worth) as f64 / all_judged as f64;
    targets.add("share that is not labelled worth a test", &format!("{all_judged} findings"), share, 0.2, Some(0.1));
    Ok(())
}

impl Label {
    fn is_about(&self, project: &str, finding: &Value) -> bool {
        self.project == project && finding["path"] == self.path && finding["line"] == self.line
    }
}

fn report_of(project: &Path) -> Value {
    let scratch = files::scratch();
    let json = scratch.path().join("report.json");
    let mut firsthand = Command::new(Profile::release().cli());
    run(firsthand.current_dir(project).args(["report", "--data", "target/firsthand", "--json"]).arg(&json)).success();
    files::read_json(&json)
}

/// With those of the findings that are folded into it.
fn missed_branches(finding: &Value) -> u64 {
    let own: u64 = items(&finding["branches"]).iter().filter_map(|line| line["missed"].as_u64()).sum();
    own + items(&finding["folded"]).iter().map(missed_branches).sum::<u64>()
}
