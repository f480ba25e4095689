//! Workers start as the JVMs of a test task do, whatever Gradle reuses, and end with the build.

use std::path::{Path, PathBuf};

use firsthand_testkit::{files, maven};

use crate::build::{Build, assert_says};
use crate::shared::{SECRET, assert_all_killed, assert_no_secret_in};

const SUM: &str = "package shop; public class Sum { public int of(int a, int b) { return a + b; } }";

const SETTINGS: &str = "tasks.named('test') {
    systemProperty 'early', providers.systemProperty('given').get() + '-1'
    environment 'TOKEN', providers.systemProperty('given').get() + '-2'
    environment.remove('UNWANTED')
}";

/// It alone can kill the mutants of `Sum`, and passes only in a JVM like Gradle's.
const FACTS: &str = r#"
    assertTrue(System.getProperty("early").endsWith("-1") && System.getenv("TOKEN").endsWith("-2"));
    assertNull(System.getenv("UNWANTED"));
    assertNotNull(System.getenv("OF_THE_SHELL"));
    assertTrue(Integer.getInteger("org.gradle.test.worker") > 0);
    assertTrue(Runtime.getRuntime().maxMemory() <= 512 << 20);
    assertEquals(5, new Sum().of(2, 3));"#;

#[test]
fn workers_get_what_gradle_gives_and_neither_a_secret_nor_an_earlier_shell_is_stored() {
    let build = Build::shop();
    build.configure(SETTINGS).add_test("test", "FactsTest", FACTS).write("src/main/java/shop/Sum.java", SUM);
    // Gradle 8 has a launcher of its own.
    if build.gradle.major() == 8 {
        build.edit("build.gradle", "testRuntimeOnly", "// testRuntimeOnly");
        maven::resolve(&["org.junit.jupiter:junit-jupiter:5.8.2"]);
        build.edit("build.gradle", "junit-jupiter:5.13.4", "junit-jupiter:5.8.2");
    }
    let mutate = |more: &str, state: &Path, of_the_shell: Option<&str>| {
        let words = format!("firsthandMutate --class *Sum --fresh --configuration-cache -Dgiven={SECRET} {more}");
        let outcome = build.gradle_with(&words, |gradle| {
            gradle.envs(of_the_shell.map(|value| ("OF_THE_SHELL", value)));
            gradle.env("XDG_STATE_HOME", state).env("UNWANTED", "1")
        });
        let outcome = outcome.success();
        assert_all_killed(&outcome, &build.path("build/firsthand/mutate.json"));
        // Gradle itself notes the system properties of a test task there.
        let history = |file: &PathBuf| file.ends_with("executionHistory.bin");
        let of_gradle: Vec<_> = files::walk(&build.path(".gradle")).into_iter().filter(history).collect();
        assert_no_secret_in(&build.path(""), &of_gradle);
        outcome
    };
    let quiet = "--warning-mode=none";
    let [first, second, third] = [(); 3].map(|()| files::scratch());
    mutate(quiet, first.path(), Some("first-shell"));

    // On another machine, and from a shell without the variable that the cached test task has kept.
    assert_says(&mutate(quiet, second.path(), None), &["Reusing configuration cache", ":test UP-TO-DATE"]);
    let kept: String = files::walk(second.path()).iter().map(|file| files::read(file)).collect();
    assert!(kept.contains(SECRET) && !kept.contains("first-shell"), "{kept}");

    files::copy_tree(&build.path("build/firsthand"), &build.path("shard"), |_| true);
    let with_shard = mutate("-Pfirsthand.shards=shard", third.path(), Some("third-shell"));
    assert!(!with_shard.stdout.contains(":test "), "{with_shard}");
}

#[test]
fn workers_get_the_suites_and_listeners_of_testng_and_the_module_path() {
    let build = Build::shop();
    maven::resolve(&["org.testng:testng:7.10.2"]);
    files::remove_folder(&build.path("src"));
    build.write("src/main/java/module-info.java", "module shop { exports shop; }");
    build.write("src/main/java/shop/Sum.java", SUM);
    build.write("src/test/java/module-info.java", "open module tests { requires shop; requires org.testng; }");
    build.write(
        "src/test/java/tests/SumTest.java",
        r#"package tests;
           public class SumTest {
             static int two;
             public static class Listener implements org.testng.ISuiteListener {
               @Override public void onStart(org.testng.ISuite suite) { two = 2; }
             }
             @org.testng.annotations.Test @org.testng.annotations.Parameters("three")
             public void adds(int three) {
               assert getClass().getModule().isNamed() && new shop.Sum().of(two, three) == 5;
             }
           }"#,
    );
    build.write(
        "suite.xml",
        r#"<suite name="s"><parameter name="three" value="3"/>
             <test name="t"><classes><class name="tests.SumTest"/></classes></test></suite>"#,
    );
    build.edit(
        "build.gradle",
        "useJUnitPlatform()",
        "useTestNG { suites 'suite.xml'; listeners << 'tests.SumTest$Listener' }",
    );
    build.configure("dependencies { testImplementation 'org.testng:testng:7.10.2' }");
    let outcome = build.gradle("firsthandMutate").success();
    let launch = build.launch("test");
    assert_eq!(Path::new(&launch.framework["suiteXmlFiles"]), build.path("suite.xml"));
    assert_eq!(launch.framework["listener"], "tests.SumTest$Listener");
    assert_all_killed(&outcome, &build.path("build/firsthand/mutate.json"));
}

/// The daemon cancels a build whose client is gone.
#[test]
#[cfg(target_os = "linux")]
fn workers_end_when_gradle_is_killed() {
    use crate::build::{in_our_home, turn};
    use crate::shared::processes::{HANGS, assert_workers_end_with};

    let build = Build::shop();
    let checkout = build.path("").canonicalize().unwrap();
    files::remove_folder(&build.path("src/test"));
    build.configure(&format!("test.systemProperty 'key', '{SECRET}'")).add_test("test", "HangingTest", HANGS);
    build.gradle_with("test", |gradle| gradle.env("CHECKOUT", &checkout)).success();
    let mut gradle = build.gradle.command();
    in_our_home(&mut gradle).current_dir(&checkout).env("CHECKOUT", &checkout);
    let _turn = turn();
    assert_workers_end_with(gradle.args(["--offline", "firsthandMutate", "--test-timeout=3600"]), &checkout);
}
