//! What came of one run of one generator. Each has a file of its own, so the folders of shards merge by copying.

use std::fs;
use std::path::{Path, PathBuf};

use firsthand_compare::{Health, Measured, Share};
use firsthand_project::io_error;
use serde::{Deserialize, Serialize};

use crate::{Error, Played, Result};

const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub generator: String,
    pub class: String,
    pub budget_millis: u64,
    /// From 1.
    pub repetition: u32,
    /// Of all else that the result depends on. A record with another one is out of date.
    pub fingerprint: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub round: Round,
    pub seconds: f64,
    /// Whether it was stopped at twice the budget.
    pub stopped: bool,
    pub files: u32,
    pub uncompilable_files: u32,
    pub tests: u32,
    pub broken_tests: u32,
    pub lines_of_code: u32,
    /// Lines and branches are counted as JaCoCo does.
    pub lines: Share,
    pub branches: Share,
    pub mutants: Share,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Anything {}

impl Round {
    /// Where its tests and its log go. The record lies in it too.
    pub fn folder(&self, out: &Path) -> PathBuf {
        out.join("runs")
            .join(&self.generator)
            .join(format!("{}-{}ms-{}", self.class, self.budget_millis, self.repetition))
    }

    /// `None` if there is none, or it is out of date or was cut short.
    pub fn stored(&self, out: &Path) -> Result<Option<Record>> {
        let path = self.folder(out).join("record.json");
        let bytes = fs::read(&path).unwrap_or_default();
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        match serde_json::from_slice::<Versioned<Anything>>(json) {
            Ok(Versioned { format: ..=FORMAT, .. }) => {
                Ok(serde_json::from_slice::<Record>(json).ok().filter(|it| it.round == *self))
            }
            Ok(_) => Err(Error::in_file(&path, None, "a newer Firsthand wrote it; upgrade, or give another --out")),
            Err(_) => Ok(None),
        }
    }
}

impl Record {
    pub fn new(round: Round, played: &Played, measured: &Measured) -> Self {
        let tests = |test: &dyn Fn(&Health) -> bool| measured.tests.iter().filter(|it| test(&it.1)).count() as u32;
        Self {
            round,
            seconds: played.time.as_secs_f64(),
            stopped: played.is_stopped,
            files: measured.suite.files as u32,
            uncompilable_files: measured.suite.broken.len() as u32,
            tests: tests(&|it| *it != Health::Skipped),
            broken_tests: tests(&Health::is_broken),
            lines_of_code: measured.suite.lines_of_code() as u32,
            lines: measured.total.jacoco_lines,
            branches: measured.total.jacoco_branches,
            mutants: measured.total.mutants,
        }
    }

    pub fn store(&self, out: &Path) -> Result<()> {
        let path = self.round.folder(out).join("record.json");
        let text =
            serde_json::to_string_pretty(&Versioned { format: FORMAT, content: self }).map_err(std::io::Error::other);
        Ok(text.and_then(|text| fs::write(&path, text + "\n")).map_err(io_error("write", &path))?)
    }

    /// The lines, branches and mutants, each from 0 to 1.
    pub fn ratios(&self) -> [f64; 3] {
        [self.lines, self.branches, self.mutants].map(|it| it.ratio().unwrap_or(0.0))
    }

    pub fn penalty(&self) -> f64 {
        let share = |part: u32, whole: u32| f64::from(part) / f64::from(whole.max(1));
        match self.files {
            1.. if self.uncompilable_files >= self.files => 2.0,
            _ => share(self.broken_tests, self.tests) + share(self.uncompilable_files, self.files),
        }
    }

    /// From 0 to 7.
    pub fn score(&self) -> f64 {
        let ([lines, branches, mutants], budget) = (self.ratios(), self.round.budget_millis as f64 / 1000.0);
        let earned = (lines + 2.0 * branches + 4.0 * mutants) * (budget / self.seconds).min(1.0);
        if self.tests == 0 { 0.0 } else { (earned - self.penalty()).max(0.0) }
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
        let scores = [
            clean.clone(),
            Record { seconds: 40.0, ..clean.clone() },
            Record { broken_tests: 2, uncompilable_files: 1, ..clean.clone() },
            sample(),
            Record { seconds: 60.0, broken_tests: 10, uncompilable_files: 3, ..clean.clone() },
            Record { tests: 0, ..clean.clone() },
        ];
        assert_eq!(
            scores.map(|it| format!("{:.3}", it.score())),
            ["2.800", "2.100", "2.350", "1.650", "0.000", "0.000"]
        );
        assert_eq!(Record { uncompilable_files: 4, ..clean }.penalty(), 2.0);
    }

    #[test]
    fn a_record_of_format_1_opens_unless_it_is_out_of_date() {
        let (out, record) = (tempfile::tempdir().unwrap(), sample());
        let (folder, round) = (record.round.folder(out.path()), record.round.clone());
        fs::create_dir_all(&folder).unwrap();
        record.store(out.path()).unwrap();
        assert_eq!(fs::read_to_string(folder.join("record.json")).unwrap(), STORED.replace("\r\n", "\n"));
        assert_eq!(round.stored(out.path()).unwrap(), Some(record));
        assert_eq!(Round { fingerprint: "other".to_owned(), ..round.clone() }.stored(out.path()).unwrap(), None);

        fs::write(folder.join("record.json"), &STORED[..50]).unwrap();
        assert_eq!(round.stored(out.path()).unwrap(), None);
        fs::write(folder.join("record.json"), r#"{"format": 2}"#).unwrap();
        assert!(round.stored(out.path()).unwrap_err().to_string().contains("a newer Firsthand wrote it"));
    }
}
