//! Nothing is published before the gate, with no wiring by the user.

use firsthand_testkit::files;

use crate::build::{Build, assert_failed, assert_says};

const PUBLISHES: &str = "apply plugin: 'maven-publish'
    group = 'library'
    version = '1'
    publishing {
        publications.create('jar', MavenPublication) { from components.java }
        repositories.maven { name = 'release'; url = rootProject.file('released') }
        repositories.maven { name = 'trial'; url = rootProject.file('for-tests') }
    }";

#[test]
fn a_failed_gate_publishes_nothing_but_what_the_tests_themselves_need() {
    let build = Build::library(&["fines", "loans"]);
    build.append("fines/build.gradle", PUBLISHES).append("loans/build.gradle", PUBLISHES);
    build.append("loans/build.gradle", "test.dependsOn ':fines:publishAllPublicationsToTrialRepository'");
    build.append("loans/build.gradle", "test.mustRunAfter 'publishJarPublicationToTrialRepository'");
    build.configure("firsthand.minDirectApiCoverage = '100%'");
    let jars = |folder: &str| files::with_extension(&build.path(folder), "jar").len();

    let failed = build.gradle(":fines:publish --continue");
    assert_failed(&failed, &["min-direct-api-coverage 100%"]);
    assert_says(&failed, &[":fines:publishJarPublicationToTrialRepository does not wait for the rules"]);
    assert_eq!([jars("released"), jars("for-tests")], [0, 1]);

    let untested = build.gradle(":fines:publish -x test").success();
    assert_says(&untested, &["rules not evaluated, as :loans:test did not run"]);
    assert_eq!(jars("released"), 1);

    assert_says(&build.edit("build.gradle", "100%", "50%").gradle("publish --parallel").success(), &["1 rule passed"]);
    assert_eq!(jars("released"), 2);
}
