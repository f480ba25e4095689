//! Finds the earlier recordings of a run: in its folder, where the build has set one aside, and in the history.

use std::cmp::Reverse;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use firsthand_load::carried::{self, RunFile};
use firsthand_project::paths::shown;
use firsthand_project::suite::Suite;
use firsthand_project::{DataFolder, RunFolder};
use firsthand_rundata::Run;

use crate::history::{self, Files};
use crate::request::Request;
use crate::snapshot::Snapshot;

/// A recording, with all that it was made against.
#[derive(Debug, Default)]
pub struct Earlier {
    pub snapshot: Snapshot,
    pub suite: Suite,
    /// The fresh tests have replaced the carried ones.
    pub files: Vec<RunFile>,
}

#[derive(Debug, Default)]
pub struct Found {
    /// The newest first.
    pub recordings: Vec<Earlier>,
    /// About those that cannot be used.
    pub notes: Vec<String>,
}

pub fn find(request: &Request<'_>) -> Found {
    let mut found = Found::default();
    let own = DataFolder::at(request.data.to_owned()).run(request.run);
    for folder in [own].into_iter().chain(request.set_aside.iter().map(|folder| RunFolder::at(folder))) {
        found.add(files_of(&folder), folder.path());
    }
    for folder in request.history {
        let file = history::file_of(folder, request.project, request.run);
        found.add(history::read(&file), &file);
    }
    found.recordings.sort_by_key(|earlier| Reverse(earlier.snapshot.unix_millis));
    // The history mostly has a copy of the folder's.
    found.recordings.dedup_by_key(|earlier| earlier.snapshot.unix_millis);
    found
}

/// Those that make up its recording, as far as it has them.
pub fn files_of(folder: &RunFolder) -> io::Result<Files> {
    let named = [RunFolder::DESCRIPTION, RunFolder::SNAPSHOT, RunFolder::SUITE].map(|name| folder.path().join(name));
    let mut files = Files::new();
    for file in named.into_iter().filter(|file| file.exists()).chain(folder.run_files().map_err(io::Error::other)?) {
        files.insert(file.file_name().unwrap_or_default().to_string_lossy().into_owned(), fs::read(&file)?);
    }
    Ok(files)
}

impl Found {
    fn add(&mut self, files: io::Result<Files>, place: &Path) {
        let parsed = match files {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return,
            Err(error) => Err(error.to_string()),
            Ok(files) => Earlier::parse(&files),
        };
        match parsed {
            Ok(earlier) => self.recordings.extend(earlier),
            Err(why) => self.notes.push(format!("the recording in {} is not used, as {why}", shown(place))),
        }
    }
}

impl Earlier {
    /// `None` if nothing was recorded. The error is a clause that says what is wrong.
    pub fn parse(files: &Files) -> Result<Option<Self>, String> {
        let mut run_files = Vec::new();
        for (name, bytes) in files.iter().filter(|(name, _)| RunFolder::is_run_file(name.as_ref())) {
            let run = Run::read(bytes).map_err(|_| format!("{name} is no run file of this version"))?;
            run_files.push(RunFile { path: name.into(), run });
        }
        let snapshot = match files.get(RunFolder::SNAPSHOT) {
            Some(bytes) => Snapshot::parse(bytes)?,
            None if run_files.is_empty() => return Ok(None),
            None => return Err("it has no snapshot of its classes".to_owned()),
        };
        let suite = match files.get(RunFolder::SUITE) {
            Some(bytes) => {
                Suite::parse(bytes, RunFolder::SUITE.as_ref()).map_err(|_| "its list of tests is damaged")?
            }
            None => Suite::default(),
        };
        carried::replace(&mut run_files, Some(&suite));
        Ok(Some(Self { snapshot, suite, files: run_files }))
    }
}

#[cfg(test)]
mod tests {
    use firsthand_load::due::RecordedTests;
    use firsthand_project::suite::Mode;

    use super::*;

    /// A limited run of `CartTest.adds` after a change of `Cart.add`, with `ClearTest` carried.
    #[test]
    fn version_1_of_the_history_the_snapshot_and_the_list_opens_whole() {
        let files = history::read("tests/fixtures/version-1.fhrec".as_ref()).unwrap();
        let Earlier { snapshot, suite, files } = Earlier::parse(&files).unwrap().unwrap();

        let classes: Vec<_> = snapshot.classes.all().map(|class| class.internal_name()).collect();
        assert_eq!(classes, ["CartTest", "ClearTest", "Cart"]);
        assert!(snapshot.classes.all().all(|class| firsthand_classfile::ClassFile::parse(&class.bytes).is_ok()));
        assert_eq!(snapshot.environment.libraries[0].name, "junit-4.13.2.jar");
        assert!(snapshot.environment.settings.contains_key("the property region"));

        assert_eq!(suite.mode, Mode::Limited);
        let recorded = RecordedTests::of(&files, &suite);
        assert!(recorded.members.keys().eq(["CartTest", "ClearTest"]));
        let due: Vec<_> = recorded.due().map(|class| &class.reason.as_ref().unwrap().text).collect();
        assert_eq!(due, ["Cart.add changed"]);
    }
}
