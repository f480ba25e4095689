//! Finds the agent library.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::{env, fs};

use firsthand_project::paths::absolute;
use firsthand_worker::{Error, Result};

fn library_name() -> String {
    format!("{DLL_PREFIX}firsthand_agent{DLL_SUFFIX}")
}

/// For the commands that record tests themselves.
#[derive(Debug, clap::Args)]
#[group(id = "agents")]
pub struct Agent {
    /// The agent library [default: the one beside this program]
    #[arg(long, value_name = "PATH")]
    agent: Option<PathBuf>,
}

/// The library to record with.
#[derive(Debug)]
pub struct Library {
    pub path: PathBuf,
    /// It may be a copy in here.
    _spare: tempfile::TempDir,
}

impl Agent {
    pub fn find(&self) -> Result<Library> {
        let spare = tempfile::tempdir().map_err(Error::io("create a folder in", &env::temp_dir()))?;
        Ok(Library { path: without_equals_sign(find_agent(self.agent.as_deref())?, spare.path())?, _spare: spare })
    }
}

/// A JVM does not start at all with a library that is missing, so that is refused here.
pub fn find_agent(given: Option<&Path>) -> Result<PathBuf> {
    let library = match given {
        Some(path) => absolute(path)?,
        None => env::current_exe().map_err(Error::io("locate", "firsthand".as_ref()))?.with_file_name(library_name()),
    };
    if library.is_file() {
        return Ok(library);
    }
    Err(Error::Input(format!("there is no agent library at {}; name it with --agent", library.display())))
}

/// The JVM ends the library's path at the first `=`, so a library with one in its path is used from a copy.
pub fn without_equals_sign(library: PathBuf, run_folder: &Path) -> Result<PathBuf> {
    let usable = |path: &Path| !path.as_os_str().as_encoded_bytes().contains(&b'=');
    if usable(&library) {
        return Ok(library);
    }
    let temporary = absolute(&env::temp_dir())?;
    let folder = if usable(run_folder) {
        run_folder.to_owned()
    } else if usable(&temporary) {
        let created = tempfile::Builder::new().prefix("firsthand-agent-").tempdir_in(&temporary);
        created.map_err(Error::io("create a folder in", &temporary))?.keep()
    } else {
        return Err(Error::Input(format!(
            "a JVM cannot load {}, because the path contains '='; copy it elsewhere and name the copy with --agent",
            library.display()
        )));
    };
    // A JVM may still have the earlier copy mapped, so it is replaced, not overwritten.
    let partial = folder.join("agent.partial");
    let copy = folder.join(library_name());
    fs::copy(&library, &partial).and_then(|_| fs::rename(&partial, &copy)).map_err(Error::io("write", &copy))?;
    Ok(copy)
}
