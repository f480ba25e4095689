//! `cargo xtask tour`: Chromium drives the HTML report of joda-time from `file://`, and photographs each kind of view.

use std::path::Path;

use anyhow::{Result, ensure};
use firsthand_testkit::browser::{Browser, ENTER};

use crate::suite::real;

/// A name, the width and height, and whether it is dark.
const WINDOWS: [(&str, u32, u32, bool); 4] = [
    ("wide-light", 1440, 1000, false),
    ("wide-dark", 1440, 1000, true),
    ("narrow-light", 390, 844, false),
    ("narrow-dark", 390, 844, true),
];

pub fn run() -> Result<()> {
    let browser = Browser::start();
    let suite = real::suite("joda-time")?;
    let folder = &suite.run_folder("tour", "report");
    firsthand_testkit::run(&mut suite.jvm(&[suite.firsthand_option(folder)], folder)).success();
    firsthand_testkit::run(&mut suite.firsthand_html(folder, folder)).success();

    for (window, width, height, dark) in WINDOWS {
        browser.window(width, height, dark);
        tour(&browser, &folder.join("index.html"), &|view| {
            browser.screenshot(&folder.join(format!("screenshots/{view}-{window}.png")));
            let faults = browser.illegible();
            ensure!(faults.is_empty(), "in the view {view} of the window {window}, {}", faults.join("\n"));
            Ok(())
        })?;
        let console = browser.console();
        ensure!(console.is_empty(), "the console has {}", console.join("\n"));
    }
    println!("The tour passed in {} windows; the screenshots are in {}/screenshots", WINDOWS.len(), folder.display());
    Ok(())
}

fn tour(browser: &Browser, page: &Path, look: &dyn Fn(&str) -> Result<()>) -> Result<()> {
    let go = |selector: &str, heading: &str| {
        browser.click(selector);
        browser.expect("h1", heading);
    };
    browser.open(page, "");
    browser.texts(".tile");
    look("overview")?;
    go("header [data-section=findings]", "To do");
    look("findings")?;

    go("header [data-section=code]", "Code");
    let by_missed = browser.texts("td:first-child a");
    browser.click("th:first-child button");
    browser.expect("td:first-child a", "AbstractConverter.java");
    ensure!(by_missed[0] != "AbstractConverter.java", "sorting changed nothing");
    look("code")?;
    browser.click("input.filter");
    browser.press("strictchron");
    ensure!(
        browser.texts("td:first-child a") == ["StrictChronology.java"],
        "the filter found {:?}",
        browser.texts("td:first-child a")
    );
    go("td:first-child a", "StrictChronology.java");
    look("file")?;
    go(".trail a:last-child", "org.joda.time.chrono");
    browser.texts(".tile");
    look("package")?;

    browser.press("/Period.plusYears");
    browser.expect(".results b", "Period.plusYears(int)");
    look("search")?;
    browser.press(ENTER);
    browser.click(".selected + .line + .line + .line code");
    let tests = browser.texts("[data-tests=direct] li");
    ensure!(tests.iter().any(|test| test == "testPlusFields"), "the line has the tests {tests:?}");
    look("line")?;
    browser.click(".tabs a:nth-child(2)");
    browser.texts("tbody");
    look("methods")?;

    go("header [data-section=siblings]", "Siblings");
    look("siblings")?;
    go("a[href$='.AssembledChronology']", "AssembledChronology");
    look("family")?;
    browser.click("a.candidate[title^='StrictChronology.withZone']");
    let calls = browser.texts(".calls a.name");
    ensure!(calls.iter().any(|call| call.ends_with(".withZone(DateTimeZone)")), "the test to adapt calls {calls:?}");
    look("test")?;
    browser.click(".trail a:last-child");
    browser.texts("tbody");
    look("suite")?;
    go("header [data-section=tests]", "Tests");
    look("tests")
}
