//! The other commands see the carried tests like any others.

use std::fs;

use firsthand_testkit::edits::EDITS;
use firsthand_testkit::run;

use crate::shop::{DATA, Shop, assert_same_report, json_of};

#[test]
fn after_all_edits_every_output_is_that_of_a_full_run() {
    let shop = Shop::recorded();
    EDITS.iter().for_each(|edit| shop.set(edit, true));
    let mut selected: Vec<_> = EDITS.iter().flat_map(|edit| edit.selected_classes()).collect();
    selected.sort();
    assert_eq!(shop.test_affected(&[]), selected);
    let line = shop.firsthand("finish", &["--ran-everything"]).success().stdout;
    assert_eq!(line, format!("{} of 28 test classes ran; most because Cart.add changed\n", selected.len()));

    let full = shop.test_all_apart();
    assert_same_report(&shop.report(), &shop.report_of(full), "all edits");
    let outputs = |data: &str| {
        let printed = |command: &str, arguments: &[&str]| run(shop.command(command, data).args(arguments)).success();
        let xml = printed("report", &["--jacoco-xml", "-"]).stdout;
        printed("report", &["--jacoco-exec", "target/written.exec"]);
        let mut of_exec = std::process::Command::new(firsthand_testkit::cli());
        of_exec.args(["report", "--json", "-", "--classes", "target/classes", "--jacoco", "target/written.exec"]);
        printed("baseline", &["--baseline", "target/baseline.txt"]);
        let baseline = fs::read_to_string(shop.root().join("target/baseline.txt")).unwrap();
        fs::remove_file(shop.root().join("target/baseline.txt")).unwrap();
        [
            xml[xml.find("<package").unwrap()..].to_owned(),
            json_of(&run(of_exec.current_dir(shop.root())).success())["totals"].to_string(),
            baseline,
            printed("why", &["Cart.shipping"]).stdout,
            printed("why", &["ReceiptTest"]).stdout,
        ]
    };
    assert_eq!(outputs(DATA), outputs(full));
}

#[test]
fn carried_tests_kill_mutants_and_keep_their_verdicts_beside_the_recording() {
    let shop = Shop::recorded();
    shop.edit("comment and moved method");
    assert_eq!(shop.test_affected(&[]), [""; 0]);
    shop.firsthand("finish", &["--history", "history"]).success();
    let mutate = |more: &[&str]| {
        let arguments = [&["--class", "shop.Receipt", "--history", "history", "--json", "-"], more].concat();
        json_of(&shop.firsthand("mutate", &arguments).success())["mutants"].clone()
    };
    let mutants = mutate(&[]);
    let killed = mutants.as_array().unwrap().iter().filter(|mutant| mutant["verdict"] == "killed");
    assert_eq!(killed.count(), 4, "{mutants:#}");

    shop.edit("method body");
    assert_eq!(shop.test_affected(&["--history", "history"]).len(), 2);
    let verdicts = |mutants: &serde_json::Value| {
        Vec::from_iter(mutants.as_array().unwrap().iter().map(|mutant| mutant["verdict"].clone()))
    };
    // That runs no test.
    assert_eq!(verdicts(&mutate(&["--merge"])), verdicts(&mutants));
}
