//! A Maven build, from its tests' executions to its verdict.

mod arg_line;
mod build_cache;
mod compilers;
mod exclusion;
mod executions;
mod filter;
mod left_out;
mod provider;
mod surefire;
mod version;

use std::collections::BTreeSet;
use std::mem;

use firsthand_affected::Tally;
use firsthand_worker::Result;

pub use self::build_cache::restore;
pub use self::executions::{finish, start};
use crate::build::Build;
use crate::maven_selection::{self, PART_OF_THE_BUILD, STOPPED_EARLY, TESTS_ARE_SKIPPED, leaves_modules_out};
use crate::protocol::{Goal, Module, Reply, Request};
use crate::suite::{Skipping, Suite};
use crate::{carried, data, gate, parameters, report, set_aside};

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
pub fn holds_publishing(build: &Build<'_>) -> bool {
    let halts = |module: &Module| {
        let settings = &module.settings;
        let has_rules = settings.has_coverage_rules() || settings.has("minMutationScore");
        has_rules && !settings.is_off("haltOnFailure") && !settings.is_off("wholeBuild") && !settings.is_on("skip")
    };
    let takes_part = build.with_settings().any(|module| module.settings.is_on("recordPartial"));
    let selects = build.request.leaves_modules_out || maven_selection::of_build(build).is_some();
    let leaves_tests_out = maven_selection::surely_skips_unit_tests(build) || selects && !takes_part;
    build.with_settings().any(halts) && !leaves_tests_out
}

/// First makes the last recording stand in for the tests that this build does not run.
pub fn suite_with_carried_runs(build: &Build<'_>, goal: &Goal, reply: &mut Reply) -> Result<Suite> {
    let mut suite = suite(build, goal);
    if suite.partial.is_some() {
        return Ok(suite);
    }
    if !suite.is_expected {
        carried::restore_from_history(build, reply)?;
    } else if let Some(why) = left_out::carry(build)? {
        build.folder().note_partial(&why)?;
        suite.partial = Some(format!("{PART_OF_THE_BUILD}, and {why}"));
        suite.is_incomplete = true;
    }
    Ok(suite)
}

/// Whether modules are left out, and the request does not have them.
fn lacks_modules(build: &Build<'_>) -> bool {
    leaves_modules_out(build) && !build.request.modules.iter().any(|module| module.is_left_out)
}

fn suite(build: &Build<'_>, goal: &Goal) -> Suite {
    let progresses = || build.members.iter().map(|module| &module.progress);
    let awaits = |module: &&Module| module.binds_integration_tests && !module.progress.has_seen_integration_tests;
    let fault = |module: &&Module| {
        let place = if build.request.is_whole_build { format!("in {}, ", module.label) } else { String::new() };
        module.progress.fault.as_ref().map(|why| format!("{place}{why}"))
    };
    let is_expected = build.with_settings().any(|module| module.is_recording);
    let mut partial = progresses().find_map(|progress| progress.partial.clone());
    if lacks_modules(build) {
        partial = Some(PART_OF_THE_BUILD.to_owned());
    } else if !progresses().any(|progress| progress.has_seen_tests) && (is_expected || !goal.is_asked) {
        let skipping = maven_selection::skip_property(build, true).map(|name| format!("-D{name} leaves tests out"));
        let selecting = maven_selection::of_build(build).map(|limit| limit.why);
        partial = skipping.or(selecting).or_else(|| leaves_modules_out(build).then(|| PART_OF_THE_BUILD.to_owned()));
    }
    let mut tally = Tally::default();
    progresses().for_each(|progress| tally.add(progress.tally.clone()));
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
        limit: progresses().find_map(|progress| progress.limit.clone()),
        tally,
        fault: build.members.iter().find_map(fault),
        has_failed: false,
        is_incomplete: progresses().any(|progress| progress.is_incomplete),
        awaits_integration_tests: build.members.iter().filter(|module| module.is_recording).any(awaits),
        skipping,
    }
}

/// The end of the `record` goal: the tests are over, so the report is printed and the rules are checked.
pub fn conclude(build: &Build<'_>, suite: &Suite, reply: &mut Reply) -> Result<()> {
    let has_rules = gate::has_rules(build);
    let uncounted = build.uncounted_code();
    if let Some(why) = uncounted.as_ref().filter(|_| !has_rules) {
        reply.warn(why);
    }
    let has_seen_tests = build.members.iter().any(|module| module.progress.has_seen_tests);
    if !has_seen_tests && (!has_rules || !reaches_tests(build)) {
        return Ok(());
    }
    if suite.partial.is_none() {
        tell_what_was_recorded(build, suite, reply)?;
    }
    if suite.partial.is_some() || suite.limit.is_some() {
        tell_partial(build, suite, has_rules, reply);
        return Ok(());
    }
    suite.tell_selection(build, "", reply);
    match suite.exemption().filter(|_| has_rules) {
        Some(why) => {
            report::print_if_due(build, suite, reply);
            reply.note(&format!("rules not evaluated{why}"));
        }
        None => gate::judge(build, suite, reply),
    }
    name_unused_settings(build, reply);
    Ok(())
}

/// Says how the command line has left tests out.
pub fn tell_partial(build: &Build<'_>, suite: &Suite, has_rules: bool, reply: &mut Reply) {
    let verdict = if has_rules { "; rules not evaluated" } else { "" };
    let news = match suite.partial.as_deref() {
        Some(why @ TESTS_ARE_SKIPPED) => format!("nothing to record, as {why}"),
        Some(why @ STOPPED_EARLY) => why.to_owned(),
        Some(why) if suite.recorded > 0 => format!("{why}, so there is no report"),
        Some(why) => format!("{why}; the last recording is kept"),
        None => {
            suite.tell_selection(build, verdict, reply);
            return report::print_if_due(build, suite, reply);
        }
    };
    // Surefire's tests are all there if only Failsafe's are skipped.
    report::print_if_due(build, suite, reply);
    let unwritten = if reply.memory.reported_runs.is_some() { String::new() } else { report::unwritten(build) };
    reply.note(&format!("{news}{unwritten}{verdict}"));
}

/// As part of a build it shows only that build's tests, and `record` says why not.
pub fn report(build: &Build<'_>, goal: &Goal, suite: &Suite, reply: &mut Reply) -> Result<()> {
    if !goal.is_asked && suite.is_expected && !suite.is_report_due(reply) {
        return Ok(());
    }
    if lacks_modules(build) {
        reply.note(&format!("no report, as {PART_OF_THE_BUILD}; ask for it in the top folder, of all modules"));
    } else if data::has_data(build)? {
        report::print(build, suite, reply);
    } else {
        let folder = build.folder();
        reply.note(&format!("nothing is recorded in {}; {}", folder.path().display(), build.how_to_record()));
    }
    Ok(())
}

/// The build has failed. Modules that it did not test still hold an older recording, which no gate may mix with this one.
pub fn abort(build: &Build<'_>, has_skipped_modules: bool, reply: &mut Reply) -> Result<()> {
    let goal = Goal { goal: String::new(), is_asked: true, gate_follows: false, has_jvms: false };
    let suite = Suite { has_failed: true, ..suite(build, &goal) };
    suite.tell_selection(build, "", reply);
    if suite.is_report_due(reply) {
        let command = build.command_for("report");
        let unwritten = report::unwritten(build);
        reply.note(&format!("no report, as the build failed; {command} shows what was recorded{unwritten}"));
    }
    let is_untested = |module: &&Module| module.has_failed && module.progress.recorded == 0;
    if build.request.is_whole_build
        && suite.recorded > 0
        && (has_skipped_modules || leaves_modules_out(build) || build.members.iter().any(is_untested))
    {
        build.folder().note_partial("the build failed before it had tested all modules")?;
    }
    Ok(())
}

fn reaches_tests(build: &Build<'_>) -> bool {
    let phases = ["test", "package", "integration-test", "verify", "install", "deploy"];
    build.request.goals.iter().any(|goal| phases.contains(&goal.as_str()))
}

fn tell_what_was_recorded(build: &Build<'_>, suite: &Suite, reply: &mut Reply) -> Result<()> {
    let with_fault = build.members.iter().find(|module| module.progress.fault.is_some());
    if let Some(module) = with_fault.filter(|_| build.request.is_whole_build && !gate::has_rules(build)) {
        reply.warn(&format!("no report, as {} was not recorded; mend that, or set skip in its POM", module.label));
    }
    if suite.recorded > 0 {
        forget_earlier_builds(build)?;
        if let Some(why) = build.outsiders() {
            build.folder().note_partial(&why)?;
        }
    } else if with_fault.is_none() && !build.members.is_empty() {
        let own = build.members[0].progress.emptiness.as_deref().filter(|_| build.members.len() == 1);
        reply.note(&format!("nothing to record, as {}{}", own.unwrap_or("no tests ran"), report::unwritten(build)));
    }
    Ok(())
}

/// A module whose tests the POM now skips must not count with their old hits.
fn forget_earlier_builds(build: &Build<'_>) -> Result<()> {
    if !build.members.iter().any(|module| module.progress.has_started_over) {
        return Ok(());
    }
    build.folder().forget_partial();
    for module in &build.members {
        let progress = &module.progress;
        if (progress.is_skipped_by_switch || progress.is_skipped_for_good) && progress.recorded == 0 {
            module.data().check_owner(&module.directory)?;
            set_aside::all(&module.data())?;
        }
    }
    Ok(())
}

/// A rule or an output that belongs to a goal which this build does not have must not pass in silence.
fn name_unused_settings(build: &Build<'_>, reply: &mut Reply) {
    let is_run = |goal: &str| build.request.goals.iter().any(|word| word.contains("firsthand") && word.contains(goal));
    if build.settings().has("minMutationScore") && !is_run(":mutate") && !is_run(":check") {
        reply.note(&format!("minMutationScore is not checked in this build; {} does that", build.command_for("check")));
    }
    for parameter in ["stryker", "out"].into_iter().filter_map(parameters::named) {
        let is_given = build.request.given.contains_key(&format!("firsthand.{}", parameter.name));
        let mut goals = parameter.goals();
        if let Some(goal) =
            parameter.goals().next().filter(|_| is_given && !goals.any(|goal| is_run(&format!(":{goal}"))))
        {
            reply.warn(&format!(
                "not writing {}, which belongs to a goal such as {}",
                parameter.name,
                build.command_for(goal)
            ));
        }
    }
}
