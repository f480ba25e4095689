//! A run of some tests replaces their part of the recording, and the others stay due until they have run.

use firsthand_testkit::edits;

use crate::shop::{Shop, assert_same_report, original_report};

#[test]
fn unaffected_tests_that_run_again_replace_their_results() {
    let shop = Shop::recorded();
    let tests = ["shop.CartTest#adds", "shop.WarehouseTest", "shop.ShelfTest", "shop.CatalogJamTest"];
    let one_invocation = ["--select-iteration", "method:shop.ShippingTest#costs(boolean,int)[1]"];
    shop.test_with(&shop.prepare(&["--limited"]), &tests, &one_invocation).success();
    assert_same_report(&shop.report(), &original_report(), "limited run");
    assert!(shop.passes_a_gate());

    assert_eq!(shop.test_affected(&[]), [""; 0]);
    assert_same_report(&shop.report(), &original_report(), "carried after a limited run");
}

#[test]
fn due_tests_are_named_and_fail_the_gate_until_each_has_run() {
    let shop = Shop::recorded();
    shop.edit("method body");
    shop.edit("new test");
    shop.test(&shop.prepare(&["--limited"]), &["shop.CartTest#adds"]).success();
    let notice = shop.notice_of_due().unwrap();
    assert!(
        notice.contains("did not: the rest of shop.CartTest, shop.CheckoutTest, shop.FreeReturnsTest;"),
        "{notice}"
    );
    assert!(!shop.passes_a_gate());
    let line = shop.firsthand("finish", &[]).success().stdout;
    assert_eq!(line, "1 of 29 test classes ran; most because Cart.add changed; 3 are still due\n");

    shop.test(&shop.prepare(&["--limited"]), &["shop.CartTest#startsEmpty", "shop.FreeReturnsTest"]).success();
    assert_eq!(shop.reasons(), [("shop.CheckoutTest".to_owned(), "Cart.add changed".to_owned())].into());
    assert!(!shop.passes_a_gate());

    assert_eq!(shop.test_affected(&[]), ["shop.CheckoutTest"]);
    assert!(shop.passes_a_gate());
    shop.assert_reports_as_a_full_run("after two limited runs");
}

#[test]
fn with_no_earlier_recording_all_other_classes_are_due() {
    let shop = Shop::unrecorded();
    shop.test(&shop.prepare(&["--limited"]), &["shop.CartTest"]).success();
    shop.firsthand("finish", &["--ran-whole-classes"]).success();
    assert!(shop.notice_of_due().unwrap().starts_with("27 test classes should have run"));
    assert!(!shop.passes_a_gate());

    let mut others = edits::test_classes();
    others.retain(|class| class != "shop.CartTest");
    assert_eq!(shop.due(), others);
}

#[test]
fn tests_that_a_killed_jvm_did_not_finish_stay_due_whatever_the_build_says() {
    let shop = Shop::recorded();
    shop.edit("method body");
    shop.write_tests(&[["AbortTest", "@Test void halts() { Runtime.getRuntime().halt(9); }"]]);
    let prepared = shop.prepare(&["--affected"]);
    assert_eq!(shop.test(&prepared, &["shop.AbortTest", "shop.CartTest"]).code, Some(9));
    shop.firsthand("finish", &["--ran-everything"]).success();
    assert!(!shop.passes_a_gate());

    // So they do through a run that never starts.
    shop.prepare(&["--affected"]);
    assert_eq!(shop.due(), ["shop.AbortTest", "shop.CartTest", "shop.CheckoutTest"]);
    assert!(shop.notice_of_due().unwrap().contains("shop.AbortTest, shop.CartTest, shop.CheckoutTest"));
}

#[test]
fn tests_that_the_build_leaves_out_are_not_due_until_their_class_changes() {
    let shop = Shop::recorded();
    let mixed = r#"@Test void quick() {} @Test @Tag("slow") void slow() { new Returns().isFree(); }"#;
    shop.write_tests(&[["MixedTest", mixed], ["SlowTest", r#"@Test @Tag("slow") void slow() {}"#]]);
    shop.test_with(&shop.prepare(&["--affected"]), &shop.due(), &["--exclude-tag", "slow"]).success();
    assert!(shop.notice_of_due().unwrap().contains("the rest of shop.MixedTest, shop.SlowTest"));
    shop.firsthand("finish", &["--ran-everything"]).success();
    assert!(shop.passes_a_gate());
    assert_eq!(shop.test_affected(&[]), [""; 0]);
    assert!(shop.passes_a_gate());

    // Its hits must not stay in the suite's recording.
    shop.test(&shop.prepare(&["--limited"]), &["shop.MixedTest#slow"]).success();
    shop.write_tests(&[["SlowTest", "@Test void slow() {}"]]);
    assert_eq!(shop.due(), ["shop.MixedTest", "shop.SlowTest"]);
}
