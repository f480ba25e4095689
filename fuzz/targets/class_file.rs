//! All that the agent and the analysis do to a class: read, plan, filter, count, insert probes, write.
#![no_main]

use firsthand_classfile::{ClassFile, CodeEditor, Insn, MethodDescriptor, PoolIndex, op, rename_constants};
use firsthand_coverage::ClassModel;
use firsthand_fuzz as _;
use firsthand_jacoco::{MeasuredClass, Report};
use firsthand_probes::{ClassPlan, Position, Reading, class_id};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = rename_constants(bytes, &[("Code", "Other")]);
    let Ok(class) = ClassFile::parse(bytes) else { return };
    assert_eq!(class.to_bytes().as_deref(), Ok(bytes));
    read_attributes(&class);
    let Ok(plan) = ClassPlan::new(&class) else { return };
    let id = class_id(bytes);
    count(&class, &plan, |probe| id >> (probe % 64) & 1 == 1);
    insert_probes(class, &plan);
});

fn read_attributes(class: &ClassFile<'_>) {
    let _ = (class.source_file(), class.source_map(), class.inner_classes(), class.enclosing_method());
    let _ = (class.annotations(), class.bootstrap_methods(), class.module());
    for member in class.fields.iter().chain(&class.methods) {
        let _ = (class.annotations_of(member), MethodDescriptor::parse(member.descriptor()));
    }
}

fn count(class: &ClassFile<'_>, plan: &ClassPlan, fired: impl Fn(usize) -> bool) {
    for (plan, model) in plan.methods.iter().zip(ClassModel::new(class, plan).methods) {
        let [jacoco, started] = [Reading::Jacoco, Reading::Started]
            .map(|reading| model.coverage(&plan.executed(reading, &fired)).counters());
        for (less, more) in [(jacoco.instructions, started.instructions), (jacoco.branches, started.branches)] {
            assert!(less.total == more.total && less.covered <= more.covered && more.covered <= more.total);
        }
    }
    Report::new("", &[], MeasuredClass::new(class, plan, fired)).write_xml(std::io::sink()).expect("a sink takes all");
}

fn insert_probes(mut class: ClassFile<'_>, plan: &ClassPlan) {
    for method in &plan.methods {
        let mut editor = CodeEditor::new(&method.code, 1);
        if method.method % 2 == 0 {
            editor.add_local(PoolIndex(1));
        }
        editor.on_entry([Insn::simple(op::NOP)]);
        for (probe, position) in method.probes() {
            let code = [Insn::push(probe as i16), Insn::simple(op::POP)];
            match position {
                Position::Before(at) => editor.before(at, code),
                Position::FallThrough { to } => editor.on_fall_through(to, code),
                Position::Jump { from, to, .. } => editor.on_jump(from, to, code),
            }
        }
        let _ = editor.apply(&mut class, method.method);
    }
    let written = class.to_bytes().expect("an edit that fails leaves the method as it was");
    let again = ClassFile::parse(&written).expect("our own class parses");
    assert_eq!(ClassPlan::new(&again).expect("our own code decodes").methods.len(), plan.methods.len());
}
