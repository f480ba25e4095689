//! Mutation scores, and the list of survivors.

use super::column;
use super::market::{MARKET, open};
use crate::support::{items, text};

/// How many mutants have one of these verdicts in the classes whose names start so.
fn count(verdicts: &[&str], prefix: &str) -> usize {
    let mutants = items(&MARKET.mutation["mutants"]).filter(|mutant| text(&mutant["class"]).starts_with(prefix));
    mutants.filter(|mutant| verdicts.contains(&text(&mutant["verdict"]))).count()
}

fn score(prefix: &str) -> String {
    format!("{}%", 100 * count(&["killed"], prefix) / count(&["killed", "survived", "no_coverage"], prefix))
}

#[test]
fn the_big_figure_is_the_whole_score_and_each_module_package_and_class_has_its_own() {
    let browser = open("#/mutants/modules");
    assert_eq!(browser.texts(".scores b"), [score("market")]);
    browser.click(".mutation summary");
    assert!(
        !browser.texts(".by-reach")[0].contains(&format!(" {} in direct", score("market"))),
        "that is another score"
    );
    browser.expect("tr:has([href$='module=web']) [data-title=Score]", &score("market.web"));

    browser.click(".tabs [href$=packages]");
    browser.click("[data-rows=package] [data-sort=score]");
    let poorest_first = ["market.pay", "market.web", "market.stock"];
    assert_eq!(column(&browser, "Package"), poorest_first);
    assert_eq!(column(&browser, "Score"), poorest_first.map(score));
    browser.click("[data-sort=score]");
    assert_eq!(column(&browser, "Package")[0], poorest_first[2]);

    browser.click("tbody [href$='package=market.pay']");
    browser.click("[data-rows=class] [data-sort=class]");
    assert_eq!(browser.texts("[data-title=Class] a")[..2], ["Payments.Card", "Payments.Invoice"]);
    assert_eq!(column(&browser, "Score")[..2], ["100%", "0%"]);
    assert_eq!(browser.console(), [""; 0]);
}

#[test]
fn one_list_has_all_survivors_with_the_most_harmful_first() {
    let browser = open("#/mutants");
    let changes = column(&browser, "Change");
    assert_eq!(changes.len(), count(&["survived"], "market"));
    let methods = browser.texts("[data-title=Place] a");
    assert_eq!(methods.last().unwrap(), "Warehouse.toString()");
    assert!(changes[0].contains("save(") || changes[0].contains("reserve("), "{changes:?}");

    browser.click(".tabs [href$=classes]");
    browser.click("[data-title=Survived] [href$='class=Warehouse']");
    assert_eq!(browser.texts("[data-rows=survivor] tbody tr").len(), count(&["survived"], "market.stock"));
    browser.click("tr:last-child [data-title=Place] a");
    browser.expect(".inspector h2", "Line 11");
    browser.expect(".selected + .survivor ins", "\"\"");
}
