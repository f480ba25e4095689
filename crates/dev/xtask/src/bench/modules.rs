//! `cargo xtask bench modules`: the summary of a Maven build of many modules, against `jacoco:report` in each.

use std::path::Path;

use anyhow::{Result, ensure};
use firsthand_testkit::{files, jacoco, maven, plugin, run};

use super::maven_log::seconds_in_goals;
use super::measure::Series;
use super::targets::{Targets, ratio};
use crate::suite::generated;
use crate::table::Table;

const MODULES: usize = 60;
const CLASSES_PER_MODULE: usize = 20;

pub fn measure(rounds: usize, targets: &mut Targets) -> Result<()> {
    plugin::install(&firsthand_testkit::Profile::release());
    let scratch = files::scratch();
    generate(scratch.path());
    let mvn = |goals: &[&str]| {
        // JaCoCo's goal runs long enough to gain from the optimising compiler.
        let options = "-XX:TieredStopAtLevel=4 -Dorg.slf4j.simpleLogger.showDateTime=true";
        run(maven::command().current_dir(scratch.path()).env("MAVEN_OPTS", options).args(goals)).success().stdout
    };
    eprintln!("Testing {MODULES} modules");
    mvn(&["test", "jacoco:report"]);

    let mut variants = [Variant::new("with HTML", false), Variant::new("without HTML", true)];
    for _ in 0..rounds {
        for variant in &mut variants {
            let option = format!("-Dfirsthand.skipHtml={}", variant.skips_html);
            let log = mvn(&["--offline", "jacoco:report", "firsthand:report", &option]);
            let summaries = log.lines().filter(|line| line.contains("] Firsthand: ")).count();
            ensure!(summaries == 1 && log.contains("tests ran"), "the build printed no single summary:\n{log}");
            variant.theirs.push(seconds_in_goals(&log, "jacoco")?);
            variant.ours.push(seconds_in_goals(&log, "firsthand")?);
        }
    }
    let tests = &files::read_json(&scratch.path().join("target/firsthand/report.json"))["tests"]["count"];
    let mut table = Table::new(&["our summary", "`jacoco:report`, s", "`firsthand:report`, s"]);
    for Variant { name, theirs, ours, .. } in variants {
        table.row([name.to_owned(), theirs.summary(2), ours.summary(2)]);
        let subject = format!("{MODULES} modules, {name}");
        targets.add("summary time ÷ `jacoco:report`'s", &subject, ratio(ours.median(), theirs.median()), 0.1, None);
    }
    let size = format!("{MODULES} modules, {} classes and {tests} tests", MODULES * CLASSES_PER_MODULE);
    println!("{size}. Each tool's goals in one Maven build, by the time stamps of its log.\n\n{table}");
    Ok(())
}

/// One way to run our goal, with its seconds and those of JaCoCo's in the same builds.
struct Variant {
    name: &'static str,
    skips_html: bool,
    theirs: Series,
    ours: Series,
}

impl Variant {
    fn new(name: &'static str, skips_html: bool) -> Self {
        Self { name, skips_html, theirs: Series::default(), ours: Series::default() }
    }
}

/// Each module depends on the one before it, so the tests of the last can load all.
fn generate(root: &Path) {
    let id = |artifact: &str| format!("<groupId>big</groupId><artifactId>{artifact}</artifactId><version>1</version>");
    let pom = |body: String| format!("<project><modelVersion>4.0.0</modelVersion>{body}</project>\n");
    let mut modules = String::new();
    for number in 0..MODULES {
        let before = if number == 0 {
            String::new()
        } else {
            format!("<dependency>{}</dependency>", id(&format!("m{}", number - 1)))
        };
        let parent = id("all");
        let body =
            format!("<parent>{parent}</parent><artifactId>m{number}</artifactId><dependencies>{before}</dependencies>");
        files::write(&root.join(format!("m{number}/pom.xml")), pom(body));
        generated::write_package(&root.join(format!("m{number}")), number, CLASSES_PER_MODULE);
        modules += &format!("<module>m{number}</module>");
    }
    let plugin = |group: &str, name: &str, version: &str, goal: &str| {
        format!(
            "<plugin><groupId>{group}</groupId><artifactId>{name}-maven-plugin</artifactId><version>{version}</version>\
             <executions><execution><goals><goal>{goal}</goal></goals></execution></executions></plugin>"
        )
    };
    let body = format!(
        "{}<packaging>pom</packaging><modules>{modules}</modules><properties>\
         <maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>\
         <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>\
         <scope>test</scope></dependency></dependencies><build><plugins>{}{}</plugins></build>",
        id("all"),
        plugin("org.jacoco", "jacoco", jacoco::VERSION, "prepare-agent"),
        plugin("dev.firsthand", "firsthand", plugin::VERSION, "record"),
    );
    files::write(&root.join("pom.xml"), pom(body));
}
