//! The harness itself, as far as it works without the product.

use firsthand_testkit::{Project, files, jacoco, maven, run};

const CART: &str = "package shop; public class Cart { public int size() { return 3; } }";

#[test]
fn a_junit5_project_runs_under_jacoco() {
    let test = "class CartTest { @org.junit.jupiter.api.Test void t() { new shop.Cart().size(); } }";
    let project = Project::builder()
        .main("shop/Cart.java", CART)
        .test("CartTest.java", test)
        .libraries(maven::junit5())
        .compile();
    let exec = project.root().join("jacoco.exec");
    let xml = project.root().join("jacoco.xml");
    project.jvm().before([jacoco::agent_option(&exec)]).junit5(&["CartTest"]).run().success();
    run(&mut jacoco::xml_report(&exec, &project.classes(), &xml)).success();
    assert!(files::read(&xml).contains(r#"<counter type="METHOD" missed="0" covered="2"/>"#));
}

#[test]
fn groovy_tests_see_kotlin_and_java() {
    let project = Project::builder()
        .main("shop/Cart.java", CART)
        .main("shop/Twice.kt", "package shop\nfun twice(cart: Cart) = 2 * cart.size()")
        .test("T.groovy", "class T { @org.junit.Test void t() { print shop.TwiceKt.twice(new shop.Cart()) } }")
        .libraries(maven::junit4())
        .compile();
    let outcome = project.jvm().junit4(&["T"]).run().success();
    assert!(outcome.stdout.contains(".6"), "{outcome}");
}
