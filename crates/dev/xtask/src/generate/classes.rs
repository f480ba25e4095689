//! Whole classes of real libraries, without any tests of their own.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use firsthand_testkit::{Jdk, class_path, compile, files, jacoco, run as capture};
use rayon::prelude::*;

use super::library::{Library, draw};
use super::measure::{Counter, Coverage, PitRun, is_detected};
use crate::suite::{firsthand, helpers};
use crate::table::{Table, median};

const SHUFFLED_RUNS: usize = 5;
const HEADINGS: [&str; 6] = ["class", "lines %", "branches %", "mutants %", "tests", "statements"];

/// For each heading after the first. The statements are the median of a class's tests.
type Figures = [f64; HEADINGS.len() - 1];

struct Row {
    name: String,
    figures: Figures,
}

/// `range` is of positions in the draw.
pub fn run(range: Range<usize>, budget: u32) -> Result<()> {
    let libraries = Library::all_in("generate");
    let drawn = draw(&libraries)?;
    eprintln!("{} classes are eligible", drawn.len());
    let mut rows = Vec::new();
    for library in &libraries {
        let own = drawn[range.clone()].iter().filter(|class| class.library == library.name);
        let classes: Vec<&str> = own.map(|class| class.name.as_str()).collect();
        let tests = GeneratedTests::generate(library, &classes, budget);
        tests.check_in_any_order(&classes)?;
        rows.extend(classes.par_iter().with_max_len(1).map(|class| tests.measure(class)).collect::<Result<Vec<_>>>()?);
    }
    print_table(rows);
    Ok(())
}

fn print_table(mut rows: Vec<Row>) {
    let column = |position: usize| rows.iter().map(move |row| row.figures[position]);
    let medians = std::array::from_fn(|position| median(column(position)));
    let means = std::array::from_fn(|position| column(position).sum::<f64>() / rows.len() as f64);
    rows.push(Row { name: "median".to_owned(), figures: medians });
    rows.push(Row { name: "mean".to_owned(), figures: means });
    let mut table = Table::new(&HEADINGS);
    for Row { name, figures } in rows {
        table.row([name].into_iter().chain(figures.map(|figure| format!("{figure:.1}"))));
    }
    println!("{table}");
}

/// The new tests of one library.
struct GeneratedTests<'l> {
    library: &'l Library,
    sources: PathBuf,
    compiled: PathBuf,
}

impl<'l> GeneratedTests<'l> {
    fn generate(library: &'l Library, classes: &[&str], budget: u32) -> Self {
        let sources = library.root.join("tests");
        eprintln!("{}: generating for {} classes", library.name, classes.len());
        let mut generate = firsthand("generate", &library.data());
        generate.arg("--out").arg(&sources).arg(format!("--budget={budget}s"));
        generate.arg("--json").arg(library.root.join("generate.json"));
        generate.args(classes.iter().map(|class| format!("--class={class}")));
        eprintln!("{}", capture(&mut generate).success().stdout);

        let compiled = library.root.join("test-classes");
        let files = files::with_extension(&sources, "java");
        compile::java(
            &Jdk::system(),
            &files,
            &library.class_path(&compiled),
            &compiled,
            &["--release", "8", "-nowarn"],
        );
        Self { library, sources, compiled }
    }

    /// `None` if the class got no tests.
    fn test_class_of(&self, class: &str) -> Option<String> {
        let test_class = format!("{class}GeneratedTest");
        source_file(&self.sources, &test_class).exists().then_some(test_class)
    }

    fn check_in_any_order(&self, classes: &[&str]) -> Result<()> {
        let test_classes: Vec<String> = classes.iter().filter_map(|class| self.test_class_of(class)).collect();
        for seed in 1..=SHUFFLED_RUNS {
            let ran = capture(self.java().args(["Shuffled", &seed.to_string()]).args(&test_classes));
            ensure!(ran.code == Some(0), "in shuffled run {seed}, these fail:\n{}", ran.stdout);
        }
        Ok(())
    }

    /// A class with those inside it, by its own new tests alone. Without tests, all figures are 0.
    fn measure(&self, class: &str) -> Result<Row> {
        let name = class.rsplit('.').next().unwrap_or(class).to_owned();
        let Some(test_class) = self.test_class_of(class) else { return Ok(Row { name, figures: Figures::default() }) };
        let folder = self.library.root.join("measured").join(class);
        files::create_folder(&folder);
        let Coverage { lines, branches } = self.coverage(class, &test_class, &folder)?;
        let mutants = self.mutation_coverage(class, &test_class, &folder);
        let text = files::read(&source_file(&self.sources, &test_class));
        let count_statements = |test: &str| test.lines().filter(|line| line.ends_with(';')).count() as f64;
        let statements: Vec<f64> = text.split("@Test").skip(1).map(count_statements).collect();
        let tests = statements.len() as f64;
        Ok(Row { name, figures: [lines.percent(), branches.percent(), mutants.percent(), tests, median(statements)] })
    }

    fn coverage(&self, class: &str, test_class: &str, folder: &Path) -> Result<Coverage> {
        let exec = folder.join("jacoco.exec");
        capture(self.java().arg(jacoco::agent_option(&exec)).args(["org.junit.runner.JUnitCore", test_class]))
            .success();
        let package = source_file(&self.library.classes(), class).with_file_name("");
        let xml = folder.join("jacoco.xml");
        capture(&mut jacoco::xml_report(&exec, &package, &xml)).success();
        Coverage::read(&xml, |file| file == class.replace('.', "/"))
    }

    fn mutation_coverage(&self, class: &str, test_class: &str, folder: &Path) -> Counter {
        let pit = PitRun {
            class_path: &self.library.class_path(&self.compiled),
            classes: &self.library.classes(),
            target_classes: &format!("{class},{class}$*"),
            target_tests: test_class,
            jvm_options: &[],
        };
        let verdicts = pit.verdicts(folder);
        Counter { covered: verdicts.values().filter(|status| is_detected(status)).count(), total: verdicts.len() }
    }

    fn java(&self) -> Command {
        let mut java = Jdk::system().java();
        java.current_dir(&self.library.root).args(["-ea", "-XX:TieredStopAtLevel=1", "-cp"]);
        java.arg(class_path([self.library.class_path(&self.compiled), vec![helpers()]].concat()));
        java
    }
}

fn source_file(root: &Path, class: &str) -> PathBuf {
    root.join(class.replace('.', "/") + ".java")
}
