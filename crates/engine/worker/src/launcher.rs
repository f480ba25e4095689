//! The JUnit Platform's launcher, which Surefire adds to the tests' class path by itself.

use std::path::PathBuf;

const ENGINE: &str = "junit-platform-engine-";
const LAUNCHER: &str = "junit-platform-launcher";

/// The launcher of the engine's version, from the Maven repository that the engine lies in.
pub fn missing_from(class_path: &[PathBuf]) -> Option<PathBuf> {
    let named = |start: &str| {
        class_path
            .iter()
            .find_map(|jar| Some((jar, jar.file_name()?.to_str()?.strip_prefix(start)?.strip_suffix(".jar")?)))
    };
    let (engine, version) = named(ENGINE).filter(|_| named(LAUNCHER).is_none())?;
    let launcher = engine.ancestors().nth(3)?.join(LAUNCHER).join(version).join(format!("{LAUNCHER}-{version}.jar"));
    launcher.is_file().then_some(launcher)
}
