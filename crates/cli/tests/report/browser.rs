//! The HTML report in a real Chromium, from `file://`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use firsthand_testkit::browser::{Browser, DOWN, ENTER, TAB};
use firsthand_testkit::{Project, Recording, maven, run};
use serde_json::json;

use crate::odd;
use crate::support::{Checkout, RECORDED, items, record, text};

fn write(recording: &Recording, folder: &str) -> PathBuf {
    let folder = recording.data().with_extension(folder);
    run(recording.firsthand("report").arg("--html").arg(&folder)).success();
    folder.join("index.html")
}

/// The kinds of data that the page has loaded.
fn loaded(browser: &Browser) -> serde_json::Value {
    browser.eval(
        r"[...document.head.querySelectorAll('script')].map(script => script.src.match(/(\w+)-\w+\.js/)[1]).join(' ')",
    )
}

#[test]
fn a_reader_gets_from_the_overview_to_lines_tests_and_siblings() {
    let browser = Browser::start();
    browser.open(&write(&RECORDED, "tour"), "");
    assert_eq!(browser.texts(".legend b"), ["24", "18", "12", "36"]);
    assert_eq!(browser.texts(".scores b")[..3], ["30%", "57%", "60%"]);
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
    assert_eq!(browser.texts("tbody a"), ["Classes.java", "Codes.java", "Orders.java", "Tax.java", "Trucks.java"]);
    browser.click("th:first-child button");
    browser.click("input.filter");
    browser.press("T.JAVA ax");
    browser.expect(".empty", "Nothing matches.");
    browser.click("header [data-section=siblings]");
    browser.expect("h1", "Siblings");
    browser.back();
    browser.expect(".tools [role=status]", "0 of 5 files");

    browser.click("header [data-section=siblings]");
    browser.click("a[href$='Trucks$Truck']");
    assert_eq!(browser.texts(".grid a.hole").len(), 3);
    browser.click(".grid a.hole[title^='Trucks.Lorry.load']");
    browser.expect("h1", "loadIsCapped");
    assert_eq!(browser.texts(".calls a.name"), ["new Trucks.Van()", "Trucks.Van.load(int)"]);
    assert_eq!(browser.texts(".listing .number"), ["14", "15", "16", "17"]);
    assert!(browser.texts(".offer")[0].contains("Trucks.Lorry.load(int)"));
    browser.click(".calls a.place");
    browser.expect(".selected .number", "16");
    assert_eq!(browser.console(), [""; 0]);
}

#[test]
fn the_keyboard_is_enough_and_every_view_fits_a_phone() {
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
    browser.window(360, 740, true);
    let views = "/ /findings /code /package/depot /file/src/main/depot/Orders.java?line=33 \
                 /file/src/main/depot/Orders.java?tab=methods /siblings /family/depot.Trucks$Truck /tests \
                 /suite/depot.TrucksTest /test/depot.TrucksTest?name=lowGear /test-source/src/test/depot/TrucksTest.java";
    for view in views.split(' ') {
        browser.open(&page, &format!("#{view}"));
        assert_ne!(browser.texts("h1"), ["Not found"], "{view}");
        assert_eq!(browser.eval("document.documentElement.scrollWidth"), 360, "{view}");
        assert_ne!(background(), light);
    }
    assert_eq!(browser.console(), [""; 0]);

    browser.open(&page, "#/file/Gone.java");
    assert!(browser.texts(".notice")[0].starts_with("Gone.java is not in the report"));
}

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

#[test]
fn of_a_class_with_thousands_of_tests_only_the_part_that_shows_is_loaded() {
    let main = "public class App {\n public static int f(int x) {\n if (x < 1999)\n return 0;\n return 1;\n } }";
    let test = "import org.junit.*; import org.junit.runners.*; @org.junit.runner.RunWith(Parameterized.class)
        public class ManyTest {
          @Parameterized.Parameters public static Object[] all() { return java.util.stream.IntStream.range(0, 2000).boxed().toArray(); }
          @Parameterized.Parameter public int x;
          @Test public void f() { App.f(x); }
        }";
    let project =
        Project::builder().main("App.java", main).test("ManyTest.java", test).libraries(maven::junit4()).compile();
    let browser = Browser::start();
    let page = write(&record(&project, &["ManyTest"]), "html");
    browser.open(&page, "#/file/src/main/App.java?line=4");
    browser.expect(".tests .chip", "1,999");
    browser.expect(".tests li a", "f[0]");
    assert_eq!(loaded(&browser), "site file hits suite");
    browser.click("[data-line='5']");
    browser.expect(".tests li a", "f[1999]");
    browser.click(".tests li a");
    browser.expect("h1", "f[1999]");
    assert_eq!(loaded(&browser), "site file hits suite suite calls testSource");

    browser.open(&page, "#/test/ManyTest?name=f[1234]&part=1");
    browser.expect(".calls a.name", "App.f(int)");
    browser.click(".trail a:last-child");
    browser.expect("[role=status]", "2,000 tests");
    browser.click("button.more");
    assert_eq!(browser.texts("tbody a").last().unwrap(), "f[399]");
    assert_eq!(browser.console(), [""; 0]);
}

#[test]
fn in_a_large_report_views_share_files_and_each_still_opens() {
    let class = |number| format!("class C{number} {{ int value() {{ return {number}; }} }}");
    let test = "public class T { @org.junit.Test public void t() { new C7().value(); } }";
    let mut builder = Project::builder().test("T.java", test).libraries(maven::junit4());
    for number in 0..320 {
        builder = builder.main(&format!("C{number}.java"), &class(number));
    }
    let project = builder.compile();
    let recording = project.prepare();
    recording.jvm().junit4(&["T"]).run().success();
    let page = write(&recording, "large");
    let browser = Browser::start();
    assert!(page.with_file_name("firsthand-files").read_dir().unwrap().count() < 60);
    browser.open(&page, "");
    let sources = "Promise.all([...Array(320).keys()].map(async (at) => (await load('file', `src/main/C${at}.java`)).source.text))";
    assert_eq!(browser.eval(sources), json!(Vec::from_iter((0..320).map(class))));
}
