//! `cargo xtask bench`: what recording and reporting cost, next to JaCoCo. Prints Markdown.

mod affected;
mod findings;
mod html;
mod maven_log;
mod measure;
mod modules;
mod mutation;
mod options;
mod recording;
mod scale;
mod subject;
mod surefire;
mod targets;

use std::{fs, thread};

use anyhow::Result;
use firsthand_testkit::{Jdk, Profile, jacoco};

pub use self::options::Options;
use self::recording::{HOT, PARALLEL, START_UP, START_UP_ROUNDS_FACTOR, SUITES};
use self::targets::Targets;

const HTML: &str = "html";
const SCALE: &str = "scale";
const MODULES: &str = "modules";
const MUTATION: &str = "mutation";
const VERDICTS: &str = "verdicts";
const MATH: &str = "commons-math";
const AFFECTED: &str = "affected";
const FINDINGS: &str = "findings";

pub const NAMES: [&str; 15] = [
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
    MATH,
    mutation::PROJECTS,
    AFFECTED,
    FINDINGS,
];

pub fn run(names: &[String], options: &Options) -> Result<()> {
    let rounds = options.rounds.get();
    let heap = options.heap.as_deref();
    let is_named = |name: &str| names.iter().any(|given| given == name);
    let mut suites = Vec::new();
    // Beside these two, the name of a suite chooses their subject.
    if !is_named(MUTATION) && !is_named(VERDICTS) {
        anyhow::ensure!(!is_named(MATH) && !is_named(mutation::PROJECTS), "name `{MUTATION}` beside that subject");
        for name in SUITES.iter().filter(|name| names.is_empty() || is_named(name)) {
            suites.push(recording::suite(name)?.with_heap(heap));
        }
    }
    // Beside any other name, the projects are the subjects of that benchmark.
    let is_only_recording = names.iter().all(|name| SUITES.contains(&name.as_str()));
    let projects = if is_only_recording { recording::projects(options)? } else { Vec::new() };
    eprintln!("Building the release");
    Profile::release().natives();

    let subjects = recording::measure(&suites, &projects, rounds)?;

    println!(
        "{}, JDK {}, JaCoCo {}. Whole processes; medians (least–most) of {rounds} interleaved rounds, \
         {START_UP_ROUNDS_FACTOR} times as many for {START_UP}.\n",
        machine(),
        Jdk::current().feature(),
        jacoco::VERSION
    );
    let mut targets = Targets::new();
    if !subjects.is_empty() {
        recording::print_runs(&subjects);
        recording::compare(&subjects, &mut targets);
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
        mutation::measure(names, options, &mut targets)?;
    }
    if is_named(VERDICTS) {
        mutation::compare(names, options, &mut targets);
    }
    if is_named(AFFECTED) {
        affected::measure(options, &mut targets)?;
    }
    if is_named(FINDINGS) {
        findings::measure(options, &mut targets)?;
    }
    targets.finish()
}

fn machine() -> String {
    let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpuinfo.lines().find(|line| line.starts_with("model name")).and_then(|line| line.split_once(": "));
    let cores = thread::available_parallelism().map_or(1, usize::from);
    format!("{cores} cores of {}", model.map_or(std::env::consts::ARCH, |(_, model)| model))
}
