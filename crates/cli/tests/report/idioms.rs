//! Idiomatic code that is fully tested has no gap, whatever compiled it.
//!
//! In `tests/fixtures/idioms`, a line that ends in `// gap` must have something that never ran, so that no filter hides
//! what the source asks for. Every other line must have run whole, and `// branches: N` says how many it has.
//! `cargo xtask compilers` repeats this with other versions, which it names in `FIRSTHAND_TEST_ECJ` and the like.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

use firsthand_jacoco::Report;
use firsthand_testkit::{Jdk, Project, Recording, compile, files, jacoco, maven, run};
use serde_json::Value;

use crate::support::{entry, items, record, text};

/// The Java releases that have a folder of fixtures.
const RELEASES: [u32; 4] = [8, 17, 21, 22];

fn version(compiler: &str, default: &str) -> String {
    env::var(format!("FIRSTHAND_TEST_{compiler}")).unwrap_or_else(|_| default.to_owned())
}

/// The sources of some fixture folders, not yet compiled.
fn project(jdk: Jdk, folders: &[String], libraries: Vec<PathBuf>) -> Project {
    let project = Project::builder().jdk(jdk).libraries(maven::junit4()).libraries(libraries).compile();
    for folder in folders {
        let fixture = Path::new("tests/fixtures/idioms").join(folder);
        files::copy_tree(&fixture.join("main"), &project.sources(), |_| true);
        files::copy_tree(&fixture.join("test"), &project.test_sources(), |_| true);
    }
    project
}

fn java_project(jdk: Jdk, release: u32) -> Project {
    let usable = RELEASES.into_iter().filter(|needed| *needed <= release);
    project(jdk, &usable.map(|release| format!("java{release}")).collect::<Vec<_>>(), Vec::new())
}

fn compile_java_tests(project: &Project) {
    let sources = files::walk(&project.test_sources());
    compile::java(project.jdk(), &sources, &project.class_path(), &project.test_classes(), &["-proc:none"]);
}

#[test]
fn javac_makes_no_gap_on_this_jdk() {
    let project = java_project(Jdk::current(), Jdk::current().feature());
    compile::java(project.jdk(), &files::walk(&project.sources()), &[], &project.classes(), &[]);
    compile_java_tests(&project);
    assert_gaps_as_commented(&project, &record_all(&project));
}

#[test]
fn ecj_makes_no_gap_on_this_jdk() {
    let release = Jdk::current().feature().min(version("ECJ_RELEASE", "22").parse().unwrap());
    let project = java_project(Jdk::current(), release);
    let host = if release > Jdk::system().feature() { Jdk::current() } else { Jdk::system() };
    let sources = files::walk(&project.sources());
    compile::ecj_on(&host, &version("ECJ", "3.42.0"), &sources, &project.classes(), &[&format!("-{release}")]);
    compile_java_tests(&project);
    assert_gaps_as_commented(&project, &record_all(&project));
}

/// Lombok marks what it makes as `@Generated` since 1.18.34, unless it is told not to.
#[test]
fn lombok_makes_no_gap() {
    let lombok = maven::artifact(&format!("org.projectlombok:lombok:{}", version("LOMBOK", "1.18.42")));
    for settings in ["", "lombok.addLombokGeneratedAnnotation = false"] {
        let project = project(Jdk::system(), &["lombok".to_owned()], Vec::new());
        files::write(&project.root().join("lombok.config"), settings);
        let sources = files::walk(&project.sources());
        compile::java(project.jdk(), &sources, std::slice::from_ref(&lombok), &project.classes(), &[]);
        compile_java_tests(&project);
        assert_gaps_as_commented(&project, &record_all(&project));
    }
}

/// Groovy 3 compiles in quite another way than later versions.
#[test]
fn groovy_makes_no_gap() {
    for version in version("GROOVY", &format!("3.0.25 {}", compile::GROOVY)).split(' ') {
        let project = project(Jdk::system(), &["groovy".to_owned()], compile::groovy_runtime_of(version));
        compile::groovy_of(version, &files::walk(&project.sources()), &[], &project.classes(), &[]);
        let libraries = [vec![project.classes()], maven::junit4()].concat();
        compile::groovy_of(version, &files::walk(&project.test_sources()), &libraries, &project.test_classes(), &[]);
        assert_gaps_as_commented(&project, &record_all(&project));
    }
}

#[test]
fn kotlin_makes_no_gap_and_its_inline_functions_count_like_others() {
    let version = version("KOTLIN", compile::KOTLIN);
    let project = project(Jdk::system(), &["kotlin".to_owned()], compile::kotlin_runtime_of(&version));
    compile::kotlin_of(&version, &files::walk(&project.sources()), &[], &project.classes(), &[]);
    let libraries = [vec![project.classes()], maven::junit4()].concat();
    compile::kotlin_of(&version, &files::walk(&project.test_sources()), &libraries, &project.test_classes(), &[]);
    let recording = record_all(&project);
    assert_gaps_as_commented(&project, &recording);

    let report = recording.report_with(["--per-test"]);
    let reach = |method: &str| text(&entry(&report["methods"], method)["reach"]);
    assert_eq!(["InlineKt.firstOf", "InlineKt.withDefaults", "InlineKt.twicePositive"].map(reach), ["direct"; 3]);
    assert_eq!(["InlineKt.eachPositive", "Counter.changing"].map(reach), ["indirect", "internal"]);
    assert_eq!(entry(&report["methods"], "InlineKt.firstOf")["branches"]["direct"], 4);
    let ran_by = |test: &&Value| test["direct"].to_string().contains("InlineKt.choose(");
    let callers: Vec<_> = items(&report["tests"]["list"]).filter(ran_by).map(|test| &test["method"]).collect();
    assert_eq!(callers, ["passesConstants"]);

    // JaCoCo's agent puts probes into the copies before we see them.
    let beside_jacoco = project.prepare();
    let option = jacoco::agent_option(&project.root().join("jacoco.exec")) + ",includes=idioms.*";
    beside_jacoco.jvm().before([option]).junit4(&["idioms.KotlinTest"]).run().success();
    assert_gaps_as_commented(&project, &beside_jacoco);
}

fn record_all(project: &Project) -> Recording<'_> {
    let sources = files::walk(&project.test_sources());
    let names: Vec<_> = sources.iter().map(|file| format!("idioms.{}", file.file_stem().unwrap().display())).collect();
    record(project, &names.iter().map(String::as_str).collect::<Vec<_>>())
}

#[track_caller]
fn assert_gaps_as_commented(project: &Project, recording: &Recording) {
    let xml = project.root().join("report.xml");
    let outcome = run(recording.firsthand("report").arg("--jacoco-xml").arg(&xml)).success();
    let report = Report::from_xml(&std::fs::read(xml).unwrap()).unwrap();
    let mut wrong = Vec::new();
    for source in files::walk(&project.sources()) {
        let name = source.file_name().unwrap().to_str().unwrap();
        let file = report.packages[0].source_files.iter().find(|file| file.name == name);
        let lines: HashMap<_, _> = file.iter().flat_map(|file| &file.lines).map(|line| (line.number, *line)).collect();
        for (number, source_line) in (1..).zip(files::read(&source).lines()) {
            let line = lines.get(&number).copied().unwrap_or_default();
            let has_gap = line.instructions.missed() + line.branches.missed() > 0;
            let branches = source_line.split_once("// branches: ").map(|(_, count)| count.parse::<u32>().unwrap());
            if has_gap != source_line.ends_with("// gap") || branches.is_some_and(|count| count != line.branches.total)
            {
                let [instructions, branches] =
                    [line.instructions, line.branches].map(|counter| format!("{}/{}", counter.covered, counter.total));
                wrong.push(format!("{name}:{number} ran {instructions} and took {branches}: {}", source_line.trim()));
            }
        }
    }
    assert!(wrong.is_empty() && outcome.stderr.is_empty(), "\n{}\n{}", wrong.join("\n"), outcome.stderr);
}
