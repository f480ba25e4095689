//! Keeps each class's machines in the data folder, for every later HTML report. `docs/formats.md` has the format.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use firsthand_analysis::{Analysis, Class, Recording};
use firsthand_html::Machines;
use firsthand_states::{ClassMachines, is_used};
use serde_json::{Value, json};

use super::files::{Filed, file_name};
use crate::output;
use firsthand_analyze::inputs::Inputs;
use firsthand_worker::Result;

const FOLDER: &str = "state-machines";
const FORMAT: u32 = 1;

pub(super) fn save(
    inputs: &Inputs,
    analysis: &Analysis<'_>,
    class: usize,
    found: &ClassMachines,
    filed: &Filed,
) -> Result<()> {
    let user = (0..inputs.recordings.len()).find(|at| is_used(analysis, class, &|recording| recording == *at));
    let Some(folder) = user.and_then(|at| folder_of(&inputs.recordings[at])) else { return Ok(()) };
    let pictures = Vec::from_iter(filed.pictures.iter().map(|(_, text)| text));
    let stored = json!({ "format": FORMAT, "id": id(&analysis.classes[class]), "recorded": recorded(inputs, &folder), "pictures": pictures, "found": filed.json });
    let file = folder.join(file_name(&found.class) + ".json");
    output::write(&file, |out| Ok(serde_json::to_writer(out, &stored)?))
}

/// Those of the classes that have not changed since. What cannot be read is only missing from the report.
pub fn load(inputs: &Inputs, analysis: &Analysis<'_>) -> Vec<Machines> {
    let folders: BTreeSet<_> = inputs.recordings.iter().filter_map(folder_of).collect();
    let files = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    let read = |file: fs::DirEntry| {
        let mut stored: Value = serde_json::from_slice(&fs::read(file.path()).ok()?).ok()?;
        let is_it = |class: &Class| stored["found"]["class"] == *class.name && stored["id"] == id(class);
        let class = analysis
            .classes
            .iter()
            .position(|it| it.is_reported() && is_it(it))
            .filter(|_| stored["format"] == FORMAT)?;
        let is_older = stored["recorded"] != json!(recorded(inputs, file.path().parent()?));
        Some(Machines { class, is_older, pictures: stored["pictures"].take(), found: stored["found"].take() })
    };
    let mut all: Vec<_> = files.filter_map(read).collect();
    all.sort_by_key(|it| (it.class, it.is_older));
    all.dedup_by_key(|it| it.class);
    all
}

fn id(class: &Class) -> String {
    format!("{:016x}", class.id)
}

/// A run file is `runs/NAME/FILE` in its data folder.
fn folder_of(recording: &Recording) -> Option<PathBuf> {
    Some(Path::new(&recording.location).ancestors().nth(3)?.join(FOLDER))
}

/// When the last JVM of that data folder started.
fn recorded(inputs: &Inputs, folder: &Path) -> Option<u64> {
    let own = inputs.recordings.iter().filter(|recording| folder_of(recording).is_some_and(|it| it == folder));
    own.map(|recording| recording.run.started_unix_millis).max()
}
