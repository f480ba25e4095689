//! The outcomes of all rules, and the sentences that sum them up in every format.

use std::collections::HashMap;

use firsthand_analysis::{MethodId, ScopeRef};
use firsthand_gates::{Counter, Outcome};

use super::wording::{describe_tally, describe_violation, element_noun, subject};
use crate::notices::{Notice, why_unknown};
use crate::phrase::{Phrase, some_of};
use crate::report::Report;
use crate::text::{count, number};
use crate::wording::advice_on;

const NAMES_SHOWN: usize = 3;

#[derive(Debug)]
pub struct Check<'a> {
    pub(crate) report: Report<'a>,
    pub(crate) outcomes: &'a [Outcome<'a>],
    pub(crate) has_baseline: bool,
    /// For the classes with a finding, a test of their own test class.
    test_by_class: HashMap<usize, ScopeRef>,
}

impl<'a> Check<'a> {
    pub fn new(report: Report<'a>, outcomes: &'a [Outcome<'a>], has_baseline: bool) -> Self {
        let mut test_by_class = HashMap::new();
        for finding in &report.analysis.findings {
            if let Some(test) = finding.beside {
                test_by_class.insert(finding.methods[0].class, test);
            }
        }
        Self { report, outcomes, has_baseline, test_by_class }
    }

    pub fn passed(&self) -> bool {
        self.blocker().is_none() && self.outcomes.iter().all(Outcome::passed)
    }

    /// The first notice that says that the data is too incomplete to judge.
    pub(crate) fn blocker(&self) -> Option<&Notice> {
        self.report.notices.iter().find(|notice| notice.blocks_rules())
    }

    /// `1 of 2 rules failed`.
    pub fn headline(&self) -> String {
        if self.blocker().is_some() {
            return "no rule can pass, because the data is incomplete".to_owned();
        }
        let all = count(self.outcomes.len(), "rule");
        match self.outcomes.iter().filter(|outcome| !outcome.passed()).count() {
            0 => format!("{all} passed"),
            failed => format!("{} of {all} failed", number(failed)),
        }
    }

    /// Failures come last, where a build's log ends. None if the data is too incomplete to judge.
    pub fn in_order(&self) -> Vec<&Outcome<'a>> {
        if self.blocker().is_some() {
            return Vec::new();
        }
        let mut outcomes = Vec::from_iter(self.outcomes);
        outcomes.sort_by_key(|outcome| !outcome.passed());
        outcomes
    }

    /// What came of one rule, without the rule itself.
    pub fn summary(&self, outcome: &Outcome<'_>) -> String {
        if outcome.lacks_callers {
            return "JaCoCo's data does not say who called a method; run the tests with Firsthand's agent".to_owned();
        }
        if let Some(&first) = outcome.unknown.first() {
            return self.summary_of_unknown(outcome, first);
        }
        let rule = outcome.rule;
        let judged = count(outcome.elements, element_noun(rule.element));
        let text = match (outcome.tally, &outcome.violations[..]) {
            (Some(_), [violation]) => describe_violation(rule, violation),
            (Some(tally), _) => describe_tally(rule, tally),
            (None, _) if outcome.elements == 0 => "there is nothing to judge".to_owned(),
            (None, []) => format!("{judged} judged"),
            (None, violations) => format!("broken by {} of {judged}", number(violations.len())),
        };
        match outcome.forgiven {
            0 => text,
            _ if outcome.tally.is_some() => format!("{text}, but no gap is new since the baseline"),
            forgiven => format!("{text}; {} let off by the baseline", number(forgiven)),
        }
    }

    fn summary_of_unknown(&self, outcome: &Outcome<'_>, first_class: usize) -> String {
        let classes = &self.report.analysis.classes;
        let names =
            some_of(outcome.unknown.iter().map(|class| self.report.analysis.qualified_name(*class)), NAMES_SHOWN);
        if outcome.rule.counter == Counter::MutationScore {
            return format!("mutants of {names} have not been run since they or their tests changed; run `mutate`");
        }
        let cause = why_unknown(self.report.notices, &classes[first_class].name);
        format!("the {} of {names} is unknown: {cause}", subject(outcome.rule))
    }

    /// Where to start on a method that would help a rule to pass.
    pub fn advice(&self, id: MethodId) -> Option<Phrase> {
        let analysis = self.report.analysis;
        let mut direct_visits = analysis[id].visits.iter().filter(|visit| visit.is_direct());
        let caller = direct_visits.find_map(|visit| analysis.traces.all[visit.trace()].scopes().next());
        advice_on(analysis, id, self.test_by_class.get(&id.class).copied().or(caller))
    }
}
