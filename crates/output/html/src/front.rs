//! The one page, with its style sheet and script.

use firsthand_mutants::Score;
use firsthand_report::{ModuleTable, Summary, Wording, escaped};
use xxhash_rust::xxh3::Xxh3;

use crate::context::Context;
use crate::files::{FILES, FRONT_PAGE, MARK, PAGE_MARK, bundles};

macro_rules! assets {
    ($($file:literal),* $(,)?) => { concat!($(include_str!(concat!("../assets/", $file)), "\n"),*) };
}

const STYLE: &str = assets![
    "css/theme.css",
    "css/frame.css",
    "css/search.css",
    "css/parts.css",
    "css/table.css",
    "css/findings.css",
    "css/overview.css",
    "css/treemap.css",
    "css/source.css",
    "css/siblings.css",
    "css/mutants.css",
    "css/states.css",
];
/// Browsers refuse modules from `file://`, so these share one scope. Only the last one does anything as it loads.
const SCRIPT: &str = assets![
    "js/dom.js",
    "js/data.js",
    "js/address.js",
    "js/visits.js",
    "js/router.js",
    "js/parts.js",
    "js/scores.js",
    "js/scope.js",
    "js/table.js",
    "js/squarify.js",
    "js/treemap.js",
    "js/highlight.js",
    "js/search/entries.js",
    "js/search/matching.js",
    "js/search/box.js",
    "js/views/overview.js",
    "js/views/findings.js",
    "js/views/code.js",
    "js/views/methods.js",
    "js/views/file.js",
    "js/views/listing.js",
    "js/views/inspector.js",
    "js/views/mutants.js",
    "js/views/mutation.js",
    "js/views/siblings.js",
    "js/views/grid.js",
    "js/views/states.js",
    "js/views/tests.js",
    "js/views/test.js",
    "js/main.js",
];
const PAGE: &str = include_str!("../assets/index.html");

pub(crate) const FILE_COUNT: usize = 3;
const FINDINGS_WITHOUT_SCRIPTS: usize = 50;

#[derive(Debug)]
pub(crate) struct File {
    /// Below the report's folder.
    pub path: String,
    pub text: String,
}

pub(crate) fn files(context: &Context<'_>, stamp: &str) -> [File; FILE_COUNT] {
    [
        File { path: format!("{FILES}/report.css"), text: format!("{MARK}{STYLE}") },
        File { path: format!("{FILES}/report.js"), text: format!("{MARK}\"use strict\";\n{SCRIPT}") },
        File { path: FRONT_PAGE.to_owned(), text: front_page(context, stamp) },
    ]
}

/// The template has its slots as `@@name@@`.
fn front_page(context: &Context<'_>, stamp: &str) -> String {
    let mut page = PAGE_MARK.to_owned();
    for (position, part) in PAGE.split("@@").enumerate() {
        if position.is_multiple_of(2) {
            page += part;
            continue;
        }
        page += &match part {
            "files" => FILES.to_owned(),
            "bundles" => bundles(context.paths.len()).to_string(),
            "stamp" => stamp.to_owned(),
            "name" => escaped(context.site.name),
            "summary" => summary(context),
            other => unreachable!("index.html has no slot {other}"),
        };
    }
    page
}

/// Differs between reports whose files do not fit together, so that neither a cache nor an open tab mixes them.
pub(crate) fn stamp(context: &Context<'_>) -> String {
    let analysis = context.analysis;
    let mut hash = Xxh3::new();
    hash.update(SCRIPT.as_bytes());
    hash.update(STYLE.as_bytes());
    for class in &analysis.classes {
        hash.update(&class.id.to_le_bytes());
    }
    for recording in analysis.traces.recordings {
        hash.update(&recording.run.started_unix_millis.to_le_bytes());
    }
    for machines in context.site.machines {
        hash.update(machines.svgs.to_string().as_bytes());
    }
    let mutation_score = context.site.mutants.map(|results| Score::of(&results.mutants));
    hash.update(format!("{:?} {mutation_score:?}", analysis.totals).as_bytes());
    format!("{:016x}", hash.digest())
}

/// For servers that forbid scripts, as Jenkins does by default.
fn summary(context: &Context<'_>) -> String {
    let summary = Summary::of(&context.site.report);
    let mut figures: Vec<_> =
        summary.reaches.iter().map(|reach| format!("{} {}", summary.counts[*reach], reach.name())).collect();
    figures.extend(summary.scores.iter().map(|score| format!("{} {}", score.name, score.percent)));
    let modules = ModuleTable::of(&context.site.report).as_ref().map(module_table).unwrap_or_default();
    let mut findings = String::new();
    for finding in context.analysis.findings.iter().take(FINDINGS_WITHOUT_SCRIPTS) {
        let Wording { subject, problem, advice, .. } = Wording::of(context.analysis, finding);
        let advice = advice.map(|advice| format!("; {advice}")).unwrap_or_default();
        findings +=
            &format!("<li><code>{}</code> {}</li>\n", escaped(&subject), escaped(&format!("{problem}{advice}")));
    }
    format!("<h1>{}</h1>\n<p>{}</p>\n{modules}<ol>\n{findings}</ol>", escaped(&summary.headline), figures.join(", "))
}

fn module_table(table: &ModuleTable) -> String {
    let mut rows = format!("<tr><th>module<th>{}\n", table.headings.join("<th>"));
    for row in &table.rows {
        rows += &format!("<tr><td>{}<td>{}\n", escaped(&row.name), table.figures(row).join("<td>"));
    }
    format!("<table>\n{rows}</table>\n")
}
