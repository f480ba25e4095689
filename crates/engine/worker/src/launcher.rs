//! The JUnit Platform's launcher, which Surefire adds to the tests' class path by itself.

use std::path::{Path, PathBuf};

const ENGINE: &str = "junit-platform-engine-";
const LAUNCHER: &str = "junit-platform-launcher";

/// The launcher of the engine's version, from the Maven repository that the engine lies in.
pub fn missing_from(class_path: &[PathBuf]) -> Option<PathBuf> {
    if class_path.iter().any(|jar| version_of(jar, LAUNCHER).is_some()) {
        return None;
    }
    let engine = class_path.iter().find(|jar| version_of(jar, ENGINE).is_some())?;
    let version = version_of(engine, ENGINE)?;
    let launcher = engine.ancestors().nth(3)?.join(LAUNCHER).join(version).join(format!("{LAUNCHER}-{version}.jar"));
    launcher.is_file().then_some(launcher)
}

/// What stands between the start of a jar's name and its extension.
fn version_of<'j>(jar: &'j Path, start: &str) -> Option<&'j str> {
    jar.file_name()?.to_str()?.strip_prefix(start)?.strip_suffix(".jar")
}
