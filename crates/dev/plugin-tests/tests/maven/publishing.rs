//! In a build of several modules, nothing is installed or deployed before the gate.

use firsthand_testkit::{Outcome, files};

use crate::build::{Build, assert_failed};

/// What the install plugin says when it runs with `maven.install.skip`, which spares the local repository.
const INSTALLS: &str = "Skipping artifact installation";

/// Deploys into `released`. The old plugins cannot be told to wait.
pub fn deploy_to_folder(build: &Build, install_version: &str, deploy_version: &str) {
    let plugins = format!(
        "<plugin><artifactId>maven-install-plugin</artifactId><version>{install_version}</version></plugin>\
         <plugin><artifactId>maven-deploy-plugin</artifactId><version>{deploy_version}</version></plugin></plugins>"
    );
    let url =
        format!("file:///{}", build.path("released").display().to_string().replace('\\', "/").trim_start_matches('/'));
    let repository =
        format!("<distributionManagement><repository><id>r</id><url>{url}</url></repository></distributionManagement>");
    build.edit("pom.xml", "</plugins>", &plugins).edit("pom.xml", "<build>", &format!("{repository}<build>"));
}

/// The names of the deployed jars, POMs and zip files. They are removed.
pub fn take_deployed(build: &Build) -> Vec<String> {
    let found = ["jar", "pom", "zip"].map(|kind| files::with_extension(&build.path("released"), kind)).concat();
    let names = found.iter().map(|file| file.file_name().unwrap().to_string_lossy().into_owned());
    // Maven 4 adds a second POM.
    let mut names: Vec<_> =
        names.filter(|name| !name.ends_with("-build.pom") && !name.ends_with("-consumer.pom")).collect();
    files::remove_folder(&build.path("released"));
    names.sort();
    names
}

pub const ALL: [&str; 5] = ["fines-1.0.jar", "fines-1.0.pom", "library-1.0.pom", "loans-1.0.jar", "loans-1.0.pom"];

fn deploy(build: &Build, more: &[&str]) -> Outcome {
    build.mvn(&[&["deploy", "-Dmaven.install.skip"], more].concat())
}

#[test]
fn a_failed_gate_installs_and_deploys_nothing_and_a_passed_one_everything() {
    let build = Build::library();
    deploy_to_folder(&build, "2.4", "2.7");
    let failed = deploy(build.edit("pom.xml", "50%", "100%"), &[]);
    assert_failed(&failed, &["min-direct-api-coverage 100%"]);
    assert!(failed.stdout.contains("was not installed or deployed") && !failed.stdout.contains(INSTALLS), "{failed}");
    assert_eq!(take_deployed(&build), [""; 0]);

    // No gate will come, so nothing waits.
    let untested = deploy(&build, &["-DskipTests"]).success();
    assert!(!untested.stdout.contains("wait for the rules"), "{untested}");
    assert_eq!(take_deployed(&build), ALL);

    // That skips nothing in a build without Failsafe.
    assert_failed(&deploy(&build, &["-DskipITs"]), &["min-direct-api-coverage 100%"]);
    assert_eq!(take_deployed(&build), [""; 0]);

    build.edit("pom.xml", "<version>2.4", "<version>3.1.4").edit("pom.xml", "<version>2.7", "<version>3.1.4");
    assert_failed(&build.mvn(&["package", "deploy:deploy"]), &["min-direct-api-coverage 100%"]);
    assert_eq!(take_deployed(&build), [""; 0]);

    let passed = deploy(build.edit("pom.xml", "100%", "50%"), &["--threads", "2", "-DdeployAtEnd"]).success();
    let after_the_gate = passed.stdout.split_once("2 rules passed").unwrap().1;
    assert_eq!(after_the_gate.matches(INSTALLS).count(), 3, "{passed}");
    assert_eq!(take_deployed(&build), ALL);
}
