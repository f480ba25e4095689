//! What the build tells its test JVM. Any of these values may be secret.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Stands for a JVM's number among those that run at once, in any value of a [`Launch`] and in the working folder.
pub const FORK_NUMBER: &str = "${surefire.forkNumber}";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    pub jvm_options: Vec<String>,
    /// System properties that are set once the JVM has started, so that the JVM itself does not act on them.
    pub properties: BTreeMap<String, String>,
    pub env: BTreeMap<String, String>,
    /// The variables of the build that its tests do not inherit.
    pub unset_env: Vec<String>,
    /// What the test framework is told, by the names of Surefire's provider properties: `listener`,
    /// `configurationParameters`, and `suiteXmlFiles` with one path on each line.
    pub framework: BTreeMap<String, String>,
    /// The highest [`FORK_NUMBER`] that the build gives out. `None` if it has no limit.
    pub forks: Option<u32>,
}

/// Properties that start so steer the build tool, and differ between the jobs of one pipeline.
const BUILD_TOOL_PROPERTIES: [&str; 3] = ["firsthand.", "maven.", "style."];

impl Launch {
    /// Tells settings apart on any machine. It is published, so it has too few bits to confirm a guessed secret.
    pub fn digest(&self) -> u16 {
        let mut settings = self.jvm_options.clone();
        for (name, value) in &self.properties {
            if !BUILD_TOOL_PROPERTIES.iter().any(|start| name.starts_with(start)) {
                settings.push(format!("property {name}={value}"));
            }
        }
        settings.extend(self.env.iter().map(|(name, value)| format!("variable {name}={value}")));
        settings.extend(self.framework.iter().map(|(name, value)| format!("framework {name}={value}")));
        settings.retain(|setting| !holds_path(setting));
        xxh3_64(settings.join("\0").as_bytes()) as u16
    }

    pub fn values(&self) -> impl Iterator<Item = &String> {
        self.jvm_options.iter().chain(self.properties.values()).chain(self.env.values()).chain(self.framework.values())
    }
}

/// Paths differ from machine to machine.
fn holds_path(setting: &str) -> bool {
    let without_urls = setting.replace("://", "");
    setting.contains('\\') || setting.starts_with('/') || setting.contains("=/") || without_urls.contains(":/")
}
