//! The families of siblings.

use super::column;
use super::market::{CARD_TEST, MARKET, open};
use crate::support::{RECORDED, items};

#[test]
fn every_view_counts_the_candidates_as_the_rule_does() {
    assert_eq!(items(&MARKET.report["siblings"]).count(), 5);
    let browser = open("");
    browser.expect(".counts div:has([href$=siblings]) dd", "5");
    browser.click(".counts [href$=siblings]");
    browser.expect(".total", "5 candidates");
    assert_eq!(browser.texts("tbody a"), ["Payments.Payment", "Payments.Priced"]);
    assert_eq!([column(&browser, "Candidates"), column(&browser, "Classes")], [["4", "1"], ["4", "3"]]);

    // Invoice.fee is in both grids, and a candidate in one.
    browser.click("a[href$=Priced]");
    browser.expect(".heading p", "1 candidate, among 3 classes that implement it");
    assert_eq!(browser.texts(".candidates h3"), ["Payments.Voucher.fee(int)"]);
    assert_eq!(
        [".grid a.candidate", ".grid .missed", ".grid tbody tr"].map(|part| browser.texts(part).len()),
        [1, 2, 3]
    );

    let excusing = RECORDED.data().with_extension("excusing");
    firsthand_testkit::run(RECORDED.firsthand("report").args(["--excuse", "*Lorry", "--html"]).arg(&excusing))
        .success();
    browser.open(&excusing.join("index.html"), "");
    let counted = browser.texts(".counts div:has([href$=siblings]) dd").remove(0);
    browser.click(".counts [href$=siblings]");
    browser.expect(".total", &format!("{counted} candidates, and 2 excused"));
    browser.click("a[href$='Trucks$Truck']");
    browser.expect(".heading p", "1 candidate, and 2 excused, among 3 classes that extend it");
}

#[test]
fn the_banner_of_a_test_names_the_candidate_that_led_there_and_folds_the_others() {
    let browser = open("#/family/market.pay.Payments$Payment");
    browser.click(".grid a.candidate[title^='Payments.Transfer.refund']");
    browser.expect("h1", CARD_TEST);
    assert_eq!(browser.texts(".offer"), ["Adapt this test for Payments.Transfer.refund(int)And for 4 more"]);
    browser.click(".offer summary");
    assert_eq!(browser.texts(".offer li").len(), 4);
}
