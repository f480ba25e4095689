//! Gradle does no more work for our sake, and the report appears when it does none.

use firsthand_testkit::files;

use crate::build::{Build, REFUNDS, assert_says, reach};

#[test]
fn up_to_date_and_cached_tests_are_reported_also_in_another_checkout() {
    let cache = files::scratch();
    let [first, second] = ["shop", "another/checkout"].map(|folder| {
        let build = Build::of("shop", folder);
        build.append(
            "settings.gradle",
            "buildCache.local.directory = new File(providers.gradleProperty('cache').get())",
        );
        build.configure("tasks.named('test') { environment 'SHOP_TOKEN', 'secret' }");
        let cache = cache.path().display().to_string().replace('\\', "/");
        build.write("gradle.properties", &format!("cache={cache}\nfirsthand.minLineCoverage=50%"));
        build
    });
    let check = |build: &Build| build.gradle("check --build-cache --configuration-cache").success();
    assert_says(&check(&first), &["Configuration cache entry stored", "11 tests ran", "1 rule passed"]);
    let report = first.report();
    let again = check(first.remove("build/firsthand/report.json"));
    assert_says(&again, &["Reusing configuration cache", ":test UP-TO-DATE", "11 tests ran", "1 rule passed"]);
    assert_eq!(first.report(), report);

    assert_says(&check(&second), &[":test FROM-CACHE", "11 tests ran", "1 rule passed"]);
    assert_eq!(second.report(), report);
    // The description is this checkout's own, and never enters the cache.
    assert_eq!(second.launch("test").env["SHOP_TOKEN"], "secret");
    let output = second.path("build/tmp/firsthand");
    let mut others = files::walk(&output);
    others.retain(|file| !file.ends_with("suite.json"));
    assert_eq!(others, files::with_extension(&output, "fhrun"));

    // A new test is recorded under the stored configuration, and its hits go when the cache has the run without it.
    let more = check(first.add_test("test", "RefundTest", REFUNDS));
    assert_says(&more, &["Reusing configuration cache", "12 tests ran"]);
    assert_eq!(reach(&first.report(), "GiftCard.refund"), "direct");
    assert_says(&check(first.remove("src/test/java/shop/RefundTest.java")), &[":test FROM-CACHE"]);
    assert_eq!(first.report(), report);
}

#[test]
fn a_build_without_tests_configures_no_task_and_loads_no_native_file() {
    let build = Build::shop();
    build.configure(
        "firsthand.minLineCoverage = provider { throw new Error('read too early') }
         tasks.configureEach { if (it instanceof Test || name.startsWith('firsthand')) throw new Error(path) }",
    );
    assert!(!build.gradle("jar").success().stdout.contains("Firsthand"));
    assert!(!build.path(".gradle/firsthand").exists());
}
