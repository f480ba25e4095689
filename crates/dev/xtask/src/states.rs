//! `cargo xtask states`: the machines of classes of real suites, and what they must show.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use firsthand_testkit::{Profile, files, run as capture};
use serde_json::Value;

use crate::generate::items;
use crate::suite::{self, real};
use crate::table::Table;

/// A class, and transitions that it must have: the machine's title, the state before, the method and the state after.
/// A `?` after the method asks for a nondeterministic one.
type Case = (&'static str, &'static [[&'static str; 4]]);

const QUEUE: &str = "isEmpty, isAtFullCapacity";
const SUITES: [(&str, &[Case]); 2] = [
    (
        "commons-collections",
        &[
            (
                "CircularFifoQueue",
                &[
                    [QUEUE, "isEmpty()", "add", "!isEmpty(), !isAtFullCapacity()"],
                    [QUEUE, "!isEmpty(), !isAtFullCapacity()", "add?", "isAtFullCapacity()"],
                    [QUEUE, "isAtFullCapacity()", "add", "isAtFullCapacity()"],
                ],
            ),
            (
                "LRUMap",
                &[
                    ["isEmpty", "!isEmpty()", "remove(Object)?", "isEmpty()"],
                    ["isEmpty", "!isEmpty()", "remove(Object)?", "!isEmpty()"],
                ],
            ),
            ("SingletonIterator", &[["hasNext", "!hasNext()", "next", "NoSuchElementException"]]),
            ("ArrayListIterator", &[]),
        ],
    ),
    ("joda-time", &[("MutableInterval", &[]), ("DateTimeFormatterBuilder", &[])]),
];

pub fn run() -> Result<()> {
    let mut table =
        Table::new(&["class", "tests", "calls", "best machine", "its states", "its gaps", "new tests", "seconds"]);
    for (name, cases) in SUITES {
        let suite = real::suite(name)?;
        let folder = suite.run_folder("states", "recorded");
        crate::suggest::record(&suite, &folder);
        for (class, wanted) in cases {
            let (start, json) = (Instant::now(), folder.join("states.json"));
            let mut states = Command::new(Profile::release().cli());
            states.arg("states").arg("--data").arg(suite::data(&folder)).arg("--json").arg(&json);
            eprintln!("{}", capture(states.args(["--class", &format!("*.{class}")])).success().stdout);
            let (seconds, found) = (start.elapsed().as_secs(), files::read_json(&json)["classes"][0].take());

            let changed = ["failed_again", "disturbed"].map(|key| &found["tests"][key]);
            ensure!(
                changed.iter().all(|tests| items(tests).is_empty()),
                "tests of {class} ended otherwise: {changed:?}"
            );
            for transition in *wanted {
                ensure!(has(&found, transition), "{class} lacks {transition:?}");
            }
            let best = items(&found["machines"]).first().with_context(|| format!("{class} has no machine"))?;
            ensure!(best["states_cut"] == 0, "the first machine of {class} has more than a dozen states");
            let all = items(&found["machines"]).iter().flat_map(|machine| items(&machine["transitions"]));
            let new_tests = std::collections::BTreeSet::from_iter(all.filter_map(|it| it["new_test"].as_str())).len();
            let gaps = items(&best["transitions"]).iter().filter(|it| it["count"] == 0).count();
            let counts = [items(&best["states"]).len(), gaps, new_tests, seconds as usize].map(|it| it.to_string());
            let title = best["title"].as_str().unwrap_or_default().to_owned();
            table.row(
                [class.to_string(), found["tests"]["passed"].to_string(), found["calls"].to_string(), title]
                    .into_iter()
                    .chain(counts),
            );
        }
    }
    println!("{table}");
    Ok(())
}

fn has(class: &Value, [title, from, method, to]: &[&str; 4]) -> bool {
    items(&class["machines"]).iter().filter(|machine| machine["title"] == *title).any(|machine| {
        let name = |at: &Value| &machine["states"][at.as_u64().unwrap_or(0) as usize]["name"];
        items(&machine["transitions"]).iter().any(|it| {
            let is_marked = !method.ends_with('?') || it["nondeterministic"] == true;
            name(&it["from"]) == from
                && name(&it["to"]) == to
                && it["method"] == method.trim_end_matches('?')
                && is_marked
        })
    })
}
