//! A class that lists the test classes to run.

use std::path::PathBuf;

use crate::syntax::{package_of, simple_name};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Suite {
    /// The binary name.
    pub class: String,
    pub file: Option<PathBuf>,
    /// Else it has a `suite()` method.
    pub is_annotated: bool,
}

impl Suite {
    /// What to add to its source so that it runs `class`.
    pub fn line_for(&self, class: &str) -> String {
        let name = if package_of(class) == package_of(&self.class) { simple_name(class) } else { class };
        if self.is_annotated { format!("{name}.class,") } else { format!("suite.addTestSuite({name}.class);") }
    }
}
