//! The verdict that `check` prints.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use firsthand_gates::{Element, Fix, Outcome, Rule, Violation};

use super::outcomes::Check;
use super::wording::{describe_violation, unit};
use crate::style::{BOLD, DIM, PLACE, place, write_notes};
use crate::text::{count, number, printable};

const FAILED: Style = AnsiColor::Red.on_default().bold();
const PASSED: Style = AnsiColor::Green.on_default();
/// For each element, where a rule judges many.
const FIXES_SHOWN: usize = 2;

impl Check<'_> {
    /// Always writes colours. `top` limits the elements of a rule, and the methods to test.
    pub fn write(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        self.write_headline(out)?;
        if self.blocker().is_none() {
            write_notes(&self.report, out)?;
        }
        self.write_rules(top, out)
    }

    /// For below a report, which has the notes.
    pub fn write_without_notes(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        self.write_headline(out)?;
        self.write_rules(top, out)
    }

    fn write_headline(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{BOLD}Firsthand: {}{BOLD:#}", self.headline())?;
        if let Some(blocker) = self.blocker() {
            writeln!(out, "  {}", printable(&blocker.message))?;
        }
        Ok(())
    }

    fn write_rules(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        for outcome in self.in_order() {
            if outcome.passed() {
                write!(out, "  {PASSED}passed{PASSED:#}")?;
            } else {
                write!(out, "  {FAILED}FAILED{FAILED:#}")?;
            }
            let rule = outcome.rule.to_string();
            writeln!(out, "  {BOLD}{}{BOLD:#}: {}", printable(&rule), printable(&self.summary(outcome)))?;
            self.write_violations(outcome, top, out)?;
        }
        Ok(())
    }

    fn write_violations(&self, outcome: &Outcome<'_>, top: usize, out: &mut impl Write) -> io::Result<()> {
        let rule = outcome.rule;
        if let (Element::Bundle, [violation]) = (rule.element, &outcome.violations[..]) {
            return self.write_fixes(rule, violation, top, "    ", out);
        }
        for violation in outcome.violations.iter().take(top) {
            writeln!(
                out,
                "    {BOLD}{}{BOLD:#}: {}",
                printable(&violation.source_name),
                describe_violation(rule, violation)
            )?;
            self.write_fixes(rule, violation, FIXES_SHOWN, "      ", out)?;
        }
        if outcome.violations.len() > top {
            writeln!(out, "    {DIM}and {} more; the JSON has all{DIM:#}", number(outcome.violations.len() - top))?;
        }
        Ok(())
    }

    fn write_fixes(
        &self,
        rule: &Rule,
        violation: &Violation,
        top: usize,
        indent: &str,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let Some(shortfall) = violation.shortfall else { return Ok(()) };
        if rule.element == Element::Bundle && !violation.fixes.is_empty() {
            writeln!(out, "{indent}{}; the fastest way:", self.describe_shortfall(rule, shortfall))?;
        }
        for fix in violation.fixes.iter().take(top) {
            self.write_fix(rule, fix, indent, out)?;
        }
        if violation.fixes.len() > top {
            writeln!(out, "{indent}{DIM}and {}{DIM:#}", count(violation.fixes.len() - top, "more method"))?;
        }
        Ok(())
    }

    /// `5 more lines need a direct test`.
    fn describe_shortfall(&self, rule: &Rule, shortfall: u32) -> String {
        let adjective = if self.has_baseline { "new" } else { "more" };
        let items = count(shortfall, &format!("{adjective} {}", unit(rule.counter)));
        let verb = if shortfall == 1 { "needs" } else { "need" };
        let goal = if rule.counter.needs_callers() { "a direct test" } else { "a test" };
        format!("{items} {verb} {goal}")
    }

    fn write_fix(&self, rule: &Rule, fix: &Fix, indent: &str, out: &mut impl Write) -> io::Result<()> {
        let name = self.report.analysis.source_name(fix.method);
        write!(out, "{indent}{PLACE}{}{PLACE:#}  {BOLD}{}{BOLD:#}", place(&self.report, fix.method), printable(&name))?;
        let unit = unit(rule.counter);
        let gains_only_itself = unit == "method" && fix.gain == 1;
        if !gains_only_itself {
            write!(out, "  {}", count(fix.gain, unit))?;
        }
        writeln!(out)?;
        if let Some(advice) = self.advice(fix.method) {
            writeln!(out, "{indent}  {}", printable(&advice.to_string()))?;
        }
        Ok(())
    }
}
