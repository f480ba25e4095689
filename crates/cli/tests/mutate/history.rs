use std::path::Path;
use std::process::Command;

use firsthand_testkit::{Project, Recording, files, maven, run};

use crate::{Mutated, app, mutate, text};

const A: &str = "public class A {\n public static int sum(int a, int b) { return a + b; }\n}";
const B: &str =
    "public class B {\n public static int half(int a) { return a / 2; }\n\n public static int one() { return 1; }\n}";
const A_TEST: &str =
    "public class ATest { @org.junit.Test public void t() { org.junit.Assert.assertEquals(3, A.sum(1, 2)); } }";
const B_TEST: &str =
    "public class BTest { @org.junit.Test public void t() { org.junit.Assert.assertTrue(B.half(4) > 0); } }";

fn project(b: &str, b_test: &str) -> Project {
    let main = Project::builder().main("A.java", A).main("B.java", b);
    main.test("ATest.java", A_TEST).test("BTest.java", b_test).libraries(maven::junit4()).compile()
}

fn record(project: &Project) -> Recording<'_> {
    let recording = project.prepare();
    recording.jvm().junit4(&["ATest", "BTest"]).run().success();
    recording
}

/// Those reused, killed and survived.
fn counts(mutated: &Mutated) -> [u64; 3] {
    let json = &mutated.json;
    [&json["reused"], &json["totals"]["killed"], &json["totals"]["survived"]].map(|count| count.as_u64().unwrap())
}

fn path(folder: &Path) -> &str {
    folder.to_str().unwrap()
}

#[test]
fn another_checkout_repeats_only_what_its_changes_could_affect() {
    let history = files::scratch();
    let with_history = |project: &Project| counts(&mutate(&record(project), &["--history", path(history.path())]));
    assert_eq!(with_history(&project(B, B_TEST)), [0, 3, 1]);
    assert_eq!(with_history(&project(B, B_TEST)), [5, 3, 1]);
    let stronger = B_TEST.replace("> 0", "== 2");
    assert_eq!(with_history(&project(B, &stronger)), [3, 4, 0]);
    assert_eq!(with_history(&project(&B.replace("a / 2", "a - 2"), &stronger)), [2, 4, 0]);
}

#[test]
fn a_verdict_holds_only_for_the_variables_that_its_tests_read_and_the_time_that_it_had() {
    let main = "public static int twice(int n) { return n * 2; }
                public static int count(int n) { while (n != 0) { n = n / 2; } return n; }";
    let test = r#"@Test public void doubles() { String n = System.getenv().getOrDefault("INPUT", "3");
                                                assertEquals(2 * Integer.parseInt(n), App.twice(Integer.parseInt(n))); }
                  @Test public void counts() { App.count(0); }"#;
    let project = app(main, test).compile();
    let recording = crate::record(&project, &[]);
    let json = recording.data().join("mutate.json");
    let totals = |input: &str, other: &str, more: &[&str]| {
        let mut command = recording.firsthand("mutate");
        command.env("INPUT", input).env("UNREAD", other).arg("--json").arg(&json).args(more);
        run(&mut command).success();
        let json = files::read_json(&json);
        [&json["reused"], &json["totals"]["killed"], &json["totals"]["timed_out"]].map(|count| count.as_u64().unwrap())
    };
    assert_eq!(totals("3", "a", &["--timeout=1"]), [0, 2, 1]);
    let [all, ..] = totals("3", "b", &["--timeout=1"]);
    assert_eq!(totals("3", "b", &["--timeout=2"]), [all - 1, 2, 1]);
    assert_eq!(totals("0", "b", &["--merge"]), [all, 2, 1]);
    assert_eq!(totals("0", "b", &["--timeout=1"]), [all - 2, 0, 1]);
}

#[test]
fn shards_merge_into_the_whole_and_a_missing_one_is_an_error() {
    let project = project(B, B_TEST);
    let folders = [files::scratch(), files::scratch()];
    let recording = record(&project);
    let [first, second] = folders.each_ref().map(|folder| path(folder.path()));
    let shards =
        [("1/2", first), ("2/2", second)].map(|(shard, to)| mutate(&recording, &["--shard", shard, "--history", to]));
    let sizes = shards.each_ref().map(|shard| shard.mutants().len());
    assert!(sizes[0] + sizes[1] == 5 && !sizes.contains(&0), "{sizes:?}");
    let partial = run(recording.firsthand("mutate").args(["--merge", "--history", first]));
    assert!(
        partial.code == Some(2) && partial.stderr.contains(&format!("{} of 5 mutants have no verdict", sizes[1])),
        "{partial}"
    );
    assert_eq!(counts(&mutate(&recording, &["--merge", "--history", first, "--history", second])), [5, 3, 1]);
}

#[test]
fn a_history_is_read_as_editors_save_it_and_a_foreign_file_is_left_alone() {
    let project = project(B, B_TEST);
    let recording = record(&project);
    mutate(&recording, &[]);
    let file = recording.data().join("mutation/history.jsonl");
    let written = files::read(&file);
    files::write(&file, format!("\u{feff}{}\r\n{{\"mutant\":\"cut sh", written.replace('\n', "\r\n")));
    let reread = mutate(&recording, &[]);
    assert_eq!((counts(&reread), &*reread.outcome.stderr), ([5, 3, 1], ""));
    files::write(&file, written.replacen("\"verdict\"", "\"damaged\"", 1));
    let mended = mutate(&recording, &[]);
    assert!(
        counts(&mended) == [4, 3, 1] && mended.outcome.stderr.contains("1 line of the mutation history"),
        "{}",
        mended.outcome
    );

    for (content, complaint) in
        [("{\"firsthand_mutation_history\":3}\n", "a later version"), ("notes\n", "is no mutation history")]
    {
        files::write(&file, content);
        let refused = run(recording.firsthand("mutate").arg("--fresh"));
        assert!(refused.code == Some(2) && refused.stderr.contains(complaint), "{refused}");
        assert_eq!(files::read(&file), content);
    }
}

#[test]
fn changed_since_mutates_only_the_methods_that_changed() {
    let project = project(B, B_TEST);
    let source = project.sources().join("B.java");
    let git = |line: &str| {
        run(Command::new("git").current_dir(project.root()).args(line.split(' '))).success();
    };
    files::write(&source, B.replace("a / 2", "a"));
    git("init -q");
    git("add src");
    git("-c user.name=n -c user.email=n@example.org commit -qm first");
    files::write(&source, B);
    let mutated = mutate(&record(&project), &["--changed-since", "HEAD"]);
    assert_eq!(Vec::from_iter(mutated.mutants().iter().map(|mutant| text(&mutant["name"]))), ["half", "half"]);
}
