//! `cargo xtask bench`: what recording and reporting cost, next to JaCoCo. Prints Markdown.

mod affected;
mod findings;
mod html;
mod maven_log;
mod measure;
mod modules;
mod mutation;
mod options;
mod scale;
mod subject;
mod targets;

use std::{fs, thread};

use anyhow::Result;
use firsthand_testkit::{Jdk, Profile, jacoco};

use self::measure::HEADINGS;
pub use self::options::Options;
use self::subject::{Agent, Measured};
use self::targets::{Targets, ratio};
use crate::suite::{Suite, generated, real};
use crate::table::Table;

const HOT: &str = "commons-math-hot";
const PARALLEL: &str = "commons-math-parallel";
const START_UP: &str = "start-up";
const HTML: &str = "html";
const SCALE: &str = "scale";
const MODULES: &str = "modules";
const MUTATION: &str = "mutation";
const VERDICTS: &str = "verdicts";
const AFFECTED: &str = "affected";
const FINDINGS: &str = "findings";

/// So many of the [`NAMES`] are those of suites, which run when none is named.
const SUITE_COUNT: usize = 6;
pub const NAMES: [&str; 13] = [
    "joda-time",
    "commons-collections",
    "commons-lang",
    HOT,
    PARALLEL,
    START_UP,
    HTML,
    SCALE,
    MODULES,
    MUTATION,
    VERDICTS,
    AFFECTED,
    FINDINGS,
];

/// Start-up is measured in milliseconds, so it needs more rounds, and they are cheap.
const START_UP_ROUNDS_FACTOR: usize = 5;

pub fn run(names: &[String], options: &Options) -> Result<()> {
    let rounds = options.rounds.get();
    let heap = options.heap.as_deref();
    let is_named = |name: &str| names.iter().any(|given| given == name);
    let mut suites = Vec::new();
    // Beside these two, the name of a suite chooses their subject.
    if !is_named(MUTATION) && !is_named(VERDICTS) {
        for name in NAMES[..SUITE_COUNT].iter().filter(|name| names.is_empty() || is_named(name)) {
            suites.push(suite(name)?.with_heap(heap));
        }
    }
    eprintln!("Building the release");
    Profile::release().natives();

    let mut subjects = Vec::new();
    for suite in &suites {
        let rounds = if suite.name == START_UP { rounds * START_UP_ROUNDS_FACTOR } else { rounds };
        subjects.push(subject::measure(suite, &[Agent::None, Agent::Jacoco, Agent::Firsthand], rounds)?);
    }

    println!(
        "{}, JDK {}, JaCoCo {}. Whole processes; medians (least–most) of {rounds} interleaved rounds, \
         {START_UP_ROUNDS_FACTOR} times as many for {START_UP}.\n",
        machine(),
        Jdk::current().feature(),
        jacoco::VERSION
    );
    let mut targets = Targets::new();
    if !subjects.is_empty() {
        print_runs(&subjects);
        compare(&subjects, &mut targets);
    }
    if is_named(HTML) {
        html::measure(rounds, &mut targets)?;
    }
    if is_named(SCALE) {
        scale::measure(heap, rounds, &mut targets)?;
    }
    if is_named(MODULES) {
        modules::measure(rounds, &mut targets)?;
    }
    if is_named(MUTATION) {
        mutation::measure(names, &mut targets)?;
    }
    if is_named(VERDICTS) {
        mutation::compare(names, &mut targets)?;
    }
    if is_named(AFFECTED) {
        affected::measure(options, &mut targets)?;
    }
    if is_named(FINDINGS) {
        findings::measure(options, &mut targets)?;
    }
    targets.finish()
}

fn suite(name: &str) -> Result<Suite> {
    match name {
        HOT => real::hot_math(name, 1),
        PARALLEL => real::hot_math(name, 4),
        START_UP => Ok(generated::start_up()),
        _ => real::suite(name),
    }
}

fn print_runs(subjects: &[Measured]) {
    let mut runs = Table::new(&[&["subject", "tests", "agent"][..], &HEADINGS, &["wall ÷ no agent"]].concat());
    let mut reports = Table::new(&["subject", "JaCoCo's XML report, s", "`report --json`, s", "our data, MB"]);
    for subject in subjects {
        let Measured { name, tests, plain, jacoco, firsthand, .. } = subject;
        for (agent, measured) in [("none", plain), ("JaCoCo", jacoco), ("Firsthand", firsthand)] {
            let slowdown = format!("{:.2}", measured.wall.median() / plain.wall.median());
            runs.row(
                [name.clone(), tests.to_string(), agent.into()].into_iter().chain(measured.cells()).chain([slowdown]),
            );
        }
        let theirs = subject.jacoco_report.wall.summary(3);
        let ours = subject.firsthand_report.wall.summary(3);
        reports.row([name.clone(), theirs, ours, format!("{:.2}", subject.data)]);
    }
    println!("{runs}\n{reports}");
}

fn compare(subjects: &[Measured], targets: &mut Targets) {
    let named = |name: &'static str| subjects.iter().filter(move |subject| subject.name == name);
    let sequential: Vec<_> =
        subjects.iter().filter(|subject| ![PARALLEL, START_UP].contains(&&*subject.name)).collect();
    let wall = |subject: &Measured| ratio(subject.firsthand.wall.median(), subject.jacoco.wall.median());
    let added = |subjects: &[&Measured]| {
        let ours = subjects.iter().map(|subject| subject.added(&subject.firsthand)).sum();
        ratio(ours, subjects.iter().map(|subject| subject.added(&subject.jacoco)).sum())
    };

    for subject in sequential.iter().copied().chain(named(START_UP)) {
        targets.add("wall time ÷ JaCoCo's", &subject.name, wall(subject), 1.0, None);
    }
    for subject in named(PARALLEL) {
        targets.add("wall time ÷ JaCoCo's", &subject.name, wall(subject), 1.3, Some(1.0));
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

fn machine() -> String {
    let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpuinfo.lines().find(|line| line.starts_with("model name")).and_then(|line| line.split_once(": "));
    let cores = thread::available_parallelism().map_or(1, usize::from);
    format!("{cores} cores of {}", model.map_or(std::env::consts::ARCH, |(_, model)| model))
}
