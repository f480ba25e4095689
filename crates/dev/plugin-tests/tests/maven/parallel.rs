//! Surefire's own `parallel`, which runs JUnit 4 tests on its threads and holds their events back.

use std::process::Command;

use firsthand_testkit::{cli, files, run};
use serde_json::{Value, json};

use crate::build::Build;

const OVERLAPPING: &str = r#"package shop;
import java.util.concurrent.*;
import org.junit.*;
public class OverlapTest {
  static final CyclicBarrier BOTH = new CyclicBarrier(2);
  @Before @After public void meet() throws Exception { BOTH.await(1, TimeUnit.MINUTES); }
  @Test public void charges() { new GiftCard(9).charge(9); }
  @Test public void constructs() { new GiftCard(9); }
}"#;

#[test]
fn overlapping_junit_4_tests_get_their_own_calls() {
    let build = Build::shop();
    build.edit("pom.xml", "org.junit.jupiter", "junit").edit("pom.xml", "junit-jupiter", "junit");
    build.edit("pom.xml", "5.13.4", "4.13.2");
    files::remove_folder(&build.path("src/test"));
    files::write(&build.path("src/test/java/shop/OverlapTest.java"), OVERLAPPING);
    build.mvn(&["test", "-Dparallel=all", "-DuseUnlimitedThreads"]).success();

    let mut report = Command::new(cli());
    report.args(["report", "--per-test", "--json", "-", "--data"]).arg(build.path("target/firsthand"));
    let report: Value = serde_json::from_str(&run(&mut report).success().stdout).unwrap();
    let tests = report["tests"]["list"].as_array().unwrap();
    let calls = |name: &str| &tests.iter().find(|test| test["method"] == name).unwrap()["direct"];
    assert_eq!((tests.len(), &report["complete"]), (2, &json!(true)));
    assert_eq!(calls("charges"), &json!(["shop.GiftCard.<init>(J)V", "shop.GiftCard.charge(J)V"]));
    assert_eq!(calls("constructs"), &json!(["shop.GiftCard.<init>(J)V"]));
}
