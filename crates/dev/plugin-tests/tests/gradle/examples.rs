//! The examples as they are, and beside Maven.

use firsthand_testkit::gradle::RELEASES;
use firsthand_testkit::{files, maven, plugin, run};
use serde_json::Value;

use crate::build::{Build, PLUGIN, TESTS, assert_says, reach};

/// All of a report that does not name the build tool's folders or runs.
fn figures(report: &Value) -> [&Value; 7] {
    ["totals", "packages", "classes", "methods", "files", "siblings", "findings"].map(|key| &report[key])
}

#[test]
fn the_same_sources_give_the_same_figures_under_maven_and_gradle() {
    let shop = Build::shop();
    let library = Build::of("library", "library");
    let outcome = shop.gradle("test").success();
    assert_says(&outcome, &["11 tests ran", " src/main/java/shop/GiftCard.java:", "GiftCard.refund"]);
    assert_says(&outcome, &[" build/reports/firsthand/index.html"]);
    assert!(files::read(&shop.path("build/reports/firsthand/index.html")).contains("<html"));
    assert!(outcome.stderr.is_empty() && !outcome.stdout.contains("firsthand: "), "{outcome}");
    assert_eq!(shop.report()["tests"]["count"], TESTS);

    let outcome = library.gradle("check").success();
    assert_says(&outcome, &["2 rules passed"]);
    assert_eq!(outcome.stdout.matches("tests ran").count(), 1, "{outcome}");
    let methods = ["Loan.renew", "Tariff.daysUntilCapped", "Tariff.fineFor"];
    assert_eq!(methods.map(|method| reach(&library.report(), method).to_owned()), ["direct", "direct", "indirect"]);

    plugin::install_for_tests();
    for (example, build) in [("shop", shop), ("library", library)] {
        let copy = files::scratch();
        plugin::copy_project(&files::workspace().join("examples").join(example), copy.path());
        let _lock = files::lock("maven");
        run(maven::command().current_dir(copy.path()).args(["--quiet", "test"])).success();
        let by_maven = files::read_json(&copy.path().join("target/firsthand/report.json"));
        assert_eq!(figures(&build.report()), figures(&by_maven), "{example}");
    }
}

#[test]
fn the_other_formats_are_written_where_the_build_says() {
    let build = Build::shop();
    build.configure(
        "firsthand { sarif = file('out/a.sarif'); markdown = layout.buildDirectory.file('a.md'); skipHtml = true }",
    );
    build.gradle("test -Pfirsthand.lcov=out/a.info -Dfirsthand.csv=out/a.csv").success();
    for file in ["out/a.sarif", "build/a.md", "out/a.info", "out/a.csv"] {
        assert!(files::read(&build.path(file)).contains("GiftCard"), "{file}");
    }
    assert!(!build.path("build/reports/firsthand").exists());
}

#[test]
fn the_newest_gradle_reports_and_checks_with_its_configuration_cache() {
    let mut build = Build::shop();
    build.gradle = RELEASES[RELEASES.len() - 1].get();
    let words = "check -Pfirsthand.minLineCoverage=50%";
    assert_says(&build.gradle(words).success(), &["11 tests ran", "1 rule passed"]);
    let again = build.gradle(words).success();
    assert_says(&again, &["Reusing configuration cache", ":test UP-TO-DATE", "11 tests ran", "1 rule passed"]);
}

#[test]
fn the_repository_has_the_marker_and_the_jars_and_the_plugin_is_for_java_8() {
    let version = plugin::VERSION;
    let marker =
        format!("dev/firsthand/dev.firsthand.gradle.plugin/{version}/dev.firsthand.gradle.plugin-{version}.pom");
    assert!(files::read(&PLUGIN.join(marker)).contains("<artifactId>firsthand-gradle-plugin</artifactId>"));
    let file = |end| {
        PLUGIN.join(format!("dev/firsthand/firsthand-gradle-plugin/{version}/firsthand-gradle-plugin-{version}{end}"))
    };
    assert!([".jar", "-sources.jar", "-javadoc.jar", ".pom"].iter().all(|end| file(end).is_file()));
    assert_eq!(files::read_json(&file(&".module"))["variants"][0]["attributes"]["org.gradle.jvm.version"], 8);
}
