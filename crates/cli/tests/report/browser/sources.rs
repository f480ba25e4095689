//! Sources, and the tests of their lines.

use std::collections::BTreeSet;

use firsthand_testkit::browser::Browser;
use serde_json::json;

use super::write;
use crate::odd;
use crate::support::{Checkout, RECORDED, items, text};

#[test]
fn each_line_lists_the_tests_that_the_json_has_for_it() {
    let browser = Browser::start();
    let page = write(&RECORDED, "lines");
    let report = RECORDED.report_with(["--per-test"]);
    let path = "src/main/depot/Classes.java";
    let file = items(&report["files"]).find(|file| file["path"] == path).unwrap();
    browser.open(&page, &format!("#/file/{path}"));
    for reach in ["direct", "indirect", "internal"] {
        for line in items(&file["lines"][reach]) {
            browser.click(&format!(".line.{reach}[data-line='{line}']"));
            browser.expect(".inspector h2", &format!("Line {line}"));
            let ran =
                |test: &&serde_json::Value| test["lines"][path].as_array().is_some_and(|lines| lines.contains(line));
            let scopes = ["list", "fixtures", "shared"].into_iter().flat_map(|kind| items(&report["tests"][kind]));
            let expected: Vec<_> = scopes.filter(ran).map(|test| text(&test["method"])).collect();
            let shown = browser.texts(".tests:not(:has(ul:empty, li:empty)) li");
            let names = BTreeSet::from_iter(shown.iter().map(|name| if name.starts_with('(') { "" } else { name }));
            assert_eq!((shown.len(), names), (expected.len(), BTreeSet::from_iter(expected)), "line {line}");
            let first = browser.eval("document.querySelector('[data-tests]').dataset.tests");
            assert_eq!(first == "direct", reach == "direct", "line {line}");
        }
    }
}

#[test]
fn odd_names_stay_text_and_odd_sources_show() {
    let browser = Browser::start();
    let page = write(&odd::RECORDED, "100% #1");
    for (line, name) in (8..).zip(odd::NAMES) {
        browser.open(&page, &format!("#/file/src/main/odd/Gates.java?line={line}"));
        browser.expect(".tests li a", name);
        assert!(browser.texts("[data-line='12'] code")[0].contains("</script><img src=x onerror=alert(1)>"));
        browser.click(".tests li a");
        browser.expect("h1", name);
        assert_eq!(browser.eval("[window.hit, document.images.length]"), json!([null, 0]));
    }
    browser.open(&page, "#/suite/odd.GatesTest");
    assert!(browser.texts("tbody a").contains(&"a|b #2".to_owned()));

    for file in ["Latin", "Marked"] {
        browser.open(&page, &format!("#/file/src/main/odd/{file}.java"));
        let lines = browser.texts(".line code");
        assert_eq!((lines.len(), &*lines[0], &*lines[4]), (7, "package odd;", "    return \"Größe\";"));
        assert_eq!(browser.eval("document.querySelector('.notice')"), json!(null));
    }
    for side in ["left", "right"] {
        browser.open(&page, &format!("#/package/odd.{side}"));
        browser.click("tbody a");
        browser.expect(".line code", &format!("package odd.{side};"));
    }
    browser.open(&page, "#/file/odd/Lost.java");
    assert!(browser.texts(".notice")[0].contains("odd/Lost.java was not found in src/main"));
    browser.click(".line.direct[data-line='5']");
    browser.expect(".tests li a", odd::NAMES[0]);
    assert_eq!(browser.console(), [""; 0]);
    assert!(!firsthand_testkit::files::read(&page).contains(odd::NAMES[0]), "the summary without scripts");
}

#[test]
fn the_report_of_a_check_shows_the_rules_and_stale_sources_are_named() {
    let browser = Browser::start();
    let checkout = Checkout::new();
    firsthand_testkit::files::write(&checkout.path("src/main/depot/Tax.java"), "package depot;\n");
    checkout.firsthand(&["check", "--data", "target/data", "--min-line-coverage", "99%", "--html", "site"]);
    browser.open(&checkout.path("site/index.html"), "");
    assert!(browser.texts(".rules li")[0].starts_with("failedLine coverage is 60"), "{:?}", browser.texts(".rules li"));

    // An open page must not mix its data with that of a newer report.
    checkout.report(&["--html", "site", "--exclude", "*.Orders"]).success();
    browser.click("header [data-section=code]");
    browser.expect(".notice", "The report was written again since this page was opened. Reload the page.");
    browser.open(&checkout.path("site/index.html"), "#/file/src/main/depot/Tax.java");
    assert!(browser.texts(".notice")[0].contains("not what was compiled"));
    assert_eq!(browser.console(), [""; 0]);
}
