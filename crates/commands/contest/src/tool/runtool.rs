//! The harness's side of the contest's `runtool` protocol, which has one item on each line.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use firsthand_worker::Program;

use super::task::Task;

pub const READY: &str = "READY";

/// For a tool to answer `BENCHMARK`, which is not counted against it.
const SET_UP_TIME: Duration = Duration::from_secs(300);
const MAX_CLASS_PATH_ENTRIES: usize = 10_000;

/// Gives the class path that the tool's tests need, or `None` if the tool does not get ready.
pub fn set_up(program: &mut Program, task: &Task<'_>) -> Option<Vec<PathBuf>> {
    let deadline = Instant::now() + SET_UP_TIME;
    let class_path = task.class_path();
    program.say("BENCHMARK");
    program.say(&task.source_root().to_string_lossy());
    program.say(&task.class_root.to_string_lossy());
    program.say(&class_path.len().to_string());
    for entry in class_path {
        program.say(&entry.to_string_lossy());
    }
    // The number of subjects: a tool is started anew for each run.
    program.say("1");

    let mut needed = Vec::new();
    loop {
        match program.line(deadline).ok()?.as_str() {
            READY => return Some(needed),
            "CLASSPATH" => needed.extend(read_class_path(program, task, deadline)?),
            _ => {}
        }
    }
}

/// The tool answers with [`READY`] once it has written them.
pub fn ask_for_tests(program: &mut Program, task: &Task<'_>) {
    program.say(&task.budget_seconds().to_string());
    program.say(task.subject);
}

/// A relative entry is in the tool's working folder, or else beside the configuration.
fn read_class_path(program: &mut Program, task: &Task<'_>, deadline: Instant) -> Option<Vec<PathBuf>> {
    let count: usize = program.line(deadline).ok()?.parse().ok()?;
    if count > MAX_CLASS_PATH_ENTRIES {
        return None;
    }
    let mut entries = Vec::new();
    for _ in 0..count {
        let entry = program.line(deadline).ok()?;
        let in_working_folder = task.folder.join(&entry);
        entries.push(if in_working_folder.exists() { in_working_folder } else { task.config_folder.join(entry) });
    }
    Some(entries)
}
