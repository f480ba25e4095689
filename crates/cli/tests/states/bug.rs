//! A `clear` that forgets a field: in the machine, in the exported tests and on the class's page.

use firsthand_testkit::browser::Browser;
use firsthand_testkit::{Project, compile, files, maven, run};

use crate::{assert_has, states, text, transitions};

const CLASS: &str = "shop.Basket";
const TITLE: &str = "isEmpty, shipsFree";

#[test]
fn a_clear_that_forgets_a_field_is_a_wrong_transition_whose_exported_test_passes() {
    let project = Project::builder().fixture("tests/fixtures/states/basket").libraries(maven::junit5()).compile();
    let recording = project.prepare();
    recording.jvm().junit5(&["shop.BasketTest"]).run().success();
    let found = states(&recording, "--max-tests 3 --apply --html target/html --out target/states");
    let machine = found.machine(CLASS, TITLE);
    assert_has(
        machine,
        &[
            "!isEmpty() shipsFree() | clear | isEmpty() shipsFree() | gap",
            "!isEmpty() !shipsFree() | clear | isEmpty() !shipsFree()",
        ],
    );
    assert!(found.outcome.stdout.contains("leading to isEmpty(), shipsFree(): clear"), "{}", found.outcome);
    let dot = files::read(&found.root.join(text(&machine["dot"])));
    assert!(dot.contains("[label=\"○ clear\", style=dashed"), "{dot}");

    let exported = project.test_sources().join("shop/BasketStatesTest.java");
    assert_eq!(files::read(&exported), include_str!("../fixtures/states/basket/BasketStatesTest.java"));
    compile::java(project.jdk(), &[exported], &project.class_path(), &project.test_classes(), &[]);
    let passes = || project.jvm().junit5(&["shop.BasketStatesTest"]).run();
    assert!(passes().success().stdout.contains("3 tests successful"));

    let browser = Browser::start();
    let page = found.root.join("target/html/index.html");
    browser.open(&page, "#/file/src/main/shop/Basket.java");
    browser.click("nav.tabs a[href*=states]");
    browser.expect(".machines a[aria-current=true] span", TITLE);
    browser.click(".machine .label.gap text");
    browser.expect(".transitions .chip", "untried");
    browser.eval("[...document.querySelectorAll('.calls-by-state tr')].find(row => row.firstChild.textContent === 'add').querySelector('button').click()");
    assert!(
        browser
            .texts(".transitions .examples code")
            .contains(&r#"add(new Item("<b>tea</b> & \"cake\"", 300))"#.to_owned())
    );
    for (width, dark) in [(400, true), (1400, false)] {
        browser.window(width, 900, dark);
        assert_eq!(browser.illegible(), [""; 0], "at {width} pixels");
    }
    browser.click(".transitions .callers a[href*=aCheap]");
    browser.expect("h1", "aCheapBasketPaysForShipping");
    assert_eq!(browser.console(), [""; 0]);

    // The machines stay in later reports, until the class changes.
    let tabs = || {
        run(recording.firsthand("report").args(["--html", "target/html"])).success();
        browser.open(&page, "#/file/src/main/shop/Basket.java");
        browser.texts("nav.tabs a")
    };
    assert!(tabs().contains(&"States".to_owned()));
    let source = project.sources().join("shop/Basket.java");
    files::write(&source, files::read(&source).replace("items.clear();", "items.clear(); cents = 0;"));
    compile::java(project.jdk(), &[source], &[project.classes()], &project.classes(), &[]);
    assert!(!tabs().contains(&"States".to_owned()));
    assert_ne!(passes().code, Some(0), "the exported test pins the bug");
    let recording = project.prepare();
    recording.jvm().junit5(&["shop.BasketTest"]).run().success();
    files::write(&found.root.join("target/states/shop.Basket/mine.svg"), "<svg/>");
    let fixed = states(&recording, "--observers isEmpty,shipsFree --max-tests 0 --out target/states");
    assert!(!transitions(fixed.machine(CLASS, TITLE)).iter().any(|row| row.contains("| isEmpty() shipsFree()")));
    assert_eq!(
        files::with_extension(&found.root.join("target/states"), "svg").len(),
        2,
        "ours are replaced, and no other"
    );
}
