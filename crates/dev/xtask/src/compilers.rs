//! `cargo xtask compilers`: the tests of idiomatic code, with many versions of each compiler.

use anyhow::{Result, ensure};

use crate::{jdks, shell};

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Compiler {
    Javac,
    Ecj,
    Kotlin,
    Groovy,
    Lombok,
}

impl Compiler {
    const ALL: [Self; 5] = [Self::Javac, Self::Ecj, Self::Kotlin, Self::Groovy, Self::Lombok];

    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn known_versions(self) -> &'static str {
        match self {
            Self::Javac => "8 11 17 21 25",
            Self::Ecj => "3.26.0 3.36.0 3.37.0 3.38.0 3.39.0 3.40.0 3.41.0 3.42.0 3.43.0 3.44.0 3.45.0 3.46.0 3.46.100",
            Self::Kotlin => "1.9.25 2.0.21 2.1.21 2.2.0 2.2.21 2.3.0 2.3.21 2.4.0 2.4.21",
            Self::Groovy => "3.0.14 3.0.25 4.0.32 5.0.2 5.0.8 5.1.3 6.0.0",
            Self::Lombok => {
                "1.18.26 1.18.28 1.18.30 1.18.32 1.18.34 1.18.36 1.18.38 1.18.40 1.18.42 1.18.44 1.18.46 1.18.48"
            }
        }
    }
}

pub fn run(only: Option<Compiler>, versions: &[String]) -> Result<()> {
    let mut passed = Vec::new();
    let mut failed = Vec::new();
    for compiler in only.map_or(Compiler::ALL.to_vec(), |compiler| vec![compiler]) {
        let known: Vec<_> = compiler.known_versions().split(' ').map(str::to_owned).collect();
        for version in if versions.is_empty() { &known } else { versions } {
            let label = format!("{} {version}", compiler.name());
            eprintln!("=== {label}");
            match test(compiler, version) {
                Ok(()) => passed.push(label),
                Err(error) => {
                    eprintln!("{error:#}");
                    failed.push(label);
                }
            }
        }
    }
    ensure!(failed.is_empty(), "the test fails with {}", failed.join(", "));
    println!("Fully tested code has no gap with {}", passed.join(", "));
    Ok(())
}

fn test(compiler: Compiler, version: &str) -> Result<()> {
    let mut test = shell::cargo_test()?;
    test.args(["--test", "report", &format!("idioms::{}", compiler.name())]);
    test.env(format!("FIRSTHAND_TEST_{}", compiler.name().to_uppercase()), version);
    match compiler {
        Compiler::Javac => {
            jdks::find_or_install(version.parse()?)?;
            test.env("FIRSTHAND_TEST_JDK", version);
        }
        Compiler::Ecj => {
            jdks::find_or_install(25)?;
            test.env("FIRSTHAND_TEST_JDK", "25").env("FIRSTHAND_TEST_ECJ_RELEASE", newest_release_of_ecj(version));
        }
        Compiler::Kotlin | Compiler::Groovy | Compiler::Lombok => {}
    }
    shell::run(&mut test)
}

/// Of the Java releases that have fixtures. The first versions for a release fail to compile them, or compile them wrongly.
fn newest_release_of_ecj(version: &str) -> &'static str {
    match version.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(u32::MAX) {
        ..28 => "8",
        28..37 => "17",
        37..41 => "21",
        _ => "22",
    }
}
