//! What `firsthand prepare` stores of the paths that it is given.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;

use firsthand_testkit::{Outcome, cli, files, run};
use serde_json::json;

use crate::support::assert_refused;

/// Runs in `root/module`, with only `root/jdk/bin` on the `PATH`.
fn prepare(root: &Path, arguments: &[&str]) -> Outcome {
    files::create_folder(&root.join("module"));
    let mut prepare = Command::new(cli());
    prepare.current_dir(root.join("module")).env("PATH", root.join("jdk/bin")).arg("prepare").arg("--agent").arg(cli());
    run(prepare.args(["--data", "../data", "--classes", "classes", "--root", ".."]).args(arguments))
}

#[test]
fn paths_through_parents_are_stored_relative_and_a_bare_java_is_found_on_the_path() {
    let scratch = files::scratch();
    let root = std::fs::canonicalize(scratch.path()).unwrap();
    let arguments = ["--test-classes", "../tests", "--java", "java"];
    assert_refused(prepare(&root, &arguments), &["no java on the PATH", "--java"]);
    assert_refused(prepare(&root, &["--test-classes", "../module/classes"]), &["both as --classes"]);

    let java = format!("jdk/bin/java{EXE_SUFFIX}");
    files::write(&root.join(&java), "");
    prepare(&root, &arguments).success();
    let stored = files::read_json(&root.join("data/runs/test/project.json"));
    assert_eq!(
        json!(["root", "classes", "test_classes", "java"].map(|key| &stored[key])),
        json!(["../../..", ["module/classes"], ["tests"], java])
    );
}
