//! `firsthand plugin`: all that the Maven and Gradle plugins leave to us.
//!
//! A plugin describes its build in one line of JSON, and relays the reply. Which data is kept, when a report is due,
//! whether a gate may judge and which options a command gets is decided here, once for both.

mod build;
mod carried;
mod choices;
mod command_line;
mod commands;
mod data;
mod exec_files;
mod folders;
mod gate;
mod goals;
mod gradle;
mod gradle_jvm;
mod gradle_left_out;
mod maven;
mod maven_selection;
mod narrowing;
pub mod parameters;
mod protocol;
mod recording;
mod report;
mod set_aside;
mod settings;
mod spelling;
mod suite;
mod test_jvm;

use firsthand_worker::Result;

use self::build::Build;
pub use self::command_line::{Captured, CommandLine};
pub use self::protocol::{Reply, Request};
use self::protocol::{Step, Tool};

pub fn run(mut request: Request, command_line: CommandLine) -> Result<Reply> {
    let mut reply = Reply { memory: request.memory.clone(), ..Reply::default() };
    firsthand_project::private_digest::provide_key(&request.root);
    complete(&mut request, &mut reply);
    if reply.missing_artifacts.is_empty() {
        answer(&request, command_line, &mut reply)?;
    }
    Ok(reply)
}

/// Works out what the build tool does by its own rules, from what the plugin has read.
fn complete(request: &mut Request, reply: &mut Reply) {
    if request.tool == Tool::Maven {
        return maven::complete(request, &mut reply.missing_artifacts);
    }
    let of_modules = request.modules.iter_mut().flat_map(|module| &mut module.runs);
    for run in of_modules.chain(request.step.run_mut()) {
        run.name = gradle::run_name(&run.name);
        if let Some(jvm) = &mut run.jvm {
            gradle_jvm::complete(jvm);
        }
    }
}

/// An error means that the step could not be taken at all. A build that must fail gets [`Reply::failure`].
fn answer(request: &Request, command_line: CommandLine, reply: &mut Reply) -> Result<()> {
    let reads_settings = matches!(request.step, Step::Configure | Step::Goal(_));
    if let Some(mistake) = spelling::check(&request.modules).err().filter(|_| reads_settings) {
        reply.fail(format!("Firsthand: {mistake}"));
        return Ok(());
    }
    let build = Build::new(request, command_line)?;
    match (&request.step, request.tool) {
        (Step::Configure, _) => reply.holds_publishing = maven::holds_publishing(&build),
        (Step::Start { run }, Tool::Maven) => maven::start(&build, run, reply),
        (Step::Start { run }, Tool::Gradle) => gradle::start(&build, run, reply)?,
        (Step::Finish { run }, Tool::Maven) => maven::finish(&build, run, reply),
        (Step::Finish { run }, Tool::Gradle) => gradle::finish(&build, run, reply)?,
        (Step::Restore, _) => maven::restore(&build, reply),
        (Step::Abort { has_skipped_modules }, _) => maven::abort(&build, *has_skipped_modules, reply)?,
        (Step::Goal(goal), _) => goals::run(&build, goal, reply)?,
    }
    Ok(())
}
