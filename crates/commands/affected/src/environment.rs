//! All that every test of a run depends on: Firsthand, the JDK, the settings and the libraries.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use firsthand_project::suite::Reason;
use firsthand_project::{Project, digest, private_digest};
use serde::{Deserialize, Serialize};

use crate::libraries::Library;
use crate::reasons;
use crate::settings::{self, Settings};

/// Those of a JDK's `release` file that tell one build from another.
const RELEASE_KEYS: [&str; 3] = ["JAVA_VERSION", "JAVA_RUNTIME_VERSION", "IMPLEMENTOR"];

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Environment {
    /// Its version.
    pub firsthand: String,
    /// With the operating system and the processor.
    pub jdk: String,
    /// What the build gives the test JVM.
    pub settings: Settings,
    /// The variables that any JVM acts on.
    pub variables: Settings,
    /// In the order of the class path.
    pub libraries: Vec<Library>,
    /// See [`Project::build_files`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_files: Option<u64>,
}

impl Environment {
    pub fn of(project: &Project, settings: Settings, libraries: Vec<Library>) -> Self {
        Self {
            firsthand: env!("CARGO_PKG_VERSION").to_owned(),
            jdk: format!("{} on {} {}", jdk_of(project), env::consts::OS, env::consts::ARCH),
            settings,
            variables: settings::inherited(project),
            libraries,
            build_files: project.build_files,
        }
    }

    /// If not, the build may start other tests, by a filter that it cannot describe.
    pub fn has_build_files_of(&self, earlier: &Self) -> bool {
        self.build_files.zip(earlier.build_files).is_none_or(|(new, old)| private_digest::is_same(old, new))
    }

    /// Why all tests have to run, if they do.
    pub fn change_since(&self, earlier: &Self) -> Option<Reason> {
        if self.firsthand != earlier.firsthand {
            return Some(reasons::of_all("firsthand", "the version of Firsthand changed".to_owned()));
        }
        if self.jdk != earlier.jdk {
            return Some(reasons::of_all("jdk", "the JDK changed".to_owned()));
        }
        if let Some(text) = library_change(&earlier.libraries, &self.libraries) {
            return Some(reasons::of_all("library", text));
        }
        let setting = changed(&earlier.settings, &self.settings).or(changed(&earlier.variables, &self.variables))?;
        Some(reasons::of_all("setting", format!("{setting} changed")))
    }
}

fn changed<'s>(old: &'s Settings, new: &'s Settings) -> Option<&'s String> {
    let digest_in = |settings: &Settings, name: &str| settings.get(name).copied().unwrap_or(digest::ABSENT);
    new.keys().chain(old.keys()).find(|name| !private_digest::is_same(digest_in(old, name), digest_in(new, name)))
}

/// Only their contents count, and not their names or places.
fn library_change(old: &[Library], new: &[Library]) -> Option<String> {
    let digests = |libraries: &[Library]| libraries.iter().map(|library| library.digest).collect::<Vec<_>>();
    if digests(old) == digests(new) {
        return None;
    }
    let first_not_in = |libraries: &[Library], others: &[Library]| {
        let known = BTreeSet::from_iter(digests(others));
        libraries.iter().find(|library| !known.contains(&library.digest)).map(|library| library.name.clone())
    };
    Some(match (first_not_in(new, old), first_not_in(old, new)) {
        (Some(name), Some(_)) => format!("the library {name} changed"),
        (Some(name), None) => format!("the library {name} was added"),
        (None, Some(name)) => format!("the library {name} is gone"),
        (None, None) => "the order of the class path changed".to_owned(),
    })
}

/// The same wherever it is installed.
fn jdk_of(project: &Project) -> String {
    let Some(java) = locate(&firsthand_worker::java_of(project)) else { return "no JDK".to_owned() };
    // In JDK 8 it may be `jre/bin/java`.
    let release = java.ancestors().skip(2).take(2).find_map(|home| fs::read_to_string(home.join("release")).ok());
    let Some(release) = release else {
        return digest::hex(digest::of_bytes(&fs::read(&java).unwrap_or_default()));
    };
    let entries = release.lines().filter_map(|line| line.split_once('='));
    let values = entries.filter(|(key, _)| RELEASE_KEYS.contains(key)).map(|(_, value)| value.trim_matches('"'));
    values.collect::<Vec<_>>().join(" ")
}

/// Through the `PATH` and any links.
fn locate(java: &Path) -> Option<PathBuf> {
    if java.is_absolute() {
        return fs::canonicalize(java).ok();
    }
    let name = java.with_extension(env::consts::EXE_EXTENSION);
    env::split_paths(&env::var_os("PATH")?).find_map(|folder| fs::canonicalize(folder.join(&name)).ok())
}
