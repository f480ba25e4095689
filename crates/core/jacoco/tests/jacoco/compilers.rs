//! Our fixtures through each compiler, run under JaCoCo's agent.

use std::fs;
use std::path::{Path, PathBuf};

use firsthand_testkit::{Jdk, class_path, compile, files, jacoco, maven, run};

use crate::oracle::Classes;

/// Each folder of Java fixtures, with the version that it needs and the classes to run.
const JAVA: [(u32, &str, &[&str]); 3] = [
    (8, "java8", &["Members", "Flow", "Finally", "Resources", "Strings"]),
    (17, "java17", &["Records", "Exhaustive"]),
    (21, "java21", &["Patterns"]),
];
const KOTLIN: [&str; 5] = ["KotlinMembers", "KotlinNulls", "KotlinWhen", "KotlinInline", "KotlinCoroutines"];

#[test]
fn javac_output_counts_as_in_jacoco_on_this_jdk() {
    let jdk = Jdk::current();
    let output = files::scratch();
    let (sources, entries) = java_fixtures(jdk.feature());
    compile::java(&jdk, &sources, &[], output.path(), &[]);
    check(&jdk, output.path(), &[], &entries);
}

#[test]
fn javac_output_without_debug_information_counts_as_in_jacoco() {
    let jdk = Jdk::current();
    let output = files::scratch();
    compile::java(&jdk, &java_fixtures(jdk.feature()).0, &[], output.path(), &["-g:none"]);
    let report = Classes::read(&[output.path().to_owned()]).assert_same_report_at_random(40);
    assert!(report.counters.lines.total == 0 && report.counters.branches.covered > 0);
}

/// ECJ changed how it compiles resources and string switches, so both an old and a new one are tried.
#[test]
fn ecj_output_counts_as_in_jacoco() {
    let jdk = Jdk::system();
    for (compiler, release) in [("3.26.0", 8), ("3.42.0", jdk.feature().min(21))] {
        let output = files::scratch();
        let (sources, entries) = java_fixtures(release);
        compile::ecj(compiler, &sources, output.path(), &[&format!("-{release}")]);
        check(&jdk, output.path(), &[], &entries);
    }
}

#[test]
fn kotlin_output_counts_as_in_jacoco() {
    let jdk = Jdk::system();
    let output = files::scratch();
    let libraries = [
        "org.jetbrains.kotlinx:kotlinx-serialization-core-jvm:1.9.0",
        "org.jetbrains.compose.runtime:runtime-desktop:1.8.2",
    ]
    .map(maven::artifact);
    let plugins = ["serialization", "compose"].map(|name| {
        let jar = format!("org.jetbrains.kotlin:kotlin-{name}-compiler-plugin-embeddable:{}", compile::KOTLIN);
        format!("-Xplugin={}", maven::artifact(&jar).display())
    });
    let sources = [fixtures("kotlin"), fixtures("kotlin-plugins")].concat();
    compile::kotlin(&sources, &libraries, output.path(), &plugins.each_ref().map(String::as_str));
    compile::java(&jdk, &fixtures("java8/Main.java"), &[], output.path(), &[]);
    check(&jdk, output.path(), &compile::kotlin_runtime(), &KOTLIN);
}

#[test]
fn groovy_output_counts_as_in_jacoco() {
    let jdk = Jdk::system();
    let output = files::scratch();
    compile::groovy(&fixtures("groovy"), &[], output.path(), &[]);
    compile::java(&jdk, &fixtures("java8/Main.java"), &[], output.path(), &[]);
    check(&jdk, output.path(), &compile::groovy_runtime(), &["Dynamic", "Typed"]);
}

fn check(jdk: &Jdk, output: &Path, libraries: &[PathBuf], entries: &[&str]) {
    let exec = output.join("jacoco.exec");
    let mut java = jdk.java();
    java.arg("-ea").arg(jacoco::agent_option(&exec) + ",includes=shapes.*");
    java.arg("-cp").arg(class_path(libraries.iter().map(PathBuf::as_path).chain([output])));
    run(java.arg("Main").args(entries.iter().map(|name| format!("shapes.{name}")))).success();

    let classes = Classes::read(&[output.to_owned()]);
    let branches = classes.assert_same_report(&fs::read(exec).unwrap()).counters.branches;
    assert!(branches.covered > 20 && branches.missed() > 20, "the run should take some branches: {branches:?}");
    classes.assert_same_report_at_random(35);
}

fn java_fixtures(release: u32) -> (Vec<PathBuf>, Vec<&'static str>) {
    let usable = || JAVA.iter().filter(|(needs, ..)| *needs <= release);
    let sources = usable().flat_map(|(_, folder, _)| fixtures(folder));
    (sources.collect(), usable().flat_map(|(.., entries)| entries.iter().copied()).collect())
}

pub fn fixtures(name: &str) -> Vec<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    if path.is_file() { vec![path] } else { files::walk(&path) }
}
