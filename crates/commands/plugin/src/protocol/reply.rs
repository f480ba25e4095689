//! What a plugin gets back.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::maven::Progress;

/// What earlier steps of this build have done for the same modules.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// How many runs of this build the last report had; `None` before the first.
    pub reported_runs: Option<usize>,
    /// Whether Gradle's report waits to be printed by the gate.
    pub is_report_held: bool,
    /// The options of each check that was made.
    pub checked: BTreeSet<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Reply {
    pub messages: Vec<Message>,
    /// Why the build must fail.
    pub failure: Option<String>,
    pub memory: Memory,
    /// For [`super::Module::progress`].
    pub progress: Option<Progress>,
    /// The option that makes the test JVM record. For Maven, it is quoted for the `argLine`.
    pub jvm_option: Option<String>,
    /// What the run is to leave out: for Maven, patterns to add to its `excludes`; for Gradle, class files. If there are
    /// any, it must not fail for having no tests, and no cache may keep its results.
    pub excludes: Vec<String>,
    /// Whether the run lacks tests, so that Maven's build cache must not keep it.
    pub is_part_of_suite: bool,
    /// A report that waits for the gate. The plugin prints it if the gate never runs.
    pub held_report: Option<String>,
    /// Whether Maven must install and deploy nothing until the rules are checked.
    pub holds_publishing: bool,
    /// Asks for the same request again, with every test JVM described. Maven has to resolve dependencies for that.
    pub needs_jvms: bool,
    /// Likewise, with these artifacts resolved. Each is `group:artifact:version`.
    pub missing_artifacts: BTreeSet<String>,
}

#[derive(Debug, Serialize)]
pub struct Message {
    level: Level,
    text: String,
}

/// A plugin shows the same note or warning only once.
#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Level {
    Text,
    Note,
    Warning,
}

impl Reply {
    pub fn print(&mut self, text: &str) {
        self.add(Level::Text, text.trim_end().to_owned());
    }

    pub fn note(&mut self, text: &str) {
        self.add(Level::Note, format!("Firsthand: {text}"));
    }

    pub fn warn(&mut self, text: &str) {
        self.relay_warning(&format!("Firsthand: {text}"));
    }

    /// A warning that is already worded.
    pub fn relay_warning(&mut self, text: &str) {
        self.add(Level::Warning, text.trim_end().to_owned());
    }

    pub fn fail(&mut self, text: String) {
        match &mut self.failure {
            Some(earlier) if earlier.contains(&text) => {}
            Some(earlier) => *earlier = format!("{earlier}\n{text}"),
            None => self.failure = Some(text),
        }
    }

    fn add(&mut self, level: Level, text: String) {
        if !text.is_empty() {
            self.messages.push(Message { level, text });
        }
    }
}
