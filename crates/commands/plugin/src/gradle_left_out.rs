//! The test tasks that a Gradle build does not run, and what stands in for them.

use firsthand_worker::Result;

use crate::build::Build;
use crate::carried::LastRuns;
use crate::folders::holds_code;
use crate::protocol::{Module, TestRun};
use crate::suite::Suite;
use crate::{carried, set_aside};

/// Makes the last recording stand in for the unit tests of the projects that this build does not test. Returns the
/// names of those runs.
pub fn carry_unit_tests(build: &Build<'_>, suite: &mut Suite) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for module in build.members.iter().filter(|_| !build.request.leaves_modules_out) {
        let is_left_out = |run: &&TestRun| run.is_unit && !run.is_scheduled() && holds_code(&run.test_sources);
        for run in module.runs.iter().filter(is_left_out) {
            let data = module.data();
            set_aside::bring_back(&data, &run.name)?;
            let last = LastRuns::of(build, module, |name| name == run.name)?;
            // Without a recording, `what_is_missing` names the task.
            if let Some(why) = last.why_not_of_this_build().filter(|_| !last.is_empty()) {
                suite.partial.get_or_insert_with(|| format!("{} did not run, and {why}", run.label));
                continue;
            }
            last.carry()?;
            if data.run(&run.name).is_described() || set_aside::names(&data).contains(&run.name) {
                suite.limit.get_or_insert_with(|| format!("{} did not run", run.label));
                names.push(run.name.clone());
            }
        }
    }
    Ok(names)
}

pub fn what_is_missing(
    build: &Build<'_>,
    carried_runs: &[String],
    starts_over: bool,
    for_rules: bool,
) -> Option<String> {
    if build.request.leaves_modules_out {
        return Some("only part of the build is configured".to_owned());
    }
    for module in &build.members {
        for run in &module.runs {
            let is_needed = run.is_unit || for_rules && run.is_checked;
            let is_kept = carried_runs.contains(&run.name) || !starts_over && module.data().has_recorded(&run.name);
            let is_known = run.is_scheduled() || is_kept;
            if is_needed && !is_known && holds_code(&run.test_sources) {
                return Some(format!("{} did not run", run.label));
            }
        }
    }
    let is_uncompiled = |module: &&&Module| {
        let is_usable = if starts_over { !carried::is_uncompiled(module) } else { holds_code(&module.classes) };
        let is_known = module.is_compiled_now || is_usable;
        !is_known && holds_code(&module.sources)
    };
    build.members.iter().find(is_uncompiled).map(|module| format!("this build does not compile {}", module.label))
}

pub fn set_earlier_runs_aside(build: &Build<'_>, carried_runs: &[String]) -> Result<()> {
    for module in &build.members {
        let data = module.data();
        for name in data.run_names() {
            if !carried_runs.contains(&name) && !module.runs.iter().any(|run| run.name == name && run.is_scheduled()) {
                set_aside::one(&data, &name)?;
            }
        }
    }
    Ok(())
}
