//! A class that lists the test classes to run.

use std::path::PathBuf;

use firsthand_classfile::ClassName;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Suite {
    pub class: ClassName,
    pub file: Option<PathBuf>,
    /// Else it has a `suite()` method.
    pub is_annotated: bool,
}

impl Suite {
    /// What to add to its source so that it runs `class`.
    pub fn line_for(&self, class: &str) -> String {
        let class = ClassName::from(class);
        let name = if class.package() == self.class.package() { class.simple_name() } else { &class };
        if self.is_annotated { format!("{name}.class,") } else { format!("suite.addTestSuite({name}.class);") }
    }
}
