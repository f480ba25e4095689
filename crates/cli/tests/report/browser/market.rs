//! The report of a project with two modules, handlers, siblings, mutants and rules, for all tests that need those.

use std::path::PathBuf;
use std::sync::LazyLock;

use firsthand_testkit::browser::Browser;
use firsthand_testkit::{Project, files, maven, run};
use serde_json::Value;

pub const CONTROLLER: &str = "src/main/market/web/OrderController.java";
pub const WAREHOUSE: &str = "src/main/market/stock/Warehouse.java";
pub const CARD_TEST: &str = "aCardCostsTwoPercentWhichAreNotRefundedWhenTheCustomerSendsTheGoodsBack";

pub struct Market {
    pub page: PathBuf,
    /// The JSON of `report`.
    pub report: Value,
    /// The JSON of `mutate`.
    pub mutation: Value,
}

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let spring = maven::artifact("org.springframework:spring-web:5.3.39");
    Project::builder().fixture("tests/fixtures/market").libraries(maven::junit4()).libraries([spring]).compile()
});

pub static MARKET: LazyLock<Market> = LazyLock::new(|| {
    // One package becomes the module `web`.
    let web = PROJECT.root().join("web/target/classes");
    files::copy_tree(&PROJECT.classes().join("market/web"), &web.join("market/web"), |_| true);
    files::remove_folder(&PROJECT.classes().join("market/web"));
    let path = web.to_string_lossy().into_owned();
    let recording = PROJECT.prepare_with(["--classes", &path, "--classpath", &path]);
    recording
        .jvm()
        .class_path([PROJECT.class_path(), vec![web]].concat())
        .junit4(&["market.MarketTest"])
        .run()
        .success();

    run(recording.firsthand("mutate").args(["--json", "mutation.json"])).success();
    let rules = "--min-line-coverage 50% --min-branch-coverage 90% --max-sibling-candidates 0 --max-indirect-methods 0";
    let checked = run(recording.firsthand("check").args(rules.split(' ')).args(["--html", "site"]));
    assert_eq!(checked.code, Some(1), "{checked}");
    Market {
        page: PROJECT.root().join("site/index.html"),
        report: recording.report(),
        mutation: files::read_json(&PROJECT.root().join("mutation.json")),
    }
});

/// A new browser that shows the report at an address such as `#/code`.
pub fn open(fragment: &str) -> Browser {
    let browser = Browser::start();
    browser.open(&MARKET.page, fragment);
    browser
}
