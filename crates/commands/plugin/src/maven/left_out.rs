//! The modules whose tests this build does not run, as with `-pl`, but which are part of its report.

use firsthand_worker::Result;

use crate::build::Build;
use crate::folders::holds_code;
use crate::protocol::Module;
use crate::{carried, set_aside};

/// Makes each one's last recording stand for its tests. Returns why one cannot.
pub fn carry(build: &Build<'_>) -> Result<Option<String>> {
    let goals = &build.request.goals;
    let phases = ["integration-test", "post-integration-test", "verify", "install", "deploy"];
    let with_integration_tests = goals.iter().any(|goal| phases.contains(&goal.as_str()));
    let mut missing = None;
    for module in build.members.iter().filter(|module| module.is_left_out) {
        if carried::is_uncompiled(module) {
            missing = missing.or(Some(format!("{} is not compiled as it is now", module.label)));
        } else if !carry_runs(build, module, with_integration_tests)? {
            missing = missing.or(Some(format!("the tests of {} have no recording", module.label)));
        }
    }
    Ok(missing)
}

/// Leaves the runs that the same command line would give the module. Returns whether it has them.
fn carry_runs(build: &Build<'_>, module: &Module, with_integration_tests: bool) -> Result<bool> {
    if !holds_code(&module.test_sources) {
        return Ok(true);
    }
    let data = module.data();
    data.check_owner(&module.directory)?;
    let is_integration = |run: &String| run.starts_with("failsafe");
    for run in set_aside::names(&data).iter().filter(|run| with_integration_tests && is_integration(run)) {
        set_aside::bring_back(&data, run)?;
    }
    carried::bring_up_to_date(build, module, None)?;
    for run in data.run_names().iter().filter(|run| !with_integration_tests && is_integration(run)) {
        set_aside::one(&data, run)?;
    }
    // One without tests has been set aside.
    let known = [data.run_names(), set_aside::names(&data)].concat();
    let needs_integration_tests = with_integration_tests && module.binds_integration_tests;
    Ok(!known.is_empty() && (!needs_integration_tests || known.iter().any(is_integration)))
}
