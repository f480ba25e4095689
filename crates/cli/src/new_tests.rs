//! Adds new test classes to the user's test sources.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use firsthand_load::inputs::Inputs;
use firsthand_testwriter::TestFile;
use firsthand_worker::{Error, Result};

/// For each file, where it went. One that pins goes nowhere without `with_pinned`.
pub fn apply(files: &[TestFile], with_pinned: bool, inputs: &Inputs) -> Result<Vec<Option<PathBuf>>> {
    if files.iter().any(|file| file.root.as_os_str().is_empty()) {
        let message = "--apply does not know where the test sources are; give `firsthand prepare` --test-sources, or copy the new classes from --out";
        return Err(Error::Input(message.to_owned()));
    }
    let mut applied = Vec::new();
    for file in files {
        if file.is_pinned && !with_pinned {
            applied.push(None);
            continue;
        }
        let path = file.root.join(file.path());
        create(&path, &file.bytes(&inputs.projects))?;
        applied.push(Some(path));
    }
    Ok(applied)
}

/// Never replaces a file.
pub fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let write_new = || {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        File::create_new(path)?.write_all(bytes)
    };
    match write_new() {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Err(Error::Input(format!(
            "{} has appeared meanwhile and is left as it is; run the command again",
            path.display()
        ))),
        written => written.map_err(Error::io("write", path)),
    }
}
