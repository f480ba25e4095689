//! Where our counters are meant to differ from JaCoCo's. That they equal them elsewhere is tested in `firsthand-jacoco`.

use std::fs;

use firsthand_classfile::{ClassFile, Code, Handler, Insn, Operand, access, op};
use firsthand_coverage::{ClassModel, Counter, Coverage};
use firsthand_probes::{ClassPlan, MethodPlan, Position, Reading};
use firsthand_testkit::{Jdk, compile, files};

/// Compiles a class `A` whose last method is `member`.
fn compiled(member: &str) -> Vec<u8> {
    let scratch = files::scratch();
    let source = scratch.path().join("A.java");
    files::write(&source, format!("class A {{ enum Colour {{ RED, GREEN, BLUE }}\n{member} }}"));
    compile::java(&Jdk::system(), &[source], &[], scratch.path(), &[]);
    fs::read(scratch.path().join("A.class")).unwrap()
}

/// The coverage of the last method, as JaCoCo and as we see it.
fn both_views(bytes: &[u8], fired: impl Fn(&MethodPlan, usize) -> bool) -> [Coverage; 2] {
    let class = ClassFile::parse(bytes).unwrap();
    let plan = ClassPlan::new(&class).unwrap();
    let method = plan.methods.last().unwrap();
    let jacoco = (ClassModel::as_in_jacoco(&class, &plan), Reading::Jacoco);
    [jacoco, (ClassModel::new(&class, &plan), Reading::Started)].map(|(model, reading)| {
        model.methods.last().unwrap().coverage(&method.executed(reading, |probe| fired(method, probe)))
    })
}

#[test]
fn line_and_branch_count_although_an_exception_follows() {
    let class = compiled("int f(int[] a, boolean b) {\n if (b) {\n return a[0];\n }\n return 0; }");
    let before_the_load = |plan: &MethodPlan, probe| {
        let load = plan.code.insns.iter().position(|insn| insn.op == op::IALOAD).unwrap();
        plan.probes().any(|placed| placed == (probe, Position::Before(load)))
    };
    let [jacoco, ours] = both_views(&class, before_the_load);
    assert_eq!(jacoco.counters().lines, Counter { covered: 0, total: 3 });
    assert!(ours.lines.iter().map(|line| (line.number, line.is_covered())).eq([(3, true), (4, true), (6, false)]));
    assert_eq!(ours.counters().branches, Counter { covered: 1, total: 2 });
}

#[test]
fn every_branch_of_an_exhaustive_switch_can_be_covered() {
    let class = compiled("int f(Colour c, int n) { return switch (c) { case RED, GREEN: n++; case BLUE: yield n; }; }");
    let branches = both_views(&class, |_, _| true).map(|coverage| coverage.counters().branches);
    assert_eq!(branches, [1, 2].map(|covered| Counter { covered, total: 2 }));
}

/// Each handler looks like the start of a `finally` whose end never comes, so each search would read the whole method.
#[test]
fn method_that_exhausts_the_filters_counts_whole() {
    let mut code = Code::straight(1, 2, vec![Insn::new(op::ASTORE, Operand::Local(1)); 60_000]);
    code.insns.push(Insn::simple(op::RETURN));
    code.handlers = (1..60_000).map(|handler| Handler { start: 0, end: 1, handler, catch_type: None }).collect();
    let mut class = ClassFile::new(49, access::PUBLIC, "A").unwrap();
    class.add_method(access::STATIC, "f", "()V", &code).unwrap();
    let [_, ours] = both_views(&class.to_bytes().unwrap(), |_, _| true);
    assert_eq!(ours.counters().instructions, Counter { covered: 60_001, total: 60_001 });
}
