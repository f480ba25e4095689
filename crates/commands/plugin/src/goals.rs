//! What each Maven goal and Gradle task does.

use std::path::PathBuf;

use firsthand_prepare::hand_over;
use firsthand_project::RunFolder;
use firsthand_worker::{Error, Result};

use crate::build::Build;
use crate::folders::holds_code;
use crate::protocol::{Goal, Module, Reply, Tool};
use crate::settings::{Settings, option, with_option};
use crate::suite::Suite;
use crate::{commands, data, gate, gradle, maven, parameters, report};

const MUTATION_RULE: &str = "minMutationScore";

/// Only our own failure is an error.
pub fn run(build: &Build<'_>, goal: &Goal, reply: &mut Reply) -> Result<()> {
    let name = goal.goal.as_str();
    let result = perform(build, goal, reply);
    let Err(error) = result else { return Ok(()) };
    match name {
        "record" | "report" if !gate::has_rules(build) || name == "report" => {
            reply.warn(&format!("no report: {error}"))
        }
        _ if error.is_ours() => return Err(error),
        "record" | "check" => {
            gate::fail(build.settings(), format!("Firsthand: the rules cannot be checked: {error}"), reply);
        }
        "baseline" => reply.fail(format!("Firsthand: no baseline: {error}")),
        _ => reply.fail(format!("Firsthand: {name} failed: {error}")),
    }
    Ok(())
}

fn perform(build: &Build<'_>, goal: &Goal, reply: &mut Reply) -> Result<()> {
    let name = goal.goal.as_str();
    let suite = match build.request.tool {
        Tool::Maven => maven::suite_with_carried_runs(build, goal, reply)?,
        Tool::Gradle => gradle::suite(build, !["report", "why"].contains(&name), reply)?,
    };
    match (name, build.request.tool) {
        ("record", _) => maven::conclude(build, &suite, reply),
        ("report", Tool::Maven) => maven::report(build, goal, &suite, reply),
        ("report", Tool::Gradle) => gradle::report(build, goal, &suite, reply),
        ("check", _) => check(build, goal, &suite, reply),
        ("baseline", _) => baseline(build, &suite, reply),
        ("why", _) => why(build, reply),
        _ => {
            if build.request.tool == Tool::Gradle && !is_without_tests(build, name) {
                suite.require_all_tests(build)?;
            }
            write_asked_files(build, &suite, reply)?;
            run_workers(build, goal, name, reply)
        }
    }
}

fn check(build: &Build<'_>, goal: &Goal, suite: &Suite, reply: &mut Reply) -> Result<()> {
    let has_mutation_rule = build.with_settings().any(|module| module.settings.has(MUTATION_RULE));
    if !gate::has_rules(build) && !has_mutation_rule {
        report::print_if_due(build, suite, reply);
        return Err(Error::Input("there is no rule; set one, such as minDirectApiCoverage".to_owned()));
    }
    if let Some(why) = suite.exemption().filter(|_| !goal.is_asked) {
        let is_part = suite.partial.is_some() || suite.limit.is_some();
        if build.request.tool == Tool::Maven && suite.is_expected && is_part {
            // In the very words of `record`, so that the build has one such line.
            maven::tell_partial(build, suite, true, reply);
        } else {
            report::print_if_due(build, suite, reply);
            reply.note(&format!("rules not evaluated{why}"));
        }
        return Ok(());
    }
    let memory_before = reply.memory.clone();
    gate::judge(build, suite, reply);
    // Mutants take long, so a build that fails anyway does not wait for them.
    if has_mutation_rule && reply.failure.is_none() {
        suite.require_whole(build)?;
        write_asked_files(build, suite, reply)?;
        run_workers(build, goal, "mutate", reply)?;
        if let Some(verdict) = reply.failure.take() {
            gate::fail(build.settings(), verdict, reply);
        }
        if reply.needs_jvms {
            *reply = Reply { needs_jvms: true, memory: memory_before, ..Reply::default() };
        }
    }
    Ok(())
}

fn baseline(build: &Build<'_>, suite: &Suite, reply: &mut Reply) -> Result<()> {
    if !build.has_code() && suite.partial.is_none() {
        reply.note("no baseline, as there is no code");
        return Ok(());
    }
    let wholeness = suite.require_whole(build);
    // The gate fits the report on one screen with its verdict.
    let gate_follows = wholeness.is_ok() && gate::has_rules(build) && suite.exemption().is_none();
    if build.request.tool == Tool::Maven && !gate_follows {
        report::print_if_due(build, suite, reply);
    }
    wholeness?;
    if suite.awaits_integration_tests {
        let goal = &build.request.goal_prefix;
        return Err(Error::Input(format!("the integration tests have not run; run `mvn verify {goal}baseline`")));
    }
    write_asked_files(build, suite, reply)?;
    let words = [option("baseline", gate::baseline_file(build, build.leader)), build.options_of("baseline")];
    relay(build, "baseline", &words.concat(), reply)
}

fn why(build: &Build<'_>, reply: &mut Reply) -> Result<()> {
    let Some(name) = build.settings().text("name") else {
        let example = if build.request.tool == Tool::Maven { "-Dfirsthand.name=Cart.add" } else { "--name Cart.add" };
        return Err(Error::Input(format!("say what to explain: a method, class, line or test, as in {example}")));
    };
    data::require_data(build)?;
    let mut words = option("json", build.folder().path().join("why.json"));
    words.extend(build.settings().text("top").map(|top| format!("--top={top}")));
    words.extend(["--".to_owned(), name.to_owned()]);
    relay(build, "why", &words, reply)
}

/// A file of the report that the settings ask for is written also by a goal that prints no report.
fn write_asked_files(build: &Build<'_>, suite: &Suite, reply: &mut Reply) -> Result<()> {
    let has_own_report = suite.is_expected || reply.memory.reported_runs.is_some();
    if !has_own_report && !report::files(build).is_empty() && data::has_data(build)? {
        report::write(build, suite, reply);
    }
    Ok(())
}

/// Runs one of the commands that run tests again.
fn run_workers(build: &Build<'_>, goal: &Goal, command: &str, reply: &mut Reply) -> Result<()> {
    let untested = untested_modules(build, command);
    if build.request.tool == Tool::Maven && !goal.has_jvms && (!untested.is_empty() || lacks_launch(build)?) {
        reply.needs_jvms = true;
        return Ok(());
    }
    let mut words = options_of_workers(build, command, reply)?;
    for module in &untested {
        words.extend(option("data", describe_untested(build, module, reply)?));
    }
    if !untested.is_empty() && build.members.iter().all(|module| !module.data().has_runs()) {
        let captured = commands::run(build, command, &[build.selection(None), words].concat())?;
        captured.warnings.lines().for_each(|line| reply.relay_warning(line));
        reply.print(&captured.parts.concat());
        return Ok(());
    }
    data::require_data(build)?;
    let obstacle = hand_over(build)?;
    relay(build, command, &words, reply).map_err(|error| match obstacle {
        Some(why) if !error.is_ours() => {
            Error::Input(format!("{error} (the plugin could not describe the test JVM: {why})"))
        }
        _ => error,
    })
}

fn options_of_workers(build: &Build<'_>, command: &str, reply: &mut Reply) -> Result<Vec<String>> {
    let settings = build.settings();
    let folder = build.folder();
    let mut words = option("json", folder.path().join(format!("{command}.json")));
    let is_shard = settings.has("mutationShard");
    for parameter in parameters::of(command) {
        match parameter.name {
            MUTATION_RULE if is_shard && settings.has(MUTATION_RULE) => {
                reply.note("minMutationScore is not checked in a shard; it is when the shards are merged");
            }
            // In a POM it may be meant for another goal.
            "out" if command == "compare" && !settings.has("keep") => {}
            _ => words.extend(build.options_for(parameter)),
        }
    }
    match command {
        "mutate" => {
            require_one_mutation_rule(build)?;
            words.extend(budget_on_command_line(build).map(|time| format!("--budget={time}")));
            words.extend(build.options_of("extent"));
            words.extend(with_option("html", report::html_folder(build)));
        }
        "states" => words.extend(with_option("html", report::html_folder(build))),
        "compare" => {
            words.extend(option("html", folder.path().join("compare.html")));
            words.extend(option("csv", folder.path().join("compare.csv")));
        }
        _ => {}
    }
    Ok(words)
}

/// In a build file, `budget` is that of `generate`. Typed for a build that does not generate, it is meant for `mutate`.
fn budget_on_command_line<'b>(build: &'b Build<'_>) -> Option<&'b str> {
    let generates = build.request.goals.iter().any(|goal| goal.to_lowercase().contains("generate"));
    let typed = build.request.given.get("firsthand.budget")?;
    if generates || build.settings().has("mutationBudget") {
        return None;
    }
    // Gradle only names what was typed, and has the value among the settings.
    if typed.is_empty() { build.settings().text("budget") } else { Some(typed) }
}

fn require_one_mutation_rule(build: &Build<'_>) -> Result<()> {
    let rule = |settings: &Settings| settings.list(MUTATION_RULE);
    let differs =
        |module: &&&Module| module.settings.has(MUTATION_RULE) && rule(&module.settings) != rule(build.settings());
    match build.members.iter().find(differs).filter(|_| !build.settings().has(MUTATION_RULE)) {
        Some(module) => Err(Error::Input(format!(
            "a whole build has one minMutationScore; set it for all modules, or wholeBuild to false in {}",
            module.label
        ))),
        None => Ok(()),
    }
}

/// Prints what a command prints. Its last part is the verdict, if a rule has failed.
fn relay(build: &Build<'_>, command: &str, words: &[String], reply: &mut Reply) -> Result<()> {
    let mut captured = commands::run_on_data(build, command, words, None, reply)?;
    captured.warnings.lines().for_each(|line| reply.relay_warning(line));
    let verdict = if captured.has_passed { None } else { captured.parts.pop() };
    reply.print(&captured.parts.concat());
    if let Some(verdict) = verdict {
        reply.fail(verdict.trim().to_owned());
    }
    Ok(())
}

/// `generate` and `compare` bring tests of their own, and so also work on a module that has none.
fn untested_modules<'r>(build: &Build<'r>, command: &str) -> Vec<&'r Module> {
    let brings_tests = ["generate", "compare"].contains(&command) && !build.has_shards();
    let is_untested = |module: &&Module| brings_tests && module.has_code() && !module.data().has_runs();
    build.members.iter().copied().filter(is_untested).collect()
}

fn is_without_tests(build: &Build<'_>, command: &str) -> bool {
    !untested_modules(build, command).is_empty() && !build.members.iter().any(|module| holds_code(&module.test_sources))
}

/// Returns its data folder, which lies apart from the module's runs so that no report takes it for one.
fn describe_untested(build: &Build<'_>, module: &Module, reply: &mut Reply) -> Result<PathBuf> {
    let label = &module.label;
    if !holds_code(&module.classes) {
        return Err(Error::Input(format!("{label} is not compiled; run its tests' phase or task before this one")));
    }
    let run = module.runs.iter().find(|run| run.is_unit);
    let Some(jvm) = run.and_then(|run| run.jvm.as_ref()) else {
        let why = run.and_then(|run| run.fault.as_deref()).unwrap_or("it has no enabled unit tests to take it from");
        return Err(Error::Input(format!("the class path of new tests in {label} is unknown: {why}")));
    };
    let mut project = jvm.project(&build.request.root);
    project.handlers = module.settings.list("handlers");
    project.test_classes = jvm.test_classes.iter().take(1).cloned().collect();
    let java = jvm.test_sources.iter().find(|folder| folder.ends_with("java"));
    project.test_sources = java.or(jvm.test_sources.first()).into_iter().cloned().collect();
    let data = module.data().path().join("untested");
    let prepared = firsthand_prepare::describe(&data, "test", &project, jvm.agent.as_deref())?;
    if let Some(warning) = prepared.warning {
        reply.warn(&warning);
    }
    Ok(data)
}

/// Whether a run was recorded on another machine.
fn lacks_launch(build: &Build<'_>) -> Result<bool> {
    for module in &build.members {
        for run in RunFolder::all_in(module.data().path())?.iter().filter(|run| run.is_described()) {
            if run.project(None)?.launch_is_missing {
                return Ok(true);
            }
        }
    }
    Ok(build.has_shards())
}

/// Tells the recorded runs how their tests start here. Under Maven, what the recording build said with its command line
/// is kept if this machine has it. Gradle may reuse results although a variable has changed, so it is always asked.
/// Returns why a run could not be described, which matters only if the command then finds that it lacks something.
fn hand_over(build: &Build<'_>) -> Result<Option<String>> {
    let options = hand_over::Options {
        keep_recording: true,
        if_missing: build.request.tool == Tool::Maven,
        shard: build.paths("shards"),
    };
    let mut obstacle = None;
    for module in &build.members {
        let data = module.data();
        for run in module.runs.iter().filter(|run| build.has_shards() || data.has_recorded(&run.name)) {
            match &run.jvm {
                Some(jvm) if run.fault.is_none() => {
                    let mut here = jvm.project(&build.request.root);
                    here.test_classes.clone_from(&jvm.test_classes);
                    hand_over::run(&options, data.path(), &run.name, &here)?;
                }
                _ => obstacle = obstacle.or(run.fault.clone()),
            }
        }
    }
    Ok(obstacle)
}
