//! A class's folder below `--out`. An earlier run's pictures are known by their names and their mark; nothing else is removed.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use firsthand_project::paths::shown;
use firsthand_worker::{Error, Result};

use crate::draw::{MARK, dot, svg};
use crate::model::{ClassMachines, Machine};

const MAX_TITLE_LENGTH: usize = 60;
/// The mark is within so many bytes of a picture's start.
const MARK_BYTES: u64 = 64;

#[derive(Debug)]
pub struct ClassFolder {
    path: PathBuf,
}

/// The machines of a class, and where they went.
#[derive(Debug)]
pub struct WrittenClass {
    pub machines: ClassMachines,
    pub(super) folder: PathBuf,
    /// One for each machine.
    pub(super) pictures: Vec<Picture>,
    /// Where the caller has written the new tests.
    pub test_file: Option<PathBuf>,
    /// Where it has added them to the test sources.
    pub applied_to: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Picture {
    pub svg: String,
    pub svg_file: PathBuf,
    pub dot_file: PathBuf,
}

impl ClassFolder {
    /// Refuses a folder with pictures that are not ours. Call it before the work.
    pub fn open(out: &Path, class: &str) -> Result<Self> {
        let folder = Self { path: out.join(file_name(class)) };
        match folder.pictures().iter().find(|file| !is_ours(file)) {
            Some(file) => Err(not_ours(file)),
            None => Ok(folder),
        }
    }

    pub fn tests_folder(&self) -> PathBuf {
        self.path.join("tests")
    }

    /// They replace those of an earlier run.
    pub fn write_pictures(&self, machines: ClassMachines) -> Result<WrittenClass> {
        fs::create_dir_all(&self.path).map_err(Error::io("create the folder", &self.path))?;
        for file in self.pictures().iter().filter(|file| is_ours(file)) {
            fs::remove_file(file).map_err(Error::io("remove", file))?;
        }
        let mut pictures = Vec::new();
        for (number, machine) in (1..).zip(&machines.machines) {
            let stem = file_stem(number, machine);
            let picture = Picture {
                svg: svg(&machines.class, machine),
                svg_file: self.path.join(format!("{stem}.svg")),
                dot_file: self.path.join(format!("{stem}.dot")),
            };
            create(&picture.svg_file, &picture.svg)?;
            create(&picture.dot_file, &dot(&machines.class, machine))?;
            pictures.push(picture);
        }
        Ok(WrittenClass { machines, folder: self.path.clone(), pictures, test_file: None, applied_to: None })
    }

    /// The files that are named as ours are.
    fn pictures(&self) -> Vec<PathBuf> {
        let Ok(entries) = fs::read_dir(&self.path) else { return Vec::new() };
        entries.flatten().map(|entry| entry.path()).filter(|file| has_name_of_picture(file)).collect()
    }
}

/// A class's name may hold what no file's can.
pub fn file_name(class: &str) -> String {
    class.replace(|letter: char| !letter.is_alphanumeric() && !".$".contains(letter), "_")
}

/// `01-isEmpty-isFull`.
fn file_stem(number: usize, machine: &Machine) -> String {
    let mut title = String::new();
    for word in machine.title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        title.push('-');
        title.push_str(word);
    }
    title.truncate(MAX_TITLE_LENGTH);
    format!("{number:02}{title}")
}

fn has_name_of_picture(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_numbered = name.split_once('-').is_some_and(|(number, _)| number.len() > 1 && number.parse::<u16>().is_ok());
    is_numbered && file.extension().is_some_and(|extension| extension == "svg" || extension == "dot")
}

/// An empty file counts too, since a run may have been interrupted while it wrote that.
fn is_ours(file: &Path) -> bool {
    if !file.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
        return false;
    }
    let mut start = Vec::new();
    let is_read = File::open(file).and_then(|opened| opened.take(MARK_BYTES).read_to_end(&mut start)).is_ok();
    is_read && (start.is_empty() || String::from_utf8_lossy(&start).contains(MARK))
}

fn create(file: &Path, text: &str) -> Result<()> {
    match File::create_new(file).and_then(|mut out| out.write_all(text.as_bytes())) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Err(not_ours(file)),
        written => written.map_err(Error::io("write", file)),
    }
}

fn not_ours(file: &Path) -> Error {
    Error::Input(format!(
        "not overwriting {}, which Firsthand did not write; rename it, or give --out another folder",
        shown(file)
    ))
}
