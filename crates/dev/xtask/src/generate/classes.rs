//! Whole classes of real libraries, without any tests of their own.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use firsthand_testkit::{Jdk, Profile, class_path, compile, files, jacoco, run as capture};
use rayon::prelude::*;

use super::library::{Library, draw};
use super::measure::{self, percent};
use crate::suite::helpers;
use crate::table::{Table, median};

/// Line, branch and mutation coverage in percent, the number of tests, and their median statements.
type Figures = [f64; 5];

/// `range` is of positions in the draw.
pub fn run(range: std::ops::Range<usize>, budget: u32) -> Result<()> {
    let libraries = Library::all_in("generate");
    let (drawn, mut rows) = (draw(&libraries)?, Vec::new());
    eprintln!("{} classes are eligible", drawn.len());
    for (at, library) in libraries.iter().enumerate() {
        let classes = Vec::from_iter(drawn[range.clone()].iter().filter(|it| it.0 == at).map(|it| &it.1));
        let (out, compiled) = (library.root.join("tests"), library.root.join("test-classes"));
        eprintln!("{}: generating for {} classes", library.name, classes.len());
        let mut generate = Command::new(Profile::release().cli());
        generate
            .arg("generate")
            .arg("--data")
            .arg(library.data())
            .arg("--out")
            .arg(&out)
            .arg(format!("--budget={budget}s"));
        generate
            .arg("--json")
            .arg(library.root.join("generate.json"))
            .args(classes.iter().map(|it| format!("--class={it}")));
        eprintln!("{}", capture(&mut generate).success().stdout);

        compile::java(
            &Jdk::system(),
            &files::with_extension(&out, "java"),
            &library.class_path(&compiled),
            &compiled,
            &["--release", "8", "-nowarn"],
        );
        let tests = classes.iter().map(|it| format!("{it}GeneratedTest")).filter(|it| source(&out, it).exists());
        let tests = Vec::from_iter(tests);
        for seed in 1..=5 {
            let ran = capture(java(library, &compiled).args(["Shuffled", &seed.to_string()]).args(&tests));
            ensure!(ran.code == Some(0), "in shuffled run {seed}, these fail:\n{}", ran.stdout);
        }
        let figures: Vec<_> = classes
            .par_iter()
            .with_max_len(1)
            .map(|class| figures(library, class, &out, &compiled))
            .collect::<Result<_>>()?;
        rows.extend(classes.into_iter().zip(figures));
    }
    let mut table = Table::new(&["class", "lines %", "branches %", "mutants %", "tests", "statements"]);
    let medians: Figures = std::array::from_fn(|column| median(rows.iter().map(|it| it.1[column])));
    let means: Figures =
        std::array::from_fn(|column| rows.iter().map(|it| it.1[column]).sum::<f64>() / rows.len() as f64);
    let named = rows.iter().map(|(class, figures)| (class.rsplit('.').next().unwrap_or(class), figures));
    for (name, figures) in named.chain([("median", &medians), ("mean", &means)]) {
        table.row([name.to_owned()].into_iter().chain(figures.iter().map(|it| format!("{it:.1}"))));
    }
    println!("{table}");
    Ok(())
}

fn source(root: &Path, class: &str) -> std::path::PathBuf {
    root.join(class.replace('.', "/") + ".java")
}

fn java(library: &Library, compiled: &Path) -> Command {
    let mut java = Jdk::system().java();
    java.current_dir(&library.root).args(["-ea", "-XX:TieredStopAtLevel=1", "-cp"]);
    java.arg(class_path([library.class_path(compiled), vec![helpers()]].concat()));
    java
}

/// Of a class with those inside it, by its own new tests alone. Without tests, all are 0.
fn figures(library: &Library, class: &str, out: &Path, compiled: &Path) -> Result<Figures> {
    let (test, folder) = (format!("{class}GeneratedTest"), library.root.join("measured").join(class));
    if !source(out, &test).exists() {
        return Ok([0.0; 5]);
    }
    files::create_folder(&folder);
    let (exec, xml) = (folder.join("jacoco.exec"), folder.join("jacoco.xml"));
    capture(java(library, compiled).arg(jacoco::agent_option(&exec)).args(["org.junit.runner.JUnitCore", &test]))
        .success();
    let package = source(&library.classes(), class);
    capture(&mut jacoco::xml_report(&exec, package.parent().unwrap_or(out), &xml)).success();
    let [lines, branches] = measure::covered(&xml, |file| file == class.replace('.', "/"))?;
    let verdicts = measure::verdicts(
        &library.class_path(compiled),
        &library.classes(),
        [&format!("{class},{class}$*"), &test],
        &[],
        &folder,
    );
    let mutants = (verdicts.values().filter(|it| measure::is_detected(it)).count(), verdicts.len());
    let text = files::read(&source(out, &test));
    let statements = Vec::from_iter(
        text.split("@Test").skip(1).map(|test| test.lines().filter(|it| it.ends_with(';')).count() as f64),
    );
    Ok([percent(lines), percent(branches), percent(mutants), statements.len() as f64, median(statements)])
}
