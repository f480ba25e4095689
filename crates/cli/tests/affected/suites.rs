//! Suites of JUnit 3 and 4, which the build starts in place of their members.

use firsthand_testkit::{Jdk, Project, Recording, class_path, compile, files, maven, run};

const TILL: &str = "public class Till { public int open() { return 1; } public int close() { return 2; } }";
const OPEN: &str = "public class OpenTest extends junit.framework.TestCase {
    public void testOpens() { new Till().open(); }
}";
const OLD_SUITE: &str = "public class OldSuite {
    public static junit.framework.Test suite() { return new junit.framework.TestSuite(OpenTest.class); }
}";
const CLOSE: &str = "import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class)
public class CloseTest {
    @Parameterized.Parameters(name = \"{0}\") public static Object[] values() { return new Object[] {new Object(), 1}; }
    @Parameterized.Parameter public Object value;
    @org.junit.Test public void closes() { new Till().close(); }
}";
const NEW_SUITE: &str = "@org.junit.runner.RunWith(org.junit.runners.Suite.class)
@org.junit.runners.Suite.SuiteClasses(CloseTest.class)
public class NewSuite {}";

/// On Java 8, so that the tests run on another JDK too.
fn till() -> Project {
    let project = Project::builder().jdk(Jdk::version(8)).libraries(maven::junit4()).main("Till.java", TILL);
    let project = project.test("OpenTest.java", OPEN).test("OldSuite.java", OLD_SUITE);
    project.test("CloseTest.java", CLOSE).test("NewSuite.java", NEW_SUITE).compile()
}

fn prepare_again(project: &Project, recording: &Recording<'_>, mode: &str) {
    let mut prepare = recording.firsthand("prepare");
    prepare.args([mode, "--classes", "target/classes", "--test-classes", "target/test-classes"]);
    prepare.arg("--classpath").arg(class_path(project.class_path())).arg("--java").arg(project.jdk().tool("java"));
    run(&mut prepare).success();
}

#[test]
fn a_suite_is_due_for_its_members_and_each_test_counts_once() {
    let project = till();
    let recording = project.prepare();
    recording.jvm().junit4(&["OldSuite", "NewSuite"]).run().success();
    let due = || run(recording.firsthand("affected").arg("--names")).success().stdout;
    let assert_whole = || {
        let report = recording.report();
        assert!(
            report["complete"] == true && report["tests"]["count"] == 3,
            "{} {}",
            report["notices"],
            report["tests"]
        );
    };
    assert_eq!(due(), "");

    let source = project.sources().join("Till.java");
    files::write(&source, TILL.replace("return 1", "return 3"));
    compile::java(project.jdk(), &[source], &[], &project.classes(), &[]);
    prepare_again(&project, &recording, "--affected");
    assert_eq!(due(), "OldSuite\n");
    assert_eq!(recording.report()["complete"], false);
    recording.jvm().junit4(&["OldSuite"]).run().success();
    assert_whole();

    // A member by itself, whose tests have other names in each JVM.
    prepare_again(&project, &recording, "--limited");
    recording.jvm().junit4(&["CloseTest"]).run().success();
    assert_whole();
    // The suite no longer has a recording of its own.
    assert_eq!(due(), "NewSuite\n");
}

#[test]
fn a_suite_that_runs_replaces_nothing_of_another_with_the_same_member() {
    let project = till();
    let source = project.test_sources().join("OtherSuite.java");
    files::write(&source, NEW_SUITE.replace("NewSuite", "OtherSuite"));
    let recording = project.prepare();
    recording.jvm().junit4(&["OldSuite", "NewSuite"]).run().success();

    compile::java(project.jdk(), &[source], &project.class_path(), &project.test_classes(), &[]);
    prepare_again(&project, &recording, "--affected");
    recording.jvm().junit4(&["OtherSuite"]).run().success();
    let report = recording.report();
    assert!(report["complete"] == true && report["tests"]["count"] == 5, "{} {}", report["notices"], report["tests"]);
}

#[test]
fn nothing_is_carried_into_a_run_on_another_jdk_than_prepare_was_told_of() {
    let project = till();
    let recording = project.prepare();
    recording.jvm().junit4(&["OldSuite", "NewSuite"]).run().success();
    prepare_again(&project, &recording, "--limited");
    recording.jvm().jdk(Jdk::system()).junit4(&["OldSuite"]).run().success();
    let notices = recording.report()["notices"].to_string();
    assert!(notices.contains("should have run and did not: NewSuite;"), "{notices}");
}
