//! How much of the test suite a build has run, in the same terms for Maven and Gradle.

use firsthand_affected::Tally;
use firsthand_worker::{Error, Result};

use crate::build::Build;
use crate::protocol::{Module, Reply};
use crate::{carried, data};

#[derive(Debug, Default)]
pub struct Suite {
    /// Whether this build was to record tests. If not, a goal works on what an earlier one recorded.
    pub is_expected: bool,
    /// How many runs it has recorded or reused.
    pub recorded: usize,
    /// How the user left tests out that no recording stands in for.
    pub partial: Option<String>,
    /// How the user left tests out that count as they were last recorded, unless they are due.
    pub limit: Option<String>,
    /// How many test classes ran, and why.
    pub tally: Tally,
    /// Why tests were not recorded.
    pub fault: Option<String>,
    /// Whether tests failed, or a failure kept the build from getting to them.
    pub has_failed: bool,
    /// Whether some tests ran unrecorded, so that a score would be too low or out of date.
    pub is_incomplete: bool,
    /// Whether tests are bound to a phase that this build has not come to.
    pub awaits_integration_tests: bool,
    pub skipping: Skipping,
}

/// Whether the build file turns tests off.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Skipping {
    #[default]
    None,
    /// Through a switch on the command line.
    ThisTime,
    Always,
}

impl Suite {
    pub fn is_report_due(&self, reply: &Reply) -> bool {
        let memory = &reply.memory;
        (!self.is_incomplete || memory.is_report_held) && self.recorded > memory.reported_runs.unwrap_or(0)
    }

    /// Says in one line which tests ran, unless all did.
    pub fn tell_selection(&self, build: &Build<'_>, ending: &str, reply: &mut Reply) {
        let is_affected = build.members.iter().any(|module| module.settings.is_on("affected"));
        match (&self.limit, self.tally.line().filter(|_| is_affected)) {
            (Some(why), Some(line)) => reply.note(&format!("{why}; {line}{ending}")),
            (Some(_), None) if self.has_failed => {}
            (Some(why), None) => {
                reply.note(&format!("{why}; the other tests count as they were last recorded{ending}"))
            }
            (None, Some(line)) => reply.note(&line),
            (None, None) => {}
        }
    }

    /// Whether the user has left out tests that have no recording, or that a change has made out of date.
    pub fn lacks_due_tests(&self, build: &Build<'_>) -> bool {
        let lacks = |module: &&Module| module.data().run_names().iter().any(|run| carried::still_due(module, run) > 0);
        self.limit.is_some() && build.members.iter().any(lacks)
    }

    /// Why a gate that nobody asked for by name lets this build pass, as what follows "rules not evaluated".
    pub fn exemption(&self) -> Option<String> {
        if let Some(why) = self.partial.as_ref().or(self.limit.as_ref()) {
            Some(format!(", as {why}"))
        } else if self.fault.is_some() || self.has_failed {
            None
        } else if self.awaits_integration_tests {
            Some("; they wait for the integration tests of `mvn verify`".to_owned())
        } else if self.skipping == Skipping::ThisTime && self.recorded == 0 {
            Some(", as the build skips the tests".to_owned())
        } else {
            None
        }
    }

    /// Refuses data that lacks code or tests which the build has.
    pub fn require_whole(&self, build: &Build<'_>) -> Result<()> {
        let refuse = |why: String| Err(Error::Input(why));
        if let Some(why) = build.uncounted_code() {
            return refuse(why);
        }
        self.require_all_tests(build)
    }

    pub fn require_all_tests(&self, build: &Build<'_>) -> Result<()> {
        let refuse = |why: String| Err(Error::Input(why));
        if self.has_failed {
            return refuse("the build failed before all tests had passed".to_owned());
        } else if let Some(why) = &self.fault {
            return refuse(why.clone());
        } else if let Some(why) = &self.partial {
            return refuse(format!("{why}; run all tests"));
        } else if !build.has_code() {
            return refuse("there is no code to judge; name its source sets, or take out the rules".to_owned());
        }
        if build.counts_own_runs() {
            for module in build.members.iter().chain([&build.home]) {
                if let Some(why) = module.data().why_partial()? {
                    let is_own = build.request.is_whole_build && module.data() != build.folder();
                    let place = if is_own { format!("in {}, ", module.label) } else { String::new() };
                    return refuse(format!("{place}the latest tests were not recorded ({why}); run all tests"));
                }
            }
        }
        if self.is_expected && self.recorded == 0 && !build.has_shards() {
            let others = if build.request.is_one_of_several { ", or wholeBuild if other modules test it" } else { "" };
            return refuse(match self.skipping {
                Skipping::None => format!("this build ran no tests; add some, or set skip{others}"),
                _ => format!("the build file skips all tests; run them, or set skip{others}"),
            });
        }
        data::require_data(build)
    }
}
