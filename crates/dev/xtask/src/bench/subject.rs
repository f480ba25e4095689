//! Measuring one suite without an agent, under JaCoCo and under Firsthand.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::measure::{Runs, megabytes_in};
use crate::suite::{self, Suite};

#[derive(Debug, Default)]
pub struct Measured {
    pub name: String,
    pub tests: usize,
    pub plain: Runs,
    pub jacoco: Runs,
    pub firsthand: Runs,
    pub jacoco_report: Runs,
    pub firsthand_report: Runs,
    /// Megabytes in the data folder after the last run.
    pub data: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Agent {
    None,
    Jacoco,
    Firsthand,
}

/// Runs the suite once with these JVM options and its files in the folder, adds that run, and counts the tests that ran.
pub type RunTests = fn(&Suite, &[String], &Path, &mut Runs) -> Result<usize>;

/// Measures the suite in one JVM with our own launcher.
pub fn measure(suite: &Suite, agents: &[Agent], rounds: usize) -> Result<Measured> {
    measure_with(run_in_one_jvm, suite, agents, rounds)
}

fn run_in_one_jvm(suite: &Suite, options: &[String], folder: &Path, runs: &mut Runs) -> Result<usize> {
    runs.add(&mut suite.jvm(options, folder), &folder.join("tests.log"))?;
    Ok(suite::outcomes(folder).len())
}

/// Each round runs all `agents`, starting one further on, so that a drift of the machine favours none of them.
pub fn measure_with(run_tests: RunTests, suite: &Suite, agents: &[Agent], rounds: usize) -> Result<Measured> {
    let mut measured = Measured { name: suite.name.clone(), ..Measured::default() };
    for round in 0..rounds {
        eprintln!("{}: round {} of {rounds}", suite.name, round + 1);
        for &agent in agents.iter().cycle().skip(round).take(agents.len()) {
            measured.run(run_tests, suite, agent)?;
        }
    }
    Ok(measured)
}

impl Measured {
    fn run(&mut self, run_tests: RunTests, suite: &Suite, agent: Agent) -> Result<()> {
        let folder = &suite.run_folder("bench", &format!("{agent:?}").to_lowercase());
        let report_log = &folder.join("report.log");
        let tests = match agent {
            Agent::None => run_tests(suite, &[], folder, &mut self.plain)?,
            Agent::Jacoco => {
                let tests = run_tests(suite, &[suite.jacoco_option(folder)], folder, &mut self.jacoco)?;
                let has_recorded = folder.join("jacoco.exec").exists();
                ensure!(has_recorded, "JaCoCo recorded nothing of {}, as when a POM has its own argLine", suite.name);
                self.jacoco_report.add(&mut suite.jacoco_report(folder), report_log)?;
                tests
            }
            Agent::Firsthand => {
                let tests = run_tests(suite, &[suite.firsthand_option(folder)], folder, &mut self.firsthand)?;
                self.data = megabytes_in(&suite::data(folder))?;
                self.firsthand_report.add(&mut suite.firsthand_report(folder), report_log)?;
                tests
            }
        };
        ensure!(
            self.tests == 0 || self.tests == tests,
            "{tests} tests ran in {}, not {}",
            folder.display(),
            self.tests
        );
        self.tests = tests;
        if agent == Agent::Firsthand {
            // An agent that gave up would be fast.
            let recorded = recorded_tests(&folder.join("report.json"))?;
            ensure!(recorded == tests, "{recorded} of {tests} tests were recorded in {}", folder.display());
        }
        Ok(())
    }

    /// The seconds that `runs` take longer than those without an agent.
    pub fn added(&self, runs: &Runs) -> f64 {
        runs.wall.median() - self.plain.wall.median()
    }
}

/// Streams the report: a child's peak memory starts at that of its parent, so ours has to stay small.
fn recorded_tests(report: &Path) -> Result<usize> {
    #[derive(Deserialize)]
    struct Report {
        tests: Tests,
    }
    #[derive(Deserialize)]
    struct Tests {
        count: usize,
    }
    Ok(serde_json::from_reader::<_, Report>(BufReader::new(File::open(report)?))?.tests.count)
}
