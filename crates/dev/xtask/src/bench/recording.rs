//! What recording and reporting cost on each subject, next to JaCoCo and to no agent.

use anyhow::Result;

use super::measure::{HEADINGS, Runs};
use super::options::{Options, name_of};
use super::subject::{self, Agent, Measured};
use super::surefire;
use super::targets::{Targets, ratio};
use crate::suite::{Suite, generated, maven_project, real};
use crate::table::{Table, median};

pub const HOT: &str = "commons-math-hot";
pub const PARALLEL: &str = "commons-math-parallel";
pub const START_UP: &str = "start-up";
/// They run when no benchmark is named.
pub const SUITES: [&str; 6] = ["joda-time", "commons-collections", "commons-lang", HOT, PARALLEL, START_UP];

/// Start-up is measured in milliseconds, so it needs more rounds, and they are cheap.
pub const START_UP_ROUNDS_FACTOR: usize = 5;

const AGENTS: [Agent; 3] = [Agent::None, Agent::Jacoco, Agent::Firsthand];

/// The projects go first, so that a wrong one fails early.
pub fn measure(suites: &[Suite], projects: &[Suite], rounds: usize) -> Result<Vec<Measured>> {
    let mut subjects = Vec::new();
    for project in projects {
        subjects.push(subject::measure_with(surefire::run_tests, project, &AGENTS, rounds)?);
    }
    for suite in suites {
        let rounds = if suite.name == START_UP { rounds * START_UP_ROUNDS_FACTOR } else { rounds };
        subjects.push(subject::measure(suite, &AGENTS, rounds)?);
    }
    Ok(subjects)
}

/// Those of `--project`.
pub fn projects(options: &Options) -> Result<Vec<Suite>> {
    let mut projects = Vec::new();
    for folder in &options.project {
        projects.push(maven_project::compiled(&name_of(folder), folder)?.with_heap(options.heap.as_deref()));
    }
    Ok(projects)
}

/// One of [`SUITES`].
pub fn suite(name: &str) -> Result<Suite> {
    match name {
        HOT => real::hot_math(name, 1),
        PARALLEL => real::hot_math(name, 4),
        START_UP => Ok(generated::start_up()),
        _ => real::suite(name),
    }
}

pub fn print_runs(subjects: &[Measured]) {
    let mut runs = Table::new(&[&["subject", "tests", "agent"][..], &HEADINGS, &["wall ÷ no agent"]].concat());
    let mut ratios = Table::new(&["subject", "wall ÷ JaCoCo's", "CPU ÷ JaCoCo's", "wall ÷ no agent", "CPU ÷ no agent"]);
    let mut reports = Table::new(&["subject", "JaCoCo's XML report, s", "`report --json`, s", "our data, MB"]);
    for subject in subjects {
        let Measured { name, tests, plain, jacoco, firsthand, .. } = subject;
        for (agent, measured) in [("none", plain), ("JaCoCo", jacoco), ("Firsthand", firsthand)] {
            let slowdown = format!("{:.2}", measured.wall.median() / plain.wall.median());
            runs.row(
                [name.clone(), tests.to_string(), agent.into()].into_iter().chain(measured.cells()).chain([slowdown]),
            );
        }
        let against = |other: &Runs| {
            let wall = ratio(firsthand.wall.median(), other.wall.median());
            let cpu = ratio(firsthand.cpu.median(), other.cpu.median());
            [format!("{wall:.2}"), format!("{cpu:.2}")]
        };
        ratios.row([name.clone()].into_iter().chain(against(jacoco)).chain(against(plain)));
        let theirs = subject.jacoco_report.wall.summary(3);
        let ours = subject.firsthand_report.wall.summary(3);
        reports.row([name.clone(), theirs, ours, format!("{:.2}", subject.data)]);
    }
    println!("{runs}\n{ratios}\n{reports}");
}

pub fn compare(subjects: &[Measured], targets: &mut Targets) {
    let named = |name: &'static str| subjects.iter().filter(move |subject| subject.name == name);
    let is_sequential_library = |name: &str| SUITES.contains(&name) && ![PARALLEL, START_UP].contains(&name);
    let sequential: Vec<_> = subjects.iter().filter(|subject| is_sequential_library(&subject.name)).collect();
    let wall = |subject: &Measured| ratio(subject.firsthand.wall.median(), subject.jacoco.wall.median());
    let added = |subjects: &[&Measured]| {
        let ours = subjects.iter().map(|subject| subject.added(&subject.firsthand)).sum();
        ratio(ours, subjects.iter().map(|subject| subject.added(&subject.jacoco)).sum())
    };

    for subject in subjects {
        targets.add("wall time ÷ JaCoCo's", &subject.name, wall(subject), 1.0, None);
    }
    // With its one test, start-up says nothing of what recording costs.
    let with_tests = subjects.iter().filter(|subject| subject.name != START_UP);
    let slowdowns: Vec<_> =
        with_tests.map(|subject| ratio(subject.firsthand.wall.median(), subject.plain.wall.median())).collect();
    if !slowdowns.is_empty() {
        let which = format!("median of {} subjects", slowdowns.len());
        targets.add("wall time ÷ no agent", &which, median(slowdowns), 1.1, Some(1.05));
    }
    if !sequential.is_empty() {
        let which = format!("{} sequential suites", sequential.len());
        targets.add("time we add ÷ time JaCoCo adds", &which, added(&sequential), 0.5, Some(0.2));
    }
    for subject in named(START_UP) {
        targets.add("time we add ÷ time JaCoCo adds", &subject.name, added(&[subject]), 0.33, Some(0.1));
    }
    for subject in subjects {
        let memory = ratio(subject.firsthand.memory.median(), subject.jacoco.memory.median());
        targets.add("peak memory ÷ JaCoCo's", &subject.name, memory, 1.1, Some(1.0));
    }
    for subject in &sequential {
        let report = ratio(subject.firsthand_report.wall.median(), subject.jacoco_report.wall.median());
        targets.add("report time ÷ JaCoCo's", &subject.name, report, 0.2, Some(0.1));
    }
    for subject in named("commons-collections") {
        targets.add("run data, MB", &subject.name, subject.data, 20.0, Some(5.0));
    }
}
