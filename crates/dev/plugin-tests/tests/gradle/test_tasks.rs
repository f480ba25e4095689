//! The ways in which a build can run its tests.

use firsthand_testkit::{Jdk, files, maven};
use serde_json::{Value, json};

use crate::build::{Build, REFUNDS, TESTS, assert_failed, assert_says, reach};

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

#[test]
fn many_jvms_in_an_odd_folder_give_the_report_of_one_and_are_described_in_full() {
    let plain = Build::shop();
    plain.gradle("test").success();
    let build = Build::of("shop", "a shop, größe=1");
    build.configure(
        "tasks.named('test') {
            maxParallelForks = 2
            forkEvery = 1
            jvmArgs = ['-Xss2m']
            workingDir = file('src')
            environment 'SHOP_MODE', 'a b'
            doFirst { systemProperty 'late', 'x=1' }
        }",
    );
    build.gradle("test").success();
    assert_eq!(files::with_extension(&build.path("build/firsthand"), "fhrun").len(), 5);
    for part in ["totals", "methods", "findings"] {
        assert_eq!(build.report()[part], plain.report()[part]);
    }

    let description = build.description("test");
    let expected = json!({
        "classes": ["build/classes/java/main"], "test_classes": ["build/classes/java/test"],
        "working_dir": "src", "release": 17, "encoding": "UTF-8", "module_path": [],
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&description[key], value, "{key}"));
    assert_eq!([&description["sources"][0], &description["test_sources"][0]], ["src/main/java", "src/test/java"]);
    let launch = build.launch("test");
    assert_eq!(json!(launch.env), json!({ "SHOP_MODE": "a b" }));
    let options: Vec<_> = launch.jvm_options.iter().map(String::as_str).collect();
    assert!(["-ea", "-Xss2m", "-Dlate=x=1"].iter().all(|option| options.contains(option)), "{options:?}");
    assert!(!options.iter().any(|option| option.starts_with("-agentpath")), "{options:?}");
    assert!(texts(&description["classpath"]).iter().any(|jar| jar.contains("junit-jupiter-engine")));
}

#[test]
fn every_suite_counts_and_fixtures_are_test_code() {
    let build = Build::shop();
    build.configure(
        "apply plugin: 'java-test-fixtures'
         testing.suites.register('integrationTest', JvmTestSuite) {
             useJUnitJupiter('5.13.4')
             dependencies { implementation project(); implementation testFixtures(project()) }
             dependencies { runtimeOnly 'org.junit.platform:junit-platform-launcher:1.13.4' }
         }
         def slow = tasks.register('slowTest', Test) {
             testClassesDirs = sourceSets.test.output.classesDirs
             classpath = sourceSets.test.runtimeClasspath
             firsthand.enabled = false
         }
         tasks.named('check') { dependsOn 'integrationTest', slow }
         firsthand.maxSiblingCandidates = 1",
    );
    let fixture = "package shop; public class Cards {\n\
                   public static void refund() { GiftCard card = new GiftCard(9); card.charge(9); card.refund(4); } }";
    build.write("src/testFixtures/java/shop/Cards.java", fixture).add_test(
        "integrationTest",
        "CardIT",
        "Cards.refund();",
    );
    assert_says(&build.gradle("firsthandCheck").success(), &["12 tests ran", "1 rule passed"]);
    assert_eq!(
        ["GiftCard.refund", "Cards.refund"].map(|method| reach(&build.report(), method).to_owned()),
        ["direct", "absent"]
    );

    // The unit tests start over, since the other run may be out of date. Other tests add to them.
    assert_says(&build.gradle("test").success(), &[":test UP-TO-DATE", "11 tests ran"]);
    assert_says(&build.gradle("integrationTest").success(), &[":integrationTest UP-TO-DATE", "12 tests ran"]);
    let part = build.gradle("check -x integrationTest").success();
    assert_says(&part, &["> Task :slowTest", "11 tests ran", "rules not evaluated, as :integrationTest did not run"]);
}

#[test]
fn tests_on_the_module_path_are_recorded_and_generated_code_is_left_out() {
    let build = Build::shop();
    files::remove_folder(&build.path("src/test"));
    build.write("src/main/java/module-info.java", "module shop { exports shop; }");
    build.write(
        "src/test/java/module-info.java",
        "open module tests { requires shop; requires org.junit.jupiter.api; }",
    );
    build.add_test("test", "RefundTest", REFUNDS);
    build.edit("src/test/java/shop/RefundTest.java", "package shop;", "package tests; import shop.*;");
    build.write("templates/shop/Mapper.java", "package shop; public class Mapper { public int map() { return 1; } }");
    build.configure(
        "sourceSets.main.java.srcDir(tasks.register('generate', Sync) {
             from 'templates'; into layout.buildDirectory.dir('generated/mappers')
         })",
    );
    build.gradle("test").success();
    let report = build.report();
    assert_eq!(["GiftCard.refund", "Mapper.map"].map(|method| reach(&report, method)), ["direct", "absent"]);
    assert_eq!(report["excluded"][0]["class"], "shop.Mapper");
    let module_path = build.description("test")["module_path"].clone();
    assert!(texts(&module_path).contains(&"build/classes/java/test"), "{module_path}");
}

#[test]
fn a_multi_release_jar_is_reported_as_it_was_loaded() {
    let build = Build::shop();
    let class = |body: &str| format!("package shop; public class Clock {{ public static int now() {{\n{body} }} }}");
    build.write("src/main/java/shop/Clock.java", &class("return 8;"));
    build.write("src/java11/java/shop/Clock.java", &class("int now = 11;\nreturn now;"));
    build.add_test("test", "ClockTest", "assertEquals(11, Clock.now());").configure(
        "sourceSets.create('java11')
         tasks.named('jar') {
             manifest.attributes('Multi-Release': 'true')
             into('META-INF/versions/11') { from sourceSets.java11.output }
         }
         tasks.named('test') { classpath = files(tasks.named('jar')) + classpath - sourceSets.main.output }",
    );
    build.gradle("test").success();
    let report = build.report();
    let clock = report["classes"].as_array().unwrap().iter().find(|class| class["name"] == "shop.Clock").unwrap();
    assert_eq!(
        (&clock["path"], &clock["totals"]["lines"]["direct"]),
        (&json!("src/java11/java/shop/Clock.java"), &json!(2))
    );
    assert_failed(&build.gradle("firsthandCheck -Pfirsthand.sourceSets=main,java1"), &["sourceSets names `java1`"]);
}

#[test]
fn tests_run_on_a_toolchain() {
    let build = Build::library(&["fines", "loans"]);
    let jdk = Jdk::version(8);
    build.configure("subprojects { apply plugin: 'java'; java.toolchain.languageVersion = JavaLanguageVersion.of(8) }");
    build.write("gradle.properties", &format!("org.gradle.java.installations.paths={}", jdk.home().display()));
    assert_says(&build.gradle("test").success(), &["2 tests ran"]);
    let description = files::read_json(&build.path("loans/build/firsthand/runs/loans.test/project.json"));
    assert_eq!((&description["java"], &description["release"]), (&json!(jdk.tool("java")), &json!(8)));
}

#[test]
fn groovy_sources_and_spock_tests_count() {
    maven::resolve(&["org.spockframework:spock-core:2.3-groovy-4.0", "org.apache.groovy:groovy:4.0.24"]);
    let build = Build::shop();
    build.configure(
        "apply plugin: 'groovy'
         tasks.withType(GroovyCompile).configureEach { groovyClasspath = configurations.runtimeClasspath }
         dependencies {
             implementation 'org.apache.groovy:groovy:4.0.24'
             testImplementation 'org.spockframework:spock-core:2.3-groovy-4.0'
         }",
    );
    build.write("src/main/groovy/shop/Till.groovy", "package shop\nclass Till {\n int sum(int a, int b) { a + b }\n}");
    let spec = "package shop\nclass TillSpec extends spock.lang.Specification {\n\
                def 'adds up'() { expect: new Till().sum(1, 2) == 3 }\n}";
    build.write("src/test/groovy/shop/TillSpec.groovy", spec).gradle("test").success();
    let report = build.report();
    assert_eq!((reach(&report, "Till.sum"), &report["tests"]["count"]), ("direct", &json!(TESTS + 1)));
    assert!(report["files"].as_array().unwrap().iter().any(|file| file["path"] == "src/main/groovy/shop/Till.groovy"));
}
