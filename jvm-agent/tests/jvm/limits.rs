//! Class files at the JVM's limits, old ones, and JVMs at theirs.

use firsthand_testkit::{Project, compile, files, maven};

use crate::support::{assert_as_commented, fixture, method, notices, record};

fn calling(class: &str, test_body: &str) -> firsthand_testkit::ProjectBuilder {
    let test = format!("package tests; public class T {{ @org.junit.Test public void test() {{ {test_body} }} }}");
    Project::builder()
        .libraries(maven::junit4())
        .main("app/A.java", &format!("package app; public class A {{\n{class}\n}}"))
        .test("tests/T.java", &test)
}

#[test]
fn methods_without_room_are_recorded_more_coarsely_and_listed() {
    // Each `if` is 7 bytes. It would get two probes of 6, or as a line of its own one.
    let branches = |count: usize, separator: &str| format!("if (x > 0) x++;{separator}").repeat(count);
    let class = format!(
        "public static int byLine(int x) {{\n{}return x; }}\n\
         public static int byEntry(int x) {{\n{}return x; }}\n\
         public static int farJump(int x) {{ if (x != 5) {{\n{}}} return x; }}\n\
         public static int full(int x) {{\n{}return x; }}\n\
         public static int small(int x) {{ return x > 0 ? 1 : 2; }}",
        branches(4000, "\n"),
        branches(9000, "\n"),
        branches(2500, " "),
        "x++;".repeat(21_844)
    );
    let calls = "app.A.byLine(1); app.A.byEntry(1); app.A.farJump(1); app.A.full(1); app.A.small(1);";
    let report = record(&calling(&class, calls).compile(), |jvm| jvm.junit4(&["tests.T"]));
    let of = |name| method(&report, "app.A", name);
    assert_eq!(of("byLine")["lines"]["direct"], 4001);
    assert_eq!((&of("farJump")["lines"]["direct"], &of("small")["branches"]["direct"]), (&2.into(), &1.into()));
    assert_eq!((&of("byEntry")["called_directly"], &of("byEntry")["lines"]["missed"]), (&true.into(), &0.into()));
    assert_eq!(of("full")["reach"], "unknown");
    for name in ["byLine", "byEntry", "farJump", "full"] {
        assert!(notices(&report).contains(name), "{}", notices(&report));
    }
}

#[test]
fn a_test_method_without_room_still_has_its_calls_recorded() {
    let project =
        calling("public static void a() {} public static void b() {}", &("app.A.a();".repeat(20_000) + "app.A.b();"));
    let report = record(&project.compile(), |jvm| jvm.junit4(&["tests.T"]));
    assert!(["a", "b"].iter().all(|name| method(&report, "app.A", name)["called_directly"] == true));
    assert!(notices(&report).contains("tests.T.test is so long"), "{}", notices(&report));
}

#[test]
fn probes_past_the_first_chunks_go_to_their_own_tests() {
    let body = "if (x > 0) x++;\n".repeat(900);
    let mut project = Project::builder().libraries(maven::junit4());
    let mut tests = String::new();
    for number in 0..60 {
        let class = format!(
            "package app; public class A{number} {{ public static int f(int x) {{\n{body}return x; // ran by: a{number} b{number}\n}} }}"
        );
        project = project.main(&format!("app/A{number}.java"), &class);
        tests.extend(
            ["a", "b"].map(|name| format!("@org.junit.Test public void {name}{number}() {{ app.A{number}.f(1); }}\n")),
        );
    }
    let project = project.test("tests/T.java", &format!("package tests; public class T {{ {tests} }}")).compile();
    assert_as_commented(&project, &record(&project, |jvm| jvm.junit4(&["tests.T"])));
}

#[test]
fn without_lines_methods_are_reported_and_the_user_is_told_how_to_get_them() {
    let project =
        calling("public static void a() { b(); } public static void b() {}", "app.A.a();").javac_options(&["-g:none"]);
    let report = record(&project.compile(), |jvm| jvm.junit4(&["tests.T"]));
    assert_eq!(["a", "b"].map(|name| &method(&report, "app.A", name)["reach"]), ["direct", "indirect"]);
    assert!(notices(&report).contains("-g"), "{}", notices(&report));
}

#[test]
fn subroutines_of_old_compilers() {
    let class =
        "public static int f(int x) {\ntry {\nreturn 10 / x;\n} finally {\nif (x > 5)\nx = 0;\nSystem.gc();\n}\n}";
    let project = calling(class, "app.A.f(1);").compile();
    compile::ecj("3.26.0", &files::walk(&project.sources()), &project.classes(), &["-1.3", "-target", "1.1"]);
    let javap = firsthand_testkit::run(
        std::process::Command::new(project.jdk().tool("javap")).arg("-c").arg(project.classes().join("app/A.class")),
    );
    assert!(javap.stdout.contains("jsr"), "{javap}");
    let exec = [firsthand_testkit::jacoco::agent_option(&project.root().join("jacoco.exec"))];
    for options in [&[][..], &exec] {
        let report = record(&project, |jvm| jvm.after(options).junit4(&["tests.T"]));
        assert_eq!(report["files"][0]["lines"]["missed"], serde_json::json!([7]));
    }
}

#[test]
fn recording_goes_on_after_a_full_stack_or_heap() {
    let project = fixture("exhausted").libraries(maven::junit4()).compile();
    assert_as_commented(&project, &record(&project, |jvm| jvm.after(["-Xmx32m"]).junit4(&["tests.ExhaustedTest"])));
}
