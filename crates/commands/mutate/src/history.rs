//! The verdicts of earlier runs: folders of files that hold one JSON object on each line. See `docs/formats.md`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use firsthand_mutants::{LeftOut, Verdict};
use firsthand_project::io_error;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, lock};

const FORMAT: u32 = 1;
const EXTENSION: &str = "jsonl";
/// So many verdicts are kept for each mutant, since work goes back and forth between branches.
const KEPT: usize = 3;
const MAX_BYTES: u64 = 1 << 30;

#[derive(Debug, Serialize, Deserialize)]
struct Heading {
    firsthand_mutation_history: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Line {
    Mutant(Entry),
    Test { left_out: LeftOut, basis: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Class, method, descriptor, instruction and operator.
    pub mutant: String,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The digest of what the verdict depends on.
    pub basis: String,
    /// The identity of the test that detected it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// Whether the mutant changes static state, so that any test may come to notice it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stateful: bool,
}

#[derive(Debug, Default)]
pub struct History {
    /// For each mutant, oldest first.
    pub(crate) entries: BTreeMap<String, Vec<Entry>>,
    /// By the fingerprint of the test.
    pub(crate) left_out: BTreeMap<String, LeftOut>,
    /// The lines that could not be read, other than one that an interruption cut short.
    pub damaged: usize,
}

impl History {
    /// A folder that does not exist holds nothing.
    pub fn read(folders: &[PathBuf]) -> Result<Self> {
        let mut files: Vec<_> = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|it| it.path()).collect();
        files.retain(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION)));
        files.sort_by_cached_key(|file| (file.metadata().and_then(|it| it.modified()).ok(), file.clone()));
        let mut history = Self::default();
        files.iter().try_for_each(|file| history.add_file(file))?;
        Ok(history)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn add_file(&mut self, file: &Path) -> Result<()> {
        let refuse = |why: &str| Err(Error::History { path: file.to_owned(), why: why.to_owned() });
        if file.metadata().is_ok_and(|it| it.len() > MAX_BYTES) {
            return refuse("is larger than 1 GiB, the limit; delete it");
        }
        let bytes = fs::read(file).map_err(io_error("read", file))?;
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.trim_start_matches('\u{feff}').split_inclusive('\n').filter(|it| !it.trim().is_empty());
        match lines.next().map(serde_json::from_str) {
            None | Some(Ok(Heading { firsthand_mutation_history: FORMAT })) => {}
            Some(Ok(_)) => return refuse("comes from a later version of Firsthand; upgrade, or delete it"),
            Some(Err(_)) => return refuse("is no mutation history; move it away, or give another --history"),
        }
        for line in lines {
            match serde_json::from_str(line) {
                Ok(line) => self.add(line),
                Err(_) => self.damaged += usize::from(line.ends_with('\n')),
            }
        }
        Ok(())
    }

    fn add(&mut self, line: Line) {
        match line {
            Line::Mutant(entry) => self.entries.entry(entry.mutant.clone()).or_default().push(entry),
            Line::Test { left_out, basis } => drop(self.left_out.insert(basis, left_out)),
        }
    }
}

/// One run's file. Each line is written as soon as it is known, so an interruption loses no verdict.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    file: Mutex<File>,
    _lock: File,
    /// The lines that it has dropped because they could not be read.
    pub damaged: usize,
}

impl Journal {
    /// Drops all but the latest lines about each mutant, so read the history only after this.
    pub fn open(folder: &Path, name: &str) -> Result<Self> {
        let (path, beside) = (folder.join(name).with_extension(EXTENSION), |end| folder.join(name).with_extension(end));
        let guard = fs::create_dir_all(folder).and_then(|()| File::create(beside("lock")));
        let guard = guard.map_err(io_error("write to", folder))?;
        if matches!(guard.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            let why = "is being written by another `firsthand mutate`; wait for it, or give another --history";
            return Err(Error::History { path, why: why.to_owned() });
        }
        let mut earlier = History::default();
        if path.exists() {
            earlier.add_file(&path)?;
        }
        let tests = earlier.left_out.into_iter().map(|(basis, left_out)| Line::Test { left_out, basis });
        let mutants = earlier
            .entries
            .into_values()
            .flat_map(|mut all| all.split_off(all.len().saturating_sub(KEPT)))
            .map(Line::Mutant);
        let mut text = encode(&Heading { firsthand_mutation_history: FORMAT });
        tests.chain(mutants).for_each(|line| text.extend(encode(&line)));
        let replaced = fs::write(beside("new"), text).and_then(|()| fs::rename(beside("new"), &path));
        let file =
            replaced.and_then(|()| File::options().append(true).open(&path)).map_err(io_error("write", &path))?;
        Ok(Self { path, file: Mutex::new(file), _lock: guard, damaged: earlier.damaged })
    }

    pub(crate) fn add(&self, line: &Line) -> Result<()> {
        Ok(lock(&self.file).write_all(&encode(line)).map_err(io_error("write", &self.path))?)
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("the lines are plain data");
    line.push(b'\n');
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens_whole() {
        let sample = Path::new("tests/fixtures/v1");
        let history = History::read(&[sample.to_owned()]).unwrap();
        let tests = history.left_out.into_iter().map(|(basis, left_out)| Line::Test { left_out, basis });
        let lines = tests.chain(history.entries.into_values().flatten().map(Line::Mutant));
        let written = String::from_utf8(lines.flat_map(|line| encode(&line)).collect()).unwrap();
        let stored = fs::read_to_string(sample.join("history.jsonl")).unwrap();
        assert_eq!(Vec::from_iter(written.lines()), Vec::from_iter(stored.lines().skip(1)));
        let kinds = ["killed", "timed_out", "survived", "no_coverage", "error", "fails_again", "stateful"];
        assert!(kinds.iter().all(|kind| written.contains(kind)));
    }
}
