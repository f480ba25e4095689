//! `cargo xtask corpus`: holds Firsthand against the plain JVM and against JaCoCo on real suites.

mod check;
mod exec;
mod xml;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use firsthand_testkit::{Jdk, Profile, files, jacoco, run as capture};
use serde_json::Value;

use self::check::Check;
use crate::suite::{self, Suite, real};
use crate::table::Table;

const DIFFERENCES_SHOWN: usize = 5;

pub fn run(names: &[String]) -> Result<()> {
    let suites = names.iter().map(|name| real::suite(name)).collect::<Result<Vec<_>>>()?;
    eprintln!("Building the release");
    Profile::release().natives();

    let mut table = Table::new(&["suite", "check", "compared", "different", "verdict"]);
    let mut missed = 0;
    for suite in &suites {
        let mut listing = String::new();
        for check in checks(suite)? {
            let Check { what, compared, differences, .. } = &check;
            for difference in differences.iter().take(DIFFERENCES_SHOWN) {
                eprintln!("  {what}: {difference}");
            }
            listing.extend(differences.iter().map(|difference| format!("{what}: {difference}\n")));
            missed += usize::from(!check.passes());
            let verdict = if check.passes() { "ok" } else { "**missed**" };
            table.row(
                [&*suite.name, what, &compared.to_string(), &differences.len().to_string(), verdict].map(String::from),
            );
        }
        files::write(&suite.run_folder("corpus", "differences").join("all.txt"), listing);
    }
    println!("{table}");
    ensure!(
        missed == 0,
        "{missed} checks missed; the runs and all differences are in {}",
        files::target().join("corpus").display()
    );
    Ok(())
}

fn checks(suite: &Suite) -> Result<Vec<Check>> {
    let plain = run_tests(suite, "plain", |_| vec![]);
    let alone = run_tests(suite, "firsthand", |folder| vec![suite.firsthand_option(folder)]);
    // One JVM for both, since two runs of a real suite never hit quite the same probes.
    let both = run_tests(suite, "both", |folder| vec![suite.firsthand_option(folder), suite.jacoco_option(folder)]);

    let our_exec = both.join("firsthand.exec");
    let our_xml = both.join("firsthand.xml");
    capture(&mut suite.firsthand_report(&alone)).success();
    capture(suite.firsthand_report(&both).arg("--jacoco-exec").arg(&our_exec).arg("--jacoco-xml").arg(&our_xml))
        .success();
    capture(&mut suite.jacoco_report(&both)).success();
    let xml_of_our_exec = both.join("firsthand-exec.xml");
    capture(&mut jacoco::xml_report(&our_exec, &suite.classes(), &xml_of_our_exec)).success();
    let theirs = xml::read(&both.join("jacoco.xml"))?;

    // JaCoCo also records the test classes, which share the application's packages.
    let mut their_probes = exec::read(&both.join("jacoco.exec"))?;
    their_probes.retain(|key, _| {
        key.split_once(' ').is_some_and(|(name, _)| suite.classes().join(format!("{name}.class")).exists())
    });

    let report_alone = files::read_json(&alone.join("report.json"));
    let report_of_both = files::read_json(&both.join("report.json"));
    let totals = method_totals(&report_alone)?;
    Ok(vec![
        Check::equal("test outcomes", &outcomes(&plain), &outcomes(&alone)),
        outcomes_beside_jacoco(suite, &plain, &both),
        tests_recorded(&alone, &report_alone),
        no_more_than_in_jacoco(&theirs, &totals),
        lines_covered("lines that JaCoCo covers", &theirs, &report_of_both)?,
        // Alone, the agent places its probes itself. In another JVM a few lines differ by chance, or run only because
        // a test came upon JaCoCo's field.
        Check { tolerance: 0.001, ..lines_covered("those lines in a run without JaCoCo", &theirs, &report_alone)? },
        Check::equal("class ids and probes in .exec", &their_probes, &exec::read(&our_exec)?),
        valid_against_dtd(&our_xml),
        Check::equal("JaCoCo's XML of our .exec", &theirs.counters, &xml::read(&xml_of_our_exec)?.counters),
        Check::equal(
            "lines and branches per method in our XML",
            &shown(&totals),
            &shown(&xml::read(&our_xml)?.methods),
        ),
    ])
}

fn run_tests(suite: &Suite, kind: &str, agents: impl FnOnce(&Path) -> Vec<String>) -> PathBuf {
    eprintln!("{}: running the tests ({kind})", suite.name);
    let folder = suite.run_folder("corpus", kind);
    let options = [vec!["-Xverify:all".to_owned()], agents(&folder)].concat();
    let outcome = capture(&mut suite.jvm(&options, &folder)).success();
    files::write(&folder.join("tests.log"), outcome.to_string());
    folder
}

/// By test name. Names repeat in JUnit 3 suites, so each repeat gets a number.
fn outcomes(folder: &Path) -> BTreeMap<String, String> {
    let mut repeats = BTreeMap::new();
    let mut outcomes = BTreeMap::new();
    for (test, outcome) in suite::outcomes(folder).iter().filter_map(|line| line.rsplit_once('\t')) {
        let repeat = repeats.entry(test.to_owned()).or_insert(0);
        *repeat += 1;
        outcomes.insert(format!("{test} #{repeat}"), outcome.to_owned());
    }
    outcomes
}

/// JaCoCo adds members to classes, which some tests notice. Only then is it worth a run of JaCoCo alone.
fn outcomes_beside_jacoco(suite: &Suite, plain: &Path, both: &Path) -> Check {
    let against = |folder: &Path| Check::equal("test outcomes beside JaCoCo", &outcomes(folder), &outcomes(both));
    let check = against(plain);
    if check.passes() {
        check
    } else {
        against(&run_tests(suite, "jacoco", |folder| vec![suite.jacoco_option(folder)]))
    }
}

fn tests_recorded(folder: &Path, report: &Value) -> Check {
    let ran = suite::outcomes(folder).len();
    let count = &report["tests"]["count"];
    let complete = &report["complete"];
    let difference = (*count != ran || *complete != true).then(|| format!("{count} of {ran}; complete: {complete}"));
    Check { what: "tests recorded", compared: ran, differences: Vec::from_iter(difference), tolerance: 0.0 }
}

/// Our filters go beyond JaCoCo's, so a method may have less, but never more. `firsthand-jacoco` tests the rest exactly.
fn no_more_than_in_jacoco(theirs: &xml::Report, ours: &BTreeMap<String, xml::Totals>) -> Check {
    let excess = |(method, ours): (&String, &xml::Totals)| {
        let theirs = theirs.methods.get(method).copied().unwrap_or_default();
        (ours.lines > theirs.lines || ours.branches > theirs.branches)
            .then(|| format!("{method}: {ours:?}, not {theirs:?}"))
    };
    let differences = ours.iter().filter_map(excess).collect();
    Check { what: "no more lines and branches per method", compared: ours.len(), differences, tolerance: 0.0 }
}

fn shown(methods: &BTreeMap<String, xml::Totals>) -> BTreeMap<String, String> {
    methods.iter().map(|(method, totals)| (method.clone(), format!("{totals:?}"))).collect()
}

fn method_totals(report: &Value) -> Result<BTreeMap<String, xml::Totals>> {
    let entry = |method: &Value| {
        let [class, name, descriptor] = ["class", "name", "descriptor"].map(|key| method[key].as_str());
        let totals =
            xml::Totals { lines: method["lines"]["total"].as_u64()?, branches: method["branches"]["total"].as_u64()? };
        Some((format!("{}.{}{}", class?, name?, descriptor?), totals))
    };
    let methods = report["methods"].as_array().and_then(|methods| methods.iter().map(entry).collect());
    methods.context("`methods` in the JSON report lacks a key")
}

fn lines_covered(what: &'static str, theirs: &xml::Report, report: &Value) -> Result<Check> {
    let ours = covered_lines(report).context("`files` in the JSON report lacks a key")?;
    let differences = theirs.covered_lines.iter().filter(|line| !ours.contains(*line)).cloned().collect();
    Ok(Check { what, compared: theirs.covered_lines.len(), differences, tolerance: 0.0 })
}

/// As `a/b/C.java:12`.
fn covered_lines(report: &Value) -> Option<HashSet<String>> {
    let mut lines = HashSet::new();
    for file in report["files"].as_array()? {
        let path = file["path"].as_str()?.trim_start_matches("src/main/java/");
        for class in ["direct", "indirect", "internal"] {
            lines.extend(file["lines"][class].as_array()?.iter().map(|line| format!("{path}:{line}")));
        }
    }
    Some(lines)
}

fn valid_against_dtd(report: &Path) -> Check {
    let mut java = Jdk::system().java();
    let outcome =
        capture(java.arg("-cp").arg(suite::helpers()).arg("ValidateReport").arg(jacoco::cli_jar()).arg(report));
    let complaint = (outcome.code != Some(0)).then(|| outcome.stderr.lines().next().unwrap_or_default().to_owned());
    Check {
        what: "XML valid against JaCoCo's DTD",
        compared: 1,
        differences: Vec::from_iter(complaint),
        tolerance: 0.0,
    }
}
