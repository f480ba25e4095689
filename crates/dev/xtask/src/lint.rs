//! `cargo xtask lint`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use firsthand_testkit::{Jdk, files, maven};

use crate::shell;

/// The last release that runs on JDK 17.
const JAVA_FORMATTER: &str = "com.google.googlejavaformat:google-java-format:1.28.0:all-deps";

/// Test fixtures are not among these, since their line numbers and layout are what they test.
const JAVA_FOLDERS: [&str; 4] = ["jvm-agent/runtime", "maven-plugin", "gradle-plugin", "examples"];

pub fn run(fix: bool) -> Result<()> {
    let advice = "the sources above are not formatted; run `cargo xtask lint --fix`";
    shell::run(shell::cargo().args(["fmt", "--all"]).args((!fix).then_some("--check"))).context(advice)?;

    let sources = java_sources();
    if !sources.is_empty() {
        let mode: &[&str] = if fix { &["--replace"] } else { &["--dry-run", "--set-exit-if-changed"] };
        let mut formatter = Jdk::system().java();
        formatter.current_dir(files::workspace()).arg("-jar").arg(maven::artifact(JAVA_FORMATTER));
        shell::run(formatter.args(mode).args(sources)).context(advice)?;
    }

    if fix {
        return Ok(());
    }
    shell::run(shell::cargo().args(["clippy", "--workspace", "--all-targets", "--", "-D", "warnings"]))
}

fn java_sources() -> Vec<PathBuf> {
    let root = files::workspace();
    let children = |folder: PathBuf| std::fs::read_dir(folder).into_iter().flatten().flatten();
    let crates = children(root.join("crates")).flat_map(|group| children(group.path()));
    let of_crates = crates.map(|entry| entry.path().join("java")).filter(|folder| folder.is_dir());
    (JAVA_FOLDERS.iter().map(|folder| root.join(folder)).chain(of_crates))
        .flat_map(|folder| files::with_extension(&folder, "java"))
        .filter_map(|file| Some(file.strip_prefix(root).ok()?.to_owned()))
        .filter(|file| !file.iter().any(|folder| folder == "target" || folder == "build"))
        .collect()
}
