//! What every report of mutants is made from.

use firsthand_analysis::{Ratio, Reach};
use firsthand_mutants::{Mutant, MutationResult, Results, Score, Verdict, p_value};

use super::change::Change;
use crate::Report;
use crate::text::{count, number, percent};

/// The classes of lines whose mutants are compared.
pub const COMPARED: [Reach; 3] = [Reach::Direct, Reach::Indirect, Reach::Internal];

#[derive(Debug, Clone, Copy)]
pub struct Mutations<'a> {
    pub report: Report<'a>,
    pub results: &'a Results,
    /// For each of the analysis's files its lines; none if it was not found or has no mutants.
    pub sources: &'a [Vec<String>],
}

impl Mutations<'_> {
    pub fn score(&self) -> Score {
        Score::of(&self.results.mutants)
    }

    /// `the tests detect 72% of 3,400 mutants`.
    pub fn headline(&self) -> String {
        let Ratio { part, whole } = self.score().ratio();
        let changed = if self.report.analysis.narrowed { " in changed code" } else { "" };
        match percent(self.score().ratio()) {
            Some(share) => {
                format!("the tests detect {} of {}{changed} ({share})", number(part), count(whole, "mutant"))
            }
            None if self.results.mutants.is_empty() => format!("there is nothing to mutate{changed}"),
            None => "no mutant could be judged".to_owned(),
        }
    }

    /// `2,314 killed, 20 timed out, …`.
    pub fn verdicts(&self) -> String {
        let Score { killed, timed_out, survived, no_coverage, errors, refused, unjudged, pending } = self.score();
        let mut parts = Vec::new();
        for (value, name) in
            [(killed, "killed"), (timed_out, "timed out"), (survived, "survived"), (no_coverage, "no coverage")]
        {
            parts.push(format!("{} {name}", number(value)));
        }
        if errors > 0 {
            parts.push(count(errors, "error"));
        }
        for (value, name) in [(refused, "refused"), (unjudged, "unjudged"), (pending, "not run")] {
            if value > 0 {
                parts.push(format!("{} {name}", number(value)));
            }
        }
        parts.join(", ")
    }

    pub fn score_of(&self, reach: Reach) -> Score {
        self.results.score_of(reach, self.report.analysis)
    }

    pub fn p_value(&self) -> Option<f64> {
        p_value(self.score_of(Reach::Direct).ratio(), self.score_of(Reach::Indirect).ratio())
    }

    /// What the binomial test says, as a sentence without its capital.
    pub fn comparison(&self) -> Option<String> {
        let p = self.p_value()?;
        let shown = match p {
            ..1e-15 => "< 1e-15".to_owned(),
            ..0.001 => format!("= {p:.1e}"),
            _ => format!("= {p:.3}"),
        };
        let claim = if p < 0.05 { "more mutants die" } else { "nothing shows that more mutants die" };
        Some(format!("{claim} in direct than in indirect code (one-sided binomial test, p {shown})"))
    }

    fn line_of(&self, mutant: &Mutant) -> Option<&str> {
        let lines = &self.sources[self.report.analysis.file_of(mutant.method)];
        lines.get((mutant.mutation.line? as usize).checked_sub(1)?).map(String::as_str)
    }

    pub(super) fn change(&self, mutant: &Mutant) -> Change<'_> {
        Change::in_source_words(self.report.analysis, &mutant.mutation, self.line_of(mutant))
    }

    pub(super) fn with_verdicts(&self) -> impl Iterator<Item = (&Mutant, &Verdict)> {
        self.results.mutants.iter().filter_map(|MutationResult { mutant, verdict }| Some((mutant, verdict.as_ref()?)))
    }
}
