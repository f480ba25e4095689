//! `cargo xtask suggest`: how many sibling candidates of a real suite get a test, and whether the suite takes them.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::suite::json::{items, method_key};
use crate::suite::{self, Finished, Suite, real};
use crate::table::Table;

pub fn run(names: &[String]) -> Result<()> {
    let mut table =
        Table::new(&["suite", "families", "candidates whose twin is called", "with a test", "not pinned", "seconds"]);
    for name in names {
        let original = real::suite(name)?;
        measure(original.copied_to(&original.run_folder("suggest", "project")), &mut table)?;
    }
    println!("{table}");
    Ok(())
}

fn measure(mut suite: Suite, table: &mut Table) -> Result<()> {
    let name = suite.name.clone();
    let before = suite.run_folder("suggest", "before");
    let report = suite.record(&before);
    eprintln!("{name}: suggesting");
    let suggested = suite::run_command("suggest", &before, &["--apply", "--include-pinned"]);
    add_rows(table, &name, &report, &suggested);

    let classes = items(&suggested.json["files"]).iter().filter_map(|file| file["class"].as_str());
    suite.add_tests(classes.map(str::to_owned).collect());
    let after = suite.run_folder("suggest", "after");
    let left = keys(&suite.record(&after)["siblings"], |_| true);
    let failures = suite::new_failures(&before, &after);
    ensure!(failures.is_empty(), "with the new tests, these fail in {name}: {failures:?}");
    let still = &left & &keys(&suggested.json["candidates"], has_test);
    ensure!(still.is_empty(), "with the new tests, these are still candidates in {name}: {:?}", Vec::from_iter(still));
    Ok(())
}

fn add_rows(table: &mut Table, name: &str, report: &Value, suggested: &Finished) {
    let candidates = &suggested.json["candidates"];
    let proven = keys(candidates, has_test);
    let not_pinned = keys(candidates, |candidate| has_test(candidate) && candidate["test"]["kind"] != "pinned");
    for (families, vias) in [("of superclasses", &["superclass"][..]), ("all", &["superclass", "interface"])] {
        let wanted = keys(&report["siblings"], |sibling| {
            sibling["tests_to_adapt"][0]["direct"] == true && vias.iter().any(|via| sibling["via"] == *via)
        });
        let with_test = proven.intersection(&wanted).count();
        table.row([
            name.to_owned(),
            families.to_owned(),
            wanted.len().to_string(),
            format!("{with_test} ({}%)", 100 * with_test / wanted.len().max(1)),
            not_pinned.intersection(&wanted).count().to_string(),
            suggested.seconds.to_string(),
        ]);
    }
}

fn has_test(candidate: &Value) -> bool {
    candidate["test"].is_object()
}

fn keys(methods: &Value, is_wanted: impl Fn(&Value) -> bool) -> BTreeSet<String> {
    items(methods).iter().filter(|method| is_wanted(method)).map(method_key).collect()
}
