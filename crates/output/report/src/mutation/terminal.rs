//! What `mutate` prints.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use firsthand_mutants::{LeftOut, Mutant, PseudoTested, Verdict};

use super::mutations::{COMPARED, Mutations};
use super::words::{fate, short_name, why_left_out};
use crate::style::{BOLD, DIM, PLACE, place, write_notes};
use crate::text::{count, number, percent, printable};

const REMOVED: Style = AnsiColor::Red.on_default();
const ADDED: Style = AnsiColor::Green.on_default();
const MAX_SHOWN_CHARACTERS: usize = 200;

impl Mutations<'_> {
    /// Always writes colours. Each list has at most `top` entries; `rest` says where the others are.
    pub fn write(&self, top: usize, reused: usize, rest: &str, out: &mut impl Write) -> io::Result<()> {
        self.write_scores(reused, out)?;
        write_notes(&self.report, out)?;

        let cut = ListLength { top, rest };
        for LeftOut { test, reason } in cut.start_list("Tests left out", &self.results.left_out, out)? {
            writeln!(out, "  {}  {}", printable(&short_name(test)), printable(&why_left_out(reason)))?;
        }
        let mut unjudged: Vec<_> =
            self.with_verdicts().filter(|(_, verdict)| matches!(verdict, Verdict::Unjudged { .. })).collect();
        let analysis = self.report.analysis;
        unjudged.sort_by(|(left, _), (right, _)| right.value(analysis).total_cmp(&left.value(analysis)));
        for (mutant, verdict) in cut.start_list("Unjudged: no rule passes while there is one", &unjudged, out)? {
            self.write_mutant(mutant, verdict, out)?;
        }
        let refused: Vec<_> =
            self.with_verdicts().filter(|(_, verdict)| matches!(verdict, Verdict::Refused { .. })).collect();
        for (mutant, verdict) in
            cut.start_list("Refused: the guard stopped these, so they count neither way", &refused, out)?
        {
            self.write_mutant(mutant, verdict, out)?;
        }
        let mut pseudo_tested = self.results.pseudo_tested();
        pseudo_tested.sort_by_key(|found| self.report.analysis[found.method].excuse.is_some());
        for found in cut.start_list("Pseudo-tested: tests run these, yet no mutant dies", &pseudo_tested, out)? {
            self.write_pseudo_tested(*found, out)?;
        }
        for (mutant, verdict) in cut.start_list("Survivors", &self.survivors(), out)? {
            self.write_mutant(mutant, verdict, out)?;
        }
        Ok(())
    }

    fn write_scores(&self, reused: usize, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{BOLD}Firsthand: {}{BOLD:#}", self.headline())?;
        if !self.results.mutants.is_empty() {
            let earlier =
                if reused > 0 { format!("; {} known from earlier runs", number(reused)) } else { String::new() };
            writeln!(out, "  {}{DIM}{earlier}{DIM:#}", self.verdicts())?;
        }
        if let Some(end) = self.results.early_end {
            writeln!(
                out,
                "  {BOLD}{}, so the score is not final; the next run goes on from here{BOLD:#}",
                end.words()
            )?;
        }
        for reach in COMPARED {
            let ratio = self.score_of(reach).ratio();
            let Some(share) = percent(ratio) else { continue };
            let reached = count(ratio.whole, "reached mutant");
            writeln!(out, "  {:8}  {BOLD}{share:>4}{BOLD:#}  {} of {reached}", reach.name(), number(ratio.part))?;
        }
        if let Some(sentence) = self.comparison() {
            writeln!(out, "  {sentence}")?;
        }
        Ok(())
    }

    /// The most harmful first.
    fn survivors(&self) -> Vec<(&Mutant, &Verdict)> {
        let survivors = self.results.survivors_by_harm(self.report.analysis).into_iter();
        let results = survivors.map(|survivor| &self.results.mutants[survivor.position]);
        results.filter_map(|result| Some((&result.mutant, result.verdict.as_ref()?))).collect()
    }

    fn write_pseudo_tested(&self, found: PseudoTested, out: &mut impl Write) -> io::Result<()> {
        let place = place(&self.report, found.method);
        let name = self.report.analysis.source_name(found.method);
        let survivors = count(found.survived, "survivor");
        writeln!(out, "  {PLACE}{place}{PLACE:#}  {BOLD}{}{BOLD:#}  {survivors}", printable(&name))
    }

    fn write_mutant(&self, mutant: &Mutant, verdict: &Verdict, out: &mut impl Write) -> io::Result<()> {
        let analysis = self.report.analysis;
        let path = printable(&self.report.paths[analysis.file_of(mutant.method)]);
        let line = mutant.mutation.line.map(|line| format!(":{line}")).unwrap_or_default();
        let name = analysis.source_name(mutant.method);
        writeln!(
            out,
            "  {PLACE}{path}{line}{PLACE:#}  {BOLD}{}{BOLD:#}  {}",
            printable(&name),
            printable(&fate(verdict))
        )?;
        let change = self.change(mutant);
        match (change.line, change.after()) {
            (Some(before), Some(after)) => {
                writeln!(out, "    {REMOVED}- {}{REMOVED:#}", shown(before))?;
                if after.trim().is_empty() { Ok(()) } else { writeln!(out, "    {ADDED}+ {}{ADDED:#}", shown(&after)) }
            }
            (Some(line), None) => writeln!(out, "      {}\n    {}", shown(line), printable(&change.words)),
            (None, _) => writeln!(out, "    {}", printable(&change.words)),
        }
    }
}

struct ListLength<'r> {
    top: usize,
    /// Where the other entries are.
    rest: &'r str,
}

impl ListLength<'_> {
    /// Writes the heading, unless the list is empty. Gives the entries to show.
    fn start_list<'e, T>(&self, title: &str, entries: &'e [T], out: &mut impl Write) -> io::Result<&'e [T]> {
        let Self { top, rest } = *self;
        if entries.len() > top {
            writeln!(out, "\n{BOLD}{title}{BOLD:#} ({top} of {}; {})", number(entries.len()), printable(rest))?;
            return Ok(&entries[..top]);
        }
        if !entries.is_empty() {
            writeln!(out, "\n{BOLD}{title}{BOLD:#} ({})", number(entries.len()))?;
        }
        Ok(entries)
    }
}

fn shown(line: &str) -> String {
    let start: String = line.trim().replace('\t', " ").chars().take(MAX_SHOWN_CHARACTERS).collect();
    printable(&start).into_owned()
}
