//! The launcher and the engines of the JUnit Platform that Surefire adds to the tests' class path by itself.
//!
//! This follows `AbstractSurefireMojo.JUnitPlatformProviderInfo`, so it asks for the same artifacts, and an offline build
//! has them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::version::Version;
use crate::protocol::maven::{Artifact, Execution, Resolved};

const PROVIDER: &str = "org.apache.maven.surefire:surefire-junit-platform";
const OTHER_PROVIDERS: [&str; 4] = ["junit3", "junit4", "junit47", "testng"];
const COMMONS: &str = "org.junit.platform:junit-platform-commons";
const ENGINE: &str = "org.junit.platform:junit-platform-engine";
const LAUNCHER: &str = "org.junit.platform:junit-platform-launcher";
const RUNNER: &str = "org.junit.platform:junit-platform-runner";
const JUPITER_API: &str = "org.junit.jupiter:junit-jupiter-api";
const JUPITER_ENGINE: &str = "org.junit.jupiter:junit-jupiter-engine";
const VINTAGE_ENGINE: &str = "org.junit.vintage:junit-vintage-engine";
const TESTNG_ENGINE: &str = "org.junit.support:testng-engine";
const TESTNG_ENGINE_VERSION: &str = "1.1.0";
const JUNIT4: &str = "junit:junit";
const TESTNG: &str = "org.testng:testng";
/// Surefire falls back on it.
const JUNIT_VERSION: &str = "5.14.1";
/// From this version on, JUnit 4 and TestNG run on the platform too.
const PLATFORM_ONLY: &str = "3.6.0-M1";

pub struct Provider<'p> {
    execution: &'p Execution,
    resolved: &'p Resolved,
    /// What the plugin has yet to resolve.
    missing: &'p mut BTreeSet<String>,
    added: Vec<Artifact>,
}

impl<'p> Provider<'p> {
    pub fn class_path(
        execution: &'p Execution,
        resolved: &'p Resolved,
        missing: &'p mut BTreeSet<String>,
    ) -> Vec<PathBuf> {
        let mut provider = Self { execution, resolved, missing, added: Vec::new() };
        if provider.uses_platform() {
            provider.collect();
        }
        let is_new =
            |artifact: &&Artifact| !artifact.name.starts_with("org.apache.maven") && !provider.has(&artifact.name);
        provider.added.iter().filter(is_new).filter_map(|artifact| artifact.file.clone()).collect()
    }

    fn uses_platform(&self) -> bool {
        let is_chosen = |other: &&str| self.is_of_plugin(&format!("org.apache.maven.surefire:surefire-{other}"));
        if OTHER_PROVIDERS.iter().any(is_chosen) {
            return false;
        }
        if self.execution.is_at_least(PLATFORM_ONLY) && (self.has(JUNIT4) || self.has(TESTNG)) {
            return true;
        }
        let sign = if self.execution.is_at_least("3.0.0-M4") { COMMONS } else { ENGINE };
        self.is_of_plugin(ENGINE) || self.has(sign) && !self.has(RUNNER)
    }

    fn collect(&mut self) {
        let execution = self.execution;
        if execution.is_at_least("2.22.0") {
            self.add(PROVIDER, &execution.version);
        }
        if self.is_of_plugin(ENGINE) {
            execution.plugin_dependencies.iter().for_each(|artifact| self.put(artifact, |_| true));
        } else if execution.is_at_least("3.0.0-M4") {
            self.add_engines_for_jupiter();
        }
        if execution.is_at_least(PLATFORM_ONLY) {
            self.add_engines_for_other_frameworks();
        }
        if execution.is_at_least("3.0.0-M4") {
            self.align_launcher();
        }
    }

    fn add_engines_for_jupiter(&mut self) {
        let execution = self.execution;
        let Some(api) = find(&execution.artifacts, JUPITER_API).filter(|_| !self.has(JUPITER_ENGINE)) else { return };
        self.add(JUPITER_ENGINE, &api.version);
        let adds_vintage = execution.is_at_least("3.0.0-M5") && !execution.is_at_least(PLATFORM_ONLY);
        if adds_vintage && self.has(JUNIT4) && !self.has(VINTAGE_ENGINE) {
            self.add(VINTAGE_ENGINE, &api.version);
        }
    }

    fn add_engines_for_other_frameworks(&mut self) {
        let execution = self.execution;
        let lacks = |engine: &str| !self.has(engine) && !self.is_of_plugin(engine);
        let setting = execution.parameters.map("properties").remove("junit").unwrap_or_default();
        let runs_junit = setting.is_empty() || setting.eq_ignore_ascii_case("true");
        let adds_vintage = runs_junit && self.has(JUNIT4) && lacks(VINTAGE_ENGINE);
        let adds_testng = self.has(TESTNG) && lacks(TESTNG_ENGINE);
        if adds_vintage {
            let of_api = find(&execution.artifacts, JUPITER_API).map(|api| api.version.as_str());
            self.add(VINTAGE_ENGINE, of_api.or(execution.junit_version.as_deref()).unwrap_or(JUNIT_VERSION));
        }
        if adds_testng {
            self.add(TESTNG_ENGINE, TESTNG_ENGINE_VERSION);
        }
    }

    /// The launcher gets the version of the platform that the engines are built for.
    fn align_launcher(&mut self) {
        let execution = self.execution;
        // Surefire's own dependency management may have changed the version of its engine.
        let of_plugin = find(&execution.plugin_artifacts, ENGINE).filter(|_| self.is_of_plugin(ENGINE));
        let Some(platform) = of_plugin.or(find(&execution.artifacts, COMMONS)) else { return };
        for artifact in self.resolve(LAUNCHER, &platform.version) {
            if find(&self.added, &artifact.name).is_some() {
                self.put(artifact, |_| true);
            }
        }
    }

    /// Of two versions, the newer stays.
    fn add(&mut self, name: &str, version: &str) {
        for artifact in self.resolve(name, version) {
            self.put(artifact, |earlier| Version::of(&earlier.version) <= Version::of(&artifact.version));
        }
    }

    fn put(&mut self, artifact: &Artifact, replaces: impl Fn(&Artifact) -> bool) {
        match self.added.iter_mut().find(|earlier| earlier.name == artifact.name) {
            Some(earlier) if replaces(earlier) => earlier.clone_from(artifact),
            Some(_) => {}
            None => self.added.push(artifact.clone()),
        }
    }

    fn resolve(&mut self, name: &str, version: &str) -> &'p [Artifact] {
        let coordinates = format!("{name}:{version}");
        let found = self.resolved.get(&coordinates);
        self.missing.extend(found.is_none().then_some(coordinates));
        found.map_or(&[], Vec::as_slice)
    }

    fn has(&self, name: &str) -> bool {
        find(&self.execution.artifacts, name).is_some()
    }

    /// Whether the POM gives it to Surefire itself.
    fn is_of_plugin(&self, name: &str) -> bool {
        find(&self.execution.plugin_dependencies, name).is_some()
    }
}

fn find<'a>(artifacts: &'a [Artifact], name: &str) -> Option<&'a Artifact> {
    artifacts.iter().rfind(|artifact| artifact.name == name)
}
