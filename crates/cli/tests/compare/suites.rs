//! Two suites, of which one has every kind of broken test.

use firsthand_testkit::browser::Browser;
use firsthand_testkit::{compile, files, run, schema};
use serde_json::json;

const MANUAL: &str = r#"package shop;
public class GradeTest {
  @org.junit.Test public void fails() { org.junit.Assert.assertEquals("F", Grade.of(10)); }
}"#;

const BASE: &str = r#"package shop;
import static org.junit.jupiter.api.Assertions.*;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class Base {
  /** Inherited, and new. */
  @Test void best() { assertEquals("A", Grade.of(90)); }

  // The manual suite has this.
  @Test void known() { assertEquals("F", Grade.of(List.of(20).get(0))); }
}
"#;

const MACHINE: &str = r#"package shop;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;

class MachineTest extends Base {
  static int runs;

  @Test void sign() { assertEquals(-1, Sign.of(-4)); }
  @Test void wrong() { assertEquals("<b>&", Grade.of(55)); }
  @Test void hangs() { while (Grade.of(65) != null) {} }
  @Test void first() { assertEquals(0, runs); }
  @Test void second() { runs++; }
  @Test @Disabled void off() { Grade.of(-1); }
}
"#;

#[test]
fn broken_tests_are_counted_and_left_out_and_the_kept_ones_lose_nothing() {
    let project = crate::project();
    let recording = project.prepare();
    let path = |name: &str| project.root().join(name);
    files::write(&path("manual-sources/GradeTest.java"), MANUAL);
    compile::java(project.jdk(), &[path("manual-sources/GradeTest.java")], &project.class_path(), &path("manual"), &[]);
    files::write(&path("my tests/shop/Base.java"), format!("\u{feff}{}", BASE.replace('\n', "\r\n")));
    files::write(&path("my tests/shop/MachineTest.java"), MACHINE);
    files::write(&path("my tests/shop/BrokenTest.java"), "package shop; class BrokenTest { Nothing a; }");

    let mut compare = recording.firsthand("compare");
    compare.args(["--suite", "manual=manual", "--suite", "<i>+1=my tests", "--keep", "<I>+1", "--out", "kept"]);
    let outcome =
        run(compare.args("--timeout 4 --runs 4 --json c.json --csv c.csv --html c.html".split(' '))).success();
    schema::assert_valid("compare", &path("c.json"));
    let found = files::read_json(&path("c.json"));
    let manual = &found["suites"][0];
    let machine = &found["suites"][1];
    let kept = &found["kept"];
    let health = machine["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| format!("{} {}", test["method"], test["health"]).replace('"', ""));
    let wanted = [
        "sign sound",
        "wrong fails",
        "hangs hangs",
        "first flaky",
        "second sound",
        "off skipped",
        "best sound",
        "known sound",
    ];
    assert_eq!(Vec::from_iter(health), wanted);
    assert_eq!(machine["broken_files"][0]["file"], "shop/BrokenTest");

    let share = |covered: u32, total: u32| json!({ "covered": covered, "total": total });
    let of_grade =
        ["lines", "branches", "mutants"].map(|key| [manual, machine].map(|suite| suite["classes"][0][key].clone()));
    assert_eq!(of_grade, [[share(2, 6), share(6, 6)], [share(2, 10), share(6, 10)], [share(3, 16), share(8, 16)]]);
    assert_eq!(machine["total"]["alone"], json!({ "lines": 5, "branches": 5, "direct": 5, "mutants": 7 }));
    assert_eq!(manual["total"]["alone"], json!({ "lines": 0, "branches": 0, "direct": 0, "mutants": 0 }));
    assert_eq!(
        (&kept["suite"]["total"]["tests"], &kept["suite"]["total"]["alone"]),
        (&json!(2), &machine["total"]["alone"])
    );
    assert!(
        outcome.stdout.contains("Kept 2 of 4 tests of <i>+1, in kept. They add all that the whole suite does."),
        "{outcome}"
    );
    let base = files::read(&path("kept/shop/Base.java"));
    assert!(
        base.contains("/** Inherited, and new. */\r\n") && !base.contains("manual") && !base.contains("List"),
        "{base}"
    );
    assert_eq!(files::read(&path("kept/shop/MachineTest.java")).matches("@Test").count(), 1);

    let rows = Vec::from_iter(csv::Reader::from_path(path("c.csv")).unwrap().into_records().map(Result::unwrap));
    assert_eq!((rows.len(), &rows[0][1], &rows[3][0], &rows[3][4]), (9, "manual", "shop.Grade", "0.333333"));
    let browser = Browser::start();
    browser.open(&path("c.html"), "");
    assert_eq!(browser.texts("thead th")[1..4], ["manual", "<i>+1", "kept of <i>+1"]);
    assert_eq!(browser.texts("svg .box title").len(), 8);
    assert!(browser.texts("td").iter().any(|cell| cell.contains("expected: <<b>&>")));
    assert_eq!(browser.console(), [""; 0]);

    // The user has edited a kept file, and the suite has gained a resource.
    files::write(&path("kept/shop/Base.java"), "edited");
    files::write(&path("my tests/shop/cases.csv"), "90,A");
    let mut again = recording.firsthand("compare");
    again
        .args(["--suite", "m=my tests"])
        .args("--class shop.Grade --keep m --out kept --timeout 1 --runs 1".split(' '));
    assert!(run(&mut again).success().stderr.contains("Base.java has changes of yours"));
    assert_eq!(["Base.java", "cases.csv"].map(|name| files::read(&path("kept/shop").join(name))), ["edited", "90,A"]);
    assert!(files::read(&path("kept/shop/Base.java.new")).contains("void best()"));
    files::write(&path("my tests/shop/cases.csv"), "80,B");
    run(&mut again).success();
    assert_eq!(files::read(&path("kept/shop/cases.csv")), "80,B");

    for (arguments, message) in [
        ("--suite a=kept/shop --keep a --out kept", "lies in a suite, or holds one"),
        ("--suite a=nowhere", "nowhere, which does not exist"),
        ("--suite a=manual --keep b", "--keep b names no suite"),
    ] {
        let refused = run(recording.firsthand("compare").args(arguments.split(' ')));
        assert!(refused.code == Some(2) && refused.stderr.contains(message), "{refused}");
    }
}

#[test]
fn tests_are_found_and_run_as_their_build_would() {
    let project = crate::project();
    let recording = project.prepare();
    let path = |name: &str| project.root().join("suite").join(name);
    let mark = "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @Test @interface Unit {}";
    let deep = format!("class Deep {{ int a = {}1{}; }}", "(".repeat(200_000), ")".repeat(200_000));
    for (class, text) in [
        ("Unit", mark),
        ("Asserts", "class Asserts { @Unit void a() { assert Sign.of(1) < 0; } }"),
        (
            "Ordered",
            "@TestMethodOrder(MethodOrderer.MethodName.class) class Ordered { static int runs;
            @Test void a() { runs++; } @Test void b() { Assertions.assertEquals(Sign.of(1), runs); } }",
        ),
        ("Early", "class Early { @Test void a() { Late.help(); } }"),
        ("Late", "class Late { static void help() { missing(); } }"),
        ("Deep", &deep),
    ] {
        files::write(
            &path(&format!("shop/{class}.java")),
            format!("package shop; import org.junit.jupiter.api.*; {text}"),
        );
    }
    let outcome =
        run(recording.firsthand("compare").args("--suite s=suite --class shop.Sign --runs 2 --json -".split(' ')));
    let found: serde_json::Value = serde_json::from_str(&outcome.success().stdout).unwrap();
    let list = |key: &str, parts: &[&str]| {
        let line = |entry: &serde_json::Value| {
            Vec::from_iter(parts.iter().map(|part| entry[part].as_str().unwrap())).join(" ")
        };
        Vec::from_iter(found["suites"][0][key].as_array().unwrap().iter().map(line))
    };
    assert_eq!(
        list("tests", &["class", "method", "health"]),
        ["shop.Asserts a fails", "shop.Ordered a sound", "shop.Ordered b sound"]
    );
    assert_eq!(list("broken_files", &["file"]), ["shop/Deep", "shop/Early", "shop/Late"]);
}
