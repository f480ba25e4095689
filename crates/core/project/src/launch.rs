//! What the build tells its test JVM. Any of these values may be secret.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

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
