//! What came of one run, and its score. Each record has a file of its own, so the folders of shards merge by copying.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use firsthand_compare::{Counter, Health, SuiteResult};
use firsthand_project::io_error;
use firsthand_worker::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tool::ToolOutput;

const FORMAT: u32 = 1;
const RECORD_FILE: &str = "record.json";

/// One tool on one subject.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    #[serde(rename = "generator")]
    pub tool: String,
    #[serde(rename = "class")]
    pub subject: String,
    pub budget_millis: u64,
    /// From 1.
    pub repetition: u32,
    /// Of all else that the result depends on. A record with another one is out of date.
    pub fingerprint: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    #[serde(flatten)]
    pub run: Run,
    pub seconds: f64,
    /// Whether it was stopped at twice the budget.
    pub stopped: bool,
    pub files: u32,
    pub uncompilable_files: u32,
    pub tests: u32,
    pub broken_tests: u32,
    pub lines_of_code: u32,
    /// Lines and branches are counted as JaCoCo does.
    pub lines: Counter,
    pub branches: Counter,
    pub mutants: Counter,
}

#[derive(Serialize)]
struct RecordFile<'r> {
    format: u32,
    #[serde(flatten)]
    record: &'r Record,
}

/// All that can be read of a record of any format.
#[derive(Deserialize)]
struct Header {
    format: u32,
}

impl Run {
    pub fn budget(&self) -> Duration {
        Duration::from_millis(self.budget_millis)
    }

    pub fn budget_seconds(&self) -> f64 {
        self.budget_millis as f64 / 1000.0
    }

    /// Where its tests and its log go. The record lies in it too.
    pub fn folder(&self, out: &Path) -> PathBuf {
        let name = format!("{}-{}ms-{}", self.subject, self.budget_millis, self.repetition);
        out.join("runs").join(&self.tool).join(name)
    }

    /// `None` if there is none, or it is out of date or was cut short.
    pub fn stored_record(&self, out: &Path) -> Result<Option<Record>> {
        let path = self.folder(out).join(RECORD_FILE);
        let bytes = fs::read(&path).unwrap_or_default();
        let (json, ..) = encoding_rs::UTF_8.decode(&bytes);
        let Ok(Header { format }) = serde_json::from_str(&json) else { return Ok(None) };
        if format > FORMAT {
            return Err(Error::in_file(&path, None, "a newer Firsthand wrote it; upgrade, or give another --out"));
        }
        Ok(serde_json::from_str::<Record>(&json).ok().filter(|record| record.run == *self))
    }
}

impl Record {
    pub fn new(run: Run, output: &ToolOutput, result: &SuiteResult) -> Self {
        Self {
            run,
            seconds: output.time.as_secs_f64(),
            stopped: output.is_stopped,
            files: result.suite.source_count as u32,
            uncompilable_files: result.suite.broken.len() as u32,
            tests: result.count_tests(|health| *health != Health::Skipped) as u32,
            broken_tests: result.count_tests(Health::is_broken) as u32,
            lines_of_code: result.suite.lines_of_code() as u32,
            lines: result.total.jacoco_lines,
            branches: result.total.jacoco_branches,
            mutants: result.total.mutants,
        }
    }

    pub fn store(&self, out: &Path) -> Result<()> {
        let path = self.run.folder(out).join(RECORD_FILE);
        let file = RecordFile { format: FORMAT, record: self };
        let json = serde_json::to_string_pretty(&file).expect("all keys are strings");
        fs::write(&path, json + "\n").map_err(io_error("write", &path))?;
        Ok(())
    }

    /// From 0 to 7.
    pub fn score(&self) -> f64 {
        if self.tests == 0 {
            return 0.0;
        }
        let coverage = self.line_coverage() + 2.0 * self.branch_coverage() + 4.0 * self.mutation_score();
        let overtime_factor = (self.run.budget_seconds() / self.seconds).min(1.0);
        (coverage * overtime_factor - self.penalty()).max(0.0)
    }

    pub fn penalty(&self) -> f64 {
        if self.files > 0 && self.uncompilable_files >= self.files {
            return 2.0;
        }
        let share = |part: u32, whole: u32| f64::from(part) / f64::from(whole.max(1));
        share(self.broken_tests, self.tests) + share(self.uncompilable_files, self.files)
    }

    pub fn line_coverage(&self) -> f64 {
        self.lines.ratio().unwrap_or(0.0)
    }

    pub fn branch_coverage(&self) -> f64 {
        self.branches.ratio().unwrap_or(0.0)
    }

    pub fn mutation_score(&self) -> f64 {
        self.mutants.ratio().unwrap_or(0.0)
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    const STORED: &str = include_str!("../fixtures/record-1.json");

    pub fn sample() -> Record {
        serde_json::from_str(STORED).unwrap()
    }

    #[test]
    fn a_run_scores_as_in_the_contests_harness() {
        // 0.8 + 2 * 0.5 + 4 * 0.25, in time.
        let clean = Record { broken_tests: 0, uncompilable_files: 0, seconds: 12.0, ..sample() };
        let records = [
            clean.clone(),
            Record { seconds: 40.0, ..clean.clone() },
            Record { broken_tests: 2, uncompilable_files: 1, ..clean.clone() },
            sample(),
            Record { seconds: 60.0, broken_tests: 10, uncompilable_files: 3, ..clean.clone() },
            Record { tests: 0, ..clean.clone() },
        ];
        assert_eq!(
            records.map(|record| format!("{:.3}", record.score())),
            ["2.800", "2.100", "2.350", "1.650", "0.000", "0.000"]
        );
        assert_eq!(Record { uncompilable_files: 4, ..clean }.penalty(), 2.0);
    }

    #[test]
    fn a_record_of_format_1_opens_unless_it_is_out_of_date() {
        let out = tempfile::tempdir().unwrap();
        let record = sample();
        let run = record.run.clone();
        let folder = run.folder(out.path());
        fs::create_dir_all(&folder).unwrap();
        record.store(out.path()).unwrap();
        assert_eq!(fs::read_to_string(folder.join("record.json")).unwrap(), STORED.replace("\r\n", "\n"));
        assert_eq!(run.stored_record(out.path()).unwrap(), Some(record));
        assert_eq!(Run { fingerprint: "other".to_owned(), ..run.clone() }.stored_record(out.path()).unwrap(), None);

        fs::write(folder.join("record.json"), &STORED[..50]).unwrap();
        assert_eq!(run.stored_record(out.path()).unwrap(), None);
        fs::write(folder.join("record.json"), r#"{"format": 2}"#).unwrap();
        assert!(run.stored_record(out.path()).unwrap_err().to_string().contains("a newer Firsthand wrote it"));
    }
}
