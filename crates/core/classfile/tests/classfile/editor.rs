//! Edited classes on a real JVM, with its verifier on.

use std::fs;
use std::path::{Path, PathBuf};

use firsthand_classfile::{ClassFile, Code, CodeEditor, Constant, Insn, MemberRef, Operand, Pool, op};
use firsthand_testkit::{Jdk, compile, files, run};

/// One to four bytes of padding give each switch every alignment; twenty push frames out of their short forms.
#[test]
fn code_at_every_place_changes_no_behaviour_on_this_jdk() {
    let original = compiled(&fixture("Shapes"));
    let scratch = files::scratch();
    let expected = output_of(scratch.path(), &original);
    for padding in [0, 1, 2, 3, 20] {
        assert_eq!(output_of(scratch.path(), &edit_everywhere(&original, padding)), expected, "padding {padding}");
    }
}

#[test]
fn subroutine_with_several_callers_still_verifies_on_this_jdk() {
    let scratch = files::scratch();
    compile::ecj("3.26.0", &[fixture("Subroutines")], scratch.path(), &["-1.4"]);
    let original = fs::read(scratch.path().join("Subroutines.class")).unwrap();
    assert!(body(&original, "leave").insns.iter().filter(|insn| insn.op == op::JSR).count() > 2);
    assert_eq!(output_of(scratch.path(), &edit_everywhere(&original, 1)), output_of(scratch.path(), &original));
}

/// javac uses `goto_w` throughout a method that needs it once, and `wide` for variables past 255.
#[test]
fn far_jumps_and_wide_variables_are_moved() {
    let variables: String = (0..200).map(|n| format!("long v{n} = {n};")).collect();
    let main = format!(
        "{variables} for (int i = 0; i < 3000; i += 1000) {{ if (i != 1000) {{ {} }} }} System.out.println(v199);",
        "v199 += v198 * i;".repeat(1900)
    );
    let original = class_with_main(&main);
    let scratch = files::scratch();
    let edited = edit(&original, |editor, code, pool| {
        for (from, to) in jumps(code).into_iter().filter(|(from, to)| from.abs_diff(*to) > 10_000) {
            editor.on_jump(from, to, print(pool, if to < from { "back" } else { "over" }));
        }
    });
    assert_eq!(output_of(scratch.path(), &edited), "back over back back over 752400199");
}

#[test]
fn each_place_runs_on_its_own_path_and_in_order() {
    let original = class_with_main("int n = 0; do { n++; } while (n < 2); if (n == 2 || n == 3) { n = 4; }");
    let edited = edit(&original, |editor, code, pool| {
        let [(back, head), (first, then), (second, end)] = jumps(code)[..] else { return };
        // Given in reverse, since the place decides the order.
        editor.before(end, print(pool, "end"));
        editor.on_jump(second, end, print(pool, "never"));
        editor.on_fall_through(end, print(pool, "fell"));
        editor.on_fall_through(then, print(pool, "never"));
        editor.on_jump(first, then, print(pool, "jumped"));
        editor.after(back, print(pool, "left"));
        editor.after(head, print(pool, "after"));
        editor.before(head, print(pool, "before"));
        editor.on_jump(back, head, print(pool, "again"));
        editor.on_fall_through(head, print(pool, "first"));
        editor.on_entry(print(pool, "entry"));
        editor.on_entry(print(pool, "entry2"));
    });
    let expected = "entry entry2 first before after again before after left jumped fell end";
    assert_eq!(output_of(files::scratch().path(), &edited), expected);
}

#[test]
fn switch_edges_to_a_shared_case_stay_apart() {
    let main = "for (int n = 0; n < 4; n++) { switch (n) { case 0: System.out.println(0); case 1: case 2: break; } }";
    let edited = edit(&class_with_main(main), |editor, code, pool| {
        let Some(at) = code.insns.iter().position(|insn| insn.switch().is_some()) else { return };
        let shared = code.insns[at].switch().unwrap().cases[1].1;
        editor.on_jump(at, shared, print(pool, "case"));
        editor.on_fall_through(shared, print(pool, "fell"));
    });
    // javac drops the `break`, so the default leads to the shared case too.
    assert_eq!(output_of(files::scratch().path(), &edited), "0 fell case case case");
}

#[test]
fn replaced_instruction_keeps_what_surrounds_it() {
    let edited = edit(&class_with_main("System.out.println(arguments.length == 0 ? 77 : 0);"), |editor, code, pool| {
        let Some(at) = code.insns.iter().position(|insn| *insn == Insn::push(77)) else { return };
        editor.before(at, print(pool, "before"));
        editor.replace(at, Insn::new(op::LDC, Operand::Pool(pool.add(Constant::Integer(123_456)).unwrap())));
        editor.after(at, print(pool, "after"));
    });
    assert_eq!(output_of(files::scratch().path(), &edited), "before after 123456");
}

/// They hold byte offsets, and only tools that read class files see them. Those on the signature stay.
#[test]
fn type_annotations_inside_an_edited_body_are_dropped() {
    let original = compiled(&fixture("Shapes"));
    let annotations = |bytes: &[u8]| {
        let class = cafebabe::parse_class(bytes).unwrap();
        let method = class.methods.iter().find(|method| method.name == "annotated").unwrap();
        format!("{method:?}").matches("TypeAnnotation {").count()
    };
    assert_eq!((annotations(&original), annotations(&edit_everywhere(&original, 0))), (5, 1));
}

#[test]
fn lines_and_variables_follow_their_instructions() {
    let original = compiled(&fixture("Shapes"));
    let edited = edit(&original, |editor, code, _| {
        editor.on_entry([Insn::simple(op::NOP)]);
        (0..code.insns.len()).for_each(|at| editor.before(at, [Insn::simple(op::NOP)]));
    });
    let before = body(&original, "guarded");
    let after = body(&edited, "guarded");
    let twice = before.lines().into_iter().flat_map(|line| [line; 2]);
    assert_eq!(after.lines(), Vec::from_iter(before.lines()[..1].iter().copied().chain(twice)));
    let moved = |at: usize| if at == 0 { 0 } else { 2 * at + 1 };
    let expected = before.local_variables().map(|row| (moved(row.start), moved(row.end), row.slot));
    assert!(after.local_variables().map(|row| (row.start, row.end, row.slot)).eq(expected));
    // A breakpoint on the first line has to stop at each turn of a loop that starts there.
    assert_eq!(body(&edited, "loopAtStart").line_entries().next().unwrap().at, 1);
}

/// Each piece of code uses the added variable as a string and a scratch variable as a long, so the frames must be right.
fn edit_everywhere(original: &[u8], padding: usize) -> Vec<u8> {
    edit(original, |editor, code, pool| {
        let text = string(pool, "added");
        let length = MemberRef { owner: STRING, name: "length", descriptor: "()I" };
        let added = editor.add_local(pool.add_class(STRING).unwrap());
        let scratch = editor.scratch(2);
        editor.on_entry([text, Insn::new(op::ASTORE, Operand::Local(added))]);
        let mut piece = vec![
            Insn::new(op::ALOAD, Operand::Local(added)),
            Insn::new(op::INVOKEVIRTUAL, Operand::Pool(pool.add_member(Constant::Method, length).unwrap())),
            Insn::simple(op::I2L),
            Insn::new(op::LSTORE, Operand::Local(scratch)),
        ];
        piece.resize(piece.len() + padding, Insn::simple(op::NOP));
        jumps(code).into_iter().for_each(|(from, to)| editor.on_jump(from, to, piece.clone()));
        for (at, insn) in code.insns.iter().enumerate() {
            editor.before(at, piece.clone());
            if insn.falls_through() && at + 1 < code.insns.len() {
                editor.after(at, piece.clone());
                editor.on_fall_through(at + 1, piece.clone());
            }
        }
    })
}

fn edit(original: &[u8], change: impl Fn(&mut CodeEditor<'_>, &Code, &mut Pool<'_>)) -> Vec<u8> {
    let mut class = ClassFile::parse(original).unwrap();
    for method in 0..class.methods.len() {
        let code = class.code(&class.methods[method]).unwrap().unwrap();
        let mut editor = CodeEditor::new(&code, 2);
        change(&mut editor, &code, &mut class.pool);
        editor.apply(&mut class, method).unwrap();
    }
    class.to_bytes().unwrap()
}

fn jumps(code: &Code) -> Vec<(usize, usize)> {
    let targets =
        |insn: &Insn| insn.switch().map_or(Vec::from_iter(insn.jump_target()), |switch| switch.destinations());
    code.insns.iter().enumerate().flat_map(|(from, insn)| targets(insn).into_iter().map(move |to| (from, to))).collect()
}

const STRING: &str = "java/lang/String";

fn string(pool: &mut Pool<'_>, text: &str) -> Insn {
    let text = pool.add_utf8(text).unwrap();
    Insn::new(op::LDC, Operand::Pool(pool.add(Constant::String(text)).unwrap()))
}

fn print(pool: &mut Pool<'_>, text: &str) -> [Insn; 3] {
    let out = MemberRef { owner: "java/lang/System", name: "out", descriptor: "Ljava/io/PrintStream;" };
    let println = MemberRef { owner: "java/io/PrintStream", name: "println", descriptor: "(Ljava/lang/String;)V" };
    [
        Insn::new(op::GETSTATIC, Operand::Pool(pool.add_member(Constant::Field, out).unwrap())),
        string(pool, text),
        Insn::new(op::INVOKEVIRTUAL, Operand::Pool(pool.add_member(Constant::Method, println).unwrap())),
    ]
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{name}.java"))
}

/// The class that the source file is named for.
pub fn compiled(source: &Path) -> Vec<u8> {
    let output = files::scratch();
    compile::java(&Jdk::current(), &[source.to_owned()], &[], output.path(), &[]);
    fs::read(output.path().join(source.file_name().unwrap()).with_extension("class")).unwrap()
}

fn class_with_main(statements: &str) -> Vec<u8> {
    let scratch = files::scratch();
    let source = scratch.path().join("Main.java");
    files::write(&source, format!("class Main {{ public static void main(String[] arguments) {{ {statements} }} }}"));
    compiled(&source)
}

fn body(class: &[u8], name: &str) -> Code {
    let class = ClassFile::parse(class).unwrap();
    class.code(class.methods.iter().find(|method| method.name() == name).unwrap()).unwrap().unwrap()
}

/// What the class's `main` prints, on one line.
fn output_of(folder: &Path, class: &[u8]) -> String {
    let name = ClassFile::parse(class).unwrap().name().to_owned();
    files::write(&folder.join(format!("{name}.class")), class);
    let outcome = run(Jdk::current().java().args(["-Xverify:all", "-cp"]).arg(folder).arg(name)).success();
    outcome.stdout.lines().collect::<Vec<_>>().join(" ")
}
