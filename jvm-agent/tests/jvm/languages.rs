//! Kotlin and Groovy: direct where the source shows a direct call.

use firsthand_testkit::maven;

use crate::support::{assert_as_commented, fixture, java_at_least, record, tests, text};

#[test]
fn kotlin_with_mockk_and_coroutines() {
    let libraries =
        ["junit:junit:4.13.2", "io.mockk:mockk-jvm:1.14.6", "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.10.2"];
    let libraries = [firsthand_testkit::compile::kotlin_runtime(), maven::resolve(&libraries)].concat();
    let project = fixture("kotlin").libraries(libraries).compile();
    // The second time round, MockK has changed the classes before any test starts.
    assert_as_commented(
        &project,
        &record(&project, |jvm| jvm.junit4(&["tests.JavaTest", "tests.ShopTest", "tests.ShopTest", "tests.JavaTest"])),
    );
}

#[test]
fn spock_with_mocks_and_spies() {
    // Groovy 3 compiles calls to call site objects, and later versions to `invokedynamic`.
    let old = ["org.spockframework:spock-core:2.3-groovy-3.0", "org.codehaus.groovy:groovy:3.0.25"];
    let new = ["org.spockframework:spock-core:2.4-groovy-4.0", "org.apache.groovy:groovy:4.0.29"];
    for spock in [new, old].iter().take(if java_at_least(21) { 1 } else { 2 }) {
        let mocking = ["net.bytebuddy:byte-buddy:1.17.7", "org.objenesis:objenesis:3.3"];
        let libraries = [maven::junit5(), maven::resolve(&[*spock, mocking].concat())].concat();
        let project = fixture("bank").fixture("tests/fixtures/spock").libraries(libraries).compile();
        let report = record(&project, |jvm| jvm.junit5(&["tests.BankSpec"]));
        assert_as_commented(&project, &report);
        let names: Vec<_> = tests(&report).iter().map(|test| text(&test["name"])).collect();
        assert!(names.contains(&"the fee on 20 is 2") && names.contains(&"a condition"), "{names:?}");
    }
}
