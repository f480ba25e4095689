//! One JVM's surroundings, as far as they differ from the build's.

use std::collections::BTreeMap;
use std::path::PathBuf;

use firsthand_worker::Job;

use super::values::Change;

/// A JDK, and the option that gives its hash tables another order.
#[derive(Debug, Clone)]
pub struct Jdk {
    /// `None` for the project's own.
    pub java: Option<PathBuf>,
    pub hash_order: String,
}

/// A machine that is not this one.
#[derive(Debug, Clone)]
pub struct Environment {
    /// The user, the home, the cores, the time zone and the like.
    pub(super) machine: Vec<Change>,
    pub(super) options: Vec<String>,
    /// The variables and properties that a test may rightly need as they are.
    pub(super) values: Vec<Change>,
    pub(super) own_jdk: Jdk,
    pub(super) other_jdk: Option<Jdk>,
}

/// What a worker is told beyond the build's own launch. The default is nothing.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub options: Vec<String>,
    pub env: Vec<(String, String)>,
    pub unset_env: Vec<String>,
    pub properties: BTreeMap<String, String>,
    pub jdk: Option<PathBuf>,
}

impl Environment {
    /// The same machine, with the variables and properties that the build has here.
    pub fn with_own_values(&self) -> Self {
        Self { values: Vec::new(), ..self.clone() }
    }

    /// The same machine with the project's JDK. `None` if that is the one it has.
    pub fn with_own_jdk(&self) -> Option<Self> {
        self.other_jdk.is_some().then(|| Self { other_jdk: None, ..self.clone() })
    }

    pub fn overrides(&self) -> Overrides {
        let jdk = self.other_jdk.as_ref().unwrap_or(&self.own_jdk);
        let mut overrides = Overrides { options: self.options.clone(), jdk: jdk.java.clone(), ..Overrides::default() };
        overrides.options.push(jdk.hash_order.clone());
        for change in self.values.iter().chain(&self.machine).cloned() {
            match change {
                Change::Variable { name, value } => overrides.env.push((name, value)),
                Change::Unset { name } => overrides.unset_env.push(name),
                Change::Option { name, value } => overrides.options.push(format!("-D{name}={value}")),
                Change::Property { name, value } => {
                    overrides.properties.insert(name, value);
                }
            }
        }
        overrides
    }

    /// The same job, to be run here.
    pub fn job(&self, job: Job) -> Job {
        let Overrides { options, env, unset_env, properties, jdk } = self.overrides();
        Job { options: [job.options, options].concat(), env, unset_env, properties, jdk, ..job }
    }
}
