//! Classes that another tool changes as they load. A variant that is compiled from other text stands in for the tool.

use firsthand_testkit::{Project, compile, files, jacoco, maven};
use serde_json::Value;

use crate::support::{entry, notice_kinds};
use crate::till::{assert_failed, check};

const ORIGINAL: &str = "public class Lamp { /* added */
  int level;
  public int dim(int by) {
    if (by > level) {
      return 0;
    }
    return level - by;
  }
  public int sign(int value) {
    return value < 0 ? -1 : 1;
  }
}";

/// Records one branch of `dim` and one of `sign`, in the variant with these replacements.
fn with_variant(
    replacements: &[[&str; 2]],
    beside_jacoco: bool,
    verify: impl Fn(&firsthand_testkit::Recording, Value),
) {
    let test = "public class LampTest { @org.junit.Test public void t() { new Lamp().dim(1); new Lamp().sign(1); } }";
    let project =
        Project::builder().main("Lamp.java", ORIGINAL).test("LampTest.java", test).libraries(maven::junit4()).compile();
    let folder = project.root().join("variant");
    let source = project.root().join("variant/Lamp.java");
    files::write(&source, replacements.iter().fold(ORIGINAL.to_owned(), |text, [old, new]| text.replace(old, new)));
    compile::java(project.jdk(), &[source], &[], &folder, &[]);

    let recording = project.prepare();
    let jacoco = beside_jacoco.then(|| jacoco::agent_option(&project.root().join("jacoco.exec")) + ",includes=Lamp");
    let jvm = recording.jvm().class_path([vec![folder], project.class_path()].concat()).before(jacoco);
    jvm.after(["-Xverify:all"]).junit4(&["LampTest"]).run().success();
    verify(&recording, recording.report());
}

fn branches<'r>(report: &'r Value, method: &str) -> [&'r Value; 3] {
    ["direct", "missed", "unknown"].map(|reach| &entry(&report["methods"], method)["branches"][reach])
}

const ADDS_MEMBERS: [&str; 2] = ["/* added */", "public Lamp() {} Lamp(int other) {} int read() { return level; }"];

#[test]
fn added_members_and_calls_in_place_of_fields_cost_no_branch() {
    let reads_by_call = [ADDS_MEMBERS, ["> level", "> read()"], ["return level - by", "return read() - by"]];
    for (replacements, beside_jacoco) in [(&reads_by_call[..], false), (&[ADDS_MEMBERS][..], true)] {
        with_variant(replacements, beside_jacoco, |_, report| {
            assert_eq!([branches(&report, "Lamp.dim"), branches(&report, "Lamp.sign")], [[1, 1, 0]; 2]);
            assert_eq!(entry(&report["methods"], "Lamp.dim")["lines"]["missed"], 1);
            assert!(notice_kinds(&report).is_empty(), "{}", report["notices"]);
        });
    }
}

#[test]
fn a_method_whose_decisions_were_changed_is_recorded_by_line_and_no_other() {
    with_variant(&[["value < 0", "value >= 0"]], false, |recording, report| {
        assert_eq!([branches(&report, "Lamp.dim"), branches(&report, "Lamp.sign")], [[1, 1, 0], [0, 0, 2]]);
        assert_eq!(entry(&report["methods"], "Lamp.sign")["lines"]["direct"], 1);
        assert_failed(&check(recording, &["--min-branch-coverage", "1%"]), &["unknown: another tool changed Lamp"]);
    });
}
