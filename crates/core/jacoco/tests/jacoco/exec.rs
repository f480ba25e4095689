//! `.exec` files, starting from one that JaCoCo wrote.

use firsthand_classfile::{ClassFile, Code, Insn, Operand, access, op};
use firsthand_jacoco::{Error, Exec, Session};
use firsthand_probes::ClassPlan;
use firsthand_testkit::{files, jacoco, run};

/// Two JVMs appended to it, each a header, a session and a class.
const SAVED: &[u8] = include_bytes!("../fixtures/saved/jacoco.exec");
const BLOCK_STARTS: [usize; 6] = [0, 5, 28, 53, 58, 88];
const PRICE: u64 = 0xd818_2dc5_b1cf_cb2e;

fn read(file: &[u8]) -> (Exec, Result<(), Error>) {
    let mut exec = Exec::default();
    let result = exec.read(file);
    (exec, result)
}

fn fired(exec: &Exec) -> Vec<usize> {
    exec.classes().flat_map(|(_, _, probes)| (0..1000).filter(|probe| probes.fired(*probe))).collect()
}

fn plan_of(insns: Vec<Insn>) -> ClassPlan {
    let mut class = ClassFile::new(49, access::PUBLIC, "A").unwrap();
    class.add_method(access::STATIC, "run", "()V", &Code::straight(1, 0, insns)).unwrap();
    ClassPlan::new(&class).unwrap()
}

fn plan_with(probes: usize) -> ClassPlan {
    plan_of(vec![Insn::simple(op::RETURN); probes])
}

#[test]
fn appended_jvms_and_separate_files_merge_alike() {
    let (whole, result) = read(SAVED);
    assert_eq!((result, fired(&whole)), (Ok(()), vec![3, 4, 5, 6]));
    assert!(whole.classes().map(|(id, name, _)| (id, name)).eq([(PRICE, "shapes/Price")]));
    assert_eq!(whole.sessions[0], Session { id: "unit".into(), start: 1_798_185_976_025, dump: 1_798_185_976_078 });
    let (first, second) = SAVED.split_at(BLOCK_STARTS[3]);
    let mut joined = read(first).0;
    assert_eq!(joined.to_bytes(), first);
    assert_eq!((joined.read(second), joined), (Ok(()), whole));
}

#[test]
fn file_cut_anywhere_keeps_its_whole_blocks() {
    for length in 0..SAVED.len() {
        let start = BLOCK_STARTS.into_iter().rfind(|start| *start <= length).unwrap();
        let (exec, result) = read(&SAVED[..length]);
        assert_eq!(result, if start == length { Ok(()) } else { Err(Error::ExecCut(start)) });
        assert_eq!(fired(&exec), if length < BLOCK_STARTS[3] { &[][..] } else { &[4, 5, 6] });
    }
}

#[test]
fn foreign_old_and_damaged_files_are_told_apart() {
    let changed = |at: usize, bytes: &[u8]| read(&[&SAVED[..at], bytes, &SAVED[at + 1..]].concat()).1.unwrap_err();
    for foreign in [&b"<?xml"[..], b"\x1f\x8b\x08", b"version https://git-lfs", b"\xef\xbb\xbf\x01\xc0\xc0"] {
        assert_eq!(read(foreign).1, Err(Error::NotExec));
    }
    assert_eq!(changed(4, &[6]), Error::ExecVersion(0x1006));
    assert_eq!(changed(58, &[0x42]), Error::ExecDamaged(58));
    // Byte 111 is the number of probes.
    assert_eq!(changed(111, &[8]), Error::ExecConflict("shapes/Price".into()));
    assert_eq!(changed(111, &[0xff, 0xff, 0xff, 0x7f]), Error::ExecCut(88));
    assert_eq!(changed(111, &[0xff, 0xff, 0xff, 0xff, 1]), Error::ExecDamaged(88));
}

#[test]
fn data_is_laid_only_over_the_class_that_it_was_recorded_for() {
    let exec = read(SAVED).0;
    let usable = |id, name, plan| exec.probes_for(id, name, &plan).map(|probes| probes.is_some());
    assert_eq!(usable(PRICE, "shapes/Price", plan_with(7)), Ok(true));
    assert_eq!(usable(1, "shapes/NeverRan", plan_with(7)), Ok(false));
    assert_eq!(usable(1, "shapes/Price", plan_with(7)), Err(Error::OtherBuild));
    assert_eq!(usable(PRICE, "shapes/Price", plan_with(8)), Err(Error::ProbeCount { found: 7, expected: 8 }));
    let subroutine = || plan_of(vec![Insn::new(op::JSR, Operand::Jump(1)), Insn::simple(op::RETURN)]);
    assert_eq!(usable(PRICE, "shapes/Price", subroutine()), Err(Error::Subroutines));
    assert_eq!(Exec::default().record(1, "A", &subroutine(), |_| true), Err(Error::Subroutines));
}

/// The counts lie around the steps of the format's variable-length numbers.
#[test]
fn jacoco_rewrites_our_file_unchanged() {
    let mut exec = Exec::default();
    exec.sessions.push(Session { id: "größe\0😀".into(), start: -1, dump: i64::MAX });
    for count in [1, 8, 9, 127, 128, 16_383, 16_384] {
        exec.record(count as u64, &format!("größe/😀{count}"), &plan_with(count), |probe| probe % 3 == 0).unwrap();
    }
    exec.record(0, "NeverRan", &plan_with(3), |_| false).unwrap();
    let scratch = files::scratch();
    let [ours, theirs] = ["ours.exec", "theirs.exec"].map(|name| scratch.path().join(name));
    files::write(&ours, exec.to_bytes());
    run(jacoco::cli().arg("merge").arg(&ours).arg("--destfile").arg(&theirs)).success();
    assert_eq!(exec.classes().count(), 7);
    assert_eq!(read(&std::fs::read(theirs).unwrap()), (exec, Ok(())));
}

#[test]
fn text_past_the_formats_limit_is_cut_between_characters() {
    let mut exec = Exec::default();
    exec.sessions.push(Session { id: "ö".repeat(40_000), ..Session::default() });
    assert!(read(&exec.to_bytes()).0.sessions[0].id == "ö".repeat(32_767));
}
