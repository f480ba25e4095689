//! `cargo xtask bench scale`: a large generated project against a tenth of it.

use anyhow::Result;

use super::measure::HEADINGS;
use super::subject::{self, Agent};
use super::targets::{Targets, ratio};
use crate::suite::generated;
use crate::table::Table;

const CLASSES: usize = 20_000;
const FACTOR: usize = 10;

pub fn measure(heap: Option<&str>, rounds: usize, targets: &mut Targets) -> Result<()> {
    let headings = ["classes", "tests", "no agent, s", "Firsthand, s", "added per test, µs", "data, MB"];
    let report_headings = HEADINGS.map(|heading| format!("report: {heading}"));
    let mut table = Table::new(&[&headings[..], &report_headings.each_ref().map(String::as_str)].concat());
    let mut measure = |classes: usize| -> Result<_> {
        let suite = generated::large(classes).with_heap(heap);
        let measured = subject::measure(&suite, &[Agent::None, Agent::Firsthand], rounds)?;
        let cells = [
            classes.to_string(),
            measured.tests.to_string(),
            measured.plain.wall.summary(2),
            measured.firsthand.wall.summary(2),
            format!("{:.1}", measured.added(&measured.firsthand) * 1e6 / measured.tests as f64),
            format!("{:.1}", measured.data),
        ];
        table.row(cells.into_iter().chain(measured.firsthand_report.cells()));
        Ok(measured)
    };
    let small = measure(CLASSES / FACTOR)?;
    let large = measure(CLASSES)?;
    println!("The time added per test is an upper bound on a test boundary: it includes rewriting the classes.\n");
    println!("{table}");

    let name = &large.name;
    let linear = FACTOR as f64;
    targets.add("peak memory of the report, MB", name, large.firsthand_report.memory.median(), 1000.0, None);
    let growth = ratio(large.firsthand_report.wall.median(), small.firsthand_report.wall.median());
    targets.add("report time ÷ that of a tenth", name, growth, linear, None);
    let growth = ratio(large.added(&large.firsthand), small.added(&small.firsthand));
    targets.add("time we add ÷ that in a tenth", name, growth, linear, None);
    Ok(())
}
