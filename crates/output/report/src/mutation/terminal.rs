//! What `mutate` prints.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use firsthand_mutants::{Judged, LeftOut, Mutant, Operator, Unfit, Verdict};

use super::{COMPARED, Mutations, fate, short_name};
use crate::style::{BOLD, DIM, PLACE, place, write_notes};
use crate::text::{count, number, percent, printable};

const REMOVED: Style = AnsiColor::Red.on_default();
const ADDED: Style = AnsiColor::Green.on_default();

impl Mutations<'_> {
    /// Always writes colours. Each list has at most `top` entries; `rest` says where the others are.
    pub fn write(&self, top: usize, reused: usize, rest: &str, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{BOLD}Firsthand: {}{BOLD:#}", self.headline())?;
        if !self.results.mutants.is_empty() {
            let earlier =
                if reused > 0 { format!("; {} known from earlier runs", number(reused)) } else { String::new() };
            writeln!(out, "  {}{DIM}{earlier}{DIM:#}", self.verdicts())?;
        }
        for reach in COMPARED {
            let ratio = self.score_of(reach).ratio();
            let Some(share) = percent(ratio) else { continue };
            let (name, part, whole) = (reach.name(), number(ratio.part), count(ratio.whole, "reached mutant"));
            writeln!(out, "  {name:8}  {BOLD}{share:>4}{BOLD:#}  {part} of {whole}")?;
        }
        self.comparison().iter().try_for_each(|sentence| writeln!(out, "  {sentence}"))?;
        write_notes(&self.report, out)?;

        let heading = |title: &str, all: usize, out: &mut dyn Write| match all {
            0 => Ok(()),
            _ if all <= top => writeln!(out, "\n{BOLD}{title}{BOLD:#} ({})", number(all)),
            _ => writeln!(out, "\n{BOLD}{title}{BOLD:#} ({top} of {}; {})", number(all), printable(rest)),
        };
        heading("Tests left out", self.results.left_out.len(), out)?;
        for LeftOut { test, why } in self.results.left_out.iter().take(top) {
            writeln!(out, "  {}  {}", printable(&short_name(test)), printable(&reason(why)))?;
        }
        let unjudged = Vec::from_iter(self.judged().filter(|(_, verdict)| matches!(verdict, Verdict::Unjudged { .. })));
        heading("Unjudged: no rule passes until their tests do", unjudged.len(), out)?;
        unjudged.into_iter().take(top).try_for_each(|(mutant, verdict)| self.write_mutant(mutant, verdict, out))?;
        let refused = Vec::from_iter(self.judged().filter(|(_, verdict)| matches!(verdict, Verdict::Refused { .. })));
        heading("Refused: the guard stopped these, so they count neither way", refused.len(), out)?;
        refused.into_iter().take(top).try_for_each(|(mutant, verdict)| self.write_mutant(mutant, verdict, out))?;
        let analysis = self.report.analysis;
        let mut pseudo_tested = self.results.pseudo_tested();
        pseudo_tested.sort_by_key(|(method, _)| analysis[*method].excuse.is_some());
        heading("Pseudo-tested: tests run these, yet no mutant dies", pseudo_tested.len(), out)?;
        for (method, survived) in pseudo_tested.into_iter().take(top) {
            let (place, name) = (place(&self.report, method), analysis.source_name(method));
            writeln!(
                out,
                "  {PLACE}{place}{PLACE:#}  {BOLD}{}{BOLD:#}  {}",
                printable(&name),
                count(survived, "survivor")
            )?;
        }
        let survivors = self.survivors();
        heading("Survivors", survivors.len(), out)?;
        survivors.into_iter().take(top).try_for_each(|(mutant, verdict)| self.write_mutant(mutant, verdict, out))
    }

    /// One of each method comes before its others. First come those that a test could most easily be made to notice.
    fn survivors(&self) -> Vec<(&Mutant, &Verdict)> {
        let analysis = self.report.analysis;
        let mut all = Vec::new();
        for (method, mutants) in self.results.by_method() {
            let own = mutants.iter().filter_map(|Judged { mutant, verdict }| match verdict.as_ref()? {
                verdict @ Verdict::Survived { .. } => Some((mutant, verdict)),
                _ => None,
            });
            // A moved boundary is the likeliest to change nothing at all.
            let doubt =
                |mutant: &Mutant| (mutant.mutation.operator == Operator::ConditionalsBoundary, mutant.reach(analysis));
            let mut own: Vec<_> = own.collect();
            own.sort_by_key(|(mutant, _)| doubt(mutant));
            let (is_excused, many) = (analysis[method].excuse.is_some(), std::cmp::Reverse(own.len()));
            all.extend(own.into_iter().enumerate().map(|(at, it)| ((at, is_excused, doubt(it.0), many), it)));
        }
        all.sort_by_key(|(rank, _)| *rank);
        all.into_iter().map(|(_, survivor)| survivor).collect()
    }

    fn write_mutant(&self, mutant: &Mutant, verdict: &Verdict, out: &mut impl Write) -> io::Result<()> {
        let (analysis, change) = (self.report.analysis, self.change(mutant));
        let (path, name) = (&self.report.paths[analysis.file_of(mutant.method)], analysis.source_name(mutant.method));
        let line = mutant.mutation.line.map(|line| format!(":{line}")).unwrap_or_default();
        let (path, name) = (printable(path), printable(&name));
        writeln!(out, "  {PLACE}{path}{line}{PLACE:#}  {BOLD}{name}{BOLD:#}  {}", printable(&fate(verdict)))?;
        let shown =
            |line: &str| printable(&line.trim().replace('\t', " ").chars().take(200).collect::<String>()).into_owned();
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

pub(super) fn reason(why: &Unfit) -> String {
    match why {
        Unfit::Failed => "failed when it was recorded".to_owned(),
        Unfit::Aborted => "gave up on an assumption".to_owned(),
        Unfit::FailsAgain { failure } => format!("fails without any mutant when its class runs alone: {failure}"),
        Unfit::Flaky => "is flaky: without any mutant it passes only sometimes".to_owned(),
    }
}
