//! What a worker is told to run. `Selector.java` is the other side.

use firsthand_classfile::ClassName;
use serde::Serialize;

/// Tests that are run together and count as one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Selector {
    pub starter: Starter,
    /// The class that the framework is given: the test's own, or that of a suite around it.
    pub entry: ClassName,
    pub class: ClassName,
    /// Empty for all that the class has.
    pub method: String,
    /// The JUnit Platform's unique id of what holds the tests. If it is only that of an engine, the engine is given the
    /// entry.
    pub id: String,
    /// If the build may have filtered some tests out: the keys of those that it ran. A key is a unique id, or `class#name`.
    pub members: Vec<String>,
    /// The keys of the tests whose outcome does not count, such as those that failed when they were recorded.
    pub ignored: Vec<String>,
    /// Other classes that TestNG needs in the same run.
    pub companions: Vec<String>,
    /// Whether a JUnit 3 entry's tests are as `TestSuite` constructs them, so that each can be made anew by its name.
    pub has_plain_suite: bool,
}

/// What runs a test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub enum Starter {
    /// A public static method without parameters.
    Call,
    JUnit3,
    JUnit4,
    JUnitPlatform,
    TestNg,
}

impl Selector {
    /// One method of a class, or all of them if `method` is empty.
    pub fn new(starter: Starter, class: &str, method: &str) -> Self {
        Self {
            starter,
            entry: class.into(),
            class: class.into(),
            method: method.to_owned(),
            id: String::new(),
            members: Vec::new(),
            ignored: Vec::new(),
            companions: Vec::new(),
            has_plain_suite: false,
        }
    }

    /// What tells it from the other selectors of a project, and is the same in the next recording.
    pub fn identity(&self) -> String {
        let Self { starter, entry, class, method, id, members, ignored, .. } = self;
        format!("{starter:?}\n{entry}\n{class}\n{method}\n{id}\n{}\n{}", members.len(), ignored.len())
    }
}
