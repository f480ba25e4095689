//! Keeps the latest recording of each run in the history folder, as one zip file of the run folder's files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use firsthand_project::paths::relative;
use firsthand_project::{Project, RunFolder, digest};
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const FOLDER: &str = "recordings";
const EXTENSION: &str = "fhrec";
const HEADING: &str = "recording.json";
const FORMAT_VERSION: u32 = 1;
/// A recording that no build has replaced for so long is of a module or run that is gone.
const MAX_AGE: Duration = Duration::from_secs(90 * 24 * 60 * 60);
/// No write takes this long, so a draft of that age was left by a build that was killed.
const MAX_DRAFT_AGE: Duration = Duration::from_secs(24 * 60 * 60);
const DRAFT_PREFIX: &str = ".firsthand-draft-";

/// The files of a run folder, by their names.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Says whose recording it is.
#[derive(Debug, Serialize, Deserialize)]
struct Heading {
    format: u32,
    run: String,
    /// The data folder, from the project's root. `None` if it lay elsewhere.
    data: Option<String>,
}

/// A run that a history has a recording of.
#[derive(Debug)]
pub struct SavedRun {
    pub name: String,
    pub project: Project,
}

/// Where the history keeps this run. A module is known by its first folder of test classes.
pub fn file_of(history: &Path, project: &Project, run: &str) -> PathBuf {
    let module = project.test_classes.first().map(|folder| relative(folder, &project.root)).unwrap_or_default();
    let key = digest::hex(digest::of_text(&format!("{module}\0{run}")));
    history.join(FOLDER).join(key).with_extension(EXTENSION)
}

pub fn read(file: &Path) -> io::Result<Files> {
    let mut archive = open(file)?;
    heading_of(&mut archive)?;
    let names: Vec<String> = archive.file_names().map(str::to_owned).collect();
    names.into_iter().map(|name| entry(&mut archive, &name).map(|bytes| (name, bytes))).collect()
}

/// The runs that were recorded into this data folder, of a project that is now at `root`.
pub fn runs_of(history: &[PathBuf], data: &Path, root: &Path) -> Vec<SavedRun> {
    let saved_run = |file: PathBuf| {
        let mut archive = open(&file).ok()?;
        let heading = heading_of(&mut archive).ok().filter(|heading| heading.data == inside(data, root))?;
        let project = Project::from_copy(entry(&mut archive, RunFolder::DESCRIPTION).ok()?, &file, root).ok()?;
        Some(SavedRun { name: heading.run, project })
    };
    let mut files: Vec<_> = history.iter().flat_map(|folder| files_in(&folder.join(FOLDER))).collect();
    files.retain(|file| is_named_as_recording(file));
    files.sort();
    files.into_iter().filter_map(saved_run).collect()
}

/// Replaces the run's earlier recording in one step, so of builds that run at once one wins whole.
pub fn save(history: &Path, folder: &RunFolder, project: &Project, files: &Files) -> io::Result<()> {
    let recordings = history.join(FOLDER);
    fs::create_dir_all(&recordings)?;
    let data = folder.path().ancestors().nth(2).and_then(|data| inside(data, &project.root));
    let heading = serde_json::to_vec(&Heading { format: FORMAT_VERSION, run: folder.name(), data })?;

    let mut zip = ZipWriter::new(io::Cursor::new(Vec::new()));
    // The large ones are compressed already.
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, bytes) in [(HEADING, &heading)].into_iter().chain(files.iter().map(|(name, bytes)| (&**name, bytes))) {
        zip.start_file(name, options)?;
        zip.write_all(bytes)?;
    }
    // With the usual permissions, as a CI's cache may be read by another user than the build's.
    let mut draft =
        tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(&recordings, |path| File::create_new(path))?;
    draft.write_all(zip.finish()?.get_ref())?;
    draft.persist(file_of(history, project, &folder.name()))?;
    sweep(&recordings);
    Ok(())
}

/// Removes only what both its name and its content show to be ours.
fn sweep(recordings: &Path) {
    for file in files_in(recordings) {
        let age = file.metadata().and_then(|found| found.modified()).ok().and_then(|time| time.elapsed().ok());
        let age = age.unwrap_or_default();
        let is_draft = file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX));
        let is_recording =
            || is_named_as_recording(&file) && open(&file).and_then(|mut zip| heading_of(&mut zip)).is_ok();
        if is_draft && age > MAX_DRAFT_AGE || age > MAX_AGE && is_recording() {
            let _ = fs::remove_file(&file);
        }
    }
}

fn is_named_as_recording(file: &Path) -> bool {
    let key = file.file_stem().unwrap_or_default().to_string_lossy();
    let is_key = key.len() == 16 && key.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_key && file.extension().is_some_and(|extension| extension == EXTENSION)
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn inside(data: &Path, root: &Path) -> Option<String> {
    data.starts_with(root).then(|| relative(data, root))
}

type Archive = ZipArchive<BufReader<File>>;

fn open(file: &Path) -> io::Result<Archive> {
    ZipArchive::new(BufReader::new(File::open(file)?)).map_err(|_| io::Error::other("it is damaged, or no recording"))
}

fn heading_of(archive: &mut Archive) -> io::Result<Heading> {
    let heading = entry(archive, HEADING).ok().and_then(|json| serde_json::from_slice::<Heading>(&json).ok());
    match heading {
        Some(heading) if heading.format <= FORMAT_VERSION => Ok(heading),
        Some(_) => Err(io::Error::other("it is from a later version of Firsthand")),
        None => Err(io::Error::other("it is damaged, or no recording")),
    }
}

fn entry(archive: &mut Archive, name: &str) -> io::Result<Vec<u8>> {
    let entry = archive.by_name(name)?;
    // Ours are not compressed, so none can be larger than it is in the file.
    let limit = entry.compressed_size() + 1;
    let mut bytes = Vec::new();
    entry.take(limit).read_to_end(&mut bytes).map(|_| bytes)
}
