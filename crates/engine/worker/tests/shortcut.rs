//! Calling a test without its framework gives what the framework gives, and is done only where that is certain.

use std::path::{Path, PathBuf};
use std::time::Duration;

use firsthand_project::{Launch, Project};
use firsthand_testkit::{Jdk, files, maven};
use firsthand_worker::{Job, Starter, Status, Supervisor, Test};

const DRIVER: &str = "dev.firsthand.worker.Differential";

const HOOKS: &str = "import org.junit.platform.engine.*; import org.junit.platform.launcher.*;
    public class Hooks implements LauncherSessionListener, LauncherDiscoveryListener, TestExecutionListener, PostDiscoveryFilter {
      public FilterResult apply(TestDescriptor test) { return FilterResult.included(null); }
    }";

fn supervisor(root: &Path, classpath: Vec<PathBuf>, launch: Launch) -> Supervisor {
    let java = Some(Jdk::current().tool("java"));
    Supervisor::open(&Project { root: root.to_owned(), classpath, launch, java, ..Project::default() }).unwrap()
}

fn compile(supervisor: &Supervisor, others: &[(&str, &str)]) -> PathBuf {
    let driver = (DRIVER, include_str!("fixtures/Differential.java"));
    let compiled = supervisor.compiler().unwrap().compile(others.iter().copied().chain([driver])).unwrap();
    assert!(compiled.errors.is_empty(), "{:?}", compiled.errors);
    compiled.folder
}

#[track_caller]
fn assert_passes(supervisor: &Supervisor, ahead: Vec<PathBuf>, methods: &[&str], what: &str) {
    let call = |method: &&str| Test { starter: Starter::Call, class: DRIVER.into(), method: Some((*method).into()) };
    let job =
        Job { tests: methods.iter().map(call).collect(), ahead, timeout: Duration::from_secs(600), ..Job::default() };
    let statuses: Vec<_> = supervisor.run(&job).unwrap().into_iter().map(|result| result.status).collect();
    assert_eq!(statuses, vec![Status::Passed; methods.len()], "{what}");
}

#[test]
fn the_shortcut_calls_the_same_methods_and_ends_the_same_way() {
    let old = [
        "junit:junit:4.12",
        "org.junit.jupiter:junit-jupiter:5.7.2",
        "org.junit.platform:junit-platform-launcher:1.7.2",
    ];
    for (versions, libraries) in [("old versions", maven::resolve(&old)), ("new versions", maven::junit5())] {
        let root = files::scratch();
        let supervisor = supervisor(root.path(), libraries, Launch::default());
        assert_passes(&supervisor, vec![compile(&supervisor, &[])], &["plainClasses", "otherClasses"], versions);
    }
}

#[test]
fn a_service_or_a_setting_of_the_platform_rules_the_shortcut_out() {
    let root = files::scratch();
    let plain = supervisor(root.path(), maven::junit5(), Launch::default());
    let classes = compile(&plain, &[("Hooks", HOOKS)]);

    let service = |name| (format!("META-INF/services/org.junit.platform.launcher.{name}"), "Hooks");
    let resources = [
        service("LauncherSessionListener"),
        service("LauncherDiscoveryListener"),
        service("TestExecutionListener"),
        service("PostDiscoveryFilter"),
        service("LauncherInterceptor"),
        ("junit-platform.properties".to_owned(), "junit.jupiter.extensions.autodetection.enabled=true"),
    ];
    for (file, text) in resources {
        let folder = plain.folder_with([(&file, text)]).unwrap();
        assert_passes(&plain, vec![classes.clone(), folder], &["jupiterTakesNoShortcut"], &file);
    }

    let jvm_options = vec!["-Djunit.jupiter.execution.timeout.default=10m".to_owned()];
    let with_option = supervisor(root.path(), maven::junit5(), Launch { jvm_options, ..Launch::default() });
    assert_passes(&with_option, vec![classes.clone()], &["jupiterTakesNoShortcut"], "a system property");

    let framework = [("configurationParameters".to_owned(), "junit.jupiter.execution.timeout.default=10m".to_owned())];
    let with_setting =
        supervisor(root.path(), maven::junit5(), Launch { framework: framework.into(), ..Launch::default() });
    assert_passes(&with_setting, vec![classes], &["jupiterTakesNoShortcut"], "a configuration parameter");
}
