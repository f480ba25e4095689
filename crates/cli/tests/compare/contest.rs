//! A contest of our generator with three small scripts.
#![cfg(unix)]

use firsthand_testkit::{class_path, files, run, schema};

const CONFIG: &str = "\u{feff}Classes = 2\r\nBudgets = 1,0s\r\nRepetitions = 1\r\nTrial = 200\r\nUnderstandability = ranks.csv\r\n\
    [generator speaker]\r\nRuntool = sh {here}/speaker.sh\r\n\
    [generator sleeper]\r\nCommand = sh -c 'echo class > \"$1/Broken.java\"; cat; sleep 600' - {out}\r\n";

/// It checks what it is told, and writes one good test and one that fails.
const SPEAKER: &str = r#"read word; read sources; read classes; read count
for entry in $(seq $count); do read entry; done
read count; [ "$word $count" = "BENCHMARK 1" ] && [ -f "$classes/shop/Grade.class" ] || exit 1
echo "some chatter"; echo CLASSPATH; echo 1; echo "$sources"; echo READY
read budget; read class
echo "public class T { @org.junit.Test public void a() { org.junit.Assert.assertEquals(\"F\", $class.of($budget)); }
  @org.junit.Test public void b() { org.junit.Assert.fail(); } }" > temp/testcases/T.java
echo READY; sleep 600
"#;

#[test]
fn a_contest_is_scored_sharded_and_resumed() {
    let project = crate::project();
    let path = |name: &str| project.root().join(name);
    files::copy_tree(&project.classes(), &path("twin"), |_| true);
    let recording = project.prepare_with([
        "--classes".into(),
        path("twin").into_os_string(),
        "--classpath".into(),
        class_path([path("twin")]),
    ]);
    files::write(&path("contest.ini"), CONFIG);
    files::write(&path("speaker.sh"), SPEAKER);
    files::write(&path("ranks.csv"), "Tool;Rank\r\nSPEAKER;1,75\r\nSleeper;1,25\r\n");
    let bench = |arguments: &str| {
        run(recording.firsthand("bench").args(["--config", "contest.ini", "--out", "out"]).args(arguments.split(' ')))
    };

    let idle = bench("--shard 2/2").success();
    assert!(
        idle.stdout.contains("this shard is done; 0 of 2 runs") && idle.stderr.contains("only 1 of the 2 classes"),
        "{idle}"
    );
    let early = bench("--merge");
    assert!(early.code == Some(2) && early.stderr.contains("only 0 of 2 runs"), "{early}");
    bench("--shard 1/2 --threads 2").success();
    std::fs::remove_file(path("speaker.sh")).unwrap();
    let outcome = bench("--json b.json --html b.html --csv b.csv").success();

    schema::assert_valid("bench", &path("b.json"));
    let found = files::read_json(&path("b.json"));
    let [speaker, sleeper] = [0, 1].map(|run| &found["runs"][run]);
    assert_eq!(
        (&speaker["class"], &speaker["broken_tests"], &speaker["stopped"]),
        (&"shop.Grade".into(), &1.into(), &false.into())
    );
    let in_time = (1.0 / speaker["seconds"].as_f64().unwrap()).min(1.0);
    let score = (2.0 / 6.0 + 2.0 * 2.0 / 10.0 + 4.0 * 3.0 / 16.0) * in_time - 0.5;
    assert!((speaker["score"].as_f64().unwrap() - score).abs() < 1e-9, "{speaker}");
    assert_eq!(
        [&sleeper["stopped"], &sleeper["penalty"], &sleeper["score"]].map(ToString::to_string),
        ["true", "2.0", "0.0"]
    );
    assert_eq!(found["generators"][0]["overall_rank"], 0.9 + 0.1 * 1.75);
    assert!(outcome.stdout.contains("understandability rank"), "{outcome}");
    assert_eq!(
        (files::read(&path("b.csv")).lines().count(), files::read(&path("b.html")).matches("<svg").count()),
        (3, 3)
    );

    // It reads its input to the end, and then fails.
    files::write(
        &path("contest.ini"),
        CONFIG.replace("echo class > \"$1/Broken.java\"; cat; sleep 600", "cat; exit 3"),
    );
    let failing = bench("--threads 1").success();
    assert!(failing.stderr.contains("sleeper failed on shop.Grade and wrote nothing"), "{failing}");

    // A generator that is changed is run again, and one that is not there is no loser but an error.
    files::write(&path("contest.ini"), CONFIG.replace("speaker.sh", "other.sh"));
    let broken = bench("--threads 1");
    assert!(
        broken.code == Some(2) && broken.stderr.contains("the generator speaker did not answer BENCHMARK"),
        "{broken}"
    );
}

#[test]
fn our_own_generator_speaks_the_protocol() {
    let project = crate::project();
    let recording = project.prepare();
    let config = "classes = 1\nbudget = 10m\nrepetitions = 1\ntrial = 0\n[generator ours]\nbuiltin = guided";
    files::write(&project.root().join("contest.ini"), config);
    let outcome = run(recording.firsthand("bench").args(["--config", "contest.ini", "--json", "-"])).success();
    let found: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert!((found["generators"][0]["score"].as_f64().unwrap() - 7.0).abs() < 1e-9, "{outcome}");
    assert!(found["generators"][0]["understandability_rank"].is_null());
}
