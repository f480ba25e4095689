//! What Back, Reload and a copied address keep of a view.

use super::column;
use super::market::{CONTROLLER, MARKET, open};

#[test]
fn sort_and_filter_are_in_the_address_and_add_no_step_to_the_history() {
    let browser = open("");
    browser.click("header [data-section=code]");
    browser.expect("h1", "Code");
    browser.click("[data-sort=file]");
    browser.click("[data-sort=file]");
    assert_eq!(browser.eval("location.hash"), "#/code?sort=-file");
    browser.click("header [data-section=findings]");
    browser.click("[data-choice=untested_sibling]");
    browser.click("input.filter");
    browser.press("transfer refund");
    let address = "#/findings?kind=untested_sibling&filter=transfer%20refund";
    assert_eq!(browser.eval("location.hash"), address);
    let found = browser.texts(".findings h3");
    assert_eq!(found.len(), 1);

    browser.back();
    assert_eq!(browser.texts("[data-title=File] a"), ["Warehouse.java", "Payments.java", "OrderController.java"]);
    browser.back();
    browser.texts(".scores");

    browser.open(&MARKET.page, address);
    assert_eq!(browser.texts(".findings h3"), found);
    browser.expect("[aria-pressed=true]", &browser.texts("[data-choice=untested_sibling]")[0]);
    browser.open(&MARKET.page, "#/?modules.sort=lines&sort=-package&filter=market.s");
    assert_eq!(column(&browser, "Module")[0], "web");
    assert_eq!(column(&browser, "Package"), ["market.stock"]);
    browser.open(&MARKET.page, &format!("#/file/{CONTROLLER}?tab=methods&sort=gone&filter=nowhere"));
    browser.click(".empty button");
    assert_eq!(column(&browser, "Line"), ["11", "16", "25"]);
    assert_eq!(browser.console(), [""; 0]);
}

#[test]
fn back_and_reload_restore_the_scroll_and_what_was_unfolded() {
    let browser = open("");
    browser.window(1280, 400, false);
    browser.click(".fails summary");
    browser.click(".findings summary");
    let folded = ".findings details[open] a";
    let names = browser.texts(folded);
    browser.eval(&format!("document.querySelector('{folded}').scrollIntoView({{ block: 'center' }})"));
    let state = || browser.eval("[scrollY, document.querySelectorAll('details[open]').length]");
    let left = state();
    assert!(left[0].as_f64().unwrap() > 0.0 && left[1] == 2, "{left}");
    browser.click(folded);
    browser.texts(".listing");
    browser.back();
    assert_eq!((browser.texts(folded), state()), (names.clone(), left.clone()));
    browser.reload();
    assert_eq!((browser.texts(folded), state()), (names, left));

    browser.click("header [data-section=code]");
    browser.expect("h1", "Code");
    browser.click("header [data-section='']");
    browser.texts(".scores");
    assert_eq!(state(), serde_json::json!([0, 0]), "a new visit starts afresh");
}

#[test]
fn back_restores_a_tab_of_a_file_and_the_panel_beside_its_source() {
    let browser = open(&format!("#/file/{CONTROLLER}?line=19"));
    browser.window(1280, 260, false);
    browser.click(".tests summary");
    browser.texts(".tests details:not([open])");
    let state = || browser.eval("[scrollY, document.querySelector('.inspector').scrollTop]");
    let left = state();
    assert!(left[0].as_f64().unwrap() > 0.0 && left[1].as_f64().unwrap() > 0.0, "{left}");
    for (link, shown) in
        [(".tabs [href$=methods]", "[data-rows=method]"), ("[data-section=tests]", "[data-rows^=test]")]
    {
        browser.eval(&format!("document.querySelector('{link}').click()"));
        browser.texts(shown);
        browser.back();
        browser.texts(".tests details:not([open])");
        browser.eval("allLoaded()");
        assert_eq!(state(), left, "after {link}");
    }
}
