//! Tests and containers, as a run file names them. Fields and variants are stored by position.

use firsthand_classfile::ClassName;
use serde::{Deserialize, Serialize};

/// Scopes are numbered in the order in which they start.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ScopeId(pub u32);

impl ScopeId {
    /// The fixture scope of the whole JVM: the work outside any container, such as building suites.
    pub const ROOT: Self = Self(0);
    /// The work that no one test can claim.
    pub const SHARED: Self = Self(1);
}

/// A test, or the fixture work of a container.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub id: ScopeId,
    pub parent: ScopeId,
    pub kind: ScopeKind,
    pub framework: Framework,
    /// The test class, or empty.
    pub class: ClassName,
    /// The name of the test's method, or empty.
    pub method: String,
    /// The name that the framework shows, without the class.
    pub name: String,
    /// What reruns it: a JUnit Platform unique id, TestNG's invocation number, or for a JUnit 3 suite the classes whose
    /// `suite` methods made it, innermost first and with spaces between. Empty where the class, the name and the parents
    /// say it all.
    pub selector: String,
    pub outcome: Outcome,
    pub micros: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    Test,
    /// Classified like a test, but not counted as one.
    Fixture,
    /// Never direct.
    Shared,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Framework {
    None,
    JUnit3,
    JUnit4,
    JUnitPlatform,
    TestNg,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    Failed,
    /// Started, and then gave up on an assumption.
    Aborted,
    /// Never started: disabled, or its dependencies failed.
    Skipped,
    /// Still running when the JVM ended.
    Unfinished,
}

impl Scope {
    /// Whether its name is more than that of its method or class, as that of a parameterized test is.
    pub fn has_free_name(&self) -> bool {
        self.name.trim_end_matches("()") != self.method && !self.class.ends_with(&self.name)
    }

    /// A scope with no framework and no names.
    pub fn unnamed(id: ScopeId, kind: ScopeKind) -> Self {
        Self {
            id,
            parent: ScopeId::ROOT,
            kind,
            framework: Framework::None,
            class: ClassName::default(),
            method: String::new(),
            name: String::new(),
            selector: String::new(),
            outcome: Outcome::Passed,
            micros: 0,
        }
    }
}
