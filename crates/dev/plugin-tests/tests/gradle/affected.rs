//! `-Pfirsthand.affected`, runs that the user limits, and the history that keeps the recording.

use firsthand_testkit::{Jdk, files, maven};

use crate::build::{Build, REFUNDS, TESTS, assert_failed, assert_says};
use crate::shared::affected::{self, LIBRARY, SPRING, Tested, change_gift_card, figures};

const AFFECTED: &str = "test -Pfirsthand.affected";

impl Build {
    fn tested(&self, words: &str) -> Tested {
        Tested::by(&self.path("build/test-results/test"), || self.gradle(words))
    }
}

#[test]
fn each_edit_runs_its_tests_and_the_report_is_that_of_a_full_run() {
    let build = Build::shop();
    build.configure("tasks.named('test') { filter.includeTestsMatching 'shop.*' }");
    let test = |is_affected: bool| {
        let tested = build.tested(&format!("{AFFECTED}={is_affected} --configuration-cache --info"));
        let has_started_jvm = tested.outcome.stdout.contains("Starting process 'Gradle Test Executor");
        assert_eq!(has_started_jvm, !tested.classes.is_empty(), "{}", tested.outcome);
        tested
    };
    affected::check_every_edit(&build.path(""), test, || build.report());
}

#[test]
fn a_library_or_a_setting_runs_all_and_failed_or_unjudged_tests_always_run() {
    let build = Build::shop();
    affected::write_two_tests(&build.path(""));
    build.configure(&format!("firsthand.affected = true\ndependencies {{ testRuntimeOnly files('{LIBRARY}') }}"));
    build.edit("build.gradle", "release = 17", "release = 8");
    let add = |setting: &str| {
        build.configure(&format!("tasks.named('test') {{ {setting} }}"));
    };
    let java = Jdk::version(8).tool("java").display().to_string().replace('\\', "/");
    affected::check_libraries_and_settings(
        &build.path(""),
        || build.tested("test"),
        &[
            &|| add("jvmArgs '-Xss2m'"),
            &|| add("systemProperty 'region', 'north'"),
            &|| add(&format!("executable = '{java}'")),
            &|| add("useJUnitPlatform { excludeTags 'slow' }"),
        ],
    );
}

#[test]
fn a_class_that_a_closure_no_longer_excludes_is_due() {
    let build = Build::shop();
    build.configure("tasks.named('test') { exclude { it.name == 'CartTest.class' } }");
    build.gradle("test").success();
    build.edit("build.gradle", "CartTest.class", "None.class").tested(AFFECTED).assert_ran(&["CartTest"]);
}

#[test]
fn a_new_spring_component_runs_the_tests_with_a_context() {
    maven::resolve(&SPRING);
    let build = Build::shop();
    affected::write_two_tests(&build.path(""));
    build.configure(&format!("dependencies {{ implementation '{}' }}", SPRING.join("', '")));
    affected::check_spring_component(&build.path(""), || build.tested(AFFECTED));
}

#[test]
fn no_cache_takes_a_narrowed_task_for_a_full_one_and_the_history_outlives_the_checkout() {
    let folder = files::scratch();
    let shared = folder.path().display().to_string().replace('\\', "/");
    let [first, second] = ["shop", "another/checkout"].map(|checkout| {
        let build = Build::of("shop", checkout);
        build.append("settings.gradle", &format!("buildCache.local.directory = new File('{shared}/cache')"));
        build.configure(&format!("firsthand.history.from('{shared}/history')"));
        build.write("gradle.properties", "org.gradle.caching=true\norg.gradle.configuration-cache=true");
        build
    });
    first.gradle("test").success();
    let full = figures(&first.report());
    drop(first);

    change_gift_card(&second.path(""));
    second.tested(AFFECTED).assert_ran(&["GiftCardTest"]).assert_says("1 of 5 test classes ran");
    assert_eq!(figures(&second.report()), full);
    let all = second.gradle("test").success();
    assert!(all.stdout.contains("> Task :test\n"), "{all}");
    assert_eq!(files::with_extension(&second.path("build/test-results"), "xml").len(), 5);

    assert_says(&second.gradle("clean test").success(), &[":test FROM-CACHE"]);
    second.tested(AFFECTED).assert_ran(&[]);
    second.tested(AFFECTED).assert_ran(&[]).assert_says("Reusing configuration cache");
    second.gradle("clean").success();
    second.gradle("testClasses").success();
    second.gradle("firsthandReport").success();
    assert_eq!(figures(&second.report()), full);
}

#[test]
fn one_test_class_gets_the_whole_report_and_no_gate_passes_while_others_are_due() {
    let build = Build::shop();
    build.configure("firsthand.minLineCoverage = '1%'").gradle("test").success();
    build.add_test("test", "RefundTest", REFUNDS);
    let asked = build.tested("test --tests RefundTest firsthandCheck");
    asked.assert_ran(&["RefundTest"]).assert_says("12 tests ran").assert_says("1 rule passed");

    // A compiler's error does not cost the recording.
    build.edit("src/test/java/shop/RefundTest.java", "class", "klass");
    assert_eq!(build.gradle("test --continue").code, Some(1));
    build.edit("src/test/java/shop/RefundTest.java", "klass", "class");

    change_gift_card(&build.path(""));
    let bound = build.tested("test --tests RefundTest check");
    bound.assert_ran(&["RefundTest"]).assert_says("shop.GiftCardTest").assert_says("rules not evaluated");
    assert_failed(&build.gradle("test --tests RefundTest firsthandCheck"), &["shop.GiftCardTest"]);
    build.tested("check -Pfirsthand.affected").assert_ran(&["GiftCardTest"]).assert_says("1 rule passed");
    assert_eq!(build.report()["tests"]["count"], TESTS + 1);
}

#[test]
fn a_project_that_is_not_tested_counts_until_a_change_in_another_affects_it() {
    let build = Build::library(&["fines", "loans"]);
    let test = "class TariffTest { @org.junit.jupiter.api.Test void free() { new fines.Tariff(1).fineFor(0); } }";
    build.write("fines/src/test/java/TariffTest.java", test).gradle("test").success();
    let full = figures(&build.report());
    assert_says(&build.gradle(":fines:test").success(), &[":loans:test did not run", "3 tests ran"]);
    assert_eq!(figures(&build.report()), full);

    build.edit("fines/src/main/java/fines/Tariff.java", "MOST + perDay - 1", "perDay - 1 + MOST");
    assert_says(&build.gradle(":fines:test").success(), &["loans.LoanTest"]);
    assert_eq!(build.report()["complete"], false);
    assert_says(&build.gradle(AFFECTED).success(), &["1 of 2 test classes ran", "Tariff.daysUntilCapped"]);
    assert_eq!(figures(&build.report()), full);

    // Its recording cannot tell what a property or a script now does to its tests, but Gradle can.
    build.gradle("test").success();
    assert_says(&build.gradle(":fines:test -Pregion=north").success(), &["with other profiles or properties"]);
    build.write("gradle/region.init", "allprojects { ext.region = 'north' }");
    assert_says(&build.gradle(":fines:test -I gradle/region.init").success(), &["with other profiles or properties"]);
    build.append("loans/build.gradle", "description = 'Loans'");
    let stale = ":loans:test did not run, and the build files have changed";
    assert_says(&build.gradle(":fines:test").success(), &[stale, "there is no report"]);
    assert_says(&build.gradle("test").success(), &[":loans:test UP-TO-DATE"]);
    assert_says(&build.gradle(":fines:test").success(), &["3 tests ran"]);
}
