//! Gradle's test tasks.
//!
//! The tests record into the data folder, which is no output of theirs: it has to outlive a run of some tests, and its
//! description holds this machine's paths, which must not reach a shared build cache. Their output is a copy of the run
//! files alone. If Gradle reuses that output, the run is described anew and the files are copied back. It never reuses
//! that of a task which ran only some of its tests.

use std::fs;
use std::path::Path;

use firsthand_affected::Tally;
use firsthand_project::{Project, RunFolder};
use firsthand_worker::{Error, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::build::Build;
use crate::folders::holds_code;
use crate::gradle_left_out::{carry_unit_tests, set_earlier_runs_aside, what_is_missing};
use crate::protocol::{Goal, Module, Outcome, Reply, TestRun};
use crate::recording::Recording;
use crate::suite::{Skipping, Suite};
use crate::{carried, choices, data, exec_files, gate, report, set_aside};

/// In a task's output, so that a later build does not take it for that of a task without tests. The plugin writes it.
const FAULT_FILE: &str = "fault.txt";
/// Likewise, if a failure that the build ignores has ended the tests.
const STOPPED_FILE: &str = "stopped.txt";
const STOPPED: &str = "a failure ended the tests early";

impl TestRun {
    pub fn is_scheduled(&self) -> bool {
        self.outcome != Outcome::Unscheduled
    }
}

/// `loans.test` for the task `:loans:test`, in letters that can name a folder anywhere.
pub fn run_name(task_path: &str) -> String {
    let name = task_path.trim_start_matches(':').replace(':', ".");
    let is_odd = |letter: char| !letter.is_ascii_alphanumeric() && !"_.-".contains(letter);
    if name.contains(is_odd) || name.starts_with('.') {
        format!("_{}-{:08x}", name.replace(is_odd, "_"), xxh3_64(name.as_bytes()) as u32)
    } else {
        name
    }
}

pub fn start(build: &Build<'_>, run: &TestRun, reply: &mut Reply) -> Result<()> {
    let module = build.current();
    note_start(build, module, run)?;
    let started = recording(build, module, run).start(reply)?;
    reply.jvm_option = Some(started.jvm_option);
    reply.excludes = started.unaffected;
    Ok(())
}

/// The tests have passed, or their failures are ignored.
pub fn finish(build: &Build<'_>, run: &TestRun, reply: &mut Reply) -> Result<()> {
    let data = build.current().data();
    recording(build, build.current(), run).finish(reply)?;
    if !data.run(&run.name).has_fresh_run_files() && run.has_written_results() {
        let task = &run.label;
        return Err(Error::Input(format!("the tests of {task} left no recording; their standard error may say why")));
    }
    let Some(output) = &run.output else { return Ok(()) };
    data.run(&run.name).copy_run_files_to(&RunFolder::at(output))?;
    let note = output.join(STOPPED_FILE);
    if run.has_stopped_early() { fs::write(&note, STOPPED).map_err(Error::io("write", &note)) } else { Ok(()) }
}

/// Brings the data folders up to date with this build's test tasks. Doing so twice is harmless. With `for_rules`, all
/// tests of `check` are needed, and all from this build.
pub fn suite(build: &Build<'_>, for_rules: bool, reply: &mut Reply) -> Result<Suite> {
    let runs = || build.members.iter().flat_map(|module| &module.runs).filter(|run| run.is_scheduled());
    let has_tests = runs().any(|run| run.outcome != Outcome::Skipped || run.output.is_some());
    let mut suite = Suite { is_expected: has_tests || for_rules, ..Suite::default() };
    for module in &build.members {
        for run in module.runs.iter().filter(|run| run.is_scheduled()) {
            collect(build, module, run, &mut suite, reply)?;
        }
    }
    // Unit tests start over, as runs of earlier builds may be out of date. Other tests add to them.
    let starts_over = for_rules || runs().any(|run| run.is_unit && run.output.is_some());
    let takes_part = build.has_shards() || has_tests && build.settings().is_on("recordPartial");
    let mut carried_runs = Vec::new();
    if !has_tests {
        carried::restore_from_history(build, reply)?;
    } else if suite.partial.is_none() && !takes_part && starts_over && !suite.has_failed {
        carried_runs = carry_unit_tests(build, &mut suite)?;
    }
    if suite.partial.is_none() && !takes_part {
        suite.partial = what_is_missing(build, &carried_runs, starts_over, for_rules);
    }
    if if has_tests { starts_over && suite.partial.is_none() } else { !build.counts_own_runs() } {
        set_earlier_runs_aside(build, &carried_runs)?;
    }
    suite.is_incomplete = suite.partial.is_some() || suite.fault.is_some() || suite.has_failed;
    Ok(suite)
}

/// It follows every test task, and by itself reports on what was last recorded.
pub fn report(build: &Build<'_>, goal: &Goal, suite: &Suite, reply: &mut Reply) -> Result<()> {
    let follows_tests = suite.is_expected || suite.skipping != Skipping::None && !goal.is_asked;
    if follows_tests && !is_report_possible(build, goal, suite, reply)? {
        return Ok(());
    }
    suite.tell_selection(build, "", reply);
    let has_gate = goal.gate_follows && gate::has_rules(build);
    if let Some(why) = build.uncounted_code().filter(|_| !has_gate) {
        reply.warn(&why);
    }
    if !build.has_code() {
        reply.note("nothing to report, as there is no code");
        return Ok(());
    }
    data::require_data(build)?;
    for module in build.members.iter().filter(|module| module.has_code() && !holds_code(&module.classes)) {
        reply.warn(&format!("{} is left out, as it is not compiled; run `gradle classes`", module.label));
    }
    if has_gate && suite.is_report_due(reply) {
        // The gate fits it on one screen with its verdict.
        reply.held_report = report::write(build, suite, reply);
        reply.memory.is_report_held = true;
    } else {
        report::print(build, suite, reply);
    }
    Ok(())
}

/// Says why not.
fn is_report_possible(build: &Build<'_>, goal: &Goal, suite: &Suite, reply: &mut Reply) -> Result<bool> {
    let unwritten = report::unwritten(build);
    if let Some(why) = &suite.partial {
        reply.note(&format!("{why}, so there is no report; the last one is kept{unwritten}"));
        return Ok(false);
    }
    report::delete_files(build)?;
    if suite.has_failed && !goal.is_asked {
        suite.tell_selection(build, "", reply);
        let advice = if suite.recorded > 0 { "; `gradle firsthandReport` shows what was recorded" } else { "" };
        reply.note(&format!("no report, as the build failed{advice}{unwritten}"));
    } else if let Some(why) = &suite.fault {
        reply.warn(&format!("not recording: {why}{unwritten}"));
    } else if suite.recorded == 0 {
        let why = match suite.skipping {
            Skipping::None if build.has_code() => "no tests ran",
            Skipping::None => "there is no code",
            _ => "tests are skipped",
        };
        reply.note(&format!("nothing to record, as {why}{unwritten}"));
    } else {
        return Ok(true);
    }
    Ok(false)
}

fn recording<'r>(build: &'r Build<'r>, module: &'r Module, run: &'r TestRun) -> Recording<'r> {
    Recording { build, module, run, limit: run.limit.as_ref() }
}

fn note_start(build: &Build<'_>, module: &Module, run: &TestRun) -> Result<()> {
    let data = module.data();
    data.claim(&module.directory)?;
    if run.is_unit || !data.has_runs() {
        exec_files::note_start(module, build.request.started_unix_millis)?;
    }
    exec_files::note_run(module, run)
}

fn collect(build: &Build<'_>, module: &Module, run: &TestRun, suite: &mut Suite, reply: &mut Reply) -> Result<()> {
    let data = module.data();
    if data.check_owner(&module.directory).is_err() {
        suite.fault = suite.fault.take().or(run.fault.clone());
        return Ok(());
    }
    exec_files::note_run(module, run)?;
    let any_failure = build.request.modules.iter().any(|module| module.has_failed);
    suite.has_failed |= run.outcome == Outcome::Failed || run.outcome == Outcome::Unknown && any_failure;
    if let Some(dry_run) = run.limit.as_ref().filter(|limit| limit.is_dry_run) {
        suite.partial = Some(dry_run.why.clone());
        return Ok(());
    }
    let recording = recording(build, module, run);
    suite.limit = suite.limit.take().or(recording.limit_of_suite().map(|limit| limit.why.clone()));
    let fault = match run.outcome {
        _ if run.fault.is_some() => run.fault.clone(),
        // A task that fails does not come to its last action.
        Outcome::Failed if data.run(&run.name).is_described() => {
            recording.finish(reply).err().map(|error| error.to_string())
        }
        Outcome::Reused => restore(build, module, run, reply).err().map(|error| error.to_string()),
        Outcome::Unknown if !any_failure => Some(format!("Gradle has not said how {} ended", run.label)),
        _ => None,
    };
    let has_run = matches!(run.outcome, Outcome::Reused | Outcome::Executed | Outcome::Failed);
    if fault.is_some() || run.outcome == Outcome::Unknown && holds_code(&run.test_sources) {
        suite.fault = suite.fault.take().or(fault);
        set_aside::expect(&data, &run.name)?;
    } else if has_run && data.has_recorded(&run.name) {
        suite.recorded += 1;
        suite.tally.add(Tally::of(&data.run(&run.name))?);
        if run.output.as_ref().is_some_and(|output| output.join(STOPPED_FILE).exists()) {
            suite.partial = Some(STOPPED.to_owned());
        }
    } else if !has_run || carried::still_due(module, &run.name) == 0 {
        set_aside::one(&data, &run.name)?;
    }
    if run.outcome == Outcome::Skipped {
        suite.skipping = if has_switch(build) { Skipping::ThisTime } else { Skipping::Always };
    }
    Ok(())
}

/// Gradle does not say why a script skips a task. Without such a property, it would do so in every build.
fn has_switch(build: &Build<'_>) -> bool {
    let names = build.request.given.keys().map(|name| name.to_lowercase());
    names
        .filter(|name| !name.starts_with("firsthand."))
        .any(|name| ["skip", "test", "quick", "fast"].iter().any(|word| name.contains(word)))
}

fn restore(build: &Build<'_>, module: &Module, run: &TestRun, reply: &mut Reply) -> Result<()> {
    let output = run.output.as_deref().unwrap_or(Path::new(""));
    if let Ok(why) = fs::read_to_string(output.join(FAULT_FILE)) {
        return Err(Error::Input(format!("{why}; run {} again", run.label)));
    }
    let kept = RunFolder::at(output);
    let recorded = module.data().run(&run.name);
    let recording = recording(build, module, run);
    let has_other_files = !recorded.has_run_files_of(&kept)?;
    if has_other_files {
        note_start(build, module, run)?;
    }
    // Gradle has found that a change of the scripts or the properties does not concern these tests.
    let is_current = |project: &Project| build.still_describes(project) && choices::are_same(build, project);
    let is_new = has_other_files || recorded.project(None).is_ok_and(|project| !is_current(&project));
    if is_new {
        recording.start_restored(reply)?;
        kept.copy_run_files_to(&recorded)?;
    }
    if (is_new || !build.history().is_empty()) && recorded.is_described() && !output.join(STOPPED_FILE).exists() {
        recording.finish(reply)?;
    }
    Ok(())
}
