//! JaCoCo, the oracle for lines, branches and probes.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Jdk, maven};

pub const VERSION: &str = "0.8.16";

/// The jar for `-javaagent`.
pub fn agent_jar() -> PathBuf {
    maven::artifact(&format!("org.jacoco:org.jacoco.agent:{VERSION}:runtime"))
}

/// The self-contained jar of the command line.
pub fn cli_jar() -> PathBuf {
    maven::artifact(&format!("org.jacoco:org.jacoco.cli:{VERSION}:nodeps"))
}

/// The JVM option that records into `exec`, replacing it. Append further settings such as `,includes=shop.*`.
pub fn agent_option(exec: &Path) -> String {
    format!("-javaagent:{}=destfile={},append=false", agent_jar().display(), exec.display())
}

/// JaCoCo's command line, without arguments.
pub fn cli() -> Command {
    let mut command = Jdk::system().java();
    command.arg("-jar").arg(cli_jar());
    command
}

/// The command that writes JaCoCo's XML report of `classes` to `xml`.
pub fn xml_report(exec: &Path, classes: &Path, xml: &Path) -> Command {
    let mut command = cli();
    command.arg("report").arg(exec).arg("--classfiles").arg(classes).arg("--xml").arg(xml).arg("--quiet");
    command
}
