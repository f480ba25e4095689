//! How an execution of Surefire or Failsafe starts its JVMs, by the rules of its version.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;
use std::{env, thread};

use firsthand_project::{FORK_NUMBER, Launch};

use super::arg_line;
use super::provider::Provider;
use super::version::Version;
use crate::folders::class_files;
use crate::protocol::maven::{Execution, JavaModule, Resolved};
use crate::protocol::{Module, Outcome, TestJvm, TestRun};

/// The older name of [`FORK_NUMBER`].
const THREAD_NUMBER: &str = "${surefire.threadNumber}";
const COMMONS: &str = "org.junit.platform.commons";

/// Fills in a run from its execution. Notes in `missing` what the plugin has to resolve for that.
pub fn complete(run: &mut TestRun, module: &Module, resolved: &Resolved, missing: &mut BTreeSet<String>) {
    let Some(execution) = run.execution.take() else { return };
    let parameters = &execution.parameters;
    run.is_unit = execution.goal == "test";
    run.label = if run.is_unit { "surefire" } else { "failsafe" }.to_owned();
    run.name = execution.run_name(&run.label);
    run.is_integration = !run.is_unit || execution.is_after_test_phase;
    run.results = Some(module.resolve(parameters.text("reportsDirectory").unwrap_or(".")));
    run.summary = parameters.text("summaryFile").map(|file| module.resolve(file));
    run.default_exclude = execution.default_exclude(module);
    run.fails_fast = parameters.text("skipAfterFailureCount").is_some_and(|count| count != "0");
    run.outcome = match execution.has_started {
        false => Outcome::Unscheduled,
        true if ["skip", "skipTests", "skipExec", "skipITs"].iter().any(|name| execution.is_true(name)) => {
            Outcome::Skipped
        }
        true if execution.has_failed => Outcome::Failed,
        true => Outcome::Executed,
    };
    let Some(jvm) = &mut run.jvm else { return };
    jvm.launch = execution.launch(module, jvm);
    run.filter = execution.filter(module, jvm);
    let directory = module.resolve(parameters.text("workingDirectory").unwrap_or("."));
    jvm.working_dir = with_one_placeholder(&directory.to_string_lossy()).into();
    jvm.sources.clone_from(&module.sources);
    jvm.test_sources.clone_from(&module.test_sources);
    jvm.release =
        module.compiler_setting(&["testRelease", "release", "testSource", "source"], &execution.project_properties);
    jvm.encoding = module.compiler_setting(&["encoding"], &execution.project_properties);
    run.fault = execution.obstacle(module, &jvm.launch).or(run.fault.take());
    if run.fault.is_none() {
        jvm.classpath.extend(Provider::class_path(&execution, resolved, missing));
    }
}

impl Execution {
    pub(super) fn is_at_least(&self, version: &str) -> bool {
        Version::of(&self.version) >= Version::of(version)
    }

    /// Unlike for our own flags, an empty value is none.
    fn is_true(&self, parameter: &str) -> bool {
        self.parameters.text(parameter).is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    /// The plugin's, then the execution's id if the user gave it one.
    fn run_name(&self, plugin: &str) -> String {
        let id = self.id.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
        if ["default", "default-test", "default-cli"].contains(&id.as_str()) {
            plugin.to_owned()
        } else {
            format!("{plugin}-{id}")
        }
    }

    fn obstacle(&self, module: &Module, launch: &Launch) -> Option<String> {
        let mode = self.parameters.text("forkMode").unwrap_or_default().to_lowercase();
        if self.has_started && (self.fork_count() == Some(0.0) || mode == "never" || mode == "none") {
            let why =
                "with forkCount=0 (or forkMode=never) the tests run in Maven's own JVM; set forkCount to 1 or more";
            return Some(why.to_owned());
        }
        let line = launch.jvm_options.join(" ").replace(FORK_NUMBER, "");
        let phase = if self.goal == "test" { "test" } else { "verify" };
        (!self.has_started && (line.contains("${") || line.contains("@{"))).then(|| {
            let name = &module.name;
            format!("the argLine of {name} uses a property that only the lifecycle sets; put `{phase} -DskipTests` before this goal")
        })
    }

    fn launch(&self, module: &Module, jvm: &TestJvm) -> Launch {
        let mut options =
            arg_line::split(self.parameters.text("argLine").unwrap_or_default(), &self.project_properties);
        // Surefire sets the class loader's default after start-up, so it wins over a plain -ea.
        let is_disabled = options.iter().any(|option| option == "-da" || option == "-disableassertions");
        if self.is_true("enableAssertions") && !is_disabled {
            options.insert(0, "-ea".to_owned())
        } else {
            options.push("-da".to_owned())
        }
        options.extend(self.module_options(jvm));

        let mut env = self.parameters.map("environmentVariables");
        if let Some(home) = self.java_home.as_ref().filter(|_| self.is_at_least("3.0.0-M5")) {
            env.entry("JAVA_HOME".to_owned()).or_insert_with(|| home.clone());
        }
        let mut properties = self.system_properties(module, jvm);
        for value in options.iter_mut().chain(env.values_mut()).chain(properties.values_mut()) {
            *value = with_one_placeholder(value);
        }
        Launch {
            jvm_options: options,
            properties,
            env,
            unset_env: self.parameters.items("excludedEnvironmentVariables", ','),
            framework: self.provider_properties(module),
            forks: Some(self.fork_count().map_or(1, |count| (count as u32).max(1))),
        }
    }

    /// From all the places that Surefire takes them from, a later one over an earlier.
    fn system_properties(&self, module: &Module, jvm: &TestJvm) -> BTreeMap<String, String> {
        let mut all = self.parameters.map("systemProperties");
        // Surefire warns of a file that it cannot read, and goes on without it.
        let file = self.parameters.text("systemPropertiesFile").and_then(|file| File::open(module.resolve(file)).ok());
        all.extend(file.and_then(|file| java_properties::read(file).ok()).unwrap_or_default());
        all.extend(self.parameters.map("systemPropertyVariables"));
        if !self.parameters.is_off("promoteUserPropertiesToSystemProperties") {
            all.extend(self.user_properties.clone());
        }
        all.insert("basedir".to_owned(), module.directory.display().to_string());
        all.insert("localRepository".to_owned(), self.local_repository.clone());
        if let Some(joined) = env::join_paths(&jvm.classpath).ok().filter(|_| jvm.module_path.is_empty()) {
            all.insert("surefire.test.class.path".to_owned(), joined.to_string_lossy().into_owned());
        }
        all
    }

    /// What Surefire tells the test framework.
    fn provider_properties(&self, module: &Module) -> BTreeMap<String, String> {
        let mut properties = self.parameters.map("properties");
        for (property, parameter) in
            [("groups", "groups"), ("excludegroups", "excludedGroups"), ("objectfactory", "objectFactory")]
        {
            properties.extend(self.parameters.text(parameter).map(|value| (property.to_owned(), value.to_owned())));
        }
        let suites = self.parameters.items("suiteXmlFiles", ',');
        let suites: Vec<_> = suites.iter().map(|file| module.resolve(file).display().to_string()).collect();
        // With -Dtest, Surefire does not read them.
        if !suites.is_empty() && self.parameters.text("test").is_none() {
            properties.insert("suiteXmlFiles".to_owned(), suites.join("\n"));
        }
        properties
    }

    /// A count such as `1.5C` is multiplied by the number of cores.
    fn fork_count(&self) -> Option<f64> {
        let count = self.parameters.text("forkCount")?;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (number, factor) = count.strip_suffix('C').map_or((count, 1), |number| (number, cores));
        Some(number.parse::<f64>().ok()? * factor as f64)
    }

    /// Those of Surefire's `ModularClasspathForkConfiguration`.
    fn module_options(&self, jvm: &TestJvm) -> Vec<String> {
        let (Some(JavaModule { name, is_of_tests }), Some(tests)) = (&self.java_module, jvm.test_classes.first())
        else {
            return Vec::new();
        };
        let mut options = Vec::new();
        if !is_of_tests {
            options.push(format!("--patch-module={name}={}", tests.display()));
            let access = if self.is_at_least("3.0.0-M6") { "opens" } else { "exports" };
            options.extend(
                packages_in(tests).iter().map(|package| format!("--add-{access}={name}/{package}=ALL-UNNAMED")),
            );
            options.push(format!("--add-reads={name}=ALL-UNNAMED"));
        }
        options.push(format!("--add-modules={}", if self.is_at_least("3.2.0") { "ALL-MODULE-PATH" } else { name }));
        let has_platform =
            jvm.module_path.iter().any(|entry| entry.to_string_lossy().contains("junit-platform-commons"));
        if *is_of_tests && has_platform {
            options.extend(
                ["util", "logging"].map(|package| format!("--add-opens={COMMONS}/{COMMONS}.{package}=ALL-UNNAMED")),
            );
        }
        options
    }
}

fn packages_in(folder: &Path) -> BTreeSet<String> {
    let package = |file: &String| Some(file.rsplit_once('/')?.0.replace('/', "."));
    class_files(folder).iter().filter_map(package).filter(|name| !name.starts_with("META-INF")).collect()
}

fn with_one_placeholder(text: &str) -> String {
    text.replace(THREAD_NUMBER, FORK_NUMBER)
}
