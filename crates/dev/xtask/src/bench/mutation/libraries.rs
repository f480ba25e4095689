//! The time and memory of both tools on one library.

use std::path::Path;
use std::process::Command;
use std::thread;

use anyhow::Result;
use firsthand_testkit::pit;

use super::subject::{OURS, Subject, TASK, THEIRS};
use super::usage::Usage;
use crate::bench::targets::{Targets, ratio};

/// The folder of the run that has a tenth of the mutants.
const TENTH: &str = "tenth";

/// Gives PIT's time ÷ ours.
pub fn measure(subject: &Subject, targets: &mut Targets) -> Result<f64> {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let suite = &subject.suite;
    let name = &suite.name;
    let timed = |run: &str, command: &mut Command, log: &Path| Usage::printed(&format!("{name}, {run}"), command, log);

    let folder = &suite.run_folder(TASK, OURS);
    let mut tests = suite.jvm(&[suite.firsthand_option(folder)], folder);
    let recording = timed("recording", &mut tests, &folder.join("tests.log"))?;
    let mut mutate = subject.mutate_command(folder, threads);
    let first = timed("`mutate`", &mut mutate, &folder.join("mutate.log"))?;
    let again = timed("`mutate` again", &mut mutate, &folder.join("again.log"))?;

    let folder = &suite.run_folder(TASK, TENTH);
    let mut shard = subject.mutate_command(folder, threads);
    shard.args(["--shard=1/10", "--fresh", "--history"]).arg(folder);
    let tenth = timed("one shard of ten", &mut shard, &folder.join("mutate.log"))?;

    let folder = &suite.run_folder(TASK, THEIRS);
    let mut pit = subject.pit_command(folder, threads);
    let theirs = timed(&format!("PIT {}", pit::VERSION), &mut pit, &folder.join("pit.log"))?;

    let our_mutants = subject.verdicts(OURS)?.len();
    let in_shard = subject.verdicts(TENTH)?.len();
    let their_mutants = subject.verdicts(THEIRS)?.len();
    let speedup = ratio(theirs.wall, recording.wall + first.wall);
    let memory = ratio(recording.memory.max(first.memory), theirs.memory);
    // A shard has whole methods, and so only about a tenth of the mutants.
    let growth = 10.0 * ratio(first.wall, tenth.wall) / ratio(our_mutants as f64, in_shard as f64);
    println!(
        "- {name}: PIT has {their_mutants} mutants, we {our_mutants} and the shard {in_shard}. PIT's time ÷ ours is \
         {speedup:.2}, our memory ÷ PIT's {memory:.2}, and ten times the mutants take {growth:.2} times as long.\n"
    );
    targets.add_at_least("PIT's time ÷ recording and `mutate`", name, speedup, 5.0, 10.0);
    targets.add("peak memory ÷ PIT's", name, memory, 1.5, Some(1.0));
    targets.add("time for ten times the mutants", name, growth, 11.0, None);
    targets.add("a rerun ÷ the first run", name, ratio(again.wall, first.wall), 0.05, None);
    Ok(speedup)
}
