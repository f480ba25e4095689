//! `cargo xtask suggest`: how many sibling candidates of a real suite get a test, and whether the suite takes them.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use firsthand_testkit::{Profile, files, run as capture};
use serde_json::Value;

use crate::suite::{self, Suite, real};
use crate::table::Table;

pub fn run(names: &[String]) -> Result<()> {
    let mut table =
        Table::new(&["suite", "families", "candidates whose twin is called", "with a test", "not pinned", "seconds"]);
    for name in names {
        let original = real::suite(name)?;
        let mut suite = original.copied_to(&original.run_folder("suggest", "project"));
        let before = suite.run_folder("suggest", "before");
        let report = record(&suite, &before);

        eprintln!("{name}: suggesting");
        let (start, json) = (Instant::now(), before.join("suggest.json"));
        let mut suggest = Command::new(Profile::release().cli());
        suggest.arg("suggest").arg("--data").arg(suite::data(&before)).arg("--json").arg(&json);
        eprintln!("{}", capture(suggest.args(["--apply", "--include-pinned"])).success().stdout);
        let (seconds, found) = (start.elapsed().as_secs().to_string(), files::read_json(&json));

        let offered =
            |test: &dyn Fn(&Value) -> bool| keys(&found["candidates"], &|it| it["test"].is_object() && test(it));
        let (proven, unmarked) = (offered(&|_| true), offered(&|it| it["test"]["kind"] != "pinned"));
        for (families, vias) in [("of superclasses", &["superclass"][..]), ("all", &["superclass", "interface"])] {
            let is_called =
                |it: &Value| it["tests_to_adapt"][0]["direct"] == true && vias.iter().any(|via| it["via"] == *via);
            let wanted = keys(&report["siblings"], &is_called);
            let share = |part: &BTreeSet<String>| part.intersection(&wanted).count();
            let with_test = format!("{} ({}%)", share(&proven), 100 * share(&proven) / wanted.len().max(1));
            let counts = [wanted.len().to_string(), with_test, share(&unmarked).to_string(), seconds.clone()];
            table.row([name.clone(), families.to_owned()].into_iter().chain(counts));
        }

        let classes = found["files"].as_array().into_iter().flatten().filter_map(|file| file["class"].as_str());
        suite.add_tests(classes.map(str::to_owned).collect());
        let after = suite.run_folder("suggest", "after");
        let left = keys(&record(&suite, &after)["siblings"], &|_| true);
        let new = suite::new_failures(&before, &after);
        ensure!(new.is_empty(), "with the new tests, these fail in {name}: {new:?}");
        let still: Vec<_> = left.intersection(&proven).collect();
        ensure!(still.is_empty(), "with the new tests, these are still candidates in {name}: {still:?}");
    }
    println!("{table}");
    Ok(())
}

pub fn record(suite: &Suite, folder: &Path) -> Value {
    eprintln!("{}: running the tests", suite.name);
    capture(&mut suite.jvm(&[suite.firsthand_option(folder)], folder)).success();
    capture(&mut suite.firsthand_report(folder)).success();
    files::read_json(&folder.join("report.json"))
}

fn keys(methods: &Value, test: &dyn Fn(&Value) -> bool) -> BTreeSet<String> {
    let chosen = methods.as_array().into_iter().flatten().filter(|method| test(method));
    chosen.map(|method| format!("{} {} {}", method["class"], method["name"], method["descriptor"])).collect()
}
