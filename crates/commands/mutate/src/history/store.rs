//! Reads and writes the history's files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use firsthand_project::digest::{hex, of_text, sum};
use firsthand_project::{io_error, lock};
use firsthand_worker::{Error, Result};
use serde::Serialize;

use super::format::{Entry, Heading, Input, Line, VERSION};
use crate::options::MutantChoice;

const EXTENSION: &str = "jsonl";
/// So many verdicts are kept for each mutant, since work goes back and forth between branches.
const KEPT_PER_MUTANT: usize = 3;
const MAX_BYTES: u64 = 1 << 30;

/// All that the files of some folders say.
#[derive(Debug, Default)]
pub struct History {
    /// For each mutant, oldest first.
    pub(super) entries: BTreeMap<String, Vec<Entry>>,
    /// By their id.
    pub(super) inputs: BTreeMap<String, Vec<Input>>,
    distrusted: BTreeSet<String>,
    /// Of the latest run that has stored one.
    pub choice: Option<MutantChoice>,
    /// Those that could not be read, other than one that an interruption cut short.
    pub damaged_lines: usize,
}

impl History {
    /// A folder that does not exist holds nothing.
    pub fn read(folders: &[PathBuf]) -> Result<Self> {
        let mut files = Vec::new();
        for folder in folders {
            let Ok(entries) = fs::read_dir(folder) else { continue };
            files.extend(entries.flatten().map(|entry| entry.path()));
        }
        files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION)));
        files.sort_by_cached_key(|file| (file.metadata().and_then(|found| found.modified()).ok(), file.clone()));
        let mut history = Self::default();
        for file in &files {
            history.add_file(file)?;
        }
        Ok(history)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn add_file(&mut self, file: &Path) -> Result<()> {
        if file.metadata().is_ok_and(|found| found.len() > MAX_BYTES) {
            return Err(unusable(file, "is larger than 1 GiB, the limit; delete it"));
        }
        let bytes = fs::read(file).map_err(io_error("read", file))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let mut lines = text.split_inclusive('\n').filter(|line| !line.trim().is_empty());
        match lines.next().map(serde_json::from_str) {
            None | Some(Ok(Heading { firsthand_mutation_history: 1..=VERSION })) => {}
            Some(Ok(_)) => {
                return Err(unusable(file, "comes from a later version of Firsthand; upgrade, or delete it"));
            }
            Some(Err(_)) => {
                return Err(unusable(file, "is no mutation history; move it away, or give another --history"));
            }
        }
        for line in lines {
            match serde_json::from_str(line) {
                Ok(line) => self.add(line),
                Err(_) => self.damaged_lines += usize::from(line.ends_with('\n')),
            }
        }
        Ok(())
    }

    fn add(&mut self, line: Line) {
        match line {
            Line::Mutant(entry) => self.entries.entry(entry.mutant.clone()).or_default().push(entry),
            Line::Inputs { inputs, files } => {
                self.inputs.insert(inputs, files);
            }
            Line::Distrust { distrusted } => {
                for entries in self.entries.values_mut() {
                    entries.retain(|entry| entry.by.as_ref() != Some(&distrusted));
                }
                self.distrusted.insert(distrusted);
            }
            Line::Choice(choice) => self.choice = Some(choice),
            Line::LeftOut { .. } => {}
        }
    }

    /// The latest entries about each mutant, and what they need.
    fn into_lines(self) -> Vec<Line> {
        let mut latest = Vec::new();
        for mut entries in self.entries.into_values() {
            latest.extend(entries.split_off(entries.len().saturating_sub(KEPT_PER_MUTANT)));
        }
        let needed_inputs: BTreeSet<_> = latest.iter().flat_map(|entry| entry.inputs.iter().flatten()).collect();
        // These come first, where they void only what other files say.
        let mut lines: Vec<_> = self.distrusted.into_iter().map(|distrusted| Line::Distrust { distrusted }).collect();
        for (inputs, files) in self.inputs {
            if needed_inputs.contains(&inputs) {
                lines.push(Line::Inputs { inputs, files });
            }
        }
        lines.extend(latest.into_iter().map(Line::Mutant));
        lines.extend(self.choice.map(Line::Choice));
        lines
    }
}

/// Appends to one run's file. Each line is written as soon as it is known, so an interruption loses no verdict.
#[derive(Debug)]
pub struct HistoryWriter {
    path: PathBuf,
    file: Mutex<File>,
    _lock_file: File,
    /// The ids of the lists of data files that this run has written.
    written_inputs: Mutex<BTreeSet<String>>,
    /// Those that it has dropped because they could not be read.
    pub damaged_lines: usize,
}

impl HistoryWriter {
    /// Drops all but the latest lines about each mutant, so read the history only after this.
    pub fn open(folder: &Path, name: &str) -> Result<Self> {
        let path = folder.join(name).with_extension(EXTENSION);
        fs::create_dir_all(folder).map_err(io_error("write to", folder))?;
        let lock_file = File::create(path.with_extension("lock")).map_err(io_error("write to", folder))?;
        if matches!(lock_file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            let why = "is being written by another `firsthand mutate`; wait for it, or give another --history";
            return Err(unusable(&path, why));
        }
        let mut earlier = History::default();
        if path.exists() {
            earlier.add_file(&path)?;
        }
        let damaged_lines = earlier.damaged_lines;
        let file = replace(&path, &earlier.into_lines()).map_err(io_error("write", &path))?;
        Ok(Self {
            path,
            file: Mutex::new(file),
            _lock_file: lock_file,
            written_inputs: Mutex::default(),
            damaged_lines,
        })
    }

    pub fn add_choice(&self, choice: &MutantChoice) -> Result<()> {
        self.add(&Line::Choice(choice.clone()))
    }

    /// Gives the id by which an entry names these files.
    pub(super) fn add_inputs(&self, files: Vec<Input>) -> Result<String> {
        let of_file = |input: &Input| of_text(&format!("{:?} {} {}", input.access, input.digest, input.path));
        let id = hex(sum(files.iter().map(of_file)));
        let mut written = lock(&self.written_inputs);
        if written.insert(id.clone()) {
            self.add(&Line::Inputs { inputs: id.clone(), files })?;
        }
        Ok(id)
    }

    pub(super) fn add(&self, line: &Line) -> Result<()> {
        Ok(lock(&self.file).write_all(&encode(line)).map_err(io_error("write", &self.path))?)
    }
}

/// Replaces the file in one step, and opens it for more lines.
fn replace(path: &Path, lines: &[Line]) -> std::io::Result<File> {
    let mut text = encode(&Heading { firsthand_mutation_history: VERSION });
    for line in lines {
        text.extend(encode(line));
    }
    let draft = path.with_extension("new");
    fs::write(&draft, text)?;
    fs::rename(&draft, path)?;
    File::options().append(true).open(path)
}

fn unusable(file: &Path, why: &str) -> Error {
    Error::Input(format!("{} {why}", file.display()))
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("the lines are plain data");
    line.push(b'\n');
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(version: &str) -> PathBuf {
        Path::new("tests/fixtures").join(version)
    }

    /// Without the heading.
    fn stored_lines(version: &str) -> Vec<String> {
        let text = fs::read_to_string(sample(version).join("history.jsonl")).unwrap();
        text.lines().skip(1).map(str::to_owned).collect()
    }

    /// What a sample gives when it is read and written again.
    fn rewritten_lines(version: &str) -> Vec<String> {
        let history = History::read(&[sample(version)]).unwrap();
        assert_eq!(history.damaged_lines, 0);
        history.into_lines().iter().map(|line| serde_json::to_string(line).unwrap()).collect()
    }

    #[test]
    fn version_1_keeps_every_verdict_and_forgets_which_tests_failed() {
        let mut stored = stored_lines("v1");
        let written = rewritten_lines("v1");
        assert_eq!(stored.extract_if(.., |line| line.starts_with(r#"{"left_out""#)).count(), 1);
        assert_eq!(written, stored);
        let kinds = ["killed", "timed_out", "survived", "no_coverage", "error", "stateful"];
        assert!(kinds.iter().all(|kind| written.concat().contains(kind)));
    }

    #[test]
    fn version_2_opens_whole() {
        let written = rewritten_lines("v2");
        assert_eq!(written, stored_lines("v2"));
        assert!(["distrusted", "files", "refused", "mutators"].iter().all(|kind| written.concat().contains(kind)));
    }
}
