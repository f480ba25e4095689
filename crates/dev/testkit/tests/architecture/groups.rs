//! What a group of crates may use.

use std::path::Path;

use firsthand_testkit::files;

use crate::workspace::crates;

/// Each may use itself and those before it.
const GROUPS: [&str; 6] =
    ["crates/core", "crates/output", "crates/engine", "crates/commands", "crates/cli", "crates/dev"];

fn may_use(user: &Path, used: &Path) -> bool {
    if user == Path::new("jvm-agent") {
        return used.starts_with("crates/core");
    }
    let position = |folder: &Path| GROUPS.iter().position(|group| folder.starts_with(group));
    match (position(user), position(used)) {
        (Some(user), Some(used)) => used <= user,
        _ => false,
    }
}

#[test]
fn a_group_uses_only_those_before_it() {
    for user in crates() {
        for used in &user.dependencies {
            assert!(may_use(&user.folder, used), "{} must not use {}", user.folder.display(), used.display());
        }
    }
}

#[test]
fn a_dependency_against_the_order_is_refused() {
    let allowed = |user: &str, used: &str| may_use(Path::new(user), Path::new(used));
    assert!(allowed("crates/commands/mutate", "crates/engine/worker") && allowed("jvm-agent", "crates/core/probes"));
    assert!(!allowed("crates/core/analysis", "crates/output/report"));
    assert!(!allowed("crates/commands/mutate", "crates/cli"));
    assert!(!allowed("jvm-agent", "crates/output/report"));
    assert!(!allowed("crates/elsewhere", "crates/core/probes"));
}

/// The files of these crates that have one of these words, comments and unit tests aside.
fn files_with(words: &[&str], is_checked: impl Fn(&Path) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    for checked in crates().iter().filter(|candidate| is_checked(&candidate.folder)) {
        for file in checked.source_files().iter().filter(|file| !file.ends_with("tests.rs")) {
            let text = files::read(file);
            let without_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let mut code = without_tests.lines().filter(|line| !line.trim_start().starts_with("//"));
            if code.any(|line| words.iter().any(|word| line.contains(word))) {
                found.push(file.display().to_string());
            }
        }
    }
    found
}

fn is_core_or_output(folder: &Path) -> bool {
    folder.starts_with("crates/core") || folder.starts_with("crates/output")
}

#[test]
fn core_and_output_start_no_process() {
    assert_eq!(files_with(&["Command::new"], is_core_or_output), [""; 0]);
    assert_ne!(files_with(&["Command::new"], |folder| folder.starts_with("crates/engine")), [""; 0]);
}

#[test]
fn of_core_and_output_only_project_and_rundata_open_files() {
    let words = ["std::fs", "fs::", "File::open", "File::create", "WalkDir"];
    let stores = |folder: &Path| folder.ends_with("project") || folder.ends_with("rundata");
    assert_eq!(files_with(&words, |folder| is_core_or_output(folder) && !stores(folder)), [""; 0]);
    assert_ne!(files_with(&words, stores), [""; 0]);
}

#[test]
fn only_the_command_line_prints() {
    let words = ["println!", "print!", "io::stdout", "io::stderr"];
    let is_below = |folder: &Path| GROUPS[..4].iter().any(|group| folder.starts_with(group));
    assert_eq!(files_with(&words, is_below), [""; 0]);
    assert_ne!(files_with(&words, |folder| folder.starts_with("crates/cli")), [""; 0]);
}

#[test]
fn the_architecture_page_names_every_crate_and_no_path_that_is_gone() {
    let page = files::read(&files::workspace().join("docs/architecture.md"));
    for described in crates() {
        let folder = described.folder.to_string_lossy().replace('\\', "/");
        assert!(page.contains(&format!("`{folder}`")), "docs/architecture.md does not name {folder}");
    }
    let guide = files::read(&files::workspace().join("CONTRIBUTING.md"));
    let quoted = page.split('`').chain(guide.split('`'));
    let paths = quoted.filter(|text| text.starts_with("crates/") || text.starts_with("jvm-agent/"));
    // A word in capitals stands for a name that the reader chooses.
    for path in paths.filter(|path| !path.contains("NAME")) {
        assert!(files::workspace().join(path).exists(), "{path} does not exist");
    }
}
