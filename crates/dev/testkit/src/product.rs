//! The built command line and agent.

use std::env;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use crate::{files, run};

const BUILT: &str = "FIRSTHAND_BUILT";

/// The `firsthand` binary in the running test's profile, built first if it is stale.
pub fn cli() -> PathBuf {
    Profile::current().cli()
}

/// The agent library in the running test's profile, built first if it is stale.
pub fn agent() -> PathBuf {
    Profile::current().agent()
}

/// A Cargo profile, by its folder under `target`.
#[derive(Debug, Clone)]
pub struct Profile {
    folder: PathBuf,
}

impl Profile {
    /// The profile that the running program was built in.
    pub fn current() -> Profile {
        Profile { folder: files::profile_folder() }
    }

    pub fn release() -> Profile {
        Profile { folder: files::target().join("release") }
    }

    pub fn cli(&self) -> PathBuf {
        self.natives().join(format!("firsthand{EXE_SUFFIX}"))
    }

    pub fn agent(&self) -> PathBuf {
        self.natives().join(format!("{DLL_PREFIX}firsthand_agent{DLL_SUFFIX}"))
    }

    /// The folder that holds both, after building them.
    pub fn natives(&self) -> PathBuf {
        self.build();
        self.folder.clone()
    }

    /// Selects targets and no packages, so that the libraries keep the features that they were compiled with for xtask.
    fn build(&self) {
        static FRESH: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
        let mut fresh = FRESH.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if fresh.contains(&self.folder) || env::var_os(BUILT).is_some_and(|folder| folder == self.folder) {
            return;
        }
        let name = self.folder.file_name().expect("a profile has a folder");
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(files::workspace()).args(["build", "--quiet"]);
        cargo.args(["--workspace", "--lib", "--bin", "firsthand", "--profile"]);
        cargo.arg(if name == "debug" { "dev".as_ref() } else { name }).arg("--target-dir").arg(files::target());
        // Cargo gives a test these; a build script that watches one would rebuild on every switch.
        for (variable, _) in env::vars_os() {
            if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|start| variable.to_string_lossy().starts_with(start)) {
                cargo.env_remove(variable);
            }
        }
        run(&mut cargo).success();
        fresh.push(self.folder.clone());
    }

    /// Tells the tests that `command` starts that all targets of this profile were just built.
    pub fn mark_built(&self, command: &mut Command) {
        command.env(BUILT, &self.folder);
    }
}
