//! `cargo xtask matrix` and `cargo xtask mavens`.

use anyhow::{Result, ensure};

use crate::{jdks, shell};

/// The tests whose names say that the JDK matters, and all of `jvm-agent/tests/jvm`.
const SELECTIONS: [&[&str]; 2] = [&["--test", "*", "on_this_jdk"], &["--test", "jvm"]];

pub fn run(versions: &[u32]) -> Result<()> {
    let jdks = versions.iter().map(|&feature| jdks::find_or_install(feature)).collect::<Result<Vec<_>>>()?;
    let mut failed = Vec::new();
    for jdk in jdks {
        let feature = jdk.feature().to_string();
        eprintln!("=== JDK {feature} in {}", jdk.home().display());
        for selection in SELECTIONS {
            if let Err(error) = shell::run(shell::cargo_test()?.args(selection).env("FIRSTHAND_TEST_JDK", &feature)) {
                eprintln!("{error:#}");
                failed.push(feature.clone());
            }
        }
    }
    failed.dedup();
    ensure!(failed.is_empty(), "tests fail on JDK {}", failed.join(", "));
    println!("The tests of the agent and of its class rewriting pass on JDK {versions:?}");
    Ok(())
}

pub fn mavens(versions: &[String]) -> Result<()> {
    for version in versions {
        eprintln!("=== Maven {version}");
        let mut test = shell::cargo_test()?;
        shell::run(test.args(["--test", "maven"]).env("FIRSTHAND_TEST_MAVEN", version))?;
    }
    Ok(())
}
