//! The step after the tests: notes how much of the suite they were, and saves the history.

use std::io;
use std::path::{Path, PathBuf};

use firsthand_project::RunFolder;
use firsthand_project::paths::shown;
use firsthand_project::suite::Ran;
use firsthand_worker::Result;

use crate::tally::Tally;
use crate::{earlier, history};

#[derive(Debug, Default)]
pub struct Finished {
    pub tally: Tally,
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
    let mut notes = Vec::new();
    if let Some(history) = history.first()
        && let Err(cause) = save(folder, history)
    {
        notes.push(format!("cannot save the recording in {}: {cause}; give another history", shown(history)));
    }
    Ok(Finished { tally: Tally::of(folder)?, notes })
}

fn save(folder: &RunFolder, history: &Path) -> io::Result<()> {
    let files = earlier::files_of(folder)?;
    // What the history has is better than a recording that no later run can use.
    if !files.contains_key(RunFolder::SNAPSHOT) || !files.keys().any(|name| RunFolder::is_run_file(name.as_ref())) {
        return Ok(());
    }
    history::save(history, folder, &folder.project(None).map_err(io::Error::other)?, &files)
}
