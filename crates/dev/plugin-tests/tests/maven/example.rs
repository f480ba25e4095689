use firsthand_testkit::files;
use serde_json::json;

use crate::build::{Build, TESTS, entry};

#[test]
fn plain_mvn_test_prints_the_gaps_planted_in_the_shop() {
    let build = Build::shop();
    let formats =
        ["sarif", "markdown", "lcov", "csv"].map(|format| format!("-Dfirsthand.{format}=target/out/{format}"));
    let outcome = build.mvn(&[&["test"], &formats.each_ref().map(String::as_str)[..]].concat()).success();
    assert!(outcome.stdout.contains(" target/firsthand/index.html"), "{outcome}");
    for file in ["firsthand/index.html", "out/sarif", "out/markdown", "out/lcov", "out/csv"] {
        assert!(files::read(&build.path("target").join(file)).contains("GiftCard"), "{file}");
    }
    let warns = |line: &str| line.starts_with("[WARNING]") && line.to_lowercase().contains("firsthand");
    assert!(!outcome.stdout.lines().any(warns) && !outcome.stderr.contains("firsthand"), "{outcome}");
    for (file, method) in [
        ("GiftCard", "GiftCard.refund"),
        ("ThreeForTwo", "ThreeForTwo"),
        ("Cart", "Cart.add"),
        ("Shipping", "Shipping.quote"),
    ] {
        let place = format!("src/main/java/shop/{file}.java:");
        assert!(outcome.stdout.lines().any(|line| line.contains(&place) && line.contains(method)), "{outcome}");
    }

    let report = build.report();
    assert_eq!(report["tests"]["count"], TESTS);
    let method = |name| entry(&report, "methods", name).unwrap();
    assert_eq!(method("Cart.add(Lshop/Item;)V")["called_directly"], true);
    assert_eq!(method("Cart.add(Lshop/Item;I)V")["cause"], "overloading");
    assert_eq!(method("Shipping.quote(Lshop/Cart;)J")["cause"], "inheritance");
    let sibling = |name| ["kind", "via", "tested_in"].map(|key| entry(&report, "siblings", name).unwrap()[key].clone());
    assert_eq!(sibling("GiftCard.refund(J)V"), [json!("complete"), json!("superclass"), json!(["shop.CreditCard"])]);
    assert_eq!(
        sibling("ThreeForTwo.savingOn(Lshop/Cart;)J"),
        [json!("complete"), json!("interface"), json!(["shop.PercentOff"])]
    );
    assert_eq!(report["siblings"].as_array().unwrap().len(), 2);
}

#[test]
fn the_pom_chooses_what_is_reported_and_paths_start_where_maven_did() {
    let build = Build::shop();
    let settings = "<configuration><includes><include>shop/**</include></includes>\
                    <excludes><exclude>**/Three*.class</exclude></excludes>\
                    <excuses><excuse>shop.GiftCard#refund</excuse></excuses><top>1</top><skipHtml>true</skipHtml></configuration>";
    build.edit("pom.xml", "<executions>", &format!("{settings}<executions>"));
    let outcome = build.mvn_with(&["test", "--file", "shop"], |mvn| mvn.current_dir(build.path(".."))).success();
    let findings: Vec<_> = outcome.stdout.lines().filter(|line| line.contains(".java:")).collect();
    assert!(matches!(findings[..], [line] if line.contains(" shop/src/main/java/shop/Shipping.java:")), "{outcome}");
    let report = build.report();
    assert!(!build.path("target/firsthand/index.html").exists());
    assert!(entry(&report, "methods", "ThreeForTwo.savingOn(Lshop/Cart;)J").is_none());
    assert!(entry(&report, "methods", "GiftCard.refund(J)V").is_some());
}
