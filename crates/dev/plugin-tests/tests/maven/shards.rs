//! Parts of one suite that ran on several machines.

use std::process::Command;

use firsthand_testkit::{cli, files, run};

use crate::build::{Build, assert_failed, reach};

#[test]
fn shards_from_other_paths_combine_into_one_report_and_gate() {
    let build = Build::library();
    for (shard, test) in [("one", "renewingPutsOffTheFine"), ("two", "theFineStopsGrowing")] {
        // The checkout is gone before its data is read.
        let machine = Build::of("library", &format!("{shard}/checkout"));
        let test = format!("-Dtest=LoanTest#{test}");
        let part = [&test, "-Dsurefire.failIfNoSpecifiedTests=false", "-Dfirsthand.recordPartial"];
        machine.mvn(&[&["test", "-Dfirsthand.haltOnFailure=false"], &part[..]].concat()).success();
        files::copy_tree(&machine.path(""), &build.path(shard), |file| file.iter().any(|part| part == "firsthand"));
    }
    let shards = "-Dfirsthand.shards=one/target/firsthand,two/target/firsthand";
    let outcome = build.mvn(&["compile", "firsthand:report", "firsthand:check", shards]).success();
    assert!(outcome.stdout.contains("2 tests ran 100%") && outcome.stdout.contains("2 rules passed"), "{outcome}");
    assert_eq!(["renew", "daysUntilCapped"].map(|method| reach(&build.report(), method).to_owned()), ["direct"; 2]);

    // What this checkout recorded earlier counts only as a shard, and a part that it ran since is no obstacle.
    build.mvn(&["test"]).success();
    let gate = |shards: &str| build.mvn(&["firsthand:check", &format!("-Dfirsthand.shards={shards}")]);
    build.edit("pom.xml", "80%", "100%");
    gate("target/firsthand,one/target/firsthand").success();
    build.write("loans/target/firsthand/partial.txt", "-Dtest runs part of the suite");
    assert_failed(&gate("one/target/firsthand"), &["1 of 2 rules failed", "Tariff.daysUntilCapped"]);

    let check = |shards: &[&str]| {
        let mut check = Command::new(cli());
        check.current_dir(build.path("")).args(["check", "--root", ".", "--min-line-coverage", "100%"]);
        run(check.args(shards.iter().map(|shard| format!("--data={shard}/target/firsthand"))))
    };
    assert_eq!([check(&["one"]).code, check(&["one", "two"]).code], [Some(1), Some(0)]);
    files::remove_folder(&build.path("two/loans"));
    let cut = check(&["one", "two"]);
    assert!(cut.code == Some(2) && cut.stderr.contains("two/loans/target/firsthand has no runs"), "{cut}");
}
