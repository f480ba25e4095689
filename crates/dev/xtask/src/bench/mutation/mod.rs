//! `mutate` next to PIT: the time and memory of both, and whose verdict is right where they differ.

mod fresh_jvm;
mod subject;
mod usage;
mod verdicts;

use std::thread;

use anyhow::Result;
use firsthand_testkit::pit;

use self::subject::{Subject, TASK};
use self::usage::Usage;
use super::targets::{Targets, ratio};
use crate::table::Table;

/// Runs each tool once on each subject.
pub fn measure(names: &[String], targets: &mut Targets) -> Result<()> {
    let mut table = Table::new(&["subject", "run", "mutants", "wall, s", "CPU, s", "peak memory, MB"]);
    for subject in Subject::among(names)? {
        measure_subject(&subject, &mut table, targets)?;
    }
    println!("{table}");
    Ok(())
}

/// Holds the verdicts of the last [`measure`] against each other, and against fresh JVMs.
pub fn compare(names: &[String], targets: &mut Targets) -> Result<()> {
    verdicts::compare(&Subject::among(names)?, targets)
}

fn measure_subject(subject: &Subject, table: &mut Table, targets: &mut Targets) -> Result<()> {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let suite = &subject.suite;
    eprintln!("{}: Firsthand", suite.name);
    let folder = &suite.run_folder(TASK, "firsthand");
    let recording = Usage::of(&mut suite.jvm(&[suite.firsthand_option(folder)], folder), &folder.join("tests.log"))?;
    let mut mutate = subject.mutate_command(folder, threads);
    let first = Usage::of(&mut mutate, &folder.join("mutate.log"))?;
    let again = Usage::of(&mut mutate, &folder.join("again.log"))?;

    eprintln!("{}: PIT", suite.name);
    let folder = &suite.run_folder(TASK, "pit");
    let theirs = Usage::of(&mut subject.pit_command(folder, threads), &folder.join("pit.log"))?;

    let mut add_row = |run: &str, mutants: Option<usize>, usage: Usage| {
        let mutants = mutants.map(|count| count.to_string()).unwrap_or_default();
        table.row([suite.name.clone(), run.to_owned(), mutants].into_iter().chain(usage.cells()));
    };
    add_row(&format!("PIT {}", pit::VERSION), Some(subject.verdicts("pit")?.len()), theirs);
    add_row("recording", None, recording);
    add_row("`mutate`", Some(subject.verdicts("firsthand")?.len()), first);
    add_row("`mutate` again", None, again);

    let time = ratio(recording.wall + first.wall, theirs.wall);
    targets.add("recording and `mutate` ÷ PIT", &suite.name, time, 0.33, Some(0.1));
    let memory = ratio(recording.memory.max(first.memory), theirs.memory);
    targets.add("peak memory ÷ PIT's", &suite.name, memory, 1.5, None);
    targets.add("a rerun ÷ the first run", &suite.name, ratio(again.wall, first.wall), 0.05, None);
    Ok(())
}
