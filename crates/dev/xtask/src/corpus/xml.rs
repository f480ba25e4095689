//! Reads JaCoCo's XML report into maps that can be compared.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use firsthand_testkit::files;
use roxmltree::{Document, Node, ParsingOptions};

#[derive(Debug, Default)]
pub struct Report {
    /// Every counter and every line, by where it stands.
    pub counters: BTreeMap<String, String>,
    /// By `a.b.C$D.name(descriptor)`.
    pub methods: BTreeMap<String, Totals>,
    /// As `a/b/C.java:12`.
    pub covered_lines: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    pub lines: u64,
    pub branches: u64,
}

pub fn read(file: &Path) -> Result<Report> {
    let text = files::read(file);
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document =
        Document::parse_with_options(&text, options).with_context(|| format!("cannot parse {}", file.display()))?;
    let mut report = Report::default();
    for node in document.descendants() {
        let get = |name| attribute(node, name);
        match node.tag_name().name() {
            "counter" => {
                let value = format!("{} missed, {} covered", get("missed"), get("covered"));
                report.counters.insert(format!("{} {}", place(node), get("type")), value);
            }
            "line" => {
                let line = format!("{}:{}", place(node), get("nr"));
                if get("ci") != "0" {
                    report.covered_lines.push(line.clone());
                }
                report
                    .counters
                    .insert(line, ["mi", "ci", "mb", "cb"].map(|name| format!("{name}={}", get(name))).join(" "));
            }
            "method" => {
                let class = node.parent().map_or("", |class| attribute(class, "name")).replace('/', ".");
                let name = format!("{class}.{}{}", get("name"), get("desc"));
                report.methods.insert(name, Totals { lines: total(node, "LINE")?, branches: total(node, "BRANCH")? });
            }
            _ => {}
        }
    }
    Ok(report)
}

/// The names of the elements around `node`, but for the report's own, which is free text.
fn place(node: Node) -> String {
    let around = node.ancestors().skip(1).filter(|node| node.is_element() && !node.has_tag_name("report"));
    let mut names: Vec<_> = around.map(|node| [attribute(node, "name"), attribute(node, "desc")].concat()).collect();
    names.reverse();
    names.join("/")
}

fn total(method: Node, kind: &str) -> Result<u64> {
    let Some(counter) = method.children().find(|counter| counter.attribute("type") == Some(kind)) else { return Ok(0) };
    Ok(attribute(counter, "missed").parse::<u64>()? + attribute(counter, "covered").parse::<u64>()?)
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    node.attribute(name).unwrap_or_default()
}
