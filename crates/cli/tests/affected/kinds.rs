//! Each kind of change selects the classes that it can affect, and no others.

use firsthand_testkit::edits::{self, EDITS};
use firsthand_testkit::files;

use crate::shop::{Shop, assert_same_report, json_of, original_report};

#[test]
fn each_edit_selects_its_classes_and_no_others() {
    let shop = Shop::recorded();
    let mut faults = Vec::new();
    for edit in EDITS {
        shop.set(edit, true);
        let reasons = shop.reasons();
        if !reasons.keys().eq(&edit.selected_classes()) {
            faults.push(format!("{} must select {:?}, and selects {reasons:#?}", edit.name, edit.selects));
        }
        shop.set(edit, false);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_list_gives_each_reason_and_changes_nothing_on_disk() {
    let shop = Shop::recorded();
    ["method body", "file", "new test"].into_iter().for_each(|name| shop.edit(name));
    let before = files::snapshot(shop.root());
    let expected = "\
shop.CartTest         Cart.add changed
shop.CheckoutTest     Cart.add changed
shop.FreeReturnsTest  it is new
shop.PricesTest       the file data/prices.txt changed
4 of 29 test classes must run
";
    assert_eq!(shop.firsthand("affected", &[]).success().stdout, expected);
    assert_eq!(files::snapshot(shop.root()), before);
}

#[test]
fn with_nothing_changed_no_jvm_runs_and_the_report_is_whole() {
    let shop = Shop::recorded();
    for _generation in 0..2 {
        assert_eq!(shop.test_affected(&[]), [""; 0]);
        assert_eq!(json_of(&shop.firsthand("affected", &["--json", "-"]))["nothing_due"], true);
        assert_same_report(&shop.report(), &original_report(), "nothing changed");
    }
    let line = shop.firsthand("finish", &[]).success().stdout;
    assert_eq!(line, "0 of 28 test classes ran; nothing that they depend on changed\n");
    assert!(shop.passes_a_gate());
}

#[test]
fn a_recording_that_was_not_made_against_its_snapshot_is_not_carried() {
    let shop = Shop::unrecorded();
    let prepared = shop.prepare(&[]);
    shop.edit("method body");
    shop.test(&prepared, &edits::test_classes()).success();
    shop.set(edits::named("method body"), false);
    assert!(shop.due().contains(&"shop.CartTest".to_owned()));

    std::fs::remove_file(shop.root().join("target/firsthand/runs/test/snapshot.fhsnap")).unwrap();
    assert_eq!(shop.due(), edits::test_classes());
    assert!(shop.firsthand("affected", &[]).stderr.contains("has no snapshot"));
}

#[test]
fn missing_data_or_classes_are_refused_and_never_taken_for_nothing_to_run() {
    let unrecorded = Shop::unrecorded().firsthand("affected", &[]);
    assert!(unrecorded.code == Some(2) && unrecorded.stderr.contains("all of them have to run"), "{unrecorded}");

    let shop = Shop::recorded();
    files::remove_folder(&shop.root().join("target/test-classes"));
    let uncompiled = shop.firsthand("affected", &[]);
    assert!(uncompiled.code == Some(2) && uncompiled.stderr.contains("test-classes does not exist"), "{uncompiled}");
}
