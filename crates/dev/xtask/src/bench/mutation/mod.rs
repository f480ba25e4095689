//! `mutate` next to PIT: the time and memory of both, and whose verdict is right where they differ.

mod pit;
mod tree;
mod truth;
mod verdicts;

use std::path::PathBuf;
use std::process::Command;
use std::thread;

use anyhow::Result;
use firsthand_testkit::{Profile, files};

use self::tree::Usage;
use super::targets::{Targets, ratio};
use crate::suite::{self, Suite, real};
use crate::table::Table;

/// The packages were chosen for having over 2,000 mutants in each suite, before either tool was timed on them.
const SUBJECTS: [(&str, &[&str]); 2] =
    [("joda-time", &["format", "field"]), ("commons-lang", &["text", "builder", "math"])];

struct Subject {
    suite: Suite,
    globs: Vec<String>,
}

impl Subject {
    /// Both, unless one is among the names.
    fn among(names: &[String]) -> Result<Vec<Self>> {
        let subject = |(name, packages): (&str, &[&str])| {
            let suite = real::suite(name)?;
            Ok(Self { globs: packages.iter().map(|it| format!("{}.{it}.*", suite.package)).collect(), suite })
        };
        let is_named = |(name, _): &(&str, &[&str])| names.iter().any(|given| given == name);
        SUBJECTS.into_iter().filter(|it| is_named(it) || !SUBJECTS.iter().any(is_named)).map(subject).collect()
    }

    /// Where one tool's last run has left its `mutations.xml`.
    fn folder(&self, tool: &str) -> PathBuf {
        files::target().join(TASK).join(&self.suite.name).join(tool)
    }
}

const TASK: &str = "mutation";

/// Runs each tool once on each subject.
pub fn measure(names: &[String], targets: &mut Targets) -> Result<()> {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let mut runs = Table::new(&["subject", "run", "mutants", "wall, s", "CPU, s", "peak memory, MB"]);
    for subject in Subject::among(names)? {
        let Subject { suite, globs } = &subject;
        eprintln!("{}: Firsthand", suite.name);
        let folder = suite.run_folder(TASK, "firsthand");
        let mut mutate = Command::new(Profile::release().cli());
        mutate.arg("mutate").arg("--data").arg(suite::data(&folder)).arg("--out").arg(&folder);
        mutate.arg("--json").arg(folder.join("mutate.json")).args(["--threads", &threads.to_string()]);
        mutate.args(globs.iter().flat_map(|glob| ["--class", glob]));
        let recording =
            Usage::of(&mut suite.jvm(&[suite.firsthand_option(&folder)], &folder), &folder.join("tests.log"))?;
        let first = Usage::of(&mut mutate, &folder.join("mutate.log"))?;
        let again = Usage::of(&mut mutate, &folder.join("again.log"))?;

        eprintln!("{}: PIT", suite.name);
        let folder = suite.run_folder(TASK, "pit");
        let theirs = Usage::of(&mut pit::command(&subject, &folder, threads), &folder.join("pit.log"))?;

        let count = |tool| Ok::<_, anyhow::Error>(pit::read(&subject.folder(tool))?.len().to_string());
        let rows = [
            (format!("PIT {}", pit::VERSION), count("pit")?, theirs),
            ("recording".to_owned(), String::new(), recording),
            ("`mutate`".to_owned(), count("firsthand")?, first),
            ("`mutate` again".to_owned(), String::new(), again),
        ];
        for (run, mutants, Usage { wall, cpu, memory }) in rows {
            runs.row([
                suite.name.clone(),
                run,
                mutants,
                format!("{wall:.1}"),
                format!("{cpu:.0}"),
                format!("{memory:.0}"),
            ]);
        }
        let time = ratio(recording.wall + first.wall, theirs.wall);
        targets.add("recording and `mutate` ÷ PIT", &suite.name, time, 0.33, Some(0.1));
        let memory = ratio(recording.memory.max(first.memory), theirs.memory);
        targets.add("peak memory ÷ PIT's", &suite.name, memory, 1.5, None);
        targets.add("a rerun ÷ the first run", &suite.name, ratio(again.wall, first.wall), 0.05, None);
    }
    println!("{runs}");
    Ok(())
}

/// Holds the verdicts of the last [`measure`] against each other, and against fresh JVMs.
pub fn compare(names: &[String], targets: &mut Targets) -> Result<()> {
    verdicts::compare(&Subject::among(names)?, targets)
}
