//! Where the report of an affected run is not that of a full run.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::suite::json::items;

pub struct Differences {
    /// Whether any total or the number of tests does.
    pub totals_differ: bool,
    /// Each as `path:line`, with its class in both reports.
    pub lines: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place<'r> {
    path: &'r str,
    line: u64,
}

impl Differences {
    pub fn between(affected: &Value, full: &Value) -> Self {
        let affected_lines = classes_of_lines(affected);
        let full_lines = classes_of_lines(full);
        let mut lines = Vec::new();
        for place in BTreeSet::from_iter(affected_lines.keys().chain(full_lines.keys())) {
            let found = affected_lines.get(place).unwrap_or(&"absent");
            let expected = full_lines.get(place).unwrap_or(&"absent");
            if found != expected {
                lines.push(format!("{}:{} is {found}, not {expected}", place.path, place.line));
            }
        }
        let totals_differ =
            affected["totals"] != full["totals"] || affected["tests"]["count"] != full["tests"]["count"];
        Self { totals_differ, lines }
    }
}

fn classes_of_lines(report: &Value) -> BTreeMap<Place<'_>, &str> {
    let mut classes = BTreeMap::new();
    for file in items(&report["files"]) {
        let path = file["path"].as_str().unwrap_or_default();
        for (class, lines) in file["lines"].as_object().into_iter().flatten() {
            for line in items(lines).iter().filter_map(Value::as_u64) {
                classes.insert(Place { path, line }, class.as_str());
            }
        }
    }
    classes
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Differences;

    #[test]
    fn lines_that_trade_classes_are_listed_though_the_totals_agree() {
        let report = |direct, missed| json!({ "totals": 2, "files": [{ "path": "A.java", "lines": { "direct": [direct], "missed": [missed] } }] });
        let differences = Differences::between(&report(3, 4), &report(4, 3));
        assert!(!differences.totals_differ);
        assert_eq!(differences.lines, ["A.java:3 is direct, not missed", "A.java:4 is missed, not direct"]);
    }
}
