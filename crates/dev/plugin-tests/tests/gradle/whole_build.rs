//! Several projects: `fines` has no tests, and those of `loans` use it.

use firsthand_testkit::{cli, files, plugin, run};

use crate::build::{Build, PLUGIN, assert_failed, assert_one_line, assert_says, reach, repository};

const FEE: &str =
    "package fees;\npublic class Fee {\n public int of(int n) {\n if (n > 1)\n n++;\n n++;\n return n; } }";

#[test]
fn all_projects_get_one_summary_and_one_gate_and_part_of_them_gets_no_gate() {
    let build = Build::library(&["fines", "loans", "fees", "desk"]);
    // More findings than fit the summary.
    for name in ["Fee", "Levy", "Toll", "Rate", "Sum", "Tax"] {
        build.write(&format!("fees/src/main/java/fees/{name}.java"), &FEE.replace("Fee", name));
    }
    build.configure("firsthand { minLineCoverage = 0.8 }");
    // A project of tests alone, which calls the application through another project's fixtures.
    build.append("fines/build.gradle", "apply plugin: 'java-test-fixtures'");
    let fixture =
        "package fines; public class Fines { public static int of(int days) { return new Tariff(1).fineFor(days); } }";
    build.write("fines/src/testFixtures/java/fines/Fines.java", fixture);
    build.append("desk/build.gradle", "dependencies { testImplementation testFixtures(project(':fines')) }");
    let test = "class DeskTest { @org.junit.jupiter.api.Test void late() { assert fines.Fines.of(2) == 2; } }";
    build.write("desk/src/test/java/DeskTest.java", test);

    let outcome = build.gradle("build --parallel");
    assert_failed(&outcome, &["min-line-coverage 80%", "fees/src/main/java/fees/Fee.java:4"]);
    let (before, summary) = outcome.stdout.split_once("Firsthand: 3 tests ran").unwrap();
    assert!(
        before.contains(":loans:test\n") && before.contains(":desk:test\n") && !before.contains("Firsthand"),
        "{outcome}"
    );
    let (head, findings) = summary.split_once("\n\n").unwrap();
    let findings = findings.lines().take_while(|line| line.starts_with("Worth a test") || line.starts_with("  "));
    let report_lines = head.lines().count() + 1 + findings.count();
    let verdict = &outcome.stderr[outcome.stderr.find("Firsthand:").unwrap()..];
    assert!(report_lines + verdict.lines().take_while(|line| !line.is_empty()).count() <= 20, "{outcome}");
    let report = build.report();
    assert_eq!(
        ["Tariff.fineFor", "Fee.of", "Fines.of"].map(|method| reach(&report, method)),
        ["direct", "missed", "absent"]
    );
    // The root's folder stands for the whole build on the command line too.
    let by_hand = run(std::process::Command::new(cli())
        .arg("report")
        .arg("--data")
        .arg(build.path("build/firsthand"))
        .args(["--json", "-"]));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&by_hand.success().stdout).unwrap(), report);

    let part = build.gradle(":loans:check").success();
    assert_says(&part, &["rules not evaluated, as :desk:test did not run"]);
    assert!(
        part.stdout.contains("3 tests ran") && !part.stdout.contains("Task :desk:") && build.has_report(),
        "{part}"
    );
    assert_one_line(&build.gradle(":loans:test --configure-on-demand").success(), "only part of the build");

    let outcome = build.append("fees/build.gradle", "firsthand.skip = true").gradle("firsthandCheck").success();
    assert_says(&outcome, &["3 tests ran", "1 rule passed"]);

    // The report waits for the gate, but not in vain.
    build.configure(
        "def lint = tasks.register('lint') { mustRunAfter 'firsthandReport'; doLast { throw new GradleException() } }
         tasks.named('firsthandCheck') { dependsOn lint }",
    );
    let outcome = build.gradle("firsthandCheck");
    assert_failed(&outcome, &[":lint"]);
    assert_one_line(&outcome, "3 tests ran");
}

#[test]
fn a_project_can_have_rules_of_its_own_or_stand_alone() {
    let build = Build::library(&["fines", "loans"]);
    build.append("loans/build.gradle", "firsthand { minLineCoverage = '100%'; excuses = ['loans.Loan#fineOn'] }");
    build.append("fines/build.gradle", "firsthand.maxIndirectMethods = 0");
    let outcome = build.gradle("check");
    assert_failed(&outcome, &["in :fines, 1 of 1 rule failed", "Tariff.fineFor"]);
    assert_says(&outcome, &["in :loans, 1 rule passed"]);
    assert_eq!(build.report()["totals"]["silenced_methods"], 1);

    let outcome = build.gradle("check --continue -Pfirsthand.wholeBuild=false -Pfirsthand.minLineCoverage=0");
    assert_failed(&outcome, &[":fines:firsthandCheck", "this build ran no tests", "wholeBuild"]);
    assert_says(&outcome, &["passed  min-line-coverage 100%"]);
    let report = files::read_json(&build.path("loans/build/firsthand/report.json"));
    assert_eq!(["Loan.renew", "Tariff.fineFor"].map(|method| reach(&report, method)), ["direct", "absent"]);
}

#[test]
fn shards_from_other_checkouts_combine_and_a_project_can_be_a_fixture() {
    let [one, two, last] = [(); 3].map(|()| Build::library(&["fines", "loans"]));
    for (shard, test) in [(&one, "*renewing*"), (&two, "*StopsGrowing")] {
        assert_says(
            &shard.gradle(&format!(":loans:test --tests {test} -Pfirsthand.recordPartial")).success(),
            &["1 test ran"],
        );
    }
    let shards = [&one, &two].map(|shard| shard.path("build/firsthand").display().to_string()).join(",");
    let words = "firsthandReport firsthandCheck -Pfirsthand.minLineCoverage=100%";
    let outcome = last.gradle_with(words, |gradle| gradle.arg(format!("-Pfirsthand.shards={shards}"))).success();
    assert_says(&outcome, &["2 tests ran", "1 rule passed"]);
    assert!(!outcome.stdout.contains(":test"), "{outcome}");

    // What this checkout recorded earlier counts only as a shard.
    last.gradle("test").success();
    let first = one.path("build/firsthand").display().to_string();
    let gate = |shards: &str| last.gradle_with(words, |gradle| gradle.arg(format!("-Pfirsthand.shards={shards}")));
    gate(&format!("{first},build/firsthand")).success();
    assert_failed(&gate(&first), &["1 of 1 rule failed", "Tariff.daysUntilCapped"]);

    last.append("fines/build.gradle", "firsthand.testFixtures = true").gradle("test").success();
    assert_eq!(
        ["Loan.renew", "Tariff.fineFor"].map(|method| reach(&last.report(), method).to_owned()),
        ["direct", "absent"]
    );
}

#[test]
fn projects_that_each_apply_the_plugin_share_a_report_and_one_that_lacks_it_is_named() {
    let build = Build::library(&["fines", "loans"]);
    let script = files::read(&build.path("build.gradle"));
    build.remove("build.gradle");
    let apply = |project: &str| {
        let file = format!("{project}/build.gradle");
        build.write(&file, &format!("{script}firsthand.minLineCoverage = 0.8\n{}", files::read(&build.path(&file))));
    };
    apply("loans");
    assert_failed(
        &build.gradle("check"),
        &["cannot be checked: the plugin is missing in :fines; apply it in the root"],
    );
    assert_says(&build.gradle("test").success(), &["the plugin is missing in :fines", "2 tests ran"]);
    build.write("fines/gradle.properties", "firsthand.skip=true");
    assert_says(&build.gradle("check").success(), &[":loans:firsthandCheck", "1 rule passed"]);
    assert!(!build.has_report() && build.path("loans/build/firsthand/report.json").exists());

    apply("fines");
    build.remove("fines/gradle.properties");
    // The root has tests of its own, which do not count.
    build
        .write("build.gradle", "apply plugin: 'java'\next['firsthand.skip'] = true")
        .write("src/test/java/RootTest.java", "class RootTest {}");
    build.configure("tasks.named('test') { enabled = false }");
    assert_says(&build.gradle("check").success(), &["> Task :firsthandCheck", "1 rule passed"]);
    assert_eq!(reach(&build.report(), "Tariff.daysUntilCapped"), "direct");
}

#[test]
fn a_project_that_does_not_compile_leaves_no_report_with_its_old_hits() {
    let build = Build::library(&["fines", "loans"]);
    build.gradle("test").success();
    let outcome = build.append("loans/src/test/java/loans/LoanTest.java", "broken").gradle("test --continue");
    assert_one_line(&outcome, "no report, as the build failed");
    assert!(
        !build.has_report() && files::with_extension(&build.path("loans/build/firsthand/runs"), "fhrun").is_empty()
    );
}

#[test]
fn two_classes_of_one_name_are_told_apart_and_an_init_script_can_apply_the_plugin() {
    let build = Build::library(&["fines", "loans", "rates"]);
    let tariff = "package fines; public class Tariff { public int flat() { return 1; } }";
    build.write("rates/src/main/java/fines/Tariff.java", tariff);
    let test = "class FlatTest { @org.junit.jupiter.api.Test void flat() { assert new fines.Tariff().flat() == 1; } }";
    build.write("rates/src/test/java/FlatTest.java", test).remove("build.gradle");
    let repository = repository(&PLUGIN);
    let version = plugin::VERSION;
    let script = format!(
        "initscript {{ repositories {{ {repository} }}; dependencies.classpath 'dev.firsthand:firsthand-gradle-plugin:{version}' }}
         rootProject {{ apply plugin: dev.firsthand.gradle.FirsthandPlugin }}"
    );
    build.write("firsthand.gradle", &script).gradle("test --init-script firsthand.gradle").success();
    let report = build.report();
    assert_eq!(["Tariff.flat", "Tariff.daysUntilCapped"].map(|method| reach(&report, method)), ["direct", "direct"]);
    let mut paths: Vec<_> =
        report["classes"].as_array().unwrap().iter().map(|class| class["path"].as_str().unwrap()).collect();
    paths.sort_unstable();
    let expected = [
        "fines/src/main/java/fines/Tariff.java",
        "loans/src/main/java/loans/Loan.java",
        "rates/src/main/java/fines/Tariff.java",
    ];
    assert_eq!(paths, expected);
}
