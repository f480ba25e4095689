//! What the guard has said of calls of the class under test, which tells the user why a method got no test.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Default)]
pub struct GuardNotes {
    /// What calls did that would tie a test to its machine or moment, and the names of their methods.
    pub environment_uses: BTreeMap<String, BTreeSet<String>>,
    /// By the name of a method, the first thing that the guard has refused to it. The text completes "it tried to".
    pub refusals: BTreeMap<String, String>,
}

impl GuardNotes {
    pub fn note_environment_use(&mut self, method: &str, what: String) {
        self.environment_uses.entry(what).or_default().insert(method.to_owned());
    }

    pub fn note_refusal(&mut self, method: &str, what: String) {
        self.refusals.entry(method.to_owned()).or_insert(what);
    }

    /// Keeps the uses of the environment by these methods alone. Of any other, they have cost no coverage.
    pub fn retain_environment_uses(&mut self, uncovered_methods: &BTreeSet<String>) {
        for methods in self.environment_uses.values_mut() {
            methods.retain(|method| uncovered_methods.contains(method));
        }
        self.environment_uses.retain(|_, methods| !methods.is_empty());
    }
}
