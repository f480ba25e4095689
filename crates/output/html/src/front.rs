//! The one page, with its style sheet and script.

use firsthand_mutants::Score;
use firsthand_report::{Summary, Wording, escaped};
use xxhash_rust::xxh3::Xxh3;

use crate::context::Context;
use crate::files::{FILES, FRONT_PAGE, MARK, PAGE_MARK};

macro_rules! assets {
    ($($file:literal),* $(,)?) => { concat!($(include_str!(concat!("../assets/", $file)), "\n"),*) };
}

const STYLE: &str = assets![
    "css/theme.css",
    "css/frame.css",
    "css/parts.css",
    "css/table.css",
    "css/overview.css",
    "css/source.css",
    "css/siblings.css",
    "css/mutants.css",
    "css/states.css",
];
/// Browsers refuse modules from `file://`, so these share one scope. Only the last one does anything as it loads.
const SCRIPT: &str = assets![
    "js/dom.js",
    "js/data.js",
    "js/router.js",
    "js/parts.js",
    "js/table.js",
    "js/treemap.js",
    "js/highlight.js",
    "js/search.js",
    "js/views/overview.js",
    "js/views/findings.js",
    "js/views/code.js",
    "js/views/file.js",
    "js/views/listing.js",
    "js/views/inspector.js",
    "js/views/mutants.js",
    "js/views/siblings.js",
    "js/views/states.js",
    "js/views/tests.js",
    "js/views/test.js",
    "js/main.js",
];
const PAGE: &str = include_str!("../assets/index.html");

pub(crate) const FILE_COUNT: usize = 3;
const FINDINGS_WITHOUT_SCRIPTS: usize = 50;

pub(crate) fn files(context: &Context<'_>, stamp: &str) -> [(String, String); FILE_COUNT] {
    let fill = |(at, part): (usize, &str)| match part {
        _ if at.is_multiple_of(2) => part.to_owned(),
        "files" => FILES.to_owned(),
        "bundles" => crate::files::bundles(context.paths.len()).to_string(),
        "stamp" => stamp.to_owned(),
        "name" => escaped(context.site.name),
        "summary" => summary(context),
        other => unreachable!("index.html has no slot {other}"),
    };
    [
        (format!("{FILES}/report.css"), format!("{MARK}{STYLE}")),
        (format!("{FILES}/report.js"), format!("{MARK}\"use strict\";\n{SCRIPT}")),
        (FRONT_PAGE.to_owned(), PAGE_MARK.to_owned() + &String::from_iter(PAGE.split("@@").enumerate().map(fill))),
    ]
}

/// Differs between reports whose files do not fit together, so that neither a cache nor an open tab mixes them.
pub(crate) fn stamp(context: &Context<'_>) -> String {
    let (analysis, mut hash) = (context.analysis, Xxh3::new());
    hash.update(SCRIPT.as_bytes());
    hash.update(STYLE.as_bytes());
    analysis.classes.iter().for_each(|class| hash.update(&class.id.to_le_bytes()));
    analysis.traces.recordings.iter().for_each(|it| hash.update(&it.run.started_unix_millis.to_le_bytes()));
    context.site.machines.iter().for_each(|it| hash.update(it.pictures.to_string().as_bytes()));
    hash.update(
        format!("{:?} {:?}", analysis.totals, context.site.mutants.map(|it| Score::of(&it.mutants))).as_bytes(),
    );
    format!("{:016x}", hash.digest())
}

/// For servers that forbid scripts, as Jenkins does by default.
fn summary(context: &Context<'_>) -> String {
    let summary = Summary::of(&context.site.report);
    let counts = summary.reaches.iter().map(|reach| format!("{} {}", summary.counts[*reach], reach.name()));
    let findings = context.analysis.findings.iter().take(FINDINGS_WITHOUT_SCRIPTS).map(|finding| {
        let Wording { subject, problem, advice, .. } = Wording::of(context.analysis, finding);
        let advice = advice.map(|advice| format!("; {advice}")).unwrap_or_default();
        format!("<li><code>{}</code> {}</li>\n", escaped(&subject), escaped(&format!("{problem}{advice}")))
    });
    let (counts, findings) = (Vec::from_iter(counts).join(", "), String::from_iter(findings));
    format!("<h1>{}</h1>\n<p>{counts}</p>\n<ol>\n{findings}</ol>", escaped(&summary.headline))
}
