//! What `suggest` prints.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use firsthand_report::{Change, count};
use firsthand_suggest::{OfferKind, Suggestions};
use firsthand_testwriter::{Written, how_to_run};

use super::Options;
use super::words::{self, simple};
use crate::console;
use firsthand_analyze::Study;
use firsthand_project::paths::shown;
use firsthand_report::Sections;

const MAX_VALUE: usize = 100;

pub fn write(
    study: &Study<'_>,
    all: &Suggestions,
    written: &Written<'_>,
    options: &Options,
    out: &mut impl Write,
) -> io::Result<()> {
    if all.outcomes.is_empty() {
        return writeln!(out, "Firsthand: no untested method has a tested sibling, so there is nothing to adapt");
    }
    let offers = || all.outcomes.iter().filter_map(|outcome| outcome.test.as_ref().ok());
    let (total, pinned) = (offers().count(), offers().filter(|offer| offer.kind == OfferKind::Pinned).count());
    let mut heading =
        format!("Firsthand: proven tests for {total} of {}", count(all.outcomes.len(), "sibling candidate"));
    if pinned > 0 {
        heading += &format!("; {pinned} of them only pin{} today's behaviour", if pinned == 1 { "s" } else { "" });
    }
    let mut text = Sections::new(heading, options.top, options.json.as_deref());
    text.add(&format!("Written to {}", shown(written.folder)), files(all));
    text.add("What each test kills", kills(study, all));
    text.add("Siblings that disagree, the likeliest bugs first", disagreements(study, all));
    text.add("Refused by the guard", refusals(study, all));
    text.add("No test, because", reasons(study, all, options.top));
    text.end(if total > 0 { next_steps(all, written, options) } else { Vec::new() }, out)
}

fn files(all: &Suggestions) -> Vec<Vec<String>> {
    let covered =
        |at: usize| all.outcomes.iter().filter(|it| it.test.as_ref().is_ok_and(|offer| offer.file == at)).count();
    let mut files: Vec<_> =
        all.files.iter().enumerate().map(|(at, file)| (file.is_pinned, Reverse(covered(at)), &file.class)).collect();
    files.sort();
    let entry = |(is_pinned, Reverse(covered), class): (bool, _, &String)| {
        vec![format!("{class}  {} {}", if is_pinned { "pins" } else { "covers" }, count(covered, "method"))]
    };
    files.into_iter().map(entry).collect()
}

/// The tests that kill the most come first.
fn kills(study: &Study<'_>, all: &Suggestions) -> Vec<Vec<String>> {
    let offers = all.outcomes.iter().filter_map(|it| Some((it.method, it.test.as_ref().ok()?)));
    let mut found: Vec<_> =
        offers.filter_map(|(id, it)| Some((id, it, it.kills.as_ref().filter(|it| it.of > 0)?))).collect();
    found.sort_by_key(|(.., kills)| Reverse(kills.killed.len()));
    let entries = found.into_iter().map(|(id, offer, kills)| {
        let method = offer.method.as_ref().map(|method| format!(".{method}")).unwrap_or_default();
        let (test, target) = (simple(&all.files[offer.file].class), study.analysis.source_name(id));
        let heading = format!("{test}{method}  {} of {} in {target}", kills.killed.len(), count(kills.of, "mutant"));
        let each = kills
            .killed
            .iter()
            .map(|it| it.line.map(|line| format!("line {line} ")).unwrap_or_default() + &Change::new(it, None).words);
        let each = Vec::from_iter(each).join("; ");
        [heading].into_iter().chain((!each.is_empty()).then(|| format!("  {}", cut(&each)))).collect()
    });
    entries.collect()
}

fn disagreements(study: &Study<'_>, all: &Suggestions) -> Vec<Vec<String>> {
    let (analysis, paths) = (&study.analysis, study.paths_from_here());
    let mut found: Vec<_> = all.outcomes.iter().filter_map(|it| Some((it.method, it.disagreement.as_ref()?))).collect();
    // A class that differs in many methods does so by design.
    let in_class =
        |class: usize| all.outcomes.iter().filter(|it| it.method.class == class && it.disagreement.is_some()).count();
    found.sort_by_cached_key(|(id, it)| (Reverse(it.suspicion), in_class(id.class)));
    let entries = found.into_iter().map(|(id, it)| {
        let place = analysis[id].line().map_or_else(String::new, |line| format!(":{line}"));
        vec![
            format!("{}{place}  {}", paths[analysis.file_of(id)], analysis.source_name(id)),
            format!("  {}: expected {}, got {}", cut(&it.call), cut(&it.expected), cut(&it.actual)),
            format!("  on {}, by {}.{}", cut(&it.instance), simple(&it.test.0), it.test.1),
        ]
    });
    entries.collect()
}

fn refusals(study: &Study<'_>, all: &Suggestions) -> Vec<Vec<String>> {
    let mut entries = Vec::new();
    for outcome in &all.outcomes {
        let method = study.analysis.source_name(outcome.method);
        entries.extend(outcome.refused.first().map(|what| vec![format!("A test of {method} tried to {what}")]));
    }
    entries
}

fn reasons(study: &Study<'_>, all: &Suggestions, top: usize) -> Vec<Vec<String>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (outcome, reason) in all.outcomes.iter().filter_map(|it| Some((it, it.test.as_ref().err()?))) {
        groups.entry(words::reason(reason).1).or_default().push(study.analysis.source_name(outcome.method));
    }
    let shown = (top / 3).max(1);
    let entries = groups.into_iter().map(|(reason, methods)| {
        let more = methods.len().checked_sub(shown).filter(|more| *more > 0).map(|more| format!(" and {more} more"));
        vec![
            format!("{reason}:"),
            format!("  {}{}", methods[..shown.min(methods.len())].join(", "), more.unwrap_or_default()),
        ]
    });
    entries.collect()
}

fn next_steps(all: &Suggestions, written: &Written<'_>, options: &Options) -> Vec<String> {
    let left_out = all.files.iter().zip(&written.applied).any(|(file, applied)| file.is_pinned && applied.is_none());
    if !options.apply {
        let pinned = format!(", and {} for those that pin", console::spelling().option("include-pinned"));
        let pinned = if left_out { pinned.as_str() } else { "" };
        return vec![format!(
            "Read them, then add them to your tests with {}{pinned}.",
            console::spelling().option("apply")
        )];
    }
    let applied: Vec<_> =
        all.files.iter().zip(&written.applied).filter(|(_, path)| path.is_some()).map(|(file, _)| file).collect();
    let pinned = format!("; those that pin are left out without {}", console::spelling().option("include-pinned"));
    let pinned = if left_out { pinned.as_str() } else { "" };
    let mut lines = vec![format!("Added {} to the test sources{pinned}.", count(applied.len(), "class"))];
    lines.extend(how_to_run(&applied));
    lines
}

fn cut(text: &str) -> String {
    let text = text.split('\n').map(str::trim).collect::<Vec<_>>().join("\n").replace("\n.", ".").replace('\n', " ");
    text.char_indices().nth(MAX_VALUE).map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))
}
