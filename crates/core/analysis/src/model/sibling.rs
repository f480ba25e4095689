//! Sibling candidates, their families, and the tests to adapt for them.

use firsthand_classfile::ClassName;

use crate::{MethodId, ScopeRef};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sibling {
    pub method: MethodId,
    /// The position in [`crate::Analysis::families`].
    pub family: usize,
    /// Best first. Empty if only JaCoCo saw the twins run.
    pub tests: Vec<TestToAdapt>,
}

/// The declarations of one method in the concrete classes directly below one type.
#[derive(Debug)]
pub struct Family {
    pub supertype: ClassName,
    pub via: Via,
    /// Whether every one of those classes declares the method.
    pub complete: bool,
    /// The declarations that ran.
    pub twins: Vec<MethodId>,
    pub promise: Option<Promise>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Via {
    Superclass,
    Interface,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestToAdapt {
    pub scope: ScopeRef,
    pub twin: MethodId,
    /// Whether the test calls the twin itself.
    pub direct: bool,
    /// Whether it is named for the twin's class and method.
    pub dedicated: bool,
    /// Where the test calls the twin, if it does.
    pub call_site: Option<CallSite>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CallSite {
    pub class: ClassName,
    pub line: Option<u16>,
}

/// The paper's two promising kinds of candidate. If both hold, it is the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Promise {
    /// A test class that is named for the twin's class calls the twin.
    OwnTestClass,
    /// A test calls the twin through a variable of a supertype.
    ThroughSupertype,
}
