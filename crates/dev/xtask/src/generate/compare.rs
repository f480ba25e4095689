//! `cargo xtask compare`: a package of commons-lang with its own tests and with generated ones, held against JaCoCo and PIT.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use firsthand_testkit::{Jdk, Profile, compile, files, jacoco, pit, run as capture};
use serde_json::Value;

use super::items;
use super::measure::{self, Share};
use crate::suite::{self, Suite, real};
use crate::table::Table;

const PACKAGE: &str = "org.apache.commons.lang3.math";
/// We also mutate the counters of `for` loops, so the scores cannot be equal.
const MAX_POINTS_FROM_PIT: f64 = 1.0;

pub fn run() -> Result<()> {
    let lang = real::suite("commons-lang")?;
    let folder = lang.run_folder("compare", "suites");
    let (glob, own) = (format!("{PACKAGE}.*"), lang.root.join("src/test/java").join(PACKAGE.replace('.', "/")));
    lang.firsthand_option(&folder);
    let firsthand = |command: &str| {
        let mut firsthand = Command::new(Profile::release().cli());
        firsthand.current_dir(&folder).arg(command).arg("--data").arg(suite::data(&folder)).args(["--class", &glob]);
        firsthand
    };
    eprintln!("{}", capture(firsthand("generate").args(["--budget", "10s", "--out", "generated"])).success().stdout);
    let mut compare = firsthand("compare");
    compare.arg(format!("--suite=own={}", own.display())).args([
        "--suite=generated=generated",
        "--keep=generated",
        "--out=kept",
    ]);
    println!("{}", capture(compare.args(["--json=compare.json", "--html=compare.html"])).success().stdout);
    let found = files::read_json(&folder.join("compare.json"));

    let mut table = Table::new(&["suite", "lines", "by JaCoCo", "branches", "by JaCoCo", "mutants", "by PIT"]);
    let suites = [
        (&found["suites"][0], own),
        (&found["suites"][1], folder.join("generated")),
        (&found["kept"]["suite"], folder.join("kept")),
    ];
    let mut oracles = Vec::new();
    for (at, (ours, sources)) in suites.iter().enumerate() {
        let oracle = Oracle::ask(&lang, ours, sources, &folder.join(at.to_string()))?;
        let share =
            |key: &str| ["covered", "total"].map(|part| ours["total"][key][part].as_u64().unwrap_or(0) as usize).into();
        let [lines, branches] =
            measure::covered(&report(&lang, &[&oracle.exec], &oracle.exec.with_extension("xml")), is_measured)?;
        ensure!(
            [share("jacoco_lines"), share("jacoco_branches")] == [lines, branches],
            "{} differs from JaCoCo",
            ours["name"]
        );
        let shares: [Share; 6] = [
            share("lines"),
            lines,
            share("branches"),
            branches,
            share("mutants"),
            (oracle.kills.len(), oracle.mutants),
        ];
        let apart = (measure::percent(shares[4]) - measure::percent(shares[5])).abs();
        ensure!(apart < MAX_POINTS_FROM_PIT, "the mutation score of {} is {apart:.1} points from PIT's", ours["name"]);
        table.row(
            [ours["name"].as_str().unwrap_or_default().to_owned()]
                .into_iter()
                .chain(shares.map(|it| format!("{} of {}", it.0, it.1))),
        );
        oracles.push(oracle);
    }
    println!("{table}");

    let together = |other: &Oracle| -> Result<_> {
        let xml = report(&lang, &[&oracles[0].exec, &other.exec], &folder.join("together.xml"));
        Ok((measure::covered(&xml, is_measured)?, &oracles[0].kills | &other.kills))
    };
    let (whole, kept) = (together(&oracles[1])?, together(&oracles[2])?);
    println!(
        "With all generated tests: {:?} and {} kills. With those kept: {:?} and {}.",
        whole.0,
        whole.1.len(),
        kept.0,
        kept.1.len()
    );
    ensure!(whole == kept, "the kept tests lose {:?}", &whole.1 - &kept.1);
    Ok(())
}

fn is_measured(file: &str) -> bool {
    file.starts_with(&PACKAGE.replace('.', "/"))
}

fn report(lang: &Suite, execs: &[&PathBuf], xml: &Path) -> PathBuf {
    capture(jacoco::xml_report(execs[0], &lang.classes(), xml).args(&execs[1..])).success();
    xml.to_owned()
}

/// What JaCoCo and PIT make of one suite.
struct Oracle {
    exec: PathBuf,
    kills: BTreeSet<pit::Id>,
    mutants: usize,
}

impl Oracle {
    fn ask(lang: &Suite, ours: &Value, sources: &Path, folder: &Path) -> Result<Self> {
        let (compiled, classes) = (
            folder.join("classes"),
            BTreeSet::from_iter(items(&ours["tests"]).iter().filter_map(|it| it["class"].as_str())),
        );
        compile::java(
            &Jdk::system(),
            &files::with_extension(sources, "java"),
            &lang.class_path(),
            &compiled,
            &["-nowarn", "-proc:none"],
        );
        let suite = lang.with_tests(classes.iter().map(|it| (*it).to_owned()).collect());
        capture(&mut suite.jvm_with(std::slice::from_ref(&compiled), &[suite.jacoco_option(folder)], folder)).success();
        let (class_path, tests) = ([vec![compiled], lang.class_path()].concat(), Vec::from_iter(classes).join(","));
        let verdicts = measure::verdicts(
            &class_path,
            &lang.classes(),
            [&format!("{PACKAGE}.*"), &tests],
            &lang.jvm_options,
            folder,
        );
        let kills = verdicts.iter().filter(|it| measure::is_detected(it.1)).map(|it| it.0.clone()).collect();
        Ok(Self { exec: folder.join("jacoco.exec"), kills, mutants: verdicts.len() })
    }
}
