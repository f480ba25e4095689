//! The first view, and the modules, handlers and findings that it leads to.

use firsthand_testkit::files;
use serde_json::Value;

use super::column;
use super::market::{CONTROLLER, MARKET, open};

/// Rounded down, as in the report.
fn percent(ratio: &Value) -> String {
    format!("{}%", (ratio.as_f64().unwrap() * 100.0).floor())
}

#[test]
fn the_first_screen_has_the_figures_of_the_rules_and_what_to_do() {
    let browser = open("");
    let names = ["Direct API coverage", "Line coverage", "Branch coverage", "Mutation score"];
    assert_eq!(browser.texts(".scores dt"), names);
    let figures = browser.texts(".scores b");
    assert_eq!(figures[0], percent(&MARKET.report["totals"]["direct_api_coverage"]));
    assert_eq!(figures[2], percent(&MARKET.report["totals"]["branch_coverage"]));
    assert_eq!(figures[3], percent(&MARKET.mutation["totals"]["score"]));
    assert_eq!(browser.texts(".scores > :nth-child(2) .chip"), ["passed: minimum 50%"]);
    assert_eq!(browser.texts(".scores > :nth-child(3) .chip"), ["failed: minimum 90%"]);

    let bottom = |selector: &str| {
        let expression = format!("document.querySelector('{selector}').getBoundingClientRect().bottom");
        browser.eval(&expression).as_f64().unwrap()
    };
    browser.window(1280, 720, false);
    assert!(bottom(".scores") < bottom(".findings > li") && bottom(".findings > li:nth-child(3) h3") < 720.0);
    browser.window(400, 860, false);
    assert!(bottom(".findings > li h3") < 860.0);

    browser.click(".rules summary");
    browser.click(".rules details a");
    browser.texts(".line.selected");
}

#[test]
fn each_module_has_a_row_that_leads_to_its_code_and_its_findings() {
    let browser = open("");
    let web = &MARKET.report["modules"][1];
    assert_eq!(web["name"], "web");
    let without_scripts = files::read(&MARKET.page);
    assert!(without_scripts.contains("<tr><td>web<td>") && without_scripts.contains(", branch coverage "));
    let row = "[data-rows=module] tr:has(a[href='#/module/web'])";
    assert_eq!(browser.texts("[data-rows=module] tbody tr").len(), 2);
    browser.expect(&format!("{row} [data-title=Lines]"), &web["totals"]["lines"]["total"].to_string());
    browser.expect(&format!("{row} [data-title='Branches ran']"), "25%");

    let findings = browser.texts(&format!("{row} [data-title='To do']")).remove(0);
    browser.click(&format!("{row} [data-title='To do'] a"));
    browser.expect(".scope", "Only module web ×");
    let places = browser.texts(".findings .place");
    assert_eq!(places.len().to_string(), findings);
    assert!(places.iter().all(|place| place.starts_with("OrderController.java:")), "{places:?}");

    browser.back();
    browser.click(&format!("{row} a"));
    browser.expect("h1", "web");
    assert_eq!([column(&browser, "Package"), column(&browser, "File")], [["market.web"], ["OrderController.java"]]);
    assert_eq!(browser.console(), [""; 0]);
}

#[test]
fn handlers_go_by_their_routes_and_branches_by_the_words_of_the_source() {
    let browser = open("#/code/handlers");
    let routes = ["GET /customers/{customerId}/orders/{orderId}", "POST /customers/{customerId}/orders/new"];
    assert_eq!(browser.texts("tbody a"), routes);
    assert_eq!(column(&browser, "Entered"), ["missed", "direct"]);

    browser.click("header [data-section=findings]");
    browser.click("[data-choice=missed_branch]");
    browser.expect(".findings h3", routes[1]);
    browser.expect(".findings .problem .quote", "article == null");
    browser.click(".findings h3 a");
    browser.expect(".inspector h2", "Line 16");
    browser.expect(".inspector p.name", routes[1]);
    assert!(browser.texts("[data-line='16'] + .remark")[0].contains("article == null was never true"));
    assert_eq!(browser.eval("location.hash"), format!("#/file/{CONTROLLER}?line=16"));
}

#[test]
fn the_indirect_methods_that_a_rule_counts_are_listed_by_cause() {
    let browser = open("");
    let counted = browser.texts(".counts div:has([href$=indirect]) dd").remove(0);
    browser.click(".fails > details > summary");
    browser.texts(".fails > details li");
    let rules = browser.texts(".rules li").join("\n");
    assert!(rules.contains(&format!("number of indirect methods is {counted},")), "{rules}");

    browser.click(".counts [href$=indirect]");
    browser.expect("h1", "Code");
    assert_eq!(column(&browser, "Method").len().to_string(), counted);
    browser.click("[data-choice=facade]");
    assert_eq!(column(&browser, "Method"), ["Warehouse.reserve(String, int)"]);
    assert_eq!(browser.texts("[data-title=Cause] a"), ["POST /customers/{customerId}/orders/new"]);
}
