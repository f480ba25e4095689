//! `cargo xtask gradle`, and Gradle's part of `cargo xtask install`.

use anyhow::{Result, ensure};
use firsthand_testkit::gradle::{self, RELEASES};
use firsthand_testkit::plugin;

use crate::{jdks, shell};

pub fn install() {
    if gradle::install() {
        eprintln!("Installed the Gradle plugin dev.firsthand, version {}", plugin::VERSION);
    } else {
        eprintln!("For the Gradle plugin too, put Gradle 8.3 or newer on PATH and run this again");
    }
}

/// Runs every test of the Gradle plugin on each release.
pub fn run() -> Result<()> {
    jdks::find_or_install(jdks::TOOLCHAIN)?;
    let mut failed = Vec::new();
    for release in RELEASES {
        eprintln!("=== Gradle {} in {}", release.major, release.get().home().display());
        let mut test = shell::cargo_test()?;
        test.args(["--test", "gradle"]);
        if let Err(error) = shell::run(test.env("FIRSTHAND_TEST_GRADLE", release.major.to_string())) {
            eprintln!("{error:#}");
            failed.push(release.major.to_string());
        }
    }
    ensure!(failed.is_empty(), "tests fail on Gradle {}", failed.join(", "));
    println!("The tests of the Gradle plugin pass on every release");
    Ok(())
}
