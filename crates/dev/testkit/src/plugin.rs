//! Building the Maven plugin around the native files.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Profile, declarations, files, maven, run};

/// The version of the plugin, which is the workspace's.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The version that tests install, so that they leave alone the plugin that the user has installed.
pub const TEST_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-test");

/// Installs the plugin with this profile's native files into the local Maven repository.
pub fn install(profile: &Profile) {
    build(&files::workspace().join("maven-plugin"), profile);
}

/// Installs [`TEST_VERSION`] with the running test's profile, from a copy of the sources that is gone afterwards.
pub fn install_for_tests() {
    install_as(TEST_VERSION, &Profile::current());
}

/// Likewise for any other version and profile.
pub fn install_as(version: &str, profile: &Profile) {
    let copy = files::scratch();
    copy_with_version(&files::workspace().join("maven-plugin"), copy.path(), version);
    build(copy.path(), profile);
}

/// Copies a Maven project without its build folder, and makes its POM name [`TEST_VERSION`].
pub fn copy_project(from: &Path, to: &Path) {
    copy_with_version(from, to, TEST_VERSION);
}

fn copy_with_version(from: &Path, to: &Path, version: &str) {
    files::copy_tree(from, to, |file| !file.starts_with("target"));
    let pom = files::read(&to.join("pom.xml"));
    let [released, tested] = [VERSION, version].map(|version| format!("<version>{version}</version>"));
    assert!(pom.contains(&released), "the POM in {} does not name version {VERSION}", from.display());
    files::write(&to.join("pom.xml"), pom.replace(&released, &tested));
}

/// Copies a profile's native files into this platform's folder below `parent`, as both plugins pack them.
pub fn stage_natives(profile: &Profile, parent: &Path) {
    let libc = if cfg!(target_env = "musl") { "-musl" } else { "" };
    let natives = parent.join(format!("{OS}-{ARCH}{libc}"));
    files::create_folder(&natives);
    for file in [profile.cli(), profile.agent()] {
        files::checked(fs::copy(&file, natives.join(file.file_name().expect("a file has a name"))), "copy", &file);
    }
}

fn build(project: &Path, profile: &Profile) {
    stage_natives(profile, &project.join("target/natives"));
    let _lock = files::lock("maven");
    run(command_for(project).arg("install")).success();
}

/// Maven, ready to build the plugin in this folder. It need not run `cargo xtask declarations`, which a copy could not.
pub fn command_for(project: &Path) -> Command {
    declarations::write_for_maven(&project.join("target/generated-sources/plugin"));
    let mut mvn = maven::command();
    mvn.current_dir(project).args(["--quiet", "-Dexec.skip"]);
    mvn
}
