//! Calls that we made up, and that reach for a file outside the scratch copy.

use firsthand_testkit::{Project, files, maven};

use crate::{candidate, firsthand, sources};

#[test]
fn a_refusal_is_reported_apart_and_is_never_pinned_or_counted() {
    let outside = files::scratch();
    let precious = outside.path().join("precious.txt");
    files::write(&precious, "mine");
    let folder = format!("package shop; class Places {{ static final String OUTSIDE = {:?}; }}", outside.path());
    let project = Project::builder().fixture("tests/fixtures/proof/refusals").main("shop/Places.java", &folder);
    let project = project.libraries(maven::junit4()).compile();
    let recording = project.prepare();
    recording.jvm().junit4(&["shop.StoreTest"]).run().success();
    let is_about_precious = |what: &serde_json::Value| {
        what.as_str().is_some_and(|what| what.starts_with("delete") && what.contains("precious.txt"))
    };

    let suggested = firsthand(&recording, "suggest", "", |_| {});
    let clear = candidate(&suggested, "clear");
    assert!(clear["reason"]["kind"] == "refused" && is_about_precious(&clear["refused"][0]), "{clear}");
    assert!(clear["disagreement"].is_null(), "{clear}");

    let drawn = firsthand(&recording, "states", "--class shop.OnDisk", |_| {});
    let class = &drawn.json["classes"][0];
    assert!(class["refused"][0]["method"] == "close" && is_about_precious(&class["refused"][0]["what"]), "{class}");
    assert!(!class["machines"].to_string().contains("SecurityException"), "{class}");

    let generated = firsthand(&recording, "generate", "--class shop.OnDisk --steps 2000", |_| {});
    let class = &generated.json["classes"][0];
    assert!(class["refused"].as_array().unwrap().iter().any(|refusal| refusal["method"] == "clear"), "{class}");
    assert!(class["defects"].as_array().unwrap().is_empty(), "{class}");
    for tests in [sources(&recording, "generated-tests"), sources(&recording, "states")] {
        assert!(!tests.contains(".clear()") && !tests.contains("SecurityException"), "{tests}");
    }

    // The first would pass, and kill mutants, by the refusal alone.
    files::write(
        &project.root().join("other/shop/OtherTest.java"),
        "package shop; public class OtherTest {
           @org.junit.Test(expected = SecurityException.class) public void clears() { new OnDisk().clear(); } }",
    );
    let compared = firsthand(&recording, "compare", "--suite other=other --class shop.OnDisk --runs 1", |_| {});
    let suite = &compared.json["suites"][0];
    assert!(suite["tests"][0]["health"] == "refused" && is_about_precious(&suite["tests"][0]["refused"]), "{suite}");
    assert_eq!(suite["total"]["mutants"]["covered"], 0);

    for finished in [suggested, drawn, generated, compared] {
        let printed = finished.outcome.success().stdout;
        assert!(printed.contains("Refused by the guard") && printed.contains("tried to delete"), "{printed}");
    }
    assert_eq!(files::read(&precious), "mine");
}
