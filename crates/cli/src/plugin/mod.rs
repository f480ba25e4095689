//! `firsthand plugin`: all that the Maven and Gradle plugins leave to us.
//!
//! A plugin describes its build in one line of JSON, and relays the reply. Which data is kept, when a report is due,
//! whether a gate may judge and which options a command gets is decided here, once for both.

mod exec_files;
mod gate;
mod goals;
mod gradle;
mod gradle_jvm;
mod maven;
mod parameters;
mod protocol;
mod report;
mod settings;
mod spelling;
mod subject;
mod suite;
mod test_jvm;

use std::io::{self, BufRead, Read};
use std::thread;

use self::protocol::{Reply, Request, Step, Tool};
use self::subject::Subject;
use crate::output;
use firsthand_worker::{Error, Result};

const MAX_REQUEST_BYTES: u64 = 256 << 20;

pub fn run() -> Result<()> {
    let mut request = read_request()?;
    // The plugin keeps the pipe open. The system closes it however the build tool ends, so that is when we end too.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        firsthand_worker::end_workers_and_exit();
    });
    let mut reply = Reply { memory: request.memory.clone(), ..Reply::default() };
    complete(&mut request, &mut reply);
    if reply.missing_artifacts.is_empty() {
        answer(&request, &mut reply)?;
    }
    output::write("-".as_ref(), |out| Ok(serde_json::to_writer(out, &reply)?))
}

fn read_request() -> Result<Request> {
    let mut line = String::new();
    let mut input = io::stdin().lock().take(MAX_REQUEST_BYTES);
    input.read_line(&mut line).map_err(Error::io("read a request from", "standard input".as_ref()))?;
    serde_json::from_str(&line).map_err(|cause| {
        // The cause itself may quote a value, which may be secret.
        Error::Input(format!(
            "cannot read the plugin's request at column {}; if you set firsthand.natives, build those files from the \
             same release as the plugin",
            cause.column()
        ))
    })
}

/// Works out what the build tool does by its own rules, from what the plugin has read.
fn complete(request: &mut Request, reply: &mut Reply) {
    if request.tool == Tool::Maven {
        return maven::complete(request, &mut reply.missing_artifacts);
    }
    let of_modules = request.modules.iter_mut().flat_map(|module| &mut module.runs);
    for run in of_modules.chain(request.step.run_mut()) {
        run.name = gradle::run_name(&run.name);
        run.jvm.iter_mut().for_each(gradle_jvm::complete);
    }
}

/// An error means that the step could not be taken at all. A build that must fail gets [`Reply::failure`].
fn answer(request: &Request, reply: &mut Reply) -> Result<()> {
    let reads_settings = matches!(request.step, Step::Configure | Step::Goal(_));
    if let Some(mistake) = spelling::check(&request.modules).err().filter(|_| reads_settings) {
        reply.fail(format!("Firsthand: {mistake}"));
        return Ok(());
    }
    let subject = Subject::new(request)?;
    match (&request.step, request.tool) {
        (Step::Configure, _) => reply.holds_publishing = maven::holds_publishing(&subject),
        (Step::Start { run }, Tool::Maven) => maven::start(&subject, run, reply),
        (Step::Start { run }, Tool::Gradle) => gradle::start(&subject, run, reply)?,
        (Step::Finish { run }, Tool::Maven) => maven::finish(&subject, run, reply),
        (Step::Finish { run }, Tool::Gradle) => gradle::finish(&subject, run)?,
        (Step::Restore, _) => maven::restore(&subject, reply),
        (Step::Abort { has_skipped_modules }, _) => maven::abort(&subject, *has_skipped_modules, reply)?,
        (Step::Goal(goal), _) => goals::run(&subject, goal, reply)?,
    }
    Ok(())
}
