//! The history keeps the recording beyond the data folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use firsthand_testkit::{edits, files};

use crate::shop::{DATA, Shop, assert_same_report, original_report};

/// Gives the file of the recording.
fn save(shop: &Shop, history: &Path) -> PathBuf {
    let finished = shop.firsthand("finish", &["--ran-everything", "--history", &history.to_string_lossy()]).success();
    assert_eq!(finished.stderr, "");
    files::with_extension(history, "fhrec").remove(0)
}

#[test]
fn a_recording_travels_to_a_clean_checkout_of_another_branch() {
    let history = files::scratch();
    let option = ["--history", &*history.path().to_string_lossy()].map(str::to_owned);
    let option = option.each_ref().map(String::as_str);
    save(&Shop::recorded(), history.path());

    let branch = Shop::unrecorded();
    branch.edit("method body");
    let listed = branch.firsthand("affected", &[&option[..], &["--names"]].concat()).success();
    assert_eq!(listed.stdout, "shop.CartTest\nshop.CheckoutTest\n");
    assert!(!branch.root().join(DATA).exists());
    assert_eq!(branch.test_affected(&option), ["shop.CartTest", "shop.CheckoutTest"]);
    save(&branch, history.path());

    let main = Shop::unrecorded();
    assert_eq!(main.test_affected(&option), ["shop.CartTest", "shop.CheckoutTest"]);
    assert_same_report(&main.report(), &original_report(), "back on the first branch");
    assert_eq!(files::walk(history.path()).len(), 1);
}

#[test]
fn a_damaged_or_foreign_recording_costs_a_full_run_and_a_note() {
    let history = files::scratch();
    let file = save(&Shop::recorded(), history.path());
    let whole = fs::read(&file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for bytes in [&b""[..], b"not ours", &whole[..whole.len() / 2], &flipped] {
        files::write(&file, bytes);
        let shop = Shop::unrecorded();
        let prepared = shop.prepare(&["--affected", "--history", &history.path().to_string_lossy()]);
        assert!(prepared.stderr.contains(".fhrec is not used, as "), "{prepared}");
        assert_eq!(shop.due(), edits::test_classes());
    }
    assert_eq!(fs::read(save(&Shop::recorded(), history.path())).unwrap(), whole);
}

#[test]
fn a_history_that_cannot_be_written_fails_nothing() {
    let shop = Shop::recorded();
    let finished = shop.firsthand("finish", &["--history", "data/prices.txt"]).success();
    assert!(finished.stderr.contains("cannot save the recording in data/prices.txt"), "{finished}");
    assert_eq!(files::read(&shop.root().join("data/prices.txt")), "tea 3\n");
}

#[test]
fn only_our_own_old_recordings_are_removed() {
    let shop = Shop::recorded();
    let history = files::scratch();
    let ours = save(&shop, history.path());
    let of_a_module_that_is_gone = ours.with_file_name("0123456789abcdef.fhrec");
    fs::copy(&ours, &of_a_module_that_is_gone).unwrap();
    fs::copy(&ours, ours.with_file_name("my-copy.fhrec")).unwrap();
    for name in ["fedcba9876543210.fhrec", "notes.txt", "../all.jsonl"] {
        files::write(&ours.with_file_name(name), "mine");
    }
    let mut expected = files::walk(history.path());
    let a_year_ago = SystemTime::now() - Duration::from_secs(365 * 24 * 60 * 60);
    for file in &expected {
        File::options().write(true).open(file).unwrap().set_modified(a_year_ago).unwrap();
    }
    save(&shop, history.path());
    expected.retain(|file| *file != of_a_module_that_is_gone);
    assert_eq!(files::walk(history.path()), expected);
}

#[test]
fn builds_that_share_a_history_always_find_a_whole_recording() {
    let history = files::scratch();
    save(&Shop::recorded(), history.path());
    let build = || {
        let shop = Shop::unrecorded();
        for _ in 0..3 {
            files::remove_folder(&shop.root().join(DATA));
            let prepared = shop.prepare(&["--affected", "--history", &history.path().to_string_lossy()]);
            assert_eq!(prepared.stderr, "");
            save(&shop, history.path());
        }
        assert!(shop.passes_a_gate());
    };
    std::thread::scope(|threads| (0..3).for_each(|_| drop(threads.spawn(build))));
    assert_eq!(files::walk(history.path()).len(), 1);
}
