//! A clone of the measured project, which is built at one commit after the other and never cleaned.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use firsthand_project::RunFolder;
use firsthand_testkit::{Profile, files, jacoco, maven, run};
use serde_json::Value;

use crate::bench::maven_log;

const DATA: &str = "target/firsthand";

/// Its own, so that no other task replaces the plugin during a replay.
pub const PLUGIN_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-bench");

/// For the full builds, whose time counts for nothing. In so short a run, the JVM's second compiler only takes a core.
pub const QUICK_START: Variable = Variable { name: "JAVA_TOOL_OPTIONS", value: "-XX:TieredStopAtLevel=1" };

pub struct Variable {
    pub name: &'static str,
    pub value: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Affected,
    /// All tests under Firsthand, for the report that the affected run must equal.
    Full,
    Jacoco,
}

pub struct Checkout {
    root: PathBuf,
    logs: PathBuf,
    variant: Variant,
}

#[derive(Clone)]
pub struct Build {
    pub seconds: f64,
    /// In the goals of Surefire and of the tool, which select the tests, run them and write the report.
    pub test_seconds: f64,
    pub test_classes: usize,
    /// Why most of those ran; empty for a full run.
    pub reason: String,
}

impl Checkout {
    pub fn of(project: &Path, folder: &Path, variant: Variant) -> Self {
        let name = format!("{variant:?}").to_lowercase();
        let root = folder.join(&name);
        run(Command::new("git").args(["clone", "--quiet"]).arg(project).arg(&root)).success();
        Self { root, logs: folder.join("logs").join(name), variant }
    }

    /// Maven in this clone, where the profile `benchmark` has the plugin.
    pub fn maven(&self) -> Command {
        let mut mvn = maven::command();
        mvn.current_dir(&self.root);
        mvn
    }

    pub fn data(&self) -> PathBuf {
        self.root.join(DATA)
    }

    /// Those of every module.
    pub fn run_folders(&self) -> Result<Vec<RunFolder>> {
        Ok(firsthand_load::inputs::runs::folders(&[self.data()], None)?.runs)
    }

    /// Oldest first, along the first parents.
    pub fn last_commits(&self, count: usize) -> Result<Vec<String>> {
        let listed = self.git(&["log", "--first-parent", "--reverse", "--format=%h", &format!("--max-count={count}")]);
        let commits: Vec<_> = listed.lines().map(str::to_owned).collect();
        ensure!(commits.len() == count, "the project has only {} commits; lower --commits", commits.len());
        Ok(commits)
    }

    pub fn build_at(&self, commit: &str) -> Result<Build> {
        self.go_to(commit)?;
        self.build(commit)
    }

    /// So that the next build has no more to compile than in the other clones.
    pub fn compile_at(&self, commit: &str) -> Result<()> {
        self.go_to(commit)?;
        let outcome = run(self.maven().arg("test-compile"));
        ensure!(outcome.code == Some(0), "{commit} does not compile: {outcome}");
        Ok(())
    }

    fn go_to(&self, commit: &str) -> Result<()> {
        self.git(&["checkout", "--quiet", "--force", commit]);
        let pom = self.root.join("pom.xml");
        files::write(&pom, with_profile(&files::read(&pom), &self.variant.plugin())?);
        Ok(())
    }

    pub fn build(&self, log_name: &str) -> Result<Build> {
        let mut mvn = self.maven();
        mvn.args(["test", "-Pbenchmark", "-Dorg.slf4j.simpleLogger.showDateTime=true"]);
        // A commit that breaks a test is a change like any other.
        mvn.arg("-Dmaven.test.failure.ignore");
        if self.variant == Variant::Affected {
            mvn.arg("-Dfirsthand.affected");
        }
        if self.variant == Variant::Full {
            mvn.env(QUICK_START.name, QUICK_START.value);
        }
        let start = Instant::now();
        let outcome = run(&mut mvn);
        let seconds = start.elapsed().as_secs_f64();

        let log_file = self.logs.join(format!("{log_name}.log"));
        files::write(&log_file, outcome.to_string());
        let see_log = format!("see {}", log_file.display());
        let log = &outcome.stdout;
        ensure!(outcome.code == Some(0), "a build failed; {see_log}");
        let has_recorded = self.variant != Variant::Jacoco || log.contains("Analyzed bundle");
        ensure!(has_recorded, "JaCoCo recorded nothing, as when the POM has its own argLine; {see_log}");
        let mut test_seconds = 0.0;
        for plugin in ["surefire", "firsthand", "jacoco"] {
            test_seconds += maven_log::seconds_in_goals(log, plugin)?;
        }
        Ok(Build { seconds, test_seconds, test_classes: classes_run(log).len(), reason: reason(log).to_owned() })
    }

    pub fn report(&self) -> Result<Value> {
        self.json_of("report", &[])
    }

    /// Writes the report beside the log of the commit that was just built, and gives that file.
    pub fn keep_report(&self, commit: &str) -> Result<PathBuf> {
        let json = self.logs.join(format!("{commit}.json"));
        self.write_json("report", &[], &json)?;
        Ok(json)
    }

    /// What a command of ours says of this checkout's recording.
    pub fn json_of(&self, command: &str, arguments: &[&str]) -> Result<Value> {
        let json = self.logs.join(format!("{command}.json"));
        self.write_json(command, arguments, &json)?;
        Ok(files::read_json(&json))
    }

    fn write_json(&self, command: &str, arguments: &[&str], json: &Path) -> Result<()> {
        let mut firsthand = Command::new(Profile::release().cli());
        firsthand.current_dir(&self.root).args([command, "--data", DATA, "--json"]).arg(json).args(arguments);
        let outcome = run(&mut firsthand);
        ensure!(outcome.code == Some(0), "`firsthand {command}` failed: {outcome}");
        Ok(())
    }

    fn git(&self, arguments: &[&str]) -> String {
        run(Command::new("git").current_dir(&self.root).args(arguments)).success().stdout
    }
}

impl Variant {
    /// Each tool records and writes its HTML report.
    fn plugin(self) -> String {
        let (artifact, version, executions) = match self {
            Variant::Affected | Variant::Full => (
                "<groupId>dev.firsthand</groupId><artifactId>firsthand-maven-plugin</artifactId>",
                PLUGIN_VERSION,
                "<execution><goals><goal>record</goal></goals></execution>",
            ),
            Variant::Jacoco => (
                "<groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId>",
                jacoco::VERSION,
                "<execution><id>agent</id><goals><goal>prepare-agent</goal></goals>\
                 <configuration><append>false</append></configuration></execution>\
                 <execution><id>html</id><phase>test</phase><goals><goal>report</goal></goals></execution>",
            ),
        };
        format!("<plugin>{artifact}<version>{version}</version><executions>{executions}</executions></plugin>")
    }
}

/// The POM with one more profile, `benchmark`, which has the plugin.
fn with_profile(pom: &str, plugin: &str) -> Result<String> {
    let profile = format!("<profile><id>benchmark</id><build><plugins>{plugin}</plugins></build></profile>");
    let document = roxmltree::Document::parse(pom).context("cannot read pom.xml")?;
    let project = document.root_element();
    let profiles = project.children().find(|child| child.has_tag_name("profiles"));
    let (parent, addition) = match profiles {
        Some(profiles) => (profiles, profile),
        None => (project, format!("<profiles>{profile}</profiles>")),
    };
    let end = parent.last_child().context("pom.xml has an empty <profiles>; remove it")?.range().end;
    Ok(format!("{}{addition}{}", &pom[..end], &pom[end..]))
}

/// The top-level classes that Surefire says it ran, so that the count is not our own claim.
fn classes_run(log: &str) -> BTreeSet<&str> {
    let names = log.lines().filter_map(|line| line.split_once("[INFO] Running ")).map(|(_, name)| name.trim());
    let class_names = names.filter(|name| name.contains('.') && !name.contains(' '));
    class_names.filter_map(|name| name.split('$').next()).collect()
}

/// From the line that says how many test classes ran.
fn reason(log: &str) -> &str {
    let mut lines = log.lines().rev().filter(|line| line.contains("Firsthand: ") && line.contains("test class"));
    lines.find_map(|line| line.split_once("because ")).map_or("", |(_, reason)| reason.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_class_counts_with_the_class_around_it() {
        let log = "1 [INFO] Running a.ATest\n2 [INFO] Running a.ATest$Empty\n3 [INFO] Running when empty\n4 [INFO] Running a.BTest";
        assert_eq!(Vec::from_iter(classes_run(log)), ["a.ATest", "a.BTest"]);
    }

    #[test]
    fn the_reason_is_the_one_that_the_build_gives() {
        let log =
            "1 [INFO] Failed because of it\n2 [INFO] Firsthand: 1 of 3 test classes ran; most because Cart.add changed";
        assert_eq!(reason(log), "Cart.add changed");
    }

    #[test]
    fn the_profile_joins_those_that_a_pom_has() {
        let added = "<profile><id>benchmark</id><build><plugins>P</plugins></build></profile>";
        let with_one = with_profile("<project><profiles><profile/></profiles></project>", "P").unwrap();
        assert_eq!(with_one, format!("<project><profiles><profile/>{added}</profiles></project>"));
        let with_none = with_profile("<project><name/></project>", "P").unwrap();
        assert_eq!(with_none, format!("<project><name/><profiles>{added}</profiles></project>"));
    }
}
