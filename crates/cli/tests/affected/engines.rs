//! Tests of an engine whose classes we do not know.

use firsthand_testkit::{edits, maven};

use crate::shop::Shop;

const RULES: &str = r#"@com.tngtech.archunit.junit.AnalyzeClasses(packages = "shop") class Rules {
    @com.tngtech.archunit.junit.ArchTest static final com.tngtech.archunit.lang.ArchRule NO_TILL =
        com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses().should().haveSimpleName("Till");
}"#;
/// As ScalaTest's and Spek's classes do, it only extends a library's.
const HEIR: &str = "class Heir extends org.opentest4j.TestSkippedException {}";

#[test]
fn a_new_class_that_an_unknown_engine_may_take_is_due_until_it_has_had_its_chance() {
    let mut shop = Shop::unrecorded();
    shop.libraries.extend(maven::resolve(&["com.tngtech.archunit:archunit-junit5:1.4.1"]));
    shop.test(&shop.prepare(&[]), &edits::test_classes()).success();
    shop.write_test_code(&[
        ["Rules", RULES],
        ["Heir", HEIR],
        ["CartSpec", "class CartSpec {}"],
        ["Helper", "class Helper {}"],
    ]);

    let prepared = shop.prepare(&["--affected"]);
    assert_eq!(shop.due(), ["shop.CartSpec", "shop.Heir", "shop.Rules"]);
    assert!(!shop.passes_a_gate());
    shop.test_with(&prepared, &shop.due(), &["-e", "archunit"]).success();
    shop.firsthand("finish", &["--ran-everything"]).success();
    assert!(shop.passes_a_gate());
    assert_eq!(shop.test_affected(&[]), [""; 0]);

    shop.write_test_code(&[["Till", "class Till {}"]]);
    assert_eq!(shop.due(), ["shop.Rules"]);
}

#[test]
fn with_only_known_engines_a_new_helper_is_not_due() {
    let shop = Shop::recorded();
    shop.write_test_code(&[["TestClock", "class TestClock implements org.junit.jupiter.api.extension.Extension {}"]]);
    assert_eq!(shop.due(), [""; 0]);
}
