//! A change of the libraries, the settings or the JDK makes all tests due, and names itself.

use std::collections::BTreeSet;

use firsthand_project::digest;
use firsthand_testkit::{Jdk, compile, edits, files};

use crate::shop::{DATA, Shop, pack};

const SECRET: &str = "correct-horse-battery";

/// The one reason that all classes have, if any is due.
fn reason_of_all(shop: &Shop) -> Option<String> {
    let reasons = shop.reasons();
    assert!(reasons.is_empty() || reasons.keys().eq(&edits::test_classes()), "{reasons:#?}");
    let distinct: BTreeSet<_> = reasons.into_values().collect();
    assert!(distinct.len() < 2, "{distinct:#?}");
    distinct.into_iter().next()
}

#[test]
fn libraries_and_settings_count_by_their_content_on_any_machine() {
    // Each checkout has its library elsewhere, and packed in another year.
    let with_library = |mut shop: Shop, content: &str, year: u16| {
        files::write(&shop.root().join("library/rules.txt"), content);
        let jar = shop.root().join(format!("repository-{year}/rules.jar"));
        pack(&shop.root().join("library"), &jar, year);
        shop.libraries.push(jar);
        shop
    };
    let prepare = |shop: &Shop, token: &str, more: &[&str]| {
        let config = format!("--jvm-option=-Dconfig={}", shop.root().join("config").display());
        shop.prepare(&[&[&config, "--property", &format!("token={token}")], more].concat())
    };
    let first = with_library(Shop::unrecorded(), "strict", 2020);
    first.test(&prepare(&first, SECRET, &[]), &edits::test_classes()).success();
    first.firsthand("finish", &["--history", "history"]).success();
    for file in [DATA, "history"].iter().flat_map(|folder| files::walk(&first.root().join(folder))) {
        assert!(!files::read(&file).contains(SECRET), "{}", file.display());
    }

    let reason = |content: &str, token: &str, more: &[&str]| {
        let shop = with_library(Shop::copy_of(first.root()), content, 2024);
        prepare(&shop, token, &[&["--affected"], more].concat());
        reason_of_all(&shop)
    };
    assert_eq!(
        reason("strict", SECRET, &["--property", "test=CartTest", "--property", "firsthand.affected=true"]),
        None
    );
    assert_eq!(reason("lax", SECRET, &[]).unwrap(), "the library rules.jar changed");
    assert_eq!(reason("strict", "another", &[]).unwrap(), "the property token changed");
    let last_bits = |token: &str| digest::of_text(token) as u16;
    let look_alike = (0..).map(|number| format!("token{number}")).find(|token| last_bits(token) == last_bits(SECRET));
    assert_eq!(reason("strict", &look_alike.unwrap(), &[]).unwrap(), "the property token changed");
    assert_eq!(reason("strict", SECRET, &["--jvm-option=-Xmx99m"]).unwrap(), "the JVM option -Xmx changed");
    assert_eq!(reason("strict", SECRET, &["--env", "REGION=eu"]).unwrap(), "the variable REGION changed");
}

#[test]
fn a_recording_serves_a_machine_with_another_key() {
    let shop = Shop::recorded();
    shop.prepare(&["--affected"]);
    let mut affected = shop.command("affected", DATA);
    let listed = firsthand_testkit::run(affected.env("FIRSTHAND_HISTORY_KEY", "of another machine")).success();
    assert_eq!(listed.stdout, "0 of 28 test classes must run\n");
}

fn other_jdk() -> Jdk {
    if Jdk::current().feature() == 8 { Jdk::system() } else { Jdk::version(8) }
}

#[test]
fn another_jdk_or_time_zone_makes_all_tests_due() {
    let shop = Shop::recorded();
    let in_other_zone = firsthand_testkit::run(shop.command("affected", DATA).env("TZ", "Pacific/Chatham")).success();
    assert_eq!(in_other_zone.stdout.matches("the variable TZ changed").count(), 28, "{in_other_zone}");

    shop.prepare(&["--affected", "--java", &other_jdk().tool("java").to_string_lossy()]);
    assert_eq!(reason_of_all(&shop).unwrap(), "the JDK changed");
}

#[test]
fn a_new_class_that_hides_one_of_a_library_makes_all_tests_due() {
    let shop = Shop::recorded();
    let source = shop.root().join("src/test/org/opentest4j/TestSkippedException.java");
    files::write(&source, "package org.opentest4j; public class TestSkippedException extends RuntimeException {}");
    compile::java(&Jdk::current(), &[source], &[], &shop.root().join("target/test-classes"), &[]);
    assert_eq!(reason_of_all(&shop).unwrap(), "org.opentest4j.TestSkippedException now hides a library's class");
}
