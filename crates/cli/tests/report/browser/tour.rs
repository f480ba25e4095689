//! A reader's ways through the report.

use firsthand_testkit::browser::{Browser, DOWN, ENTER, TAB};

use super::{loaded, write};
use crate::support::RECORDED;

#[test]
fn a_reader_gets_from_the_overview_to_lines_tests_and_siblings() {
    let browser = Browser::start();
    browser.open(&write(&RECORDED, "tour"), "");
    assert_eq!(browser.texts(".legend b"), ["24", "18", "12", "36"]);
    assert_eq!(browser.texts(".scores b"), ["30%", "60%", "26%"]);
    browser.expect(".findings h3", "Orders.cancel(String)");
    assert_eq!(loaded(&browser), "site overview");

    browser.click(".treemap a[href$='Orders.java']");
    browser.click(".line.indirect[data-line='33'] code");
    browser.expect(".facts ul a", "Orders.place(String)");
    assert_eq!(browser.texts("[data-tests=others] li"), ["places"]);
    assert_eq!(browser.texts("[data-line='33'] .branches.partial"), ["1/2"]);
    assert_eq!(browser.texts("[data-line='33'] .keyword"), ["return"]);
    assert_eq!(loaded(&browser), "site overview file hits suite");

    browser.click("header [data-section=code]");
    browser.expect("h1", "Code");
    browser.click("th:first-child button");
    assert_eq!(
        browser.texts("td:first-child a"),
        ["Classes.java", "Codes.java", "Orders.java", "Tax.java", "Trucks.java"]
    );
    browser.click("th:first-child button");
    browser.click("input.filter");
    browser.press("T.JAVA ax");
    browser.expect(".empty", "Nothing matches. Clear the filter");
    browser.click("header [data-section=siblings]");
    browser.expect("h1", "Siblings");
    browser.back();
    browser.expect(".tools [role=status]", "0 of 5 files");

    browser.click("header [data-section=siblings]");
    browser.click("a[href$='Trucks$Truck']");
    assert_eq!(browser.texts(".grid a.candidate").len(), 3);
    browser.click(".grid a.candidate[title^='Trucks.Lorry.load']");
    browser.expect("h1", "loadIsCapped");
    assert_eq!(browser.texts(".calls a.name"), ["new Trucks.Van()", "Trucks.Van.load(int)"]);
    assert_eq!(browser.texts(".listing .number"), ["14", "15", "16", "17"]);
    assert!(browser.texts(".offer")[0].contains("Trucks.Lorry.load(int)"));
    browser.click(".calls a.place");
    browser.expect(".selected .number", "16");
    assert_eq!(browser.console(), [""; 0]);
}

#[test]
fn the_keyboard_is_enough() {
    let browser = Browser::start();
    let page = write(&RECORDED, "keys");
    browser.open(&page, "");
    browser.press("/orders#place");
    browser.expect(".results b", "Orders.place(String)");
    browser.press(ENTER);
    browser.expect(".inspector h2", "Line 12");
    for (key, line) in [(DOWN, 13), ("n", 19), ("k", 15)] {
        browser.press(key);
        browser.expect(".inspector h2", &format!("Line {line}"));
    }
    browser.expect("[data-tests=direct] li", "places");
    browser.press(&[ENTER, TAB, TAB, ENTER].concat());
    browser.expect("h1", "places");

    let background = || browser.eval("getComputedStyle(document.body).backgroundColor");
    let light = background();
    browser.click("button.theme");
    assert_ne!(background(), light);
    browser.click("button.theme");
    assert_eq!(background(), light);
    assert_eq!(browser.console(), [""; 0]);
}
