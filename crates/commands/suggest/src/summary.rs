//! What `suggest` prints.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use firsthand_analysis::MethodId;
use firsthand_load::Analysed;
use firsthand_mutate::Kills;
use firsthand_project::paths::shown;
use firsthand_report::{OptionSpelling, Sections, count};
use firsthand_testwriter::{Written, how_to_run};

use crate::options::Options;
use crate::outcome::{Offer, OfferKind, Suggestions};

/// Longer source or values are cut.
const MAX_VALUE: usize = 100;

#[derive(Debug)]
pub struct Summary<'a> {
    pub suggestions: &'a Suggestions,
    pub written: &'a Written<'a>,
    pub analysed: &'a Analysed<'a>,
    pub options: &'a Options,
    /// The file of `--json`, which has what a list leaves out.
    pub json: Option<&'a Path>,
    pub spelling: &'a OptionSpelling,
}

/// The lines of one entry of a list.
type Entry = Vec<String>;

impl Summary<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.suggestions.outcomes.is_empty() {
            return writeln!(out, "Firsthand: no untested method has a tested sibling, so there is nothing to adapt");
        }
        let mut text = Sections::new(self.heading(), self.options.top, self.json);
        text.add(&format!("Written to {}", shown(self.written.folder)), self.files());
        text.add("What each test kills", self.kills());
        text.add("Siblings that disagree, the likeliest bugs first", self.disagreements());
        text.add("Refused by the guard", self.refusals());
        text.add("No test, because", self.reasons());
        text.end(self.next_steps(), out)
    }

    fn heading(&self) -> String {
        let proven = self.suggestions.offers().count();
        let candidates = count(self.suggestions.outcomes.len(), "sibling candidate");
        let heading = format!("Firsthand: proven tests for {proven} of {candidates}");
        match self.suggestions.offers().filter(|offer| offer.kind == OfferKind::Pinned).count() {
            0 => heading,
            1 => format!("{heading}; 1 of them only pins today's behaviour"),
            pinned => format!("{heading}; {pinned} of them only pin today's behaviour"),
        }
    }

    fn files(&self) -> Vec<Entry> {
        let mut files = Vec::new();
        for (position, file) in self.suggestions.files.iter().enumerate() {
            let methods = self.suggestions.offers().filter(|offer| offer.file == position).count();
            files.push((file, methods));
        }
        files.sort_by_key(|&(file, methods)| (file.is_pinned, Reverse(methods), &file.class));
        let entries = files.into_iter().map(|(file, methods)| {
            let verb = if file.is_pinned { "pins" } else { "covers" };
            vec![format!("{}  {verb} {}", file.class, count(methods, "method"))]
        });
        entries.collect()
    }

    /// The tests that kill the most come first.
    fn kills(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for outcome in &self.suggestions.outcomes {
            if let Ok(offer) = &outcome.test
                && let Some(kills) = &offer.kills
                && kills.of > 0
            {
                entries.push((kills.killed.len(), self.kills_of(outcome.method, offer, kills)));
            }
        }
        entries.sort_by_key(|(killed, _)| Reverse(*killed));
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    fn kills_of(&self, method: MethodId, offer: &Offer, kills: &Kills) -> Entry {
        let class = &self.suggestions.files[offer.file].class;
        let mut test = class.without_package().to_owned();
        if let Some(name) = &offer.test_method {
            test += &format!(".{name}");
        }
        let method = self.analysed.analysis.source_name(method);
        let mut lines = vec![format!("{test}  {} of {} in {method}", kills.killed.len(), count(kills.of, "mutant"))];
        let mut changes = Vec::new();
        for mutation in &kills.killed {
            let line = mutation.line.map(|line| format!("line {line} ")).unwrap_or_default();
            changes.push(line + &mutation.description());
        }
        if !changes.is_empty() {
            lines.push(format!("  {}", shortened(&changes.join("; "))));
        }
        lines
    }

    fn disagreements(&self) -> Vec<Entry> {
        let analysis = &self.analysed.analysis;
        let mut found = Vec::new();
        let mut count_in_class = BTreeMap::<usize, usize>::new();
        for outcome in &self.suggestions.outcomes {
            if let Some(disagreement) = &outcome.disagreement {
                found.push((outcome.method, disagreement));
                *count_in_class.entry(outcome.method.class).or_default() += 1;
            }
        }
        // A class that differs in many methods does so by design.
        found.sort_by_key(|(method, disagreement)| (Reverse(disagreement.suspicion), count_in_class[&method.class]));

        let paths = self.analysed.paths_from_here();
        let mut entries = Vec::new();
        for (method, disagreement) in found {
            let line = analysis[method].line().map(|line| format!(":{line}")).unwrap_or_default();
            let call = shortened(&disagreement.call);
            let test = format!("{}.{}", disagreement.test.class.without_package(), disagreement.test.method);
            entries.push(vec![
                format!("{}{line}  {}", paths[analysis.file_of(method)], analysis.source_name(method)),
                format!(
                    "  {call}: expected {}, got {}",
                    shortened(&disagreement.expected),
                    shortened(&disagreement.actual)
                ),
                format!("  on {}, by {test}", shortened(&disagreement.instance)),
            ]);
        }
        entries
    }

    fn refusals(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for outcome in &self.suggestions.outcomes {
            if let Some(what) = outcome.refused.first() {
                let method = self.analysed.analysis.source_name(outcome.method);
                entries.push(vec![format!("A test of {method} tried to {what}")]);
            }
        }
        entries
    }

    fn reasons(&self) -> Vec<Entry> {
        let mut by_message = BTreeMap::<&str, Vec<String>>::new();
        for outcome in &self.suggestions.outcomes {
            if let Err(reason) = &outcome.test {
                by_message
                    .entry(reason.message())
                    .or_default()
                    .push(self.analysed.analysis.source_name(outcome.method));
            }
        }
        let mut entries = Vec::new();
        for (message, methods) in by_message {
            // The names share one line, which holds far fewer than a list of `top` lines.
            let named = (self.options.top / 3).max(1).min(methods.len());
            let mut names = methods[..named].join(", ");
            if named < methods.len() {
                names += &format!(" and {} more", methods.len() - named);
            }
            entries.push(vec![format!("{message}:"), format!("  {names}")]);
        }
        entries
    }

    fn next_steps(&self) -> Vec<String> {
        if self.suggestions.offers().next().is_none() {
            return Vec::new();
        }
        // Without --apply no file has a path, and `leaves_pinned_out` then says whether any pins.
        let mut applied = Vec::new();
        let mut leaves_pinned_out = false;
        for (file, path) in self.suggestions.files.iter().zip(&self.written.applied) {
            match path {
                Some(_) => applied.push(file),
                None => leaves_pinned_out |= file.is_pinned,
            }
        }
        let include_pinned = self.spelling.option("include-pinned");
        if !self.options.apply {
            let mut advice = format!("Read them, then add them to your tests with {}", self.spelling.option("apply"));
            if leaves_pinned_out {
                advice += &format!(", and {include_pinned} for those that pin");
            }
            return vec![advice + "."];
        }
        let mut added = format!("Added {} to the test sources", count(applied.len(), "class"));
        if leaves_pinned_out {
            added += &format!("; those that pin are left out without {include_pinned}");
        }
        [vec![added + "."], how_to_run(&applied)].concat()
    }
}

/// On one line, and cut to a length.
fn shortened(text: &str) -> String {
    let lines: Vec<&str> = text.split('\n').map(str::trim).collect();
    let text = lines.join("\n").replace("\n.", ".").replace('\n', " ");
    match text.char_indices().nth(MAX_VALUE) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
