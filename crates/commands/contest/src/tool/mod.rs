//! Runs one tool on one subject: as a plain command, or through the contest's `runtool` protocol.

mod runtool;
mod task;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use firsthand_project::io_error;
use firsthand_worker::{Error, Program, Result, Silence};

pub use self::task::Task;
use crate::config::{Tool, ToolKind};

/// A tool that fails on a subject has just written no tests. One that cannot even start is an error.
pub fn execute(tool: &Tool, task: &Task<'_>) -> Result<ToolOutput> {
    let tests = task.tests_folder();
    if task.folder.exists() {
        fs::remove_dir_all(task.folder).map_err(io_error("remove", task.folder))?;
    }
    fs::create_dir_all(&tests).map_err(io_error("create", &tests))?;
    let mut program = Program::start(&mut command(tool, task)?, &task.folder.join("log"))
        .map_err(|cause| tool_error(tool, "cannot start", &cause.to_string()))?;

    let speaks_runtool = !matches!(tool.kind, ToolKind::Command(_));
    let mut class_path = tool.class_path.clone();
    if speaks_runtool {
        let Some(entries) = runtool::set_up(&mut program, task) else {
            return Err(tool_error(tool, "did not answer BENCHMARK with READY", &program.log_tail()));
        };
        class_path.extend(entries);
        runtool::ask_for_tests(&mut program, task);
    } else {
        program.say_no_more();
    }

    let start = Instant::now();
    let is_stopped = loop {
        match program.line(start + 2 * task.budget) {
            Ok(line) if speaks_runtool && line == runtool::READY => break false,
            Ok(_) => {}
            Err(silence) => break silence == Silence::Late,
        }
    };
    let time = start.elapsed();
    let wrote_nothing = fs::read_dir(&tests).is_ok_and(|mut entries| entries.next().is_none());
    Ok(ToolOutput { tests, time, is_stopped, has_failed: wrote_nothing && program.has_failed(), class_path })
}

#[derive(Debug)]
pub struct ToolOutput {
    /// The folder of their sources.
    pub tests: PathBuf,
    pub time: Duration,
    /// Whether it was stopped at twice the budget.
    pub is_stopped: bool,
    /// Whether it has ended with an error, and without any file.
    pub has_failed: bool,
    /// What the tests need beyond the project's class path.
    pub class_path: Vec<PathBuf>,
}

fn command(tool: &Tool, task: &Task<'_>) -> Result<Command> {
    let mut command = match &tool.kind {
        ToolKind::Guided | ToolKind::Random => builtin_command(task)?,
        ToolKind::Command(words) | ToolKind::Runtool(words) => configured_command(words, task),
    };
    if tool.kind == ToolKind::Random {
        command.arg("--random");
    }
    command.current_dir(task.folder);
    Ok(command)
}

/// `firsthand runtool`.
fn builtin_command(task: &Task<'_>) -> Result<Command> {
    let firsthand = std::env::current_exe().map_err(Error::io("locate", "firsthand".as_ref()))?;
    let mut command = Command::new(firsthand);
    command.arg("runtool").arg(format!("--agent={}", task.agent.display()));
    if let Some(java) = &task.project.java {
        command.arg(format!("--java={}", java.display()));
    }
    if let Some(release) = task.project.release {
        command.arg(format!("--release={release}"));
    }
    command.arg(format!("--seed={}", task.seed));
    Ok(command)
}

/// A bare name is looked up on the `PATH`, and a path starts from the configuration's folder.
fn configured_command(words: &[String], task: &Task<'_>) -> Command {
    let words: Vec<String> = words.iter().map(|word| task.fill_placeholders(word)).collect();
    let program = Path::new(&words[0]);
    let is_path = program.components().count() > 1;
    let mut command = Command::new(if is_path { task.config_folder.join(program) } else { program.to_owned() });
    command.args(&words[1..]);
    command
}

fn tool_error(tool: &Tool, fault: &str, said: &str) -> Error {
    let name = &tool.name;
    Error::Input(format!("the generator {name} {fault}; mend its entry, and run again to resume. It said:\n{said}"))
}
