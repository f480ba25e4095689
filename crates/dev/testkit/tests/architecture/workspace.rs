//! The crates of this workspace, as Cargo sees them.

use std::path::{Path, PathBuf};
use std::process::Command;

use firsthand_testkit::{files, run};
use serde_json::Value;

#[derive(Debug)]
pub struct Crate {
    /// From the root of the checkout, such as `crates/core/probes`.
    pub folder: PathBuf,
    /// The folders of the workspace's crates that it needs, tests aside.
    pub dependencies: Vec<PathBuf>,
}

pub fn crates() -> Vec<Crate> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(files::workspace()).args(["metadata", "--format-version=1", "--no-deps", "--offline"]);
    let metadata: Value = serde_json::from_str(&run(&mut cargo).success().stdout).unwrap();
    let root = Path::new(metadata["workspace_root"].as_str().unwrap());
    let from_root = |path: &Value| Path::new(path.as_str().unwrap()).strip_prefix(root).unwrap().to_owned();

    let mut crates = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        let all = package["dependencies"].as_array().unwrap().iter();
        let own = all.filter(|dependency| dependency["path"].is_string() && dependency["kind"] != "dev");
        crates.push(Crate {
            folder: from_root(&package["manifest_path"]).parent().unwrap().to_owned(),
            dependencies: own.map(|dependency| from_root(&dependency["path"])).collect(),
        });
    }
    assert!(crates.len() > 20, "{crates:?}");
    crates
}

impl Crate {
    pub fn source_folder(&self) -> PathBuf {
        files::workspace().join(&self.folder).join("src")
    }

    pub fn source_files(&self) -> Vec<PathBuf> {
        files::with_extension(&self.source_folder(), "rs")
    }
}
