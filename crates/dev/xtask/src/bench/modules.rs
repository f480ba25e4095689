//! `cargo xtask bench modules`: the summary of a Maven build of many modules, against `jacoco:report` in each.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use firsthand_testkit::{files, jacoco, maven, plugin, run};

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

    // Each way of ours has JaCoCo's goals in the same build.
    let ways = [("with HTML", "-Dfirsthand.skipHtml=false"), ("without HTML", "-Dfirsthand.skipHtml=true")];
    let mut times = ways.map(|_| (Series::default(), Series::default()));
    for _ in 0..rounds {
        for ((_, option), (theirs, ours)) in ways.iter().zip(&mut times) {
            let (jacoco, firsthand) = seconds(&mvn(&["--offline", "jacoco:report", "firsthand:report", option]))?;
            theirs.push(jacoco);
            ours.push(firsthand);
        }
    }
    let tests = &files::read_json(&scratch.path().join("target/firsthand/report.json"))["tests"]["count"];
    let mut table = Table::new(&["our summary", "`jacoco:report`, s", "`firsthand:report`, s"]);
    for ((way, _), (theirs, ours)) in ways.iter().zip(times) {
        table.row([way.to_string(), theirs.summary(2), ours.summary(2)]);
        let name = format!("{MODULES} modules, {way}");
        targets.add("summary time ÷ `jacoco:report`'s", &name, ratio(ours.median(), theirs.median()), 0.1, None);
    }
    let size = format!("{MODULES} modules, {} classes and {tests} tests", MODULES * CLASSES_PER_MODULE);
    println!("{size}. Each tool's goals in one Maven build, by the time stamps of its log.\n\n{table}");
    Ok(())
}

/// The time in JaCoCo's goals, and in ours together with the summary after the last module.
fn seconds(log: &str) -> Result<(f64, f64)> {
    let stamped = log.lines().filter_map(|line| {
        let (millis, text) = line.split_once(' ')?;
        Some((millis.parse::<f64>().ok()? / 1e3, text))
    });
    let lines: Vec<_> = stamped.collect();
    let summaries = lines.iter().filter(|(_, text)| text.contains("] Firsthand: ")).count();
    ensure!(summaries == 1 && log.contains("tests ran"), "the build printed no single summary:\n{log}");
    let in_goals = |plugin: &str| -> Result<f64> {
        let starts = lines.iter().enumerate().filter(|(_, (_, text))| text.contains(&format!("] --- {plugin}")));
        let lengths = starts.map(|(at, (start, _))| {
            let next = lines[at + 1..].iter().find(|(_, text)| text.contains("] ---"));
            Ok(next.context("a goal has no end in the log")?.0 - start)
        });
        lengths.sum()
    };
    Ok((in_goals("jacoco")?, in_goals("firsthand")?))
}

/// Each module depends on the one before it, so the tests of the last can load all.
fn generate(root: &Path) {
    let id = |artifact: &str| format!("<groupId>big</groupId><artifactId>{artifact}</artifactId><version>1</version>");
    let pom = |body: String| format!("<project><modelVersion>4.0.0</modelVersion>{body}</project>\n");
    let mut modules = String::new();
    for number in 0..MODULES {
        let before = number.checked_sub(1).map(|it| format!("<dependency>{}</dependency>", id(&format!("m{it}"))));
        let (parent, before) = (id("all"), before.unwrap_or_default());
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

#[cfg(test)]
mod tests {
    use super::seconds;

    #[test]
    fn the_summary_counts_as_part_of_our_last_goal() {
        let log = "1000 [INFO] --- jacoco:0.8:report @ a ---\n1200 [INFO] Analyzed\n1500 [INFO] --- firsthand:1:report @ a ---\n\
                   1750 [INFO] Firsthand: 2 tests ran\n2500 [INFO] ------";
        assert_eq!(seconds(log).unwrap(), (0.5, 1.0));
    }
}
