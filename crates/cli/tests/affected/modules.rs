//! The shop's application as another module's, which its tests have on their class path as a folder or as a jar.

use std::path::PathBuf;

use firsthand_affected::{Unstarted, carry_forward};
use firsthand_testkit::{Jdk, agent, class_path, compile, edits, files, run};

use crate::shop::{DATA, Shop, assert_same_report, original_report, pack};

fn jar_of(shop: &Shop) -> PathBuf {
    shop.root().join("target/shop.jar")
}

fn prepare_with_jar(shop: &Shop) {
    let mut entries = shop.class_path();
    entries[1] = jar_of(shop);
    let mut prepare = shop.command("prepare", DATA);
    prepare.args(["--affected", "--classes", "target/classes", "--test-classes", "target/test-classes"]);
    prepare.arg("--java").arg(Jdk::current().tool("java")).arg("--agent").arg(agent());
    run(prepare.arg("--classpath").arg(class_path(entries))).success();
}

fn carry(shop: &Shop, history: &[PathBuf]) -> Vec<String> {
    let data = &shop.root().join(DATA);
    carry_forward(&Unstarted { data, root: shop.root(), history, only_run: None, takes: None }).unwrap()
}

#[test]
fn a_modules_jar_is_compared_method_by_method_unless_it_is_not_of_its_classes() {
    let shop = Shop::recorded();
    shop.edit("method body");
    shop.edit("resource");
    pack(&shop.root().join("target/classes"), &jar_of(&shop), 2024);
    prepare_with_jar(&shop);
    assert_eq!(shop.due(), ["shop.CartTest", "shop.CheckoutTest", "shop.GreetingTest"]);

    // A build would pack it again before any test.
    shop.edit("supertype");
    assert_eq!(shop.due(), ["shop.CartTest", "shop.CheckoutTest", "shop.CouponTest", "shop.GreetingTest"]);
    prepare_with_jar(&shop);
    assert_eq!(shop.due(), edits::test_classes());
}

#[test]
fn the_classes_for_a_later_java_are_compared_method_by_method_in_their_folder_and_in_a_jar() {
    // As Maven lays them out, and as Gradle does, where only the jar has the version.
    for (folder, entry) in [("target/classes/META-INF/versions/11", None), ("target/java11", Some("target/shop.jar"))] {
        let mut shop = Shop::unrecorded();
        let (folder, entry) = (shop.root().join(folder), entry.map(|jar| shop.root().join(jar)));
        let build = |shop: &Shop, size: u8| {
            let source = shop.root().join("src/java11/Upload.java");
            files::write(&source, format!("package shop; class Upload {{ static int size() {{ return {size}; }} }}"));
            compile::java(&Jdk::current(), &[source], &[], &folder, &[]);
            if let Some(jar) = &entry {
                files::copy_tree(&folder, &shop.root().join("packed/META-INF/versions/11"), |_| true);
                pack(&shop.root().join("packed"), jar, 2024);
            }
        };
        build(&shop, 1);
        shop.libraries.push(folder.clone());
        shop.libraries.extend(entry.clone());
        shop.write_tests(&[["UploadTest", "@Test void sends() { Upload.size(); }"]]);
        let roots: &[&str] = if entry.is_some() { &["--classes", "target/java11"] } else { &[] };
        shop.test(&shop.prepare(roots), &["shop.CartTest", "shop.UploadTest"]).success();
        shop.firsthand("finish", &["--ran-everything"]).success();

        build(&shop, 2);
        shop.prepare(&[&["--affected"], roots].concat());
        assert_eq!(shop.due(), ["shop.UploadTest"]);
        shop.libraries.pop();
        shop.prepare(&[&["--affected"], roots].concat());
        assert!(shop.reasons()["shop.CartTest"].ends_with(" is gone"));
    }
}

#[test]
fn a_module_whose_tests_do_not_start_is_carried_or_named_as_due() {
    let shop = Shop::recorded();
    shop.edit("comment and moved method");
    assert!(!shop.passes_a_gate());
    assert_eq!(carry(&shop, &[]), ["test"]);
    assert!(shop.passes_a_gate());

    shop.edit("method body");
    carry(&shop, &[]);
    assert!(shop.notice_of_due().unwrap().contains("did not: shop.CartTest, shop.CheckoutTest;"));
}

#[test]
fn after_a_clean_it_comes_from_the_history_unless_it_is_not_compiled() {
    let shop = Shop::recorded();
    shop.firsthand("finish", &["--history", "history"]).success();
    let history = [shop.root().join("history")];
    files::remove_folder(&shop.root().join(DATA));
    assert_eq!(carry(&shop, &[]), [""; 0]);
    assert_eq!(carry(&shop, &history), ["test"]);
    assert_same_report(&shop.report(), &original_report(), "from the history");

    files::remove_folder(&shop.root().join("target/test-classes"));
    carry(&shop, &history);
    assert_ne!(shop.firsthand("check", &["--min-line-coverage", "1%"]).code, Some(0));
}
