//! Maven's build cache extension, which skips all goals of a module that has not changed.

use std::env;

use firsthand_testkit::{Outcome, files};

use crate::build::{Build, MAVEN_3_9, assert_failed, reach};
use crate::publishing::{ALL, deploy_to_folder, take_deployed};
use crate::shared::affected::change_gift_card;

const TEST: &str = "loans/src/test/java/loans/LoanTest.java";

/// The extension needs Maven 3.9 or newer.
fn with_cache(build: Build, version: &str) -> Build {
    let extension = format!(
        "<extensions><extension><groupId>org.apache.maven.extensions</groupId>\
         <artifactId>maven-build-cache-extension</artifactId><version>{version}</version></extension></extensions>"
    );
    build.write(".mvn/extensions.xml", &extension);
    build.write(".mvn/maven.config", &format!("-Dmaven.build.cache.location={}", build.path("../cache").display()));
    let is_maven_4 = env::var("FIRSTHAND_TEST_MAVEN").is_ok_and(|version| version.starts_with('4'));
    if is_maven_4 { build } else { build.on_maven(MAVEN_3_9) }
}

fn tests_ran(outcome: &Outcome) -> bool {
    outcome.stdout.contains("Tests run: ")
}

#[test]
fn restored_modules_get_the_same_verdict_and_are_deployed_once_it_is_a_pass() {
    let build = with_cache(Build::library(), "1.2.0");
    deploy_to_folder(&build, "3.1.4", "3.1.4");
    build.edit("pom.xml", "50%", "100%");
    let deploy = || build.mvn(&["clean", "deploy", "-Dmaven.install.skip"]);
    let first = deploy();
    assert_failed(&first, &["min-direct-api-coverage 100%", "Tariff.fineFor"]);
    let report = build.report();

    let second = deploy();
    assert_failed(&second, &["min-direct-api-coverage 100%", "fines/src/main/java/fines/Tariff.java"]);
    assert!(tests_ran(&first) && !tests_ran(&second), "{second}");
    assert_eq!(build.report(), report);
    assert_eq!(take_deployed(&build), [""; 0]);

    // Only `loans` is built again. The cache takes `fines` for deployed.
    build.edit(
        TEST,
        "loan.renew(20);",
        "loan.renew(20); new fines.Tariff(1).fineFor(0); new fines.Tariff(1).fineFor(1);",
    );
    let mended = deploy().success();
    assert!(mended.stdout.contains("Skipping plugin execution (cached): compiler:compile"), "{mended}");
    assert_eq!(reach(&build.report(), "fineFor"), "direct");
    assert_eq!(take_deployed(&build), ALL);
    assert!(!build.path("loans/target/generated-test-sources/firsthand").exists());
}

#[test]
fn an_entry_of_a_build_without_tests_passes_no_gate_and_one_without_files_is_not_made() {
    let build = with_cache(Build::shop(), "1.2.0");
    build.configure("<minLineCoverage>1%</minLineCoverage>");
    for _ in 0..2 {
        let outcome = build.mvn(&["clean", "test"]).success();
        assert!(tests_ran(&outcome) && outcome.stdout.contains("1 rule passed"), "{outcome}");
    }
    let profile =
        "<profiles><profile><id>quick</id><properties><skipTests>true</skipTests></properties></profile></profiles>";
    build.edit("pom.xml", "<build>", &format!("{profile}<build>")).mvn(&["package", "-Pquick"]).success();
    assert!(build.mvn(&["package", "-Pquick"]).success().stdout.contains("rules not evaluated"));
    assert_failed(&build.mvn(&["package"]), &["did not record all its tests", "-Dmaven.build.cache.skipCache"]);
    build.mvn(&["package", "-Dmaven.build.cache.skipCache"]).success();
    files::remove_folder(&build.path("target"));
    let restored = build.mvn(&["package"]).success();
    assert!(!tests_ran(&restored) && restored.stdout.contains("11 tests ran"), "{restored}");
    assert!(restored.stdout.contains("1 rule passed"), "{restored}");
}

#[test]
fn a_newer_extension_restores_what_mvn_test_has_recorded() {
    let build = with_cache(Build::shop(), "1.3.0");
    build.configure("<maxSiblingCandidates>0</maxSiblingCandidates>");
    let test = |more: &str| build.mvn(&["test", "-Dfirsthand.haltOnFailure=false", more]).success();
    test("-Dfirsthand.affected");
    // A build that leaves tests out makes no entry.
    change_gift_card(&build.path(""));
    assert!(test("-Dfirsthand.affected").stdout.contains("1 of 5 test classes ran"));
    assert!(test("-Dfirsthand.affected=false").stdout.contains("Tests run: 11,"));
    let restored = build.mvn(&["clean", "test"]);
    assert_failed(&restored, &["the number of sibling candidates is 2", "src/main/java/shop/GiftCard.java"]);
    assert!(!tests_ran(&restored), "{restored}");
}
