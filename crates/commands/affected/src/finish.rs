//! The step after the tests: notes how much of the suite they were, and saves the history.

use std::io;
use std::path::{Path, PathBuf};

use firsthand_project::RunFolder;
use firsthand_project::paths::shown;
use firsthand_project::suite::{Mode, Ran};
use firsthand_worker::Result;

use crate::tally::Tally;
use crate::{earlier, history};

#[derive(Debug, Default)]
pub struct Finished {
    pub tally: Tally,
    /// Whether it is a limited run that has left tests due. It may have carried nothing, as after one other property,
    /// so it must not take the place of an earlier recording.
    pub is_fragment: bool,
    /// For the user.
    pub notes: Vec<String>,
}

/// Writes to the first folder of `history`. Doing so twice is harmless.
pub fn finish(folder: &RunFolder, ran: Ran, history: &[PathBuf]) -> Result<Finished> {
    if !folder.is_described() {
        return Ok(Finished::default());
    }
    let mut suite = folder.suite()?.unwrap_or_default();
    if suite.ran != ran {
        suite.ran = ran;
        folder.write(RunFolder::SUITE, &suite.to_bytes())?;
    }
    let tally = Tally::of(folder)?;
    let is_fragment = suite.mode == Mode::Limited && tally.still_due > 0;
    let mut notes = Vec::new();
    if let Some(history) = history.first()
        && let Err(cause) = save(folder, history, is_fragment)
    {
        notes.push(format!("cannot save the recording in {}: {cause}; give another history", shown(history)));
    }
    Ok(Finished { tally, is_fragment, notes })
}

fn save(folder: &RunFolder, history: &Path, is_fragment: bool) -> io::Result<()> {
    let project = folder.project(None).map_err(io::Error::other)?;
    if is_fragment && history::file_of(history, &project, &folder.name()).exists() {
        return Ok(());
    }
    let files = earlier::files_of(folder)?;
    // What the history has is better than a recording that no later run can use.
    if !files.contains_key(RunFolder::SNAPSHOT) || !files.keys().any(|name| RunFolder::is_run_file(name.as_ref())) {
        return Ok(());
    }
    history::save(history, folder, &project, &files)
}
