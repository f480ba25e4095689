//! The licences of what is linked into the native files, which must travel with them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use firsthand_testkit::{files, run};
use serde::Deserialize;

use crate::shell;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    /// `None` for our own.
    source: Option<String>,
    manifest_path: PathBuf,
}

pub fn write(file: &Path) -> Result<()> {
    let mut tree = shell::cargo();
    tree.args(["tree", "--locked", "--target", "all", "--edges", "normal,no-proc-macro", "--prefix", "none"]);
    let linked = run(tree.args(["--package", "firsthand-cli", "--package", "firsthand-agent"])).success().stdout;
    let linked: BTreeSet<_> = linked.lines().filter_map(|line| line.split(" (").next()).collect();
    let metadata = run(shell::cargo().args(["metadata", "--locked", "--format-version", "1"])).success().stdout;

    let mut text = String::from("The native files of Firsthand (Apache-2.0) contain these libraries:\n\n");
    text.push_str("the Rust standard library: MIT OR Apache-2.0\n");
    let mut users = BTreeMap::from([(files::read(&files::workspace().join("LICENSE")), vec!["Firsthand".to_owned()])]);
    for package in serde_json::from_str::<Metadata>(&metadata)?.packages {
        let id = format!("{} v{}", package.name, package.version);
        if package.source.is_some() && linked.contains(&*id) {
            writeln!(text, "{id}: {}", package.license.as_deref().unwrap_or("see below"))?;
            let sources = files::walk(&package.manifest_path.with_file_name(""));
            for license in sources.iter().filter(|file| is_license(file)) {
                users.entry(files::read(license)).or_default().push(package.name.clone());
            }
        }
    }
    for (license, mut names) in users {
        names.dedup();
        write!(text, "\n==== {} ====\n\n{license}", names.join(", "))?;
    }
    files::write(file, text);
    Ok(())
}

fn is_license(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    ["LICENSE", "LICENCE", "COPYING", "NOTICE"].iter().any(|start| name.starts_with(start))
}
