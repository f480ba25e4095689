//! Runs classes with their probes and with a mark on every instruction and branch, and compares the two.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use firsthand_classfile::{ClassFile, CodeEditor, Constant, Error, Insn, MemberRef, Operand, access, op};
use firsthand_probes::{ClassPlan, Executed, MethodPlan, Position, Reading};
use firsthand_project::ClassRoots;
use firsthand_testkit::{Jdk, class_path, compile, files, run};

/// What the run reached.
#[derive(Debug, Default)]
pub struct Seen {
    pub lines: usize,
    pub branches: usize,
    /// The lines that JaCoCo's probes alone do not prove.
    pub lines_beyond_jacoco: usize,
}

/// The marks of one method, which are numbered after the class's probes.
struct Marks {
    first_instruction: usize,
    /// The mark, the instruction and its branch.
    branches: Vec<(usize, usize, usize)>,
}

/// Runs `command`, a main class with its arguments, on the classes of a folder or jar.
pub fn check(root: &Path, command: &[&str]) -> Seen {
    let jdk = Jdk::current();
    let scratch = files::scratch();
    let traced = scratch.path().join("classes");
    let list = scratch.path().join("marks");
    let tracer = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/Trace.java");
    compile::java(&jdk, &[tracer], &[], &traced, &[]);
    let roots = ClassRoots::open(&[root.to_owned()]).unwrap();
    let mut classes = Vec::new();
    for (owner, entry) in roots.list().unwrap().iter().enumerate() {
        let bytes = entry.read().unwrap();
        let mut class = ClassFile::parse(&bytes).unwrap();
        let plan = ClassPlan::new(&class).unwrap();
        let mut next = plan.total_probes;
        let mut methods = Vec::new();
        for method in plan.methods {
            let member = &class.methods[method.method];
            let name = format!("{}.{}", class.name(), member.name());
            let is_bridge = member.is(access::BRIDGE);
            let marks = instrument(&mut class, owner, &method, &mut next).filter(|_| !is_bridge);
            methods.extend(marks.map(|marks| (name, method, marks)));
        }
        files::write(&traced.join(&entry.file), class.to_bytes().unwrap());
        classes.push(methods);
    }
    let mut java = jdk.java();
    // ECJ's other threads could still be running at the exit.
    java.args(["-XX:TieredStopAtLevel=1", "-Djdt.compiler.useSingleThread=true", "-cp"])
        .arg(class_path([&traced, root]));
    run(java.arg("Trace").arg(&list).args(command)).success();
    let numbers: Vec<usize> = files::read(&list).split_whitespace().map(|number| number.parse().unwrap()).collect();
    let passed: HashSet<_> = numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect();

    let mut seen = Seen::default();
    for (owner, methods) in classes.iter().enumerate() {
        for (name, plan, marks) in methods {
            compare(name, plan, marks, |mark| passed.contains(&(owner, mark)), &mut seen);
        }
    }
    println!("{seen:?}");
    seen
}

/// Gives `None` for a method that has no room for so many marks.
fn instrument(class: &mut ClassFile<'_>, owner: usize, plan: &MethodPlan, next: &mut usize) -> Option<Marks> {
    let pass = MemberRef { owner: "Trace", name: "pass", descriptor: "(II)V" };
    let pass = Insn::new(op::INVOKESTATIC, Operand::Pool(class.pool.add_member(Constant::Method, pass).unwrap()));
    let mut editor = CodeEditor::new(&plan.code, 2);
    let mut put = |mark: usize, position| {
        let code = [Insn::push(owner as i16), Insn::push(u16::try_from(mark).unwrap() as i16), pass.clone()];
        match position {
            Position::Before(at) => editor.before(at, code),
            Position::FallThrough { to } => editor.on_fall_through(to, code),
            Position::Jump { from, to, .. } => editor.on_jump(from, to, code),
        }
    };
    plan.probes().for_each(|(probe, position)| put(probe, position));
    let mut marks = Marks { first_instruction: *next, branches: Vec::new() };
    let mut mark = *next + plan.code.insns.len();
    for (from, insn) in plan.code.insns.iter().enumerate() {
        put(marks.first_instruction + from, Position::Before(from));
        for branch in (0..plan.branches(from)).filter(|_| plan.branches(from) > 1) {
            let to = insn.switch().map(|switch| switch.destinations()[branch]);
            let to = to.or(insn.jump_target().filter(|_| branch == 1));
            put(mark, to.map_or(Position::FallThrough { to: from + 1 }, |to| Position::Jump { from, branch, to }));
            marks.branches.push((mark, from, branch));
            mark += 1;
        }
    }
    match editor.apply(class, plan.method) {
        Err(Error::CodeTooLong | Error::JumpTooFar) => return None,
        applied => applied.unwrap(),
    }
    *next = mark;
    Some(marks)
}

fn compare(name: &str, plan: &MethodPlan, marks: &Marks, passed: impl Fn(usize) -> bool, seen: &mut Seen) {
    let [jacoco, ours] = [Reading::Jacoco, Reading::Started].map(|reading| plan.executed(reading, &passed));
    let started = |at: usize| passed(marks.first_instruction + at);
    let lines = plan.code.lines();
    for (at, line) in lines.iter().enumerate() {
        assert!(
            jacoco.ran(at) <= ours.ran(at) && ours.ran(at) <= started(at),
            "{name}: instruction {at}, line {line:?}"
        );
    }
    let lines_where =
        |ran: &dyn Fn(usize) -> bool| BTreeSet::from_iter((0..lines.len()).filter(|at| ran(*at)).map(|at| lines[at]));
    let proven = |executed: &Executed| lines_where(&|at| executed.ran(at));
    assert_eq!(proven(&ours), lines_where(&started), "{name}");
    for &(mark, at, branch) in &marks.branches {
        assert_eq!(ours.took(at, branch), passed(mark), "{name}: branch {branch} of {at}, line {:?}", lines[at]);
        seen.branches += usize::from(passed(mark));
    }
    seen.lines += proven(&ours).len();
    seen.lines_beyond_jacoco += proven(&ours).len() - proven(&jacoco).len();
}
