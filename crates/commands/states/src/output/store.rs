//! Keeps each class's machines in the data folder, for every later HTML report. `docs/formats.md` has the format.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use firsthand_analysis::{Analysis, Class, Recording};
use firsthand_html::Machines;
use firsthand_load::inputs::Inputs;
use firsthand_worker::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::files::{WrittenClass, file_name};
use super::json;
use crate::classes::is_used;

const FOLDER: &str = "state-machines";
const FORMAT: u32 = 1;

/// Writes the JSON of a class into its own folder, and into the data folder of the first recording that uses it. `class` is
/// its position in the analysis.
pub fn store(written: &WrittenClass, class: usize, inputs: &Inputs, analysis: &Analysis<'_>) -> Result<()> {
    let own_file = written.folder.join("machines.json");
    let mut document = Vec::new();
    json::write_json(std::slice::from_ref(written), inputs, &mut document)
        .and_then(|()| fs::write(&own_file, document))
        .map_err(Error::io("write", &own_file))?;

    let uses_class = |recording: &usize| is_used(analysis, class, |other| other == *recording);
    let Some(recording) = (0..inputs.recordings.len()).find(uses_class) else { return Ok(()) };
    let Some(folder) = store_folder(&inputs.recordings[recording]) else { return Ok(()) };
    let stored = Stored {
        format: FORMAT,
        found: serde_json::to_value(json::Class::of(written, inputs)).expect("all keys are strings"),
        id: class_id(&analysis.classes[class]),
        pictures: written.pictures.iter().map(|picture| picture.svg.as_str()).collect(),
        recorded: last_recorded(inputs, &folder),
    };
    let file = folder.join(file_name(&written.machines.class) + ".json");
    fs::create_dir_all(&folder).map_err(Error::io("write", &file))?;
    fs::write(&file, serde_json::to_vec(&stored).expect("all keys are strings")).map_err(Error::io("write", &file))
}

/// Those of the classes that have not changed since. What cannot be read is only missing from the report.
pub fn load_stored(inputs: &Inputs, analysis: &Analysis<'_>) -> Vec<Machines> {
    let folders: BTreeSet<PathBuf> = inputs.recordings.iter().filter_map(store_folder).collect();
    let mut all = Vec::new();
    for folder in folders {
        let Ok(entries) = fs::read_dir(&folder) else { continue };
        let recorded = last_recorded(inputs, &folder);
        all.extend(entries.flatten().filter_map(|entry| load(&entry.path(), recorded, analysis)));
    }
    all.sort_by_key(|machines| (machines.class, machines.is_older));
    all.dedup_by_key(|machines| machines.class);
    all
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// A class of `states --json`.
    found: Value,
    /// The checksum of the class file.
    id: String,
    /// For each machine, the text of its SVG.
    pictures: Value,
    /// See [`last_recorded`].
    recorded: Option<u64>,
}

fn load(file: &Path, recorded: Option<u64>, analysis: &Analysis<'_>) -> Option<Machines> {
    let stored: Stored = serde_json::from_slice(&fs::read(file).ok()?).ok()?;
    if stored.format != FORMAT {
        return None;
    }
    let is_same = |class: &Class| stored.found["class"] == *class.name && stored.id == class_id(class);
    let class = analysis.classes.iter().position(|class| class.is_reported() && is_same(class))?;
    Some(Machines { class, is_older: stored.recorded != recorded, svgs: stored.pictures, states_json: stored.found })
}

fn class_id(class: &Class) -> String {
    format!("{:016x}", class.id)
}

/// A run file is `runs/NAME/FILE` in its data folder.
fn store_folder(recording: &Recording) -> Option<PathBuf> {
    Some(Path::new(&recording.location).ancestors().nth(3)?.join(FOLDER))
}

/// When the last JVM of that data folder started.
fn last_recorded(inputs: &Inputs, folder: &Path) -> Option<u64> {
    let of_folder = inputs.recordings.iter().filter(|recording| store_folder(recording).as_deref() == Some(folder));
    of_folder.map(|recording| recording.run.started_unix_millis).max()
}
