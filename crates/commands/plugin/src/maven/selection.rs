//! The ways in which a command line makes Surefire or Failsafe run part of a suite, or none of it. A filter that the POM
//! has in every build, or in a profile, is the suite.

use crate::build::Build;
use crate::protocol::Module;
use crate::protocol::maven::Switch;
use crate::settings::Value;

pub const PART_OF_THE_BUILD: &str = "only part of the build runs";
pub const STOPPED_EARLY: &str = "skipAfterFailureCount ended the tests early";
pub const TESTS_ARE_SKIPPED: &str = "tests are skipped";

const SKIP_PARAMETERS: [&str; 4] = ["skip", "skipTests", "skipExec", "skipITs"];
const SKIP_PROPERTIES: [&str; 3] = ["skipTests", "maven.test.skip", "maven.test.skip.exec"];

/// Each has the properties `surefire.NAME` and `failsafe.NAME`.
const PREFIXED_FILTERS: [&str; 7] = [
    "includes",
    "excludes",
    "includesFile",
    "excludesFile",
    "includeJUnit5Engines",
    "excludeJUnit5Engines",
    "suiteXmlFiles",
];
const PLAIN_FILTERS: [&str; 3] = ["test", "groups", "excludedGroups"];

/// Maven and the JVM define these in every build.
const BUILT_IN_PROPERTIES: [&str; 7] = ["maven.", "session.", "user.", "java.", "os.", "file.", "path."];

/// Surefire hands every property of the command line to the test JVM, where these select tests.
const FRAMEWORK_FILTERS: [&str; 13] = [
    "it.test",
    "cucumber.features",
    "cucumber.filter.name",
    "cucumber.filter.tags",
    "cucumber.execution.dry-run",
    "cucumber.execution.limit",
    "junit.platform.execution.dryRun.enabled",
    "karate.options",
    "kotest.filter.specs",
    "kotest.filter.tests",
    "kotest.tags",
    "quarkus.test.profile.tags",
    "testng.mode.dryrun",
];

/// The property that skips tests in any build.
pub fn skip_property(build: &Build<'_>, for_failsafe: bool) -> Option<String> {
    let names = SKIP_PROPERTIES.into_iter().chain(for_failsafe.then_some("skipITs"));
    first_given(build, names.map(str::to_owned))
}

/// Not so if a POM gives Surefire's skip parameters other values than the usual properties.
pub fn surely_skips_unit_tests(build: &Build<'_>) -> bool {
    let Some(given) = skip_property(build, false) else { return false };
    let mut switches = build.with_settings().flat_map(|module| &module.switches);
    switches.all(|switch| !switch.is_skip_of("surefire") || switch.properties().any(|name| name == given))
}

/// The property that selects tests. The other plugin's count too, as the runs of both make one recording.
pub fn of_build(build: &Build<'_>) -> Option<String> {
    let mut names: Vec<_> = PLAIN_FILTERS.into_iter().chain(FRAMEWORK_FILTERS).map(str::to_owned).collect();
    for filter in PREFIXED_FILTERS {
        names.extend([format!("surefire.{filter}"), format!("failsafe.{filter}")]);
    }
    // A POM may give a filter a property of its own, as in <groups>${tags}</groups>.
    for switch in build.with_settings().flat_map(|module| &module.switches) {
        if PLAIN_FILTERS.iter().chain(&PREFIXED_FILTERS).any(|filter| *filter == switch.parameter) {
            let is_own = |name: &&str| !BUILT_IN_PROPERTIES.iter().any(|start| name.starts_with(start));
            names.extend(switch.properties().filter(is_own).map(str::to_owned));
        }
    }
    first_given(build, names.into_iter())
}

/// Whether a switch of the project's own skips an execution, such as `-DskipUTs` or `-Pit-only`.
pub fn is_switched_off(build: &Build<'_>, module: &Module, plugin: &str) -> bool {
    let is_set = |name: &str| build.request.given.contains_key(name) || module.profile_properties.contains(name);
    let is_skip = |switch: &&Switch| switch.is_skip_of(plugin);
    let is_thrown =
        |switch: &Switch| switch.is_chosen && switch.texts() != ["false"] || switch.properties().any(is_set);
    module.switches.iter().filter(is_skip).any(is_thrown) || SKIP_PROPERTIES.into_iter().chain(["skipITs"]).any(is_set)
}

fn first_given(build: &Build<'_>, mut names: impl Iterator<Item = String>) -> Option<String> {
    names.find(|name| build.request.given.get(name).is_some_and(|value| !value.is_empty() && value != "false"))
}

pub fn leaves_modules_out(build: &Build<'_>) -> bool {
    build.request.is_whole_build && build.request.leaves_modules_out && !build.settings().is_on("recordPartial")
}

impl Switch {
    fn is_skip_of(&self, plugin: &str) -> bool {
        self.plugin == plugin && SKIP_PARAMETERS.contains(&self.parameter.as_str())
    }

    /// Of the element, or of each inside it.
    fn texts(&self) -> Vec<&str> {
        let values = self.content.iter().flat_map(|content| content.children().iter().chain([content]));
        values.filter_map(Value::text).collect()
    }

    fn properties(&self) -> impl Iterator<Item = &str> {
        let references = self.texts().into_iter().flat_map(|text| text.split("${").skip(1));
        references.filter_map(|rest| rest.split_once('}')).map(|(name, _)| name)
    }
}
