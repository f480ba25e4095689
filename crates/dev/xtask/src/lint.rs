//! `cargo xtask lint`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use firsthand_testkit::{Jdk, Tool, files, maven};

use crate::{shell, tools};

/// The last release that runs on JDK 17.
const JAVA_FORMATTER: &str = "com.google.googlejavaformat:google-java-format:1.28.0:all-deps";

const TYPESCRIPT: &str = "typescript@7.1.2";

/// The scripts of the HTML report, with the `jsconfig.json` that says how strictly they are checked.
const REPORT_ASSETS: &str = "crates/output/html/assets";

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
    tools::install_missing(&[Tool::Npm])?;
    shell::run(&mut type_check(&files::workspace().join(REPORT_ASSETS)))
        .context("the report's scripts do not pass the type check")?;
    shell::run(shell::cargo().args(["clippy", "--workspace", "--all-targets", "--", "-D", "warnings"]))
}

/// `tsc --checkJs`. npm installs TypeScript into its own cache the first time.
fn type_check(assets: &Path) -> Command {
    let mut npm = Tool::Npm.command();
    npm.args(["exec", "--yes", "--prefer-offline", "--ignore-scripts", "--package", TYPESCRIPT]);
    npm.args(["--", "tsc", "--project", "jsconfig.json"]).current_dir(assets);
    npm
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_check_passes_the_scripts_and_fails_a_misspelt_key_of_their_data() {
        let assets = files::scratch();
        files::copy_tree(&files::workspace().join(REPORT_ASSETS), assets.path(), |_| true);
        firsthand_testkit::run(&mut type_check(assets.path())).success();

        let view = assets.path().join("js/views/overview.js");
        files::write(&view, files::read(&view).replace("data.headline", "data.headlines"));
        let outcome = firsthand_testkit::run(&mut type_check(assets.path()));
        assert!(outcome.code != Some(0) && outcome.stdout.contains("'headlines' does not exist"), "{outcome}");
    }
}
