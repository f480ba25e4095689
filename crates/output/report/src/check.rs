//! What came of the rules, in words.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use firsthand_analysis::{MethodId, ScopeRef};
use firsthand_gates::{Counter, Element, Outcome, Rule, Side, Tally, Value, Violation};

use crate::terminal::{BOLD, DIM, PLACE, place, write_notes};
use crate::text::{count, number, plural, printable, some_of};
use crate::{Notice, Phrase, Report, why_unknown, wording};

#[derive(Debug)]
pub struct Check<'a> {
    pub(crate) report: Report<'a>,
    pub(crate) outcomes: &'a [Outcome<'a>],
    pub(crate) has_baseline: bool,
    /// For classes with a finding, a test of their own test class.
    homes: HashMap<usize, ScopeRef>,
}

const FAILED: Style = AnsiColor::Red.on_default().bold();
const PASSED: Style = AnsiColor::Green.on_default();
const NAMES_SHOWN: usize = 3;
/// For each element, where a rule judges many.
const FIXES_SHOWN: usize = 2;

impl<'a> Check<'a> {
    pub fn new(report: Report<'a>, outcomes: &'a [Outcome<'a>], has_baseline: bool) -> Self {
        let homes = report.analysis.findings.iter().filter_map(|it| Some((it.methods[0].class, it.beside?))).collect();
        Self { report, outcomes, has_baseline, homes }
    }

    pub fn passed(&self) -> bool {
        self.blockers().next().is_none() && self.outcomes.iter().all(Outcome::passed)
    }

    pub(crate) fn blockers(&self) -> impl Iterator<Item = &Notice> {
        self.report.notices.iter().filter(|notice| notice.blocks_rules())
    }

    /// `1 of 2 rules failed`.
    pub fn headline(&self) -> String {
        let all = count(self.outcomes.len(), "rule");
        match self.outcomes.iter().filter(|outcome| !outcome.passed()).count() {
            _ if self.blockers().next().is_some() => "no rule can pass, because the data is incomplete".to_owned(),
            0 => format!("{all} passed"),
            failed => format!("{} of {all} failed", number(failed)),
        }
    }

    /// Failures come last, where a build's log ends. None if the data is too incomplete to judge.
    pub fn in_order(&self) -> Vec<&Outcome<'a>> {
        let mut outcomes = Vec::from_iter(self.outcomes.iter().filter(|_| self.blockers().next().is_none()));
        outcomes.sort_by_key(|outcome| !outcome.passed());
        outcomes
    }

    /// Always writes colours. `top` limits the elements of a rule, and the methods to test.
    pub fn write(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        self.write_with(true, top, out)
    }

    /// For below a report, which has the notes.
    pub fn write_without_notes(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        self.write_with(false, top, out)
    }

    fn write_with(&self, notes: bool, top: usize, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{BOLD}Firsthand: {}{BOLD:#}", self.headline())?;
        if let Some(first) = self.blockers().next() {
            return writeln!(out, "  {}", printable(&first.message));
        }
        if notes {
            write_notes(&self.report, out)?;
        }
        for outcome in self.in_order() {
            let (style, word) = if outcome.passed() { (PASSED, "passed") } else { (FAILED, "FAILED") };
            let (rule, summary) = (outcome.rule.to_string(), self.summary(outcome));
            writeln!(out, "  {style}{word}{style:#}  {BOLD}{}{BOLD:#}: {}", printable(&rule), printable(&summary))?;
            self.write_violations(outcome, top, out)?;
        }
        Ok(())
    }

    /// What came of one rule, without the rule itself.
    pub fn summary(&self, outcome: &Outcome<'_>) -> String {
        let (rule, element) = (outcome.rule, element(outcome.rule.element));
        if outcome.lacks_callers {
            return "JaCoCo's data does not say who called a method; run the tests with Firsthand's agent".to_owned();
        }
        if let Some(first) = outcome.unknown.first() {
            let classes = outcome.unknown.iter().map(|class| self.report.analysis.classes[*class].name.to_string());
            let (classes, subject) = (some_of(classes, NAMES_SHOWN), subject(rule));
            if rule.counter == Counter::MutationScore {
                return format!(
                    "mutants of {classes} have not been run since they or their tests changed; run `mutate`"
                );
            }
            let cause = why_unknown(self.report.notices, &self.report.analysis.classes[*first].name);
            return format!("the {subject} of {classes} is unknown: {cause}");
        }
        let judged = count(outcome.elements, element);
        let text = match (outcome.tally, &outcome.violations[..]) {
            (Some(_), [violation]) => describe(rule, violation),
            (Some(tally), _) => measure(rule, tally),
            (None, _) if outcome.elements == 0 => "there is nothing to judge".to_owned(),
            (None, []) => format!("{judged} judged"),
            (None, broken) => format!("broken by {} of {judged}", number(broken.len())),
        };
        match outcome.forgiven {
            0 => text,
            _ if outcome.tally.is_some() => format!("{text}, but no gap is new since the baseline"),
            forgiven => format!("{text}; {} let off by the baseline", number(forgiven)),
        }
    }

    fn write_violations(&self, outcome: &Outcome<'_>, top: usize, out: &mut impl Write) -> io::Result<()> {
        let rule = outcome.rule;
        if let (Element::Bundle, [violation]) = (rule.element, &outcome.violations[..]) {
            return self.write_fixes(rule, violation, top, "    ", out);
        }
        for violation in outcome.violations.iter().take(top) {
            writeln!(out, "    {BOLD}{}{BOLD:#}: {}", printable(&violation.name), describe(rule, violation))?;
            self.write_fixes(rule, violation, FIXES_SHOWN, "      ", out)?;
        }
        match outcome.violations.len().saturating_sub(top) {
            0 => Ok(()),
            more => writeln!(out, "    {DIM}and {} more; the JSON has all{DIM:#}", number(more)),
        }
    }

    fn write_fixes(
        &self,
        rule: &Rule,
        violation: &Violation,
        top: usize,
        indent: &str,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let (Some(shortfall), [_, ..]) = (violation.shortfall, &violation.fixes[..]) else { return Ok(()) };
        let (unit, new) = (unit(rule.counter), if self.has_baseline { "new" } else { "more" });
        if rule.element == Element::Bundle {
            let goal = if rule.counter.needs_callers() { "a direct test" } else { "a test" };
            let (items, verb) =
                (count(shortfall, &format!("{new} {unit}")), if shortfall == 1 { "needs" } else { "need" });
            writeln!(out, "{indent}{items} {verb} {goal}; the fastest way:")?;
        }
        for fix in violation.fixes.iter().take(top) {
            let (place, name) = (place(&self.report, fix.method), self.report.analysis.source_name(fix.method));
            let gain =
                if unit == "method" && fix.gain == 1 { String::new() } else { format!("  {}", count(fix.gain, unit)) };
            writeln!(out, "{indent}{PLACE}{place}{PLACE:#}  {BOLD}{}{BOLD:#}{gain}", printable(&name))?;
            self.advice(fix.method)
                .iter()
                .try_for_each(|advice| writeln!(out, "{indent}  {}", printable(&advice.to_string())))?;
        }
        match violation.fixes.len().saturating_sub(top) {
            0 => Ok(()),
            more => writeln!(out, "{indent}{DIM}and {}{DIM:#}", count(more, "more method")),
        }
    }

    pub(crate) fn advice(&self, id: MethodId) -> Option<Phrase> {
        let analysis = self.report.analysis;
        let mut direct = analysis[id].visits.iter().filter(|visit| visit.is_direct());
        let caller = direct.find_map(|visit| analysis.traces.all[visit.trace()].scopes().next());
        wording::advice_on(analysis, id, self.homes.get(&id.class).copied().or(caller))
    }
}

/// `line coverage is 72.4% (42 of 58 lines), below the minimum of 80%`.
pub(crate) fn describe(rule: &Rule, violation: &Violation) -> String {
    let side = if violation.side == Side::Minimum { "below the minimum" } else { "above the maximum" };
    format!("{}, {side} of {}", measure(rule, violation.tally), violation.bound)
}

fn measure(rule: &Rule, tally: Tally) -> String {
    let (subject, (part, whole)) = (subject(rule), rule.value.of(tally));
    match rule.shown(tally) {
        None => format!("there is no {} to count", unit(rule.counter)),
        Some(share) if rule.value.is_ratio() => {
            format!("{subject} is {share} ({} of {})", number(part), count(whole, unit(rule.counter)))
        }
        Some(_) => format!("the {subject} is {}", number(part)),
    }
}

fn subject(rule: &Rule) -> String {
    let unit = unit(rule.counter);
    let plural = plural(unit);
    let (covered, missed, all) = match rule.counter {
        Counter::DirectRatio => ("direct", "indirect", "direct and indirect"),
        Counter::DirectApiCoverage => ("direct API", "not directly tested API", "API"),
        Counter::MutationScore => ("detected", "undetected", "all"),
        _ => ("covered", "missed", "all"),
    };
    match (rule.counter, rule.value) {
        (Counter::IndirectMethods, _) => "number of indirect methods".to_owned(),
        (Counter::SiblingCandidates, _) => "number of sibling candidates".to_owned(),
        (Counter::DirectRatio, Value::CoveredRatio) => "direct ratio".to_owned(),
        (Counter::DirectApiCoverage, Value::CoveredRatio) => "direct API coverage".to_owned(),
        (Counter::MutationScore, Value::CoveredRatio) => "mutation score".to_owned(),
        (counter, Value::CoveredRatio) => format!("{} coverage", counter.name().to_lowercase()),
        (_, Value::MissedRatio) => format!("share of {missed} {plural}"),
        (_, Value::CoveredCount) => format!("number of {covered} {plural}"),
        (_, Value::MissedCount) => format!("number of {missed} {plural}"),
        (_, Value::TotalCount) => format!("number of {all} {plural}"),
    }
}

fn unit(counter: Counter) -> &'static str {
    match counter {
        Counter::Instruction => "instruction",
        Counter::Line | Counter::DirectRatio | Counter::DirectApiCoverage => "line",
        Counter::Branch => "branch",
        Counter::Complexity => "complexity point",
        Counter::Method | Counter::IndirectMethods | Counter::SiblingCandidates => "method",
        Counter::Class => "class",
        Counter::MutationScore => "mutant",
    }
}

fn element(element: Element) -> &'static str {
    match element {
        Element::Bundle => "project",
        Element::Package => "package",
        Element::SourceFile => "source file",
        Element::Class => "class",
        Element::Method => "method",
    }
}
