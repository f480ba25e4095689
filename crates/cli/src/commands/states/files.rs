//! A class's folder below `--out`. An earlier run's pictures are known by their names and their mark; nothing else is removed.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use firsthand_states::{ClassMachines, MARK, Machine, dot, svg};
use serde_json::{Value, json};

use crate::console::Console;
use crate::new_tests;
use crate::out_folder::OutFolder;
use crate::output;
use firsthand_analyze::inputs::Inputs;
use firsthand_project::paths::shown;
use firsthand_worker::{Error, Result};

const MAX_STEM: usize = 60;

#[derive(Debug)]
pub struct ClassFolder {
    path: PathBuf,
    pub tests: OutFolder,
}

/// Where the results for one class went.
#[derive(Debug)]
pub struct Filed {
    pub folder: PathBuf,
    /// For each machine, the name and the text of its SVG.
    pub pictures: Vec<(String, String)>,
    pub test: Option<PathBuf>,
    pub applied: Option<PathBuf>,
    /// As `schema/states.schema.json` in the report crate describes a class.
    pub json: Value,
}

impl ClassFolder {
    /// Creates the folder, so that a wrong one is refused before the work.
    pub fn open(out: &Path, class: &str, inputs: &Inputs, console: Console) -> Result<Self> {
        let path = out.join(file_name(class));
        if let Some(file) = pictures(&path).find(|file| !is_marked(file)) {
            return Err(foreign(&file));
        }
        Ok(Self { tests: OutFolder::open(path.join("tests"), "states", inputs, console)?, path })
    }

    pub fn fill(&self, found: &ClassMachines, apply: bool, inputs: &Inputs) -> Result<Filed> {
        pictures(&self.path)
            .filter(|it| is_marked(it))
            .try_for_each(|it| fs::remove_file(&it).map_err(Error::io("remove", &it)))?;
        let from_root = |path: &Path| inputs.path_of(path);
        let (mut json, mut pictures) = (json!(found), Vec::new());
        for (at, machine) in found.machines.iter().enumerate() {
            let (stem, picture) = (stem(at, machine), svg(&found.class, machine));
            for (kind, text) in [("svg", &picture), ("dot", &dot(&found.class, machine))] {
                let file = self.path.join(format!("{stem}.{kind}"));
                create(&file, text)?;
                json["machines"][at][kind] = from_root(&file).into();
            }
            pictures.push((format!("{stem}.svg"), picture));
        }
        let test = self.tests.fill(found.file.as_slice(), inputs)?.pop();
        let applied = if apply { new_tests::apply(found.file.as_slice(), true, inputs)?.pop().flatten() } else { None };
        let described = found.file.as_ref().zip(test.as_deref()).map(|(file, path)| {
            json!({ "class": file.class, "path": from_root(path), "applied_to": applied.as_deref().map(from_root) })
        });
        json["test_file"] = described.into();
        write_json(&self.path.join("machines.json"), [&json].into_iter())?;
        Ok(Filed { folder: self.path.clone(), pictures, test, applied, json })
    }
}

pub fn write_json<'c>(file: &Path, classes: impl Iterator<Item = &'c Value>) -> Result<()> {
    output::write(file, |out| {
        serde_json::to_writer_pretty(&mut *out, &json!({ "schema": 1, "classes": Vec::from_iter(classes) }))?;
        out.write_all(b"\n")
    })
}

/// A class's name may hold what no file's can.
pub fn file_name(class: &str) -> String {
    class.replace(|letter: char| !letter.is_alphanumeric() && !".$".contains(letter), "_")
}

/// `01-isEmpty-isFull`.
fn stem(at: usize, machine: &Machine) -> String {
    let words = machine.title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let words: String = words.flat_map(|word| ["-", word]).collect();
    format!("{:02}{}", at + 1, &words[..words.len().min(MAX_STEM)])
}

/// The files that are named as ours are.
fn pictures(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_numbered = |name: &str| name.split_once('-').is_some_and(|it| it.0.len() > 1 && it.0.parse::<u16>().is_ok());
    let files = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(move |it| is_numbered(&it.file_name().to_string_lossy()));
    files.map(|it| it.path()).filter(|file| file.extension().is_some_and(|kind| kind == "svg" || kind == "dot"))
}

fn is_marked(file: &Path) -> bool {
    let mut start = Vec::new();
    file.symlink_metadata().is_ok_and(|it| it.is_file())
        && File::open(file).and_then(|opened| opened.take(64).read_to_end(&mut start)).is_ok()
        && (start.is_empty() || String::from_utf8_lossy(&start).contains(MARK))
}

fn create(file: &Path, text: &str) -> Result<()> {
    match File::create_new(file).and_then(|mut out| out.write_all(text.as_bytes())) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Err(foreign(file)),
        written => written.map_err(Error::io("write", file)),
    }
}

fn foreign(file: &Path) -> Error {
    Error::Input(format!(
        "not overwriting {}, which Firsthand did not write; rename it, or give --out another folder",
        shown(file)
    ))
}
