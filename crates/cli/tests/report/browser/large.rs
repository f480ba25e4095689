//! Reports of many classes and many tests.

use std::path::PathBuf;
use std::sync::LazyLock;

use firsthand_testkit::browser::Browser;
use firsthand_testkit::{Project, maven};
use serde_json::json;

use super::{loaded, write};
use crate::support::record;

const CLASSES: usize = 320;

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let test = "public class T { @org.junit.Test public void t() { new big.a3.b7.C7().value(0); } }";
    let mut builder = Project::builder().test("T.java", test).libraries(maven::junit4());
    for number in 0..CLASSES {
        builder = builder.main(&path(number), &class(number));
    }
    builder.compile()
});
static LARGE: LazyLock<PathBuf> = LazyLock::new(|| write(&record(&PROJECT, &["T"]), "large"));

/// 160 packages in four parents.
fn package(number: usize) -> String {
    format!("big.a{}.b{}", number % 4, number % 160)
}

fn path(number: usize) -> String {
    format!("{}/C{number}.java", package(number).replace('.', "/"))
}

/// Its size goes by its number.
fn class(number: usize) -> String {
    let statements = "total++;\n".repeat(number % 9);
    format!(
        "package {}; public class C{number} {{ public int value(int total) {{\n{statements}return total; }} }}",
        package(number)
    )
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
    browser.expect(".tools [role=status]", "2,000 tests");
    browser.click("button.more");
    assert_eq!(browser.texts("tbody a").last().unwrap(), "f[399]");
    assert_eq!(browser.console(), [""; 0]);
}

#[test]
fn in_a_large_report_views_share_files_and_each_still_opens() {
    let browser = Browser::start();
    assert!(LARGE.with_file_name("firsthand-files").read_dir().unwrap().count() < 80);
    browser.open(&LARGE, "");
    let paths = json!(Vec::from_iter((0..CLASSES).map(|number| format!("src/main/{}", path(number)))));
    let sources = format!("Promise.all({paths}.map(async (path) => (await load('file', path)).source.text))");
    assert_eq!(browser.eval(&sources), json!(Vec::from_iter((0..CLASSES).map(class))));
}

#[test]
fn every_tile_of_the_treemap_has_a_label_and_small_packages_go_with_their_parent() {
    let browser = Browser::start();
    let unlabelled = "[...document.querySelectorAll('.tile')].filter((tile) => {
        const label = tile.querySelector('span');
        return !label?.textContent || label.offsetWidth < 45 || label.offsetHeight < 14 || label.offsetHeight > tile.clientHeight;
    }).length";
    browser.open(&LARGE, "");
    assert!(browser.texts(".tile span").len() > 50);
    assert_eq!(browser.eval(unlabelled), 0);

    browser.window(400, 800, false);
    browser.open(&LARGE, "");
    let mut labels = browser.texts(".tile span");
    labels.sort();
    assert_eq!(labels, ["a0.*", "a1.*", "a2.*", "a3.*"]);
    assert_eq!(browser.eval(unlabelled), 0);
    browser.click(".tile[title^='big.a2.']");
    browser.expect("h1", "Code");
    browser.expect(".tools [role=status]", "40 of 160 packages");
}

#[test]
fn back_finds_a_long_table_as_far_drawn_and_scrolled_as_it_was() {
    let browser = Browser::start();
    browser.open(&LARGE, "#/code");
    browser.click("button.more");
    browser.eval("document.querySelector('tbody tr:nth-child(300) a').scrollIntoView({ block: 'center' })");
    let scrolled = browser.eval("scrollY");
    assert!(scrolled.as_f64().unwrap() > 5000.0);
    browser.click("tbody tr:nth-child(300) a");
    browser.texts(".listing");
    browser.back();
    browser.expect("h1", "Code");
    assert_eq!((browser.texts("tbody tr").len(), browser.eval("scrollY")), (CLASSES, scrolled));
}
