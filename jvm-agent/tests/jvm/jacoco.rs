//! Life beside JaCoCo.

use firsthand_testkit::{Jvm, Project, files, jacoco, run};

use crate::calls::{CALLS, TESTS};
use crate::support::{record, results};

/// What JaCoCo recorded, without the session's name and times.
fn recorded_by_jacoco(exec: &std::path::Path) -> Vec<u8> {
    let bytes = std::fs::read(exec).unwrap();
    let session_name = usize::from(u16::from_be_bytes([bytes[6], bytes[7]]));
    bytes[8 + session_name + 16..].to_vec()
}

/// Runs with JaCoCo alone, with us alone, and with both in each order.
pub fn assert_neither_is_disturbed(project: &Project, program: impl Fn(Jvm) -> Jvm) {
    let scratch = files::scratch();
    let exec = scratch.path().join("jacoco.exec");
    let option = [jacoco::agent_option(&exec) + ",includes=app.*:tests.*,excludes=*Mock*"];
    program(project.jvm().after(&option)).run().success();
    let theirs = recorded_by_jacoco(&exec);
    let ours = results(&record(project, &program));
    assert!(theirs.windows(4).any(|bytes| bytes == b"app/"));
    for jacoco_first in [true, false] {
        let report =
            record(project, |jvm| program(if jacoco_first { jvm.before(&option) } else { jvm.after(&option) }));
        assert_eq!(results(&report), ours, "JaCoCo first: {jacoco_first}");
        assert_eq!(recorded_by_jacoco(&exec), theirs, "JaCoCo first: {jacoco_first}");
    }
}

#[test]
fn neither_agent_changes_what_the_other_records() {
    assert_neither_is_disturbed(&CALLS, |jvm| jvm.junit4(&[TESTS]));
}

#[test]
fn classes_that_jacoco_rewrote_on_disk_are_recorded_by_line() {
    let project = crate::support::fixture("calls").libraries(firsthand_testkit::maven::junit4()).compile();
    let expected = record(&project, |jvm| jvm.junit4(&[TESTS]));
    let originals = project.root().join("originals");
    std::fs::rename(project.classes(), &originals).unwrap();
    run(jacoco::cli().arg("instrument").arg(&originals).arg("--dest").arg(project.classes())).success();
    let recording = project.prepare();
    let class_path = [project.class_path(), vec![jacoco::agent_jar()]].concat();
    recording.jvm().class_path(class_path).junit4(&[TESTS]).run().success();
    files::copy_tree(&originals, &project.classes(), |_| true);
    assert_eq!(recording.report()["totals"]["lines"], expected["totals"]["lines"]);
}
