//! The built command line and agent.

use std::env;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use crate::{files, run};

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
        self.built("firsthand-cli", &format!("firsthand{EXE_SUFFIX}"))
    }

    pub fn agent(&self) -> PathBuf {
        self.built("firsthand-agent", &format!("{DLL_PREFIX}firsthand_agent{DLL_SUFFIX}"))
    }

    /// The folder that holds both, after building them.
    pub fn natives(&self) -> PathBuf {
        self.cli();
        self.agent();
        self.folder.clone()
    }

    fn built(&self, package: &str, file: &str) -> PathBuf {
        static FRESH: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
        let path = self.folder.join(file);
        let mut fresh = FRESH.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if !fresh.contains(&path) {
            let name = self.folder.file_name().expect("a profile has a folder");
            let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
            cargo.current_dir(files::workspace()).args(["build", "--quiet", "--package", package, "--profile"]);
            cargo.arg(if name == "debug" { "dev".as_ref() } else { name }).arg("--target-dir").arg(files::target());
            // Cargo gives a test these; a build script that watches one would rebuild on every switch.
            for (variable, _) in env::vars_os() {
                if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|start| variable.to_string_lossy().starts_with(start)) {
                    cargo.env_remove(variable);
                }
            }
            run(&mut cargo).success();
            fresh.push(path.clone());
        }
        path
    }
}
