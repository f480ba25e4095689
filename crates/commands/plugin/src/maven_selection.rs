//! The ways in which a command line makes Surefire or Failsafe run part of a suite, or none of it. A filter that the POM
//! has in every build, or in a profile, is the suite.

use crate::build::Build;
use crate::protocol::maven::Switch;
use crate::protocol::{Limit, Module};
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
/// The settings of the test framework that such properties end up in.
const PROVIDER_FILTERS: [&str; 3] = ["groups", "excludegroups", "suiteXmlFiles"];
const PLUGINS: [&str; 2] = ["surefire", "failsafe"];

/// Maven and the JVM define these in every build.
const BUILT_IN_PROPERTIES: [&str; 7] = ["maven.", "session.", "user.", "java.", "os.", "file.", "path."];

/// Surefire hands every property of the command line to the test JVM, where these select tests.
const FRAMEWORK_FILTERS: [&str; 9] = [
    "cucumber.features",
    "cucumber.filter.name",
    "cucumber.filter.tags",
    "cucumber.execution.limit",
    "karate.options",
    "kotest.filter.specs",
    "kotest.filter.tests",
    "kotest.tags",
    "quarkus.test.profile.tags",
];
const DRY_RUNS: [&str; 3] =
    ["cucumber.execution.dry-run", "junit.platform.execution.dryRun.enabled", "testng.mode.dryrun"];

/// The property that skips tests in any build.
pub fn skip_property(build: &Build<'_>, for_failsafe: bool) -> Option<String> {
    let names = SKIP_PROPERTIES.into_iter().chain(for_failsafe.then_some("skipITs"));
    names.map(str::to_owned).find(|name| is_given(build, name))
}

/// Not so if a POM gives Surefire's skip parameters other values than the usual properties.
pub fn surely_skips_unit_tests(build: &Build<'_>) -> bool {
    let Some(given) = skip_property(build, false) else { return false };
    let mut switches = build.with_settings().flat_map(|module| &module.switches);
    switches.all(|switch| !switch.is_skip_of("surefire") || switch.properties().any(|name| name == given))
}

/// How the command line selects the tests of either plugin, as the runs of both make one recording.
pub fn of_build(build: &Build<'_>) -> Option<Limit> {
    PLUGINS.into_iter().find_map(|plugin| of_plugin(build, plugin))
}

/// How it selects those of `surefire` or `failsafe`.
pub fn of_plugin(build: &Build<'_>, plugin: &str) -> Option<Limit> {
    let by_name = if plugin == "surefire" { "test" } else { "it.test" };
    let plain = [by_name, "groups", "excludedGroups"].into_iter().chain(FRAMEWORK_FILTERS).chain(DRY_RUNS);
    let mut properties: Vec<_> = plain.map(str::to_owned).collect();
    let mut of_patterns = PREFIXED_FILTERS.map(|filter| format!("{plugin}.{filter}")).to_vec();
    // A POM may give a filter a property of its own, as in <groups>${tags}</groups>.
    let switches = build.with_settings().flat_map(|module| &module.switches).filter(|switch| switch.plugin == plugin);
    let switches: Vec<_> = switches.collect();
    for switch in &switches {
        let is_own = |name: &&str| !BUILT_IN_PROPERTIES.iter().any(|start| name.starts_with(start));
        let own = switch.properties().filter(is_own).map(str::to_owned);
        if PLAIN_FILTERS.contains(&switch.parameter.as_str()) {
            properties.extend(own);
        } else if PREFIXED_FILTERS.contains(&switch.parameter.as_str()) {
            of_patterns.extend(own);
        }
    }
    let replaces_patterns = of_patterns.iter().any(|name| is_given(build, name));
    properties.extend(of_patterns);
    properties.retain(|name| is_given(build, name));
    let why = format!("-D{} runs part of the suite", properties.first()?);
    let is_dry_run = properties.iter().any(|name| DRY_RUNS.contains(&name.as_str()));
    let mut patterns = Vec::new();
    if properties.iter().all(|name| name == by_name) {
        patterns.extend(build.request.given[by_name].split(',').map(|pattern| pattern.trim().to_owned()));
    }
    // With -Dtest, Surefire does not read the suite files.
    if patterns.is_empty() || switches.iter().any(|switch| switch.parameter == "suiteXmlFiles") {
        properties.extend(PROVIDER_FILTERS.map(str::to_owned));
    }
    Some(Limit { why, patterns, properties, replaces_patterns, is_dry_run })
}

/// Whether a switch of the project's own skips an execution, such as `-DskipUTs` or `-Pit-only`.
pub fn is_switched_off(build: &Build<'_>, module: &Module, plugin: &str) -> bool {
    let is_set = |name: &str| build.request.given.contains_key(name) || module.profile_properties.contains(name);
    let is_skip = |switch: &&Switch| switch.is_skip_of(plugin);
    let is_thrown =
        |switch: &Switch| switch.is_chosen && switch.texts() != ["false"] || switch.properties().any(is_set);
    module.switches.iter().filter(is_skip).any(is_thrown) || SKIP_PROPERTIES.into_iter().chain(["skipITs"]).any(is_set)
}

fn is_given(build: &Build<'_>, property: &str) -> bool {
    build.request.given.get(property).is_some_and(|value| !value.is_empty() && value != "false")
}

/// How the command line leaves out tests or modules, unless `recordPartial` makes the rest the whole.
pub fn why_limited(build: &Build<'_>) -> Option<String> {
    let why = of_build(build).map(|limit| limit.why);
    let why = why.or_else(|| leaves_modules_out(build).then(|| PART_OF_THE_BUILD.to_owned()));
    why.filter(|_| !build.current().settings.is_on("recordPartial"))
}

/// Why the tests must leave the last recording as it is: they do not really run, or the other modules are not known.
pub fn why_unrecorded(build: &Build<'_>) -> Option<String> {
    let is_dry_run = DRY_RUNS.iter().any(|name| is_given(build, name));
    let is_alone = leaves_modules_out(build) && !build.request.knows_all_modules;
    why_limited(build).filter(|_| is_dry_run || is_alone)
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
