//! Packs the native files into the plugins, and publishes those into a folder.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use firsthand_testkit::plugin::VERSION;
use firsthand_testkit::{Jdk, files, gradle, run};

use super::hosting::Hosting;
use super::platform::Platform;
use crate::shell;

const PLUGINS: [&str; 2] = ["firsthand-maven-plugin", "firsthand-gradle-plugin"];
const GRADLE_MARKER: &str = "dev.firsthand.gradle.plugin";

pub fn publish(natives: &Path, platforms: &[&Platform], hosting: Option<&Hosting>, repository: &Path) -> Result<()> {
    files::remove_folder(repository);
    publish_maven_plugin(natives, hosting, repository)?;
    gradle::publish(natives, repository);
    let marker = repository.join(format!("dev/firsthand/{GRADLE_MARKER}/{VERSION}/{GRADLE_MARKER}-{VERSION}.pom"));
    ensure!(marker.is_file(), "{} was not published", marker.display());
    PLUGINS.iter().try_for_each(|plugin| verify(plugin, platforms, repository))
}

/// From a copy of the sources, so that the everyday build never picks up these native files.
fn publish_maven_plugin(natives: &Path, hosting: Option<&Hosting>, repository: &Path) -> Result<()> {
    let copy = files::scratch();
    files::copy_tree(&files::workspace().join("maven-plugin"), copy.path(), |file| !file.starts_with("target"));
    files::copy_tree(natives, &copy.path().join("target/natives"), |_| true);
    if let Some(hosting) = hosting {
        let pom = copy.path().join("pom.xml");
        files::write(&pom, hosting.add_to_pom(&files::read(&pom))?);
    }
    let _lock = files::lock("maven");
    let mut mvn = firsthand_testkit::plugin::command_for(copy.path());
    mvn.args(["deploy", "--activate-profiles", "dist", "-Dmaven.install.skip"]);
    let path = repository.display().to_string().replace('%', "%25").replace(' ', "%20");
    shell::run(mvn.arg(format!("-DaltDeploymentRepository=dist::file://{path}")))
}

/// A file that is missing would show only in a user's build.
fn verify(plugin: &str, platforms: &[&Platform], repository: &Path) -> Result<()> {
    let folder = repository.join("dev/firsthand").join(plugin);
    let stem = format!("{VERSION}/{plugin}-{VERSION}");
    let artifacts = [".pom", ".jar", "-sources.jar", "-javadoc.jar"].map(|end| format!("{stem}{end}"));
    for name in artifacts.iter().map(String::as_str).chain(["maven-metadata.xml"]) {
        for file in ["", ".sha1", ".md5"].map(|checksum| folder.join(format!("{name}{checksum}"))) {
            ensure!(file.is_file(), "{} was not published", file.display());
        }
    }
    let jar = folder.join(format!("{stem}.jar"));
    let entries = run(Command::new(Jdk::system().tool("jar")).arg("tf").arg(jar)).success().stdout;
    for platform in platforms {
        for entry in platform.files().map(|file| format!("dev/firsthand/natives/{}/{file}", platform.name)) {
            ensure!(entries.lines().any(|line| line == entry), "the jar of {plugin} lacks {entry}");
        }
    }
    Ok(())
}
