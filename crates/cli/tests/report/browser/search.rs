//! The search box.

use firsthand_testkit::browser::{ENTER, ESCAPE};

use super::market::{CONTROLLER, MARKET, WAREHOUSE, open};

#[test]
fn places_routes_and_survivors_lead_to_their_lines() {
    let browser = open("");
    let cases = [
        ("Warehouse.java:16", format!("file/{WAREHOUSE}?line=16")),
        ("warehouse:15", format!("file/{WAREHOUSE}?line=15")),
        ("at market.web.OrderController.place(OrderController.java:17)", format!("file/{CONTROLLER}?line=17")),
        ("C:\\ci\\src\\main\\market\\stock\\Warehouse.java:[3,8]", format!("file/{WAREHOUSE}?line=3")),
        ("MarketTest.java:13", "test-source/src/test/market/MarketTest.java?line=13".to_owned()),
        ("POST /customers/{customerId}/orders/new", format!("file/{CONTROLLER}?line=16")),
        ("get /customers/7/orders/12?page=2", format!("file/{CONTROLLER}?line=25")),
        ("survivor save", format!("file/{WAREHOUSE}?line=16")),
        ("reserve(article, quantity)", format!("file/{CONTROLLER}?line=19")),
    ];
    for (query, address) in cases {
        browser.press(&format!("/{query}{ENTER}"));
        browser.texts("dialog:not([open])");
        assert_eq!(browser.eval("location.hash"), format!("#/{address}"), "for {query}");
        browser.expect(".selected .number", address.rsplit('=').next().unwrap());
    }
    assert_eq!(browser.console(), [""; 0]);
}

#[test]
fn a_miss_offers_the_nearest_names_and_the_next_query_starts_afresh() {
    let browser = open("");
    browser.press("/Warehuose.java");
    browser.expect(".search .status", "Nothing matches. The nearest names:");
    browser.expect(".results b", "Warehouse.java");

    browser.press(&format!("{ESCAPE}/qqqq"));
    browser.texts(".search .status code");
    browser.texts(".results:empty");
    browser.press(ENTER);
    browser.press("payments");
    browser.expect(".results b", "Payments.java");
    browser.press(ENTER);
    browser.expect("h1", "Payments.java");

    browser.open(&MARKET.page, "#/file/old/Warehouse.java");
    assert!(browser.texts(".notice")[0].starts_with("old/Warehouse.java is not in the report"));
    browser.click(".ways button");
    browser.click(".results a");
    browser.expect("h1", "Warehouse.java");
}
