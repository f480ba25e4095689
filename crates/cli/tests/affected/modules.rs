//! The shop's application as another module's, which its tests have on their class path as a folder or as a jar.

use std::path::PathBuf;

use firsthand_affected::{Unstarted, carry_forward};
use firsthand_testkit::{agent, class_path, edits, files, run};

use crate::shop::{DATA, Shop, assert_same_report, original_report, pack};

fn jar_of(shop: &Shop) -> PathBuf {
    shop.root().join("target/shop.jar")
}

fn prepare_with_jar(shop: &Shop) {
    let mut entries = shop.class_path();
    entries[1] = jar_of(shop);
    let mut prepare = shop.command("prepare", DATA);
    prepare.args(["--affected", "--classes", "target/classes", "--test-classes", "target/test-classes"]);
    prepare.arg("--java").arg(firsthand_testkit::Jdk::current().tool("java")).arg("--agent").arg(agent());
    run(prepare.arg("--classpath").arg(class_path(entries))).success();
}

fn carry(shop: &Shop, history: &[PathBuf]) -> Vec<String> {
    let data = &shop.root().join(DATA);
    carry_forward(&Unstarted { data, root: shop.root(), history, only_run: None, takes: None }).unwrap()
}

#[test]
fn a_modules_jar_is_compared_method_by_method_unless_it_is_not_of_its_classes() {
    let shop = Shop::recorded();
    shop.edit("method body");
    shop.edit("resource");
    pack(&shop.root().join("target/classes"), &jar_of(&shop), 2024);
    prepare_with_jar(&shop);
    assert_eq!(shop.due(), ["shop.CartTest", "shop.CheckoutTest", "shop.GreetingTest"]);

    // A build would pack it again before any test.
    shop.edit("supertype");
    assert_eq!(shop.due(), ["shop.CartTest", "shop.CheckoutTest", "shop.CouponTest", "shop.GreetingTest"]);
    prepare_with_jar(&shop);
    assert_eq!(shop.due(), edits::test_classes());
}

#[test]
fn a_module_whose_tests_do_not_start_is_carried_or_named_as_due() {
    let shop = Shop::recorded();
    shop.edit("comment and moved method");
    assert!(!shop.passes_a_gate());
    assert_eq!(carry(&shop, &[]), ["test"]);
    assert!(shop.passes_a_gate());

    shop.edit("method body");
    carry(&shop, &[]);
    assert!(shop.notice_of_due().unwrap().contains("did not: shop.CartTest, shop.CheckoutTest;"));
}

#[test]
fn after_a_clean_it_comes_from_the_history_unless_it_is_not_compiled() {
    let shop = Shop::recorded();
    shop.firsthand("finish", &["--history", "history"]).success();
    let history = [shop.root().join("history")];
    files::remove_folder(&shop.root().join(DATA));
    assert_eq!(carry(&shop, &[]), [""; 0]);
    assert_eq!(carry(&shop, &history), ["test"]);
    assert_same_report(&shop.report(), &original_report(), "from the history");

    files::remove_folder(&shop.root().join("target/test-classes"));
    carry(&shop, &history);
    assert_ne!(shop.firsthand("check", &["--min-line-coverage", "1%"]).code, Some(0));
}
