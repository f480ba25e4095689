//! What becomes of a plugin's description of a test JVM, and what its results tell.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use firsthand_prepare::launch;
use firsthand_project::{Launch, Project};
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::exec_files::is_jacoco_agent;
use crate::folders::existing;
use crate::protocol::{Outcome, TestJvm, TestRun};

impl TestJvm {
    pub fn has_tests(&self) -> bool {
        self.test_classes.first().is_some_and(|folder| folder.exists())
    }

    pub fn has_application(&self) -> bool {
        self.classes.iter().any(|folder| folder.exists())
    }

    /// With the folders that exist.
    pub fn project(&self, root: &Path) -> Project {
        let release = self.release.as_deref().map(|version| version.trim_start_matches("1."));
        Project {
            root: root.to_owned(),
            classes: existing(&self.classes),
            test_classes: existing(&self.test_classes),
            sources: existing(&self.sources),
            test_sources: existing(&self.test_sources),
            classpath: self.classpath.clone(),
            module_path: self.module_path.clone(),
            launch: self.launch_of_workers(),
            working_dir: Some(self.working_dir.clone()),
            java: self.java.clone(),
            release: release.and_then(|version| version.parse().ok()),
            encoding: self.encoding.clone(),
            ..Project::default()
        }
    }

    /// Further JVMs must not write into the user's JaCoCo data, or wait for a debugger.
    fn launch_of_workers(&self) -> Launch {
        let mut launch = self.launch.clone();
        let is_debugger = |option: &str| option.starts_with("-agentlib:jdwp") || option.starts_with("-Xrunjdwp");
        launch.jvm_options.retain(|option| !is_jacoco_agent(option) && !is_debugger(option));
        launch.jvm_options = launch::one_word_each(launch.jvm_options);
        for settings in [&mut launch.properties, &mut launch.env, &mut launch.framework] {
            // No JVM could be given the others.
            settings.retain(|name, value| !name.is_empty() && !name.contains(['=', '\0']) && !value.contains('\0'));
        }
        launch
    }
}

impl TestRun {
    /// Without matching tests no JVM starts. That is no fault, unlike tests that left no recording.
    pub fn has_written_results(&self) -> bool {
        !self.result_files().is_empty()
    }

    /// Whether a failure, which the build may ignore, has kept other tests from running.
    pub fn has_stopped_early(&self) -> bool {
        self.fails_fast && self.result_files().iter().any(|file| has_failed_tests(file))
    }

    /// Whether it failed for another reason than a test's, as when a JVM does not start.
    pub fn has_broken_down(&self) -> bool {
        let summary = self.summary.iter().find_map(|file| fs::read_to_string(file).ok()).unwrap_or_default();
        if summary.contains("</failureMessage>") || summary.contains("timeout=\"true\"") {
            return true;
        }
        self.outcome == Outcome::Failed && !self.result_files().iter().any(|file| has_failed_tests(file))
    }

    fn result_files(&self) -> Vec<PathBuf> {
        let started = UNIX_EPOCH + Duration::from_millis(self.started_unix_millis);
        let is_own = |entry: &fs::DirEntry| {
            let modified = entry.metadata().and_then(|metadata| metadata.modified());
            entry.file_name().to_string_lossy().starts_with("TEST-") && modified.is_ok_and(|time| time >= started)
        };
        let entries = self.results.iter().flat_map(fs::read_dir).flatten().flatten();
        entries.filter(is_own).map(|entry| entry.path()).collect()
    }
}

/// By the counts at the start of an XML result. The rest of it holds whatever the tests have printed.
fn has_failed_tests(file: &Path) -> bool {
    let Ok(mut reader) = Reader::from_file(file) else { return false };
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(suite)) => {
                let count = |name: &str| suite.try_get_attribute(name).ok().flatten();
                return ["failures", "errors"].into_iter().filter_map(count).any(|count| *count.value != *"0");
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}
