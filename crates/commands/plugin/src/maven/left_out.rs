//! The modules whose tests this build does not run, as with `-pl`, but which are part of its report.

use firsthand_worker::Result;

use crate::build::Build;
use crate::carried::LastRuns;
use crate::folders::holds_code;
use crate::protocol::Module;
use crate::set_aside;

/// Makes each one's last recording stand for its tests. Returns why one cannot.
pub fn carry(build: &Build<'_>) -> Result<Option<String>> {
    let goals = &build.request.goals;
    let phases = ["integration-test", "post-integration-test", "verify", "install", "deploy"];
    let with_integration_tests = goals.iter().any(|goal| phases.contains(&goal.as_str()));
    let mut missing = None;
    for module in build.members.iter().filter(|module| module.is_left_out) {
        missing = missing.or(carry_runs(build, module, with_integration_tests)?);
    }
    Ok(missing)
}

/// Leaves the runs that the same command line would give the module. Returns why it lacks them.
fn carry_runs(build: &Build<'_>, module: &Module, with_integration_tests: bool) -> Result<Option<String>> {
    if !holds_code(&module.test_sources) {
        return Ok(LastRuns::of(build, module, |_| false)?.why_outdated());
    }
    let data = module.data();
    data.check_owner(&module.directory)?;
    let is_integration = |run: &str| run.starts_with("failsafe");
    let is_wanted = |run: &str| with_integration_tests || !is_integration(run);
    for run in set_aside::names(&data).iter().filter(|run| is_wanted(run) && is_integration(run)) {
        set_aside::bring_back(&data, run)?;
    }
    let last = LastRuns::of(build, module, is_wanted)?;
    if let Some(why) = last.why_not_of_this_build() {
        return Ok(Some(why));
    }
    last.carry()?;
    for run in data.run_names().iter().filter(|run| !is_wanted(run)) {
        set_aside::one(&data, run)?;
    }
    // One without tests has been set aside.
    let known = [data.run_names(), set_aside::names(&data)].concat();
    let needs_integration_tests = with_integration_tests && module.binds_integration_tests;
    let has_all = !known.is_empty() && (!needs_integration_tests || known.iter().any(|run| is_integration(run)));
    Ok((!has_all).then(|| format!("the tests of {} have no recording", module.label)))
}
