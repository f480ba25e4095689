//! What the tests of both plugins ask of a build.

pub mod affected;
#[cfg(target_os = "linux")]
pub mod processes;

use std::path::Path;

use firsthand_testkit::{Outcome, files};

/// Every value that a test gives a build in secret starts so.
pub const SECRET: &str = "s3cret";

/// Asserts that no file below `folder` holds a secret, except in what the build tool writes itself.
#[track_caller]
pub fn assert_no_secret_in(folder: &Path, of_the_tool: &[impl AsRef<Path>]) {
    for file in files::walk(folder) {
        let is_ours = !of_the_tool.iter().any(|name| file.starts_with(folder.join(name)));
        assert!(!(is_ours && files::read(&file).contains(SECRET)), "{} holds a secret", file.display());
    }
}

/// Asserts that every test ran again, and that they noticed each mutant.
#[track_caller]
pub fn assert_all_killed(outcome: &Outcome, mutate_json: &Path) {
    let result = files::read_json(mutate_json);
    let totals = &result["totals"];
    assert!(totals["total"] != 0 && totals["killed"] == totals["total"], "{outcome}");
    assert!(result["left_out"].as_array().unwrap().is_empty(), "{outcome}");
}
