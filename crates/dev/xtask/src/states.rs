//! `cargo xtask states`: the machines of classes of real suites, and what they must show.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::suite::json::items;
use crate::suite::{self, real};
use crate::table::Table;

/// A class, and transitions that it must have.
struct Case {
    class: &'static str,
    transitions: &'static [Transition],
}

#[derive(Debug)]
struct Transition {
    /// Its title.
    machine: &'static str,
    from: &'static str,
    /// A `?` after it asks for a nondeterministic transition.
    method: &'static str,
    to: &'static str,
}

const QUEUE: &str = "isEmpty, isAtFullCapacity";
const PARTLY_FULL: &str = "!isEmpty(), !isAtFullCapacity()";
const FULL: &str = "isAtFullCapacity()";

const COLLECTIONS: &[Case] = &[
    Case {
        class: "CircularFifoQueue",
        transitions: &[
            Transition { machine: QUEUE, from: "isEmpty()", method: "add", to: PARTLY_FULL },
            Transition { machine: QUEUE, from: PARTLY_FULL, method: "add?", to: FULL },
            Transition { machine: QUEUE, from: FULL, method: "add", to: FULL },
        ],
    },
    Case {
        class: "LRUMap",
        transitions: &[
            Transition { machine: "isEmpty", from: "!isEmpty()", method: "remove(Object)?", to: "isEmpty()" },
            Transition { machine: "isEmpty", from: "!isEmpty()", method: "remove(Object)?", to: "!isEmpty()" },
        ],
    },
    Case {
        class: "SingletonIterator",
        transitions: &[Transition {
            machine: "hasNext",
            from: "!hasNext()",
            method: "next",
            to: "NoSuchElementException",
        }],
    },
    Case { class: "ArrayListIterator", transitions: &[] },
];
const JODA_TIME: &[Case] = &[
    Case { class: "MutableInterval", transitions: &[] },
    Case { class: "DateTimeFormatterBuilder", transitions: &[] },
];

pub fn run() -> Result<()> {
    let mut table =
        Table::new(&["class", "tests", "calls", "best machine", "its states", "its gaps", "new tests", "seconds"]);
    for (name, cases) in [("commons-collections", COLLECTIONS), ("joda-time", JODA_TIME)] {
        let suite = real::suite(name)?;
        let folder = suite.run_folder("states", "recorded");
        suite.record(&folder);
        for case in cases {
            let drawn = suite::run_command("states", &folder, &["--class", &format!("*.{}", case.class)]);
            let found = &drawn.json["classes"][0];
            case.check(found)?;
            table.row(row(case.class, found, drawn.seconds));
        }
    }
    println!("{table}");
    Ok(())
}

impl Case {
    fn check(&self, found: &Value) -> Result<()> {
        let class = self.class;
        let changed = ["failed_again", "disturbed"].map(|key| &found["tests"][key]);
        ensure!(changed.iter().all(|tests| items(tests).is_empty()), "tests of {class} ended otherwise: {changed:?}");
        let machines = items(&found["machines"]);
        for transition in self.transitions {
            ensure!(machines.iter().any(|machine| transition.is_in(machine)), "{class} lacks {transition:?}");
        }
        let best = machines.first().with_context(|| format!("{class} has no machine"))?;
        ensure!(best["states_cut"] == 0, "the first machine of {class} has more than a dozen states");
        Ok(())
    }
}

impl Transition {
    fn is_in(&self, machine: &Value) -> bool {
        let state = |position: &Value| &machine["states"][position.as_u64().unwrap_or(0) as usize]["name"];
        let matches = |transition: &Value| {
            state(&transition["from"]) == self.from
                && state(&transition["to"]) == self.to
                && transition["method"] == self.method.trim_end_matches('?')
                && (!self.method.ends_with('?') || transition["nondeterministic"] == true)
        };
        machine["title"] == self.machine && items(&machine["transitions"]).iter().any(matches)
    }
}

fn row(class: &str, found: &Value, seconds: u64) -> [String; 8] {
    let best = &found["machines"][0];
    let gaps = items(&best["transitions"]).iter().filter(|transition| transition["count"] == 0).count();
    let transitions = items(&found["machines"]).iter().flat_map(|machine| items(&machine["transitions"]));
    let new_tests: BTreeSet<&str> = transitions.filter_map(|transition| transition["new_test"].as_str()).collect();
    [
        class.to_owned(),
        found["tests"]["passed"].to_string(),
        found["calls"].to_string(),
        best["title"].as_str().unwrap_or_default().to_owned(),
        items(&best["states"]).len().to_string(),
        gaps.to_string(),
        new_tests.len().to_string(),
        seconds.to_string(),
    ]
}
