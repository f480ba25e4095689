//! Kotlin's inline functions, which run only as copies in their callers.

use std::{fs, slice};

use firsthand_rundata::ScopeKind;
use firsthand_testkit::{Project, files, maven};

use crate::support::{JUnit, Version, due, hits, one_side, selection};

const APPLICATION: &str = "package shop
[[~// Moves all that follows.

]]inline fun fee(cents: Int): Int {
    if (cents > 100) {[[~
]]
        return 0
    }
    return 5
}

inline fun twice(cents: Int): Int = cents * [[2~3]]

class Till {
    fun total(cents: Int): Int = cents + fee(cents)
    fun doubled(cents: Int): Int = twice(cents)
}
";

const TESTS: &str = "package shop
import org.junit.Test
class FeeTest { @Test fun t() { check(fee(System.getProperty(\"user.dir\").length * 200) == 0) } }
class TotalTest { @Test fun t() { check(Till().total(10) == 15) } }
class TwiceTest { @Test fun t() { check(twice(System.getProperty(\"user.dir\").length) % 2 == 0) } }
class DoubledTest { @Test fun t() { check(Till().doubled(2) == 4) } }
";

#[test]
fn copies_of_an_inline_function_are_carried_through_moved_lines_and_run_after_an_edit() {
    let (old, new) = rayon::join(|| version(0), || version(1));

    let selection = selection(&old.classes, &new.classes, slice::from_ref(&old.run), &[]);

    assert_eq!(Vec::from_iter(due(&selection)), ["shop.DoubledTest", "shop.TwiceTest"]);
    let carried = hits(&selection.carried, |scope| scope.kind == ScopeKind::Test);
    let full = hits(slice::from_ref(&new.run), |scope| scope.kind == ScopeKind::Test);
    assert_eq!(carried.len(), 2);
    assert!(carried.values().flatten().any(|hit| hit.contains("inlined")), "{carried:#?}");
    for (test, hits) in &carried {
        assert_eq!(*hits, full[test], "{test}");
    }
}

/// The tests are compiled with the application, as each start of the compiler takes seconds.
fn version(side: usize) -> Version {
    let builder = Project::builder().libraries(maven::junit4());
    let project = builder.main("shop/Till.kt", &one_side(APPLICATION, side)).main("shop/Tests.kt", TESTS).compile();
    let tests = project.test_classes().join("shop");
    files::create_folder(&tests);
    for file in files::with_extension(&project.classes(), "class") {
        if file.to_string_lossy().ends_with("Test.class") {
            fs::rename(&file, tests.join(file.file_name().unwrap())).unwrap();
        }
    }
    Version::record(&project, JUnit::Four)
}
