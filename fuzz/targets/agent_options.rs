//! The agent's one option is a run folder, so what it parses is the `project.json` in there.
#![no_main]

use std::path::Path;
use std::{env, fs, process};

use firsthand_fuzz as _;
use firsthand_project::RunFolder;

libfuzzer_sys::fuzz_target!(|description: &[u8]| {
    let folder = env::temp_dir().join(format!("firsthand-fuzz-{}", process::id()));
    fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join("project.json"), description)).expect("writable");
    for root in [None, Some(Path::new("/moved"))] {
        match RunFolder::at(&folder).project(root) {
            Ok(project) => assert!(project.classes.iter().chain([&project.root]).all(|path| path.has_root())),
            Err(error) => assert!(error.to_string().contains("project.json")),
        }
    }
    fs::remove_dir_all(&folder).expect("removable");
});
