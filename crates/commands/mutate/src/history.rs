//! The verdicts of earlier runs: folders of files that hold one JSON object on each line. See `docs/formats.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use firsthand_mutants::{LeftOut, Verdict};
use firsthand_project::io_error;
use serde::{Deserialize, Serialize};

use crate::inputs::{Input, id_of};
use crate::{Error, Result, lock};

const FORMAT: u32 = 2;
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
    /// The data files that entries name by the id in `inputs`.
    Inputs {
        inputs: String,
        files: Vec<Input>,
    },
    /// The identity of a test that has failed without a mutant. The kills that it made before are void.
    Distrust {
        distrusted: String,
    },
    /// Only in version 1. Whether a test can be used is found out anew in each run.
    LeftOut {
        left_out: LeftOut,
    },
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
    /// The ids of the data files that its tests read. Version 1 does not know them, so its verdicts only say which
    /// tests to try first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Vec<String>>,
    /// For a mutant that timed out, the seconds of `--timeout`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waited: Option<u64>,
}

#[derive(Debug, Default)]
pub struct History {
    /// For each mutant, oldest first.
    pub(crate) entries: BTreeMap<String, Vec<Entry>>,
    /// By their id.
    pub(crate) inputs: BTreeMap<String, Vec<Input>>,
    distrusted: BTreeSet<String>,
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
        let refuse = |why: &str| Err(Error::Input(format!("{} {why}", file.display())));
        if file.metadata().is_ok_and(|it| it.len() > MAX_BYTES) {
            return refuse("is larger than 1 GiB, the limit; delete it");
        }
        let bytes = fs::read(file).map_err(io_error("read", file))?;
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.trim_start_matches('\u{feff}').split_inclusive('\n').filter(|it| !it.trim().is_empty());
        match lines.next().map(serde_json::from_str) {
            None | Some(Ok(Heading { firsthand_mutation_history: 1..=FORMAT })) => {}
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
            Line::Inputs { inputs, files } => drop(self.inputs.insert(inputs, files)),
            Line::Distrust { distrusted } => {
                for entries in self.entries.values_mut() {
                    entries.retain(|entry| entry.by.as_ref() != Some(&distrusted));
                }
                self.distrusted.insert(distrusted);
            }
            Line::LeftOut { .. } => {}
        }
    }

    /// The latest entries about each mutant, and what they need.
    fn into_lines(self) -> Vec<Line> {
        let latest = self.entries.into_values().flat_map(|mut all| all.split_off(all.len().saturating_sub(KEPT)));
        let entries = Vec::from_iter(latest);
        let needed = BTreeSet::from_iter(entries.iter().flat_map(|entry| entry.inputs.iter().flatten()).cloned());
        let inputs = self.inputs.into_iter().filter(|(id, _)| needed.contains(id));
        // They come first, where they void only what other files say.
        let mut lines = Vec::from_iter(self.distrusted.into_iter().map(|distrusted| Line::Distrust { distrusted }));
        lines.extend(inputs.map(|(inputs, files)| Line::Inputs { inputs, files }));
        lines.extend(entries.into_iter().map(Line::Mutant));
        lines
    }
}

/// One run's file. Each line is written as soon as it is known, so an interruption loses no verdict.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    file: Mutex<File>,
    _lock: File,
    /// The ids of the lists of data files that this run has written.
    written_inputs: Mutex<BTreeSet<String>>,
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
            return Err(Error::Input(format!("{} {why}", path.display())));
        }
        let mut earlier = History::default();
        if path.exists() {
            earlier.add_file(&path)?;
        }
        let damaged = earlier.damaged;
        let mut text = encode(&Heading { firsthand_mutation_history: FORMAT });
        earlier.into_lines().iter().for_each(|line| text.extend(encode(line)));
        let replaced = fs::write(beside("new"), text).and_then(|()| fs::rename(beside("new"), &path));
        let file =
            replaced.and_then(|()| File::options().append(true).open(&path)).map_err(io_error("write", &path))?;
        Ok(Self { path, file: Mutex::new(file), _lock: guard, written_inputs: Mutex::default(), damaged })
    }

    /// Gives the id by which an entry names these files; none if there are none.
    pub(crate) fn add_inputs(&self, files: Vec<Input>) -> Result<Option<String>> {
        if files.is_empty() {
            return Ok(None);
        }
        let id = id_of(&files);
        let mut written = lock(&self.written_inputs);
        if written.insert(id.clone()) {
            self.add(&Line::Inputs { inputs: id.clone(), files })?;
        }
        Ok(Some(id))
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

    /// The lines of a sample, and those that it gives when it is read and written again.
    fn rewritten(version: &str) -> (Vec<String>, Vec<String>) {
        let sample = Path::new("tests/fixtures").join(version);
        let history = History::read(std::slice::from_ref(&sample)).unwrap();
        assert_eq!(history.damaged, 0);
        let written = history.into_lines().into_iter().map(|line| serde_json::to_string(&line).unwrap());
        let stored = fs::read_to_string(sample.join("history.jsonl")).unwrap();
        (stored.lines().skip(1).map(str::to_owned).collect(), written.collect())
    }

    #[test]
    fn version_1_keeps_every_verdict_and_forgets_which_tests_failed() {
        let (mut stored, written) = rewritten("v1");
        assert_eq!(stored.extract_if(.., |line| line.starts_with(r#"{"left_out""#)).count(), 1);
        assert_eq!(written, stored);
        let kinds = ["killed", "timed_out", "survived", "no_coverage", "error", "stateful"];
        assert!(kinds.iter().all(|kind| written.concat().contains(kind)));
    }

    #[test]
    fn version_2_opens_whole() {
        let (stored, written) = rewritten("v2");
        assert_eq!(written, stored);
        assert!(["distrusted", "files", "refused"].iter().all(|kind| written.concat().contains(kind)));
    }
}
