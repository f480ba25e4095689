//! What a failed rule says, and what may stand beside it.

use firsthand_testkit::{Project, files, maven, run};

use crate::support::record;
use crate::till::{assert_failed, check};

const ALL_CLEAR: &str = "Found nothing";

#[test]
fn the_all_clear_never_stands_beside_a_failed_rule() {
    let source = "public class Sign {\n public static int of(int x) {\n return x < 0 ? -1 : 1; }\n private Sign() {} }";
    let project = Project::builder()
        .main("Sign.java", source)
        .test("Plus.java", "public class Plus { @org.junit.Test public void t() { Sign.of(1); } }")
        .test("Minus.java", "public class Minus { @org.junit.Test public void t() { Sign.of(-1); } }")
        .libraries(maven::junit4())
        .compile();

    // A build may report in one step and judge in the next.
    let half = run(&mut record(&project, &["Plus"]).firsthand("report")).success();
    assert!(half.stdout.contains("`x < 0` was never true") && !half.stdout.contains(ALL_CLEAR), "{half}");

    let whole = record(&project, &["Plus", "Minus"]);
    let passed = check(&whole, &["--report", "--min-branch-coverage", "100%"]).success();
    assert!(passed.stdout.contains(ALL_CLEAR), "{passed}");

    let too_large = "counter=BRANCH,value=TOTALCOUNT,maximum=1";
    let failed = check(&whole, &["--report", "--rule", too_large, "--markdown", "out/a.md", "--html", "out/html"]);
    assert_failed(&failed, &["FAILED"]);
    assert!(!failed.stdout.contains(ALL_CLEAR), "{failed}");
    for file in files::walk(&project.root().join("out")) {
        assert!(!files::read(&file).contains(ALL_CLEAR), "{}", file.display());
    }
}

#[test]
fn a_rule_that_cannot_be_judged_gives_the_cause_itself() {
    let project = Project::builder()
        .main("A.java", "public class A { public int a() { return 1; } }")
        .test("ATest.java", "public class ATest { @org.junit.Test public void t() { new A().a(); } }")
        .javac_options(&["-g:none"])
        .libraries(maven::junit4())
        .compile();
    let outcome = check(&record(&project, &["ATest"]), &["--min-line-coverage", "1%"]);
    assert_failed(&outcome, &["A is unknown: no line numbers in", "compile with -g"]);
}
