//! Holds an analysis against a rule.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use firsthand_analysis::{Analysis, MethodId};

use crate::baseline::NewGaps;
use crate::parts::{self, Part};
use crate::{Baseline, Bound, Counter, Element, Fix, Rule, Side, Tally, fixes};

#[derive(Debug)]
pub struct Gate<'a> {
    analysis: &'a Analysis<'a>,
    bundle: &'a str,
    new_gaps: Option<NewGaps>,
}

/// What came of one rule.
#[derive(Debug)]
pub struct Outcome<'r> {
    pub rule: &'r Rule,
    /// Whether the rule's globs select anything, changed or not.
    pub matches: bool,
    /// How many elements were judged.
    pub elements: usize,
    /// For a rule on the whole project, if it was judged.
    pub tally: Option<Tally>,
    /// The worst first.
    pub violations: Vec<Violation>,
    /// How many elements break the rule, but only by gaps that the baseline has.
    pub forgiven: usize,
    /// The classes of which the data does not say what the rule asks. Elements with one of them are not judged.
    pub unknown: BTreeSet<usize>,
    /// The rule asks who called a method, and there is only JaCoCo's data.
    pub lacks_callers: bool,
}

#[derive(Debug)]
pub struct Violation {
    /// The element's name, as JaCoCo has it.
    pub name: String,
    /// Its name for people, which differs for Kotlin.
    pub source_name: String,
    pub tally: Tally,
    pub side: Side,
    pub bound: Bound,
    /// How many more items tests must cover; `None` if tests do not help.
    pub shortfall: Option<u32>,
    /// The fewest methods whose tests would do, best first. With a baseline, only methods with a new gap.
    pub fixes: Vec<Fix>,
}

impl<'a> Gate<'a> {
    /// `bundle` is the name of the whole project.
    pub fn new(analysis: &'a Analysis<'a>, bundle: &'a str, baseline: Option<&Baseline>) -> Self {
        Self { analysis, bundle, new_gaps: baseline.map(|baseline| baseline.new_gaps(analysis)) }
    }

    pub fn judge<'r>(&self, rule: &'r Rule) -> Outcome<'r> {
        let analysis = self.analysis;
        let parts = parts::selected(analysis, rule, self.bundle);
        let mut outcome = Outcome {
            rule,
            matches: !parts.is_empty(),
            elements: 0,
            tally: None,
            violations: Vec::new(),
            forgiven: 0,
            unknown: BTreeSet::new(),
            lacks_callers: rule.counter.needs_callers() && analysis.traces.recordings.is_empty(),
        };
        for mut part in parts {
            part.methods.retain(|id| analysis[*id].reported && !analysis[*id].is_silenced());
            let unknown = part.methods.iter().filter(|id| !rule.counter.is_known_for(analysis, **id));
            let unknown: Vec<_> = unknown.map(|id| id.class).collect();
            if unknown.is_empty() && !part.methods.is_empty() && !outcome.lacks_callers {
                self.judge_part(part, &mut outcome);
            }
            outcome.unknown.extend(unknown);
        }
        outcome.violations.sort_by_key(|violation| Reverse(violation.shortfall.unwrap_or(violation.tally.total())));
        outcome
    }

    fn judge_part(&self, Part { name, source_name, mut methods }: Part, outcome: &mut Outcome<'_>) {
        let analysis = self.analysis;
        let rule = outcome.rule;
        let tally = rule.counter.tally(analysis, &methods);
        outcome.elements += 1;
        outcome.tally = (rule.element == Element::Bundle).then_some(tally);
        let Some((side, bound)) = rule.broken_by(tally) else { return };
        let mut shortfall = rule.shortfall(tally, side, bound);
        let gain = |id| {
            let new = self.new_gaps.as_ref().map_or(u32::MAX, |new_gaps| new_gaps.of(id, rule.counter));
            if new == 0 { 0 } else { new.min(rule.counter.open_in(analysis, id)) }
        };
        if let (Some(_), Some(shortfall)) = (&self.new_gaps, &mut shortfall) {
            methods.retain(|id| gain(*id) > 0);
            // Closing the new gaps is always enough.
            let new = methods.iter().map(|id| gain(*id)).sum::<u32>();
            *shortfall = (*shortfall).min(new).min(rule.counter.tally(analysis, &methods).missed);
            if *shortfall == 0 {
                outcome.forgiven += 1;
                return;
            }
        }
        let fixes = shortfall.map(|shortfall| fixes::fastest(analysis, rule.counter, &methods, &gain, shortfall));
        outcome.violations.push(Violation {
            name,
            source_name,
            tally,
            side,
            bound,
            shortfall,
            fixes: fixes.unwrap_or_default(),
        });
    }
}

impl Outcome<'_> {
    pub fn passed(&self) -> bool {
        self.violations.is_empty() && self.unknown.is_empty() && !self.lacks_callers
    }
}

/// The classes that may have run lines without a trace. No baseline can be made of them.
pub fn unknown_classes(analysis: &Analysis<'_>) -> BTreeSet<usize> {
    let unknown = |id: &MethodId| !analysis[*id].is_silenced() && !Counter::Method.is_known_for(analysis, *id);
    analysis.methods().filter(unknown).map(|id| id.class).collect()
}
