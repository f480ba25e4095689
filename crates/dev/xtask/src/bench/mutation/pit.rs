//! Running PIT on a suite, and reading a `mutations.xml`.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use firsthand_testkit::pit::{self, Verdicts};

use super::Subject;

pub use firsthand_testkit::pit::VERSION;

pub fn command(Subject { suite, globs }: &Subject, folder: &Path, threads: usize) -> Command {
    let mut java = pit::command(&suite.class_path(), &suite.classes(), &suite.sources(), folder);
    java.current_dir(&suite.root).args(["--threads", &threads.to_string(), "--jvmArgs", &suite.jvm_options.join(",")]);
    java.args(["--targetClasses", &globs.join(","), "--targetTests", &format!("{}.*", suite.package)]);
    // PIT would run joda-time's tests once more for each suite that holds them.
    java.args(["--excludedTestClasses", "*.TestAll,*.TestAllPackages"]);
    java
}

pub fn read(folder: &Path) -> Result<Verdicts> {
    let file = folder.join("mutations.xml");
    ensure!(file.exists(), "there is no {}; run `cargo xtask bench mutation` first", file.display());
    Ok(pit::read(&file))
}
