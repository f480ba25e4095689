//! `cargo xtask compare`: a package of commons-lang with its own tests and with generated ones, held against JaCoCo and PIT.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use firsthand_testkit::{Jdk, compile, files, jacoco, pit, run as capture};
use serde_json::Value;

use super::measure::{Counter, Coverage, PitRun, is_detected};
use crate::suite::json::items;
use crate::suite::{self, Suite, real};
use crate::table::Table;

const PACKAGE: &str = "org.apache.commons.lang3.math";
/// We also mutate the counters of `for` loops, so the scores cannot be equal.
const MAX_POINTS_FROM_PIT: f64 = 1.0;

pub fn run() -> Result<()> {
    let lang = real::suite("commons-lang")?;
    let folder = lang.run_folder("compare", "suites");
    let own_sources = lang.root.join("src/test/java").join(PACKAGE.replace('.', "/"));
    let found = generate_and_compare(&lang, &own_sources, &folder);

    let mut table = Table::new(&["suite", "lines", "by JaCoCo", "branches", "by JaCoCo", "mutants", "by PIT"]);
    let mut check = |ours: &Value, sources: &Path, name: &str| -> Result<Reference> {
        let reference = Reference::measure(&lang, ours, sources, &folder.join(name))?;
        table.row(checked_row(ours, &reference)?);
        Ok(reference)
    };
    let own = check(&found["suites"][0], &own_sources, "0")?;
    let generated = check(&found["suites"][1], &folder.join("generated"), "1")?;
    let kept = check(&found["kept"]["suite"], &folder.join("kept"), "2")?;
    println!("{table}");

    let xml = folder.join("together.xml");
    let all_coverage = coverage_of(&lang, &[&own.exec, &generated.exec], &xml)?;
    let kept_coverage = coverage_of(&lang, &[&own.exec, &kept.exec], &xml)?;
    let all_kills = &own.kills | &generated.kills;
    let kept_kills = &own.kills | &kept.kills;
    println!("With all generated tests: {}.", in_words(all_coverage, all_kills.len()));
    println!("With those kept: {}.", in_words(kept_coverage, kept_kills.len()));
    ensure!(
        all_coverage == kept_coverage && all_kills == kept_kills,
        "the kept tests lose {:?}",
        &all_kills - &kept_kills
    );
    Ok(())
}

/// Returns the JSON of `compare`.
fn generate_and_compare(lang: &Suite, own_sources: &Path, folder: &Path) -> Value {
    lang.firsthand_option(folder);
    let firsthand = |command: &str| {
        let mut firsthand = suite::firsthand(command, &suite::data(folder));
        firsthand.current_dir(folder).args(["--class", &format!("{PACKAGE}.*")]);
        firsthand
    };
    eprintln!("{}", capture(firsthand("generate").args(["--budget", "10s", "--out", "generated"])).success().stdout);
    let mut compare = firsthand("compare");
    compare.arg(format!("--suite=own={}", own_sources.display())).arg("--suite=generated=generated");
    compare.args(["--keep=generated", "--out=kept", "--json=compare.json", "--html=compare.html"]);
    println!("{}", capture(&mut compare).success().stdout);
    files::read_json(&folder.join("compare.json"))
}

/// Fails unless our figures for a suite agree with the other tools'.
fn checked_row(ours: &Value, reference: &Reference) -> Result<Vec<String>> {
    let counter = |key: &str| {
        let number = |part: &str| ours["total"][key][part].as_u64().unwrap_or(0) as usize;
        Counter { covered: number("covered"), total: number("total") }
    };
    let name = &ours["name"];
    let Coverage { lines, branches } = reference.coverage;
    ensure!(counter("jacoco_lines") == lines && counter("jacoco_branches") == branches, "{name} differs from JaCoCo");
    let mutants = Counter { covered: reference.kills.len(), total: reference.mutants };
    let apart = (counter("mutants").percent() - mutants.percent()).abs();
    ensure!(apart < MAX_POINTS_FROM_PIT, "the mutation score of {name} is {apart:.1} points from PIT's");

    let mut row = vec![name.as_str().unwrap_or_default().to_owned()];
    let counters = [counter("lines"), lines, counter("branches"), branches, counter("mutants"), mutants];
    row.extend(counters.iter().map(Counter::to_string));
    Ok(row)
}

fn in_words(coverage: Coverage, kills: usize) -> String {
    format!("{} lines, {} branches and {kills} kills", coverage.lines, coverage.branches)
}

/// Of the package, by JaCoCo's report of all these files.
fn coverage_of(lang: &Suite, execs: &[&PathBuf], xml: &Path) -> Result<Coverage> {
    capture(jacoco::xml_report(execs[0], &lang.classes(), xml).args(&execs[1..])).success();
    Coverage::read(xml, |file| file.starts_with(&PACKAGE.replace('.', "/")))
}

/// What JaCoCo and PIT make of one suite.
struct Reference {
    exec: PathBuf,
    coverage: Coverage,
    kills: BTreeSet<pit::Id>,
    mutants: usize,
}

impl Reference {
    fn measure(lang: &Suite, ours: &Value, sources: &Path, folder: &Path) -> Result<Self> {
        let compiled = folder.join("classes");
        let files = files::with_extension(sources, "java");
        compile::java(&Jdk::system(), &files, &lang.class_path(), &compiled, &["-nowarn", "-proc:none"]);
        let classes: BTreeSet<&str> = items(&ours["tests"]).iter().filter_map(|test| test["class"].as_str()).collect();
        let classes: Vec<String> = classes.into_iter().map(str::to_owned).collect();

        let suite = lang.with_tests(classes.clone());
        capture(&mut suite.jvm_with(std::slice::from_ref(&compiled), &[suite.jacoco_option(folder)], folder)).success();
        let exec = folder.join("jacoco.exec");
        let coverage = coverage_of(lang, &[&exec], &exec.with_extension("xml"))?;

        let pit = PitRun {
            class_path: &[vec![compiled], lang.class_path()].concat(),
            classes: &lang.classes(),
            target_classes: &format!("{PACKAGE}.*"),
            target_tests: &classes.join(","),
            jvm_options: &lang.jvm_options,
        };
        let verdicts = pit.verdicts(folder);
        let kills = verdicts.iter().filter(|(_, status)| is_detected(status)).map(|(id, _)| id.clone()).collect();
        Ok(Self { exec, coverage, kills, mutants: verdicts.len() })
    }
}
