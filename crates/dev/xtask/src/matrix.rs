//! `cargo xtask matrix` and `cargo xtask mavens`.

use anyhow::{Context, Result, ensure};
use firsthand_testkit::Jdk;

use crate::shell;

/// The tests whose names say that the JDK matters, and all of `jvm-agent/tests/jvm`.
const SELECTIONS: [&[&str]; 2] = [&["--test", "*", "on_this_jdk"], &["--test", "jvm"]];

pub fn run(versions: &[u32]) -> Result<()> {
    let jdks = versions.iter().map(|&feature| find_or_install(feature)).collect::<Result<Vec<_>>>()?;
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
        shell::run(test.args(["--test", "maven", "--", "--include-ignored"]).env("FIRSTHAND_TEST_MAVEN", version))?;
    }
    Ok(())
}

pub fn find_or_install(feature: u32) -> Result<Jdk> {
    if let Some(jdk) = Jdk::find(feature) {
        return Ok(jdk);
    }
    let advice = format!("install JDK {feature} and set FIRSTHAND_JDK_{feature} to its home");
    ensure!(shell::is_installed("micromamba"), "JDK {feature} is missing; {advice}, or put micromamba on PATH");
    let folder = Jdk::toolchain_folder(feature);
    eprintln!("Installing JDK {feature} in {}", folder.display());
    shell::run(shell::micromamba_create(&folder).arg(package(feature))).context(advice)?;
    Ok(Jdk::version(feature))
}

/// The builds that the matrix is known to pass on; any other version gets its newest.
fn package(feature: u32) -> String {
    match feature {
        8 => "openjdk=8.0.472".into(),
        11 => "openjdk=11.0.30".into(),
        21 => "openjdk=21.0.10".into(),
        _ => format!("openjdk={feature}"),
    }
}
