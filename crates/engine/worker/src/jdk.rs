//! The JDK that runs the project's tests, and its command line.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use firsthand_project::Project;
use firsthand_project::io_error;

use crate::{Error, Result};

#[derive(Debug)]
pub struct Jdk {
    java: PathBuf,
    pub home: PathBuf,
    /// 8, 11, 17…
    pub feature: u32,
}

impl Jdk {
    /// The project's `java`, else that of `JAVA_HOME`, else the one on the `PATH`.
    pub fn of(project: &Project) -> Result<Self> {
        let of_home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join(format!("bin/java{EXE_SUFFIX}")));
        let java = project.java.clone().or(of_home.filter(|java| java.is_file())).unwrap_or_else(|| "java".into());
        let failed = |cause: String| Error::NoJava { java: java.clone(), cause };
        let output = Command::new(&java).args(["-XshowSettings:properties", "-version"]).output();
        let output = output.map_err(|cause| failed(cause.to_string()))?;
        let settings = String::from_utf8_lossy(&output.stderr);
        let property =
            |name: &str| settings.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "));
        let feature = property("java.specification.version").and_then(|it| it.trim_start_matches("1.").parse().ok());
        let (feature, home) = feature.zip(property("java.home")).ok_or_else(|| failed("it is no JVM".to_owned()))?;
        Ok(Self { home: home.into(), feature, java })
    }

    /// A JVM that starts quickly. `folder` takes a class path that may be too long for a command line.
    pub fn command(&self, class_path: &[PathBuf], folder: &Path) -> Result<Command> {
        let mut java = Command::new(&self.java);
        java.args(["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]);
        let joined = joined(class_path)?;
        if self.feature < 9 || !joined.is_ascii() {
            java.arg("-cp").arg(joined);
            return Ok(java);
        }
        let file = folder.join("arguments");
        let quoted = joined.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        fs::write(&file, format!("-cp \"{quoted}\"")).map_err(io_error("write", &file))?;
        let mut argument = std::ffi::OsString::from("@");
        argument.push(file);
        java.arg(argument);
        Ok(java)
    }
}

pub fn joined(class_path: &[PathBuf]) -> Result<String> {
    let joined = env::join_paths(class_path).map_err(std::io::Error::other);
    Ok(joined.map_err(io_error("build", "the class path".as_ref()))?.to_string_lossy().into_owned())
}
