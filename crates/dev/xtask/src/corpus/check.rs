//! One comparison with an oracle.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug)]
pub struct Check {
    pub what: &'static str,
    pub compared: usize,
    pub differences: Vec<String>,
    /// The share of `compared` that may differ.
    pub tolerance: f64,
}

impl Check {
    /// Compares over the keys of both sides, so that what only one of them has is a difference.
    pub fn equal(what: &'static str, expected: &BTreeMap<String, String>, ours: &BTreeMap<String, String>) -> Check {
        let keys: BTreeSet<_> = expected.keys().chain(ours.keys()).collect();
        let difference = |key: &&String| {
            let [expected, ours] = [expected, ours].map(|side| side.get(*key).map_or("nothing", String::as_str));
            (expected != ours).then(|| format!("{key}: expected {expected}, found {ours}"))
        };
        Check { what, compared: keys.len(), differences: keys.iter().filter_map(difference).collect(), tolerance: 0.0 }
    }

    /// Comparing nothing proves nothing.
    pub fn passes(&self) -> bool {
        self.compared > 0 && self.differences.len() as f64 <= self.tolerance * self.compared as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map(entries: &[(&str, &str)]) -> BTreeMap<String, String> {
        entries.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
    }

    #[test]
    fn a_missing_extra_or_changed_entry_fails_and_so_does_an_empty_comparison() {
        let passes = |expected, ours| Check::equal("", &map(expected), &map(ours)).passes();
        assert!(passes(&[("a", "1")], &[("a", "1")]));
        assert!(!passes(&[("a", "1")], &[("a", "2")]));
        assert!(!passes(&[("a", "1"), ("b", "1")], &[("a", "1")]));
        assert!(!passes(&[("a", "1")], &[("a", "1"), ("b", "1")]));
        assert!(!passes(&[], &[]));
    }
}
