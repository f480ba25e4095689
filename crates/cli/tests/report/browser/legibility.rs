//! Contrast, size and width of all text, as the browser renders it.

use super::market::{CARD_TEST, CONTROLLER, MARKET, WAREHOUSE, open};

#[test]
fn every_view_is_legible_in_both_themes_and_at_400_pixels() {
    let views = format!(
        "/ /findings /findings?module=web /code /code/packages /code/modules /code/handlers /code/indirect /module/web \
         /package/market.pay /file/{CONTROLLER}?line=17 /file/{WAREHOUSE}?line=16 /file/{WAREHOUSE}?tab=methods \
         /file/{WAREHOUSE}?tab=mutants /file/src/main/market/pay/Payments.java?tab=mutants /mutants /mutants/classes \
         /mutants/packages /mutants/modules /mutants/pseudo-tested /siblings /family/market.pay.Payments$Payment /tests \
         /suite/market.MarketTest /test/market.MarketTest?name={CARD_TEST} /test-source/src/test/market/MarketTest.java"
    );
    let browser = open("");
    let mut faults = Vec::new();
    let mut look = |view: &str| {
        for (width, dark) in [(400, true), (400, false), (1280, true), (1280, false)] {
            browser.window(width, 800, dark);
            browser.texts(&format!("[data-theme={}]", if dark { "dark" } else { "light" }));
            faults.extend(browser.illegible().iter().map(|fault| format!("{view} at {width}, dark {dark}: {fault}")));
        }
    };
    for view in views.split(' ') {
        browser.open(&MARKET.page, &format!("#{view}"));
        assert_ne!(browser.texts("h1"), ["Not found"], "{view}");
        browser.eval("document.querySelectorAll('details').forEach((fold) => (fold.open = true)) ?? allLoaded()");
        look(view);
    }
    browser.press("/re");
    browser.texts(".results a");
    look("search");
    assert!(faults.is_empty(), "{faults:#?}");
    assert_eq!(browser.console(), [""; 0]);

    // The check sees each kind of fault.
    browser.open(&MARKET.page, "#/tests");
    browser.eval("document.querySelector('h1').style.cssText = 'opacity: 0.4; font-size: 9px; text-indent: 2000px; white-space: nowrap'");
    let found = browser.illegible().join("\n");
    for fault in
        ["h1 has a contrast of 2.", "h1 has letters of 9px", "h1 is cut off", "pixels wide in a window of 1280"]
    {
        assert!(found.contains(fault), "{found}");
    }
}
