//! A Maven build, from its tests' executions to its verdict.

mod arg_line;
mod build_cache;
mod compilers;
mod executions;
mod provider;
mod selection;
mod surefire;
mod version;

use std::collections::BTreeSet;
use std::mem;

use serde::{Deserialize, Serialize};

pub use self::build_cache::restore;
pub use self::compilers::Compilation;
pub use self::executions::{finish, start};
pub use self::provider::Resolved;
pub use self::selection::Switch;
pub use self::surefire::Execution;
use super::protocol::{Goal, Module, Reply, Request};
use super::subject::Subject;
use super::suite::{Skipping, Suite};
use super::{gate, parameters, report};
use firsthand_worker::Result;

const PART_OF_THE_BUILD: &str = "only part of the build runs";
const STOPPED_EARLY: &str = "skipAfterFailureCount ended the tests early";
const TESTS_ARE_SKIPPED: &str = "tests are skipped";

/// What this build has seen of one module's tests. The plugin keeps it from one request to the next.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// Whether an execution has started, if only to skip.
    has_seen_tests: bool,
    has_seen_integration_tests: bool,
    /// The execution that runs with the agent right now.
    running: Option<String>,
    /// Whether the runs of earlier builds have been looked at.
    has_cleared: bool,
    /// Whether Surefire's tests were recorded, which makes the runs of earlier builds out of date.
    has_started_over: bool,
    /// How many executions were recorded.
    pub recorded: usize,
    is_skipped_by_switch: bool,
    is_skipped_for_good: bool,
    /// Whether some tests ran unrecorded.
    is_incomplete: bool,
    /// How the command line left tests out.
    partial: Option<String>,
    /// What kept us from recording.
    fault: Option<String>,
    /// Why an execution had nothing to record.
    emptiness: Option<String>,
}

/// Works out each module's sources and runs. Notes in `missing` what the plugin has to resolve for that.
pub fn complete(request: &mut Request, missing: &mut BTreeSet<String>) {
    for module in &mut request.modules {
        module.add_source_roots();
        let mut runs = mem::take(&mut module.runs);
        runs.iter_mut().for_each(|run| surefire::complete(run, module, &request.resolved, missing));
        // Of those with one name, the first has started or is the POM's own.
        let mut names = BTreeSet::new();
        runs.retain(|run| names.insert(run.name.clone()));
        module.runs = runs;
    }
    if let (Some(run), Some(module)) = (request.step.run_mut(), request.modules.last()) {
        surefire::complete(run, module, &request.resolved, missing);
    }
}

/// Maven installs and deploys each module before it tests the next, so a gate for all of them would come too late.
pub fn holds_publishing(subject: &Subject<'_>) -> bool {
    let halts = |module: &Module| {
        let settings = &module.settings;
        let has_rules = settings.has_coverage_rules() || settings.has("minMutationScore");
        has_rules && !settings.is_off("haltOnFailure") && !settings.is_off("wholeBuild") && !settings.is_on("skip")
    };
    let takes_part = subject.with_settings().any(|module| module.settings.is_on("recordPartial"));
    let selects = subject.request.leaves_modules_out || selection::of_build(subject).is_some();
    let leaves_tests_out = selection::surely_skips_unit_tests(subject) || selects && !takes_part;
    subject.with_settings().any(halts) && !leaves_tests_out
}

pub fn suite(subject: &Subject<'_>, goal: &Goal) -> Suite {
    let progresses = || subject.members.iter().map(|module| &module.progress);
    let awaits = |module: &&Module| module.binds_integration_tests && !module.progress.has_seen_integration_tests;
    let fault = |module: &&Module| {
        let place = if subject.request.is_whole_build { format!("in {}, ", module.label) } else { String::new() };
        module.progress.fault.as_ref().map(|why| format!("{place}{why}"))
    };
    let is_expected = subject.with_settings().any(|module| module.is_recording);
    let mut partial = progresses().find_map(|progress| progress.partial.clone());
    if leaves_modules_out(subject) {
        partial = Some(PART_OF_THE_BUILD.to_owned());
    } else if !progresses().any(|progress| progress.has_seen_tests) && (is_expected || !goal.is_asked) {
        let property = selection::skip_property(subject, true).or_else(|| selection::of_build(subject));
        partial = property.map(|name| format!("-D{name} leaves tests out"));
    }
    let skipping = if progresses().any(|progress| progress.is_skipped_by_switch) {
        Skipping::ThisTime
    } else if progresses().any(|progress| progress.is_skipped_for_good) {
        Skipping::Always
    } else {
        Skipping::None
    };
    Suite {
        is_expected,
        recorded: progresses().map(|progress| progress.recorded).sum(),
        partial,
        fault: subject.members.iter().find_map(fault),
        has_failed: false,
        is_incomplete: progresses().any(|progress| progress.is_incomplete),
        awaits_integration_tests: subject.members.iter().filter(|module| module.is_recording).any(awaits),
        skipping,
    }
}

/// The end of the `record` goal: the tests are over, so the report is printed and the rules are checked.
pub fn conclude(subject: &Subject<'_>, suite: &Suite, reply: &mut Reply) -> Result<()> {
    let has_rules = gate::has_rules(subject);
    let uncounted = subject.uncounted_code();
    if let Some(why) = uncounted.as_ref().filter(|_| !has_rules) {
        reply.warn(why);
    }
    let has_seen_tests = subject.members.iter().any(|module| module.progress.has_seen_tests);
    if !has_seen_tests && (!has_rules || !reaches_tests(subject)) {
        return Ok(());
    }
    if suite.partial.is_some() {
        tell_partial(subject, suite, has_rules, reply);
        return Ok(());
    }
    tell_what_was_recorded(subject, suite, reply)?;
    match suite.exemption().filter(|_| has_rules) {
        Some(why) => {
            report::print_if_due(subject, suite, reply);
            reply.note(&format!("rules not evaluated{why}"));
        }
        None => gate::judge(subject, suite, reply),
    }
    name_unused_settings(subject, reply);
    Ok(())
}

/// Says how the command line has left tests out.
pub fn tell_partial(subject: &Subject<'_>, suite: &Suite, has_rules: bool, reply: &mut Reply) {
    let news = match suite.partial.as_deref().unwrap_or_default() {
        why @ TESTS_ARE_SKIPPED => format!("nothing to record, as {why}"),
        why @ STOPPED_EARLY => why.to_owned(),
        why => format!("{why}; the last full recording is kept"),
    };
    // Surefire's tests are all there if only Failsafe's are skipped.
    report::print_if_due(subject, suite, reply);
    let unwritten = if reply.memory.reported_runs.is_some() { String::new() } else { report::unwritten(subject) };
    let verdict = if has_rules { "; rules not evaluated" } else { "" };
    reply.note(&format!("{news}{unwritten}{verdict}"));
}

/// As part of a build it shows only that build's tests, and `record` says why not.
pub fn report(subject: &Subject<'_>, goal: &Goal, suite: &Suite, reply: &mut Reply) -> Result<()> {
    if !goal.is_asked && suite.is_expected && !suite.is_report_due(reply) {
        return Ok(());
    }
    if leaves_modules_out(subject) {
        reply.note(&format!("no report, as {PART_OF_THE_BUILD}; ask for it in the top folder, of all modules"));
    } else if subject.has_data()? {
        report::print(subject, suite, reply);
    } else {
        let folder = subject.folder();
        reply.note(&format!("nothing is recorded in {}; {}", folder.path().display(), subject.how_to_record()));
    }
    Ok(())
}

/// The build has failed. Modules that it did not test still hold an older recording, which no gate may mix with this one.
pub fn abort(subject: &Subject<'_>, has_skipped_modules: bool, reply: &mut Reply) -> Result<()> {
    let suite = suite(subject, &Goal { goal: String::new(), is_asked: true, gate_follows: false, has_jvms: false });
    if suite.is_report_due(reply) {
        let (command, unwritten) = (subject.command_for("report"), report::unwritten(subject));
        reply.note(&format!("no report, as the build failed; {command} shows what was recorded{unwritten}"));
    }
    let is_untested = |module: &&Module| module.has_failed && module.progress.recorded == 0;
    if subject.request.is_whole_build
        && suite.recorded > 0
        && (has_skipped_modules || subject.members.iter().any(is_untested))
    {
        subject.folder().note_partial("the build failed before it had tested all modules")?;
    }
    Ok(())
}

fn leaves_modules_out(subject: &Subject<'_>) -> bool {
    subject.request.is_whole_build && subject.request.leaves_modules_out && !subject.settings().is_on("recordPartial")
}

fn reaches_tests(subject: &Subject<'_>) -> bool {
    let phases = ["test", "package", "integration-test", "verify", "install", "deploy"];
    subject.request.goals.iter().any(|goal| phases.contains(&goal.as_str()))
}

fn tell_what_was_recorded(subject: &Subject<'_>, suite: &Suite, reply: &mut Reply) -> Result<()> {
    let with_fault = subject.members.iter().find(|module| module.progress.fault.is_some());
    if let Some(module) = with_fault.filter(|_| subject.request.is_whole_build && !gate::has_rules(subject)) {
        reply.warn(&format!("no report, as {} was not recorded; mend that, or set skip in its POM", module.label));
    }
    if suite.recorded > 0 {
        forget_earlier_builds(subject)?;
        if let Some(why) = subject.outsiders() {
            subject.folder().note_partial(&why)?;
        }
    } else if with_fault.is_none() && !subject.members.is_empty() {
        let own = subject.members[0].progress.emptiness.as_deref().filter(|_| subject.members.len() == 1);
        reply.note(&format!("nothing to record, as {}{}", own.unwrap_or("no tests ran"), report::unwritten(subject)));
    }
    Ok(())
}

/// A module whose tests the POM now skips must not count with their old hits.
fn forget_earlier_builds(subject: &Subject<'_>) -> Result<()> {
    if !subject.members.iter().any(|module| module.progress.has_started_over) {
        return Ok(());
    }
    subject.folder().forget_partial();
    for module in &subject.members {
        let progress = &module.progress;
        if (progress.is_skipped_by_switch || progress.is_skipped_for_good) && progress.recorded == 0 {
            module.data().check_owner(&module.directory)?;
            module.data().forget_all()?;
        }
    }
    Ok(())
}

/// A rule or an output that belongs to a goal which this build does not have must not pass in silence.
fn name_unused_settings(subject: &Subject<'_>, reply: &mut Reply) {
    let is_run =
        |goal: &str| subject.request.goals.iter().any(|word| word.contains("firsthand") && word.contains(goal));
    if subject.settings().has("minMutationScore") && !is_run(":mutate") && !is_run(":check") {
        reply.note(&format!(
            "minMutationScore is not checked in this build; {} does that",
            subject.command_for("check")
        ));
    }
    for parameter in ["stryker", "out"].into_iter().filter_map(parameters::named) {
        let is_given = subject.request.given.contains_key(&format!("firsthand.{}", parameter.name));
        let mut goals = parameter.goals();
        if let Some(goal) =
            parameter.goals().next().filter(|_| is_given && !goals.any(|goal| is_run(&format!(":{goal}"))))
        {
            reply.warn(&format!(
                "not writing {}, which belongs to a goal such as {}",
                parameter.name,
                subject.command_for(goal)
            ));
        }
    }
}
