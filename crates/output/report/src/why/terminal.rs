//! The answers of `firsthand why`, in words.

use std::io::{self, Write};

use firsthand_analysis::{Counts, MethodId, Reach};
use firsthand_rundata::{Outcome, ScopeKind};

use super::answer::{CallSite, CalledMethod, CodeAnswer, CodeKind, TestAnswer, Why};
use crate::causes::{cause_advice, how_reached};
use crate::keywords::{Keyword, meaning};
use crate::phrase::some_of;
use crate::style::{BOLD, DIM, PLACE, place};
use crate::text::{count, number, printable};
use crate::wording::{advice_on, member};

const ROUTES_SHOWN: usize = 5;
const SITES_SHOWN: usize = 3;

impl Why<'_> {
    /// Always writes colours. `top` limits each list.
    pub fn write(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        for (position, answer) in self.code.iter().enumerate() {
            if position > 0 {
                writeln!(out)?;
            }
            self.write_code(answer, top, out)?;
        }
        for answer in &self.tests {
            self.write_tests(answer, top, out)?;
        }
        Ok(())
    }

    fn write_code(&self, answer: &CodeAnswer, top: usize, out: &mut impl Write) -> io::Result<()> {
        let path = printable(&self.report.paths[answer.file]);
        let line = answer.line.map(|line| format!(":{line}")).unwrap_or_default();
        writeln!(out, "{PLACE}{path}{line}{PLACE:#}  {BOLD}{}{BOLD:#}", printable(&answer.name))?;
        if let Some(reach) = answer.reach {
            self.write_reach(reach, answer.methods[0], out)?;
        }
        if answer.kind != CodeKind::Line {
            write_counts(answer.lines, "line", out)?;
        }
        write_counts(answer.branches, "branch", out)?;
        match answer.reach {
            Some(Reach::Missed) => self.write_advice(answer.methods[0], out)?,
            Some(Reach::Indirect) => self.write_cause(answer.methods[0], out)?,
            Some(_) => {}
            None => self.write_gaps(&answer.methods, top, out)?,
        }
        self.write_routes(answer, top.min(ROUTES_SHOWN), out)?;
        let direct_tests = answer.direct_tests.iter().map(|test| self.test_row(*test));
        write_list("Tests that call it directly", direct_tests, top, out)?;
        let other_tests = answer.other_tests.iter().map(|test| self.test_row(*test));
        write_list("Tests that reach it through other code", other_tests, top, out)
    }

    fn write_reach(&self, reach: Reach, method: MethodId, out: &mut impl Write) -> io::Result<()> {
        let meaning = if reach == Reach::Indirect && self.report.analysis[method].called_directly() {
            "the tests that call its method do not get this far"
        } else {
            meaning(reach)
        };
        writeln!(out, "  {BOLD}{}{BOLD:#}: {meaning}", reach.name())
    }

    fn write_cause(&self, method: MethodId, out: &mut impl Write) -> io::Result<()> {
        let analysis = self.report.analysis;
        for phrase in [how_reached(analysis, method), cause_advice(analysis, method)].into_iter().flatten() {
            writeln!(out, "  {}", printable(&phrase.to_string()))?;
        }
        Ok(())
    }

    /// Only for a method that never ran.
    fn write_advice(&self, method: MethodId, out: &mut impl Write) -> io::Result<()> {
        let analysis = self.report.analysis;
        if analysis[method].reach() != Reach::Missed {
            return Ok(());
        }
        let finding_in_class = analysis.each_finding().find(|finding| finding.methods[0].class == method.class);
        let test_of_class = finding_in_class.and_then(|finding| finding.beside);
        if let Some(advice) = advice_on(analysis, method, test_of_class) {
            writeln!(out, "  {}", printable(&advice.to_string()))?;
        }
        Ok(())
    }

    fn write_gaps(&self, methods: &[MethodId], top: usize, out: &mut impl Write) -> io::Result<()> {
        let analysis = self.report.analysis;
        let mut rows = Vec::new();
        for &id in methods {
            let reach = analysis[id].reach();
            if matches!(reach, Reach::Indirect | Reach::Missed) {
                rows.push(format!("{:8}  {}", reach.name(), printable(&member(analysis, id))));
            }
        }
        write_list("Methods that are indirect or missed", rows.into_iter(), top, out)
    }

    fn write_routes(&self, answer: &CodeAnswer, top: usize, out: &mut impl Write) -> io::Result<()> {
        let all = answer.routes.len();
        if all == 0 || top == 0 {
            return Ok(());
        }
        let extent = if top < all { format!(" ({top} of {all})") } else { String::new() };
        writeln!(out, "\n{BOLD}Most likely reached through{BOLD:#}{extent}")?;
        for route in answer.routes.iter().take(top) {
            let tests = count(self.tests_on(route), "test");
            writeln!(out, "  {BOLD}{}{BOLD:#}  in {tests}", self.method_name(route.from))?;
            let Some(via) = &route.via else {
                writeln!(out, "    {DIM}a guess: they run together, but no chain of calls links them{DIM:#}")?;
                continue;
            };
            for &method in via {
                writeln!(out, "    {DIM}-> {}{DIM:#}", self.method_name(method))?;
            }
        }
        Ok(())
    }

    fn method_name(&self, method: MethodId) -> String {
        printable(&self.report.analysis.source_name(method)).into_owned()
    }

    fn test_row(&self, number: usize) -> String {
        let test = &self.index.tests[number];
        let name = printable(&test.full_name()).into_owned();
        if test.scope.kind == ScopeKind::Test && test.scope.outcome != Outcome::Passed {
            return format!("{name} ({})", test.scope.outcome.keyword());
        }
        name
    }

    fn write_tests(&self, answer: &TestAnswer<'_>, top: usize, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{BOLD}{}{BOLD:#}  {}", printable(&answer.name), self.outcome_of(&answer.tests))?;
        let called = count(answer.calls.len(), "method");
        let reached = number(answer.reached.len());
        writeln!(out, "  calls {called} directly, and reaches {reached} more through other code")?;
        write_list("Called directly", answer.calls.iter().map(|called| self.call_row(called)), top, out)
    }

    /// `passed`, or `12 tests, 1 failed`.
    fn outcome_of(&self, tests: &[usize]) -> String {
        let mut outcomes = Vec::new();
        for test in tests.iter().map(|number| &self.index.tests[*number]) {
            // An earlier attempt that is asked for alone still shows its outcome.
            if test.counts_as_test() || (tests.len() == 1 && test.scope.kind == ScopeKind::Test) {
                outcomes.push(test.scope.outcome);
            }
        }
        if let [only] = outcomes[..] {
            return only.keyword().to_owned();
        }
        let all = count(outcomes.len(), "test");
        match outcomes.iter().filter(|outcome| **outcome == Outcome::Failed).count() {
            0 => all,
            failed => format!("{all}, {} failed", number(failed)),
        }
    }

    fn call_row(&self, called: &CalledMethod<'_>) -> String {
        let sites = some_of(called.sites.iter().map(site_name), SITES_SHOWN);
        let from = if sites.is_empty() { String::new() } else { format!("  from {}", printable(&sites)) };
        let place = place(&self.report, called.method);
        format!("{PLACE}{place}{PLACE:#}  {BOLD}{}{BOLD:#}{DIM}{from}{DIM:#}", self.method_name(called.method))
    }
}

/// `CartTest:18`.
fn site_name(site: &CallSite<'_>) -> String {
    let class = site.class.rsplit('/').next().unwrap_or(site.class);
    match site.line {
        Some(line) => format!("{class}:{line}"),
        None => class.to_owned(),
    }
}

/// `5 lines: 4 direct, 1 missed`.
fn write_counts(counts: Counts, unit: &str, out: &mut impl Write) -> io::Result<()> {
    if counts.total() == 0 {
        return Ok(());
    }
    let present = Reach::ALL.into_iter().filter(|reach| counts[*reach] > 0);
    let parts: Vec<_> = present.map(|reach| format!("{} {}", number(counts[reach]), reach.name())).collect();
    writeln!(out, "  {}: {}", count(counts.total(), unit), parts.join(", "))
}

fn write_list(
    title: &str,
    rows: impl ExactSizeIterator<Item = String>,
    top: usize,
    out: &mut impl Write,
) -> io::Result<()> {
    match rows.len() {
        0 => return Ok(()),
        all if all > top => writeln!(out, "\n{BOLD}{title}{BOLD:#} ({top} of {}; --top N shows more)", number(all))?,
        all => writeln!(out, "\n{BOLD}{title}{BOLD:#} ({})", number(all))?,
    }
    for row in rows.take(top) {
        writeln!(out, "  {row}")?;
    }
    Ok(())
}
