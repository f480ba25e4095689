//! The test classes of a recording, each with the reason why it must run.

use std::collections::BTreeMap;

use firsthand_classfile::ClassName;

use crate::Reason;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestClass {
    pub name: ClassName,
    /// `None` if it need not run.
    pub reason: Option<Reason>,
    /// As recorded.
    pub tests: usize,
    pub micros: u64,
}

/// By name.
pub(crate) type TestClasses = BTreeMap<ClassName, TestClass>;

/// Gives a class the reason, unless it has one.
pub(crate) fn give(classes: &mut TestClasses, name: &ClassName, reason: Reason) {
    let class = classes.entry(name.clone()).or_insert_with(|| TestClass {
        name: name.clone(),
        reason: None,
        tests: 0,
        micros: 0,
    });
    class.reason.get_or_insert(reason);
}
