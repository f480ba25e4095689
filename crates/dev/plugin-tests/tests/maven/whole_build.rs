//! `examples/library`: a module without tests, and one whose tests use it.

use std::process::Command;

use firsthand_testkit::{Outcome, cli, files, run};
use serde_json::Value;

use crate::build::{Build, assert_failed, assert_one_line, reach};

/// The lines from our first to Maven's own summary, which must all come after the last module.
#[track_caller]
pub fn summary(outcome: &Outcome) -> Vec<&str> {
    summary_within(20, outcome)
}

#[track_caller]
fn summary_within(max_lines: usize, outcome: &Outcome) -> Vec<&str> {
    let ours = outcome.stdout.lines().skip_while(|line| !line.contains("] Firsthand"));
    let (summary, rest): (Vec<_>, Vec<_>) =
        (ours.clone().take_while(|line| !line.contains("] -----")).collect(), ours.collect());
    assert!(!rest.iter().any(|line| line.contains("] --- ")), "a goal ran after the summary: {outcome}");
    assert!((1..=max_lines).contains(&summary.len()), "{outcome}");
    summary
}

/// Adds a module that no test loads, with more findings than fit the summary.
fn add_fees(build: &Build, more: &str) {
    let pom = files::read(&build.path("fines/pom.xml")).replace("fines", "fees");
    build.write("fees/pom.xml", &pom.replace("</project>", &format!("{more}</project>")));
    for name in ["Fee", "Fine", "Levy", "Toll", "Rate", "Due"] {
        let method = format!("public int of{name}(int n) {{\n if (n > 1)\n n++;\n return n; }}");
        let source = format!("package fees;\npublic class {name} {{\n{method} }}");
        build.write(&format!("fees/src/main/java/fees/{name}.java"), &source);
    }
    build.edit("pom.xml", "</modules>", "<module>fees</module></modules>");
}

#[test]
fn all_modules_get_one_report_and_one_gate_and_part_of_them_gets_no_gate() {
    let build = Build::library();
    let outcome = build.mvn(&["test"]).success();
    let lines = summary(&outcome).join("\n");
    assert!(lines.starts_with("[INFO] Firsthand: 2 tests ran") && lines.contains("2 rules passed"), "{outcome}");
    assert!(lines.contains(" target/firsthand/index.html"), "{outcome}");
    let report = build.report();
    assert_eq!(
        ["renew", "daysUntilCapped", "fineFor"].map(|method| reach(&report, method)),
        ["direct", "direct", "indirect"]
    );

    // In parallel, with one module loaded from its jar, and one for which Maven loads the plugin a second time.
    let extension = "<groupId>org.opentest4j</groupId><artifactId>opentest4j</artifactId><version>1.3.0</version>";
    add_fees(&build, &format!("<build><extensions><extension>{extension}</extension></extensions></build>"));
    let outcome = build.mvn(&["package", "--threads", "3"]);
    assert_failed(&outcome, &["min-line-coverage 80%", "fees/src/main/java/fees/Due.java:4"]);
    assert_eq!(reach(&build.report(), "daysUntilCapped"), "direct");

    // This goal adds one line of its own.
    let outcome = build.mvn(&["firsthand:baseline", "test", "--threads", "3"]).success();
    assert!(summary_within(21, &outcome).iter().any(|line| line.contains("no gap is new")), "{outcome}");

    let full = build.report();
    for part in [&["--projects", "loans", "--also-make"][..], &["--resume-from", "fees"]] {
        let outcome = build.mvn(&[&["test"], part].concat()).success();
        let line = "only part of the build runs; the other tests count as they were last recorded; rules not";
        assert!(outcome.stdout.contains(line), "{outcome}");
        assert_eq!(build.report()["totals"], full["totals"]);
    }

    // The top folder stands for all modules, the one without tests too.
    let mut report = Command::new(cli());
    report.args(["report", "--json", "-", "--data"]).arg(build.path("target/firsthand"));
    let report: Value = serde_json::from_str(&run(&mut report).success().stdout).unwrap();
    assert_eq!((&report["totals"], reach(&report, "ofToll")), (&full["totals"], "missed"));
}

#[test]
fn a_modules_own_rules_judge_its_classes_with_the_tests_of_all_and_its_globs_count_for_all() {
    let build = Build::library();
    let plugin = |settings: &str| {
        format!(
            "<build><plugins><plugin><groupId>dev.firsthand</groupId><artifactId>firsthand-maven-plugin</artifactId>\
             <configuration>{settings}</configuration></plugin></plugins></build>"
        )
    };
    add_fees(&build, &plugin("<excludes><exclude>fees.*</exclude></excludes>"));
    build.edit(
        "fines/pom.xml",
        "</project>",
        &(plugin("<minDirectApiCoverage>99%</minDirectApiCoverage>") + "</project>"),
    );
    let outcome = build.mvn(&["test"]);
    assert!(outcome.stdout.contains("[INFO] Firsthand: 2 rules passed"), "{outcome}");
    assert_failed(
        &outcome,
        &["in fines, 1 of 2 rules failed", "line coverage is 100% (7 of 7 lines)", "Tariff.fineFor"],
    );

    // A baseline is a rule too, also where the build has none.
    let rules = files::read(&build.path("pom.xml"));
    let rules = &rules[rules.find("<minLineCoverage>").unwrap()..rules.find("</configuration>").unwrap()];
    let [rule, baseline] = ["<minDirectApiCoverage>99%</minDirectApiCoverage>", "<baseline>gaps.txt</baseline>"];
    build.edit("pom.xml", rules, "").edit("fines/pom.xml", rule, baseline);
    assert_failed(&build.mvn(&["firsthand:check"]), &["the rules cannot be checked", "gaps.txt"]);
    build.edit("fines/pom.xml", baseline, rule);

    // Alone, it has no tests.
    let outcome =
        build.edit("fines/pom.xml", "<configuration>", "<configuration><wholeBuild>false</wholeBuild>").mvn(&["test"]);
    assert_failed(&outcome, &["on project fines", "this build ran no tests", "wholeBuild"]);
}

#[test]
fn a_module_of_test_helpers_is_test_code_and_a_failed_build_passes_no_gate() {
    let build = Build::library();
    let loans = files::read(&build.path("loans/pom.xml"));
    let marked = "<properties><firsthand.testFixtures>true</firsthand.testFixtures></properties></project>";
    build.write("kit/pom.xml", &loans.replace("loans", "kit").replace("</project>", marked));
    let kit = "package kit; public class Kit { public static int free() { return new fines.Tariff(1).fineFor(0); } }";
    build.write("kit/src/main/java/kit/Kit.java", kit).edit("pom.xml", "</modules>", "<module>kit</module></modules>");
    build.edit("loans/pom.xml", "<artifactId>fines", "<artifactId>kit");
    build.edit("loans/src/test/java/loans/LoanTest.java", "loan.renew(20);", "loan.renew(20 + kit.Kit.free());");
    build.mvn(&["test"]).success();
    assert_eq!(reach(&build.report(), "fineFor"), "direct");
    assert!(!build.report()["methods"].to_string().contains("kit.Kit"));

    // The recording of `loans` is now older than the tests of `fines`.
    let red = "class RedTest { @org.junit.jupiter.api.Test void fails() { throw new Error(); } }";
    let outcome = build.write("fines/src/test/java/RedTest.java", red).mvn(&["test"]);
    assert_one_line(&outcome, "INFO", "no report, as the build failed; `mvn firsthand:report`");
    let outcome = build.mvn(&["firsthand:report", "firsthand:check"]);
    assert!(outcome.stdout.contains("(1 failed)"), "{outcome}");
    assert_failed(&outcome, &["the build failed before it had tested all modules"]);

    // So it is if the last module fails before its tests.
    build.edit("fines/src/test/java/RedTest.java", "throw new Error();", "").remove("target/firsthand/partial.txt");
    let stop = "<plugin><artifactId>maven-resources-plugin</artifactId><executions><execution>\
                <phase>process-test-classes</phase><goals><goal>copy-resources</goal></goals></execution></executions></plugin>";
    build.edit("loans/pom.xml", "</project>", &format!("<build><plugins>{stop}</plugins></build></project>"));
    let outcome = build.mvn(&["test"]);
    assert!(outcome.code == Some(1) && outcome.stdout.contains(":record (default) @ loans"), "{outcome}");
    assert_failed(&build.mvn(&["firsthand:check"]), &["the build failed before it had tested all modules"]);
}
