//! The answers of `firsthand why`, in words.

use std::io::{self, Write};

use firsthand_analysis::{Counts, Gap, Handler, MethodId, Reach, Trigger};
use firsthand_rundata::{Outcome, ScopeKind};

use super::answer::{CalledMethod, CodeAnswer, CodeKind, TestAnswer, Why};
use super::lists::write_list;
use super::printed_names::site_name;
use crate::causes::{cause_advice, how_reached};
use crate::keywords::{Keyword, meaning};
use crate::phrase::some_of;
use crate::style::{BOLD, DIM, PLACE, place};
use crate::text::{count, number, printable};
use crate::wording::{advice_on, describe_gap, member};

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
        if self.code.iter().any(|answer| answer.kind == CodeKind::Class) {
            self.write_methods_without_code(top, out)?;
        } else {
            for (position, answer) in self.without_code.iter().enumerate() {
                if position + self.code.len() > 0 {
                    writeln!(out)?;
                }
                self.write_without_code(answer, top, out)?;
            }
        }
        for answer in &self.tests {
            self.write_tests(answer, top, out)?;
        }
        Ok(())
    }

    fn write_code(&self, answer: &CodeAnswer, top: usize, out: &mut impl Write) -> io::Result<()> {
        match answer.file {
            Some(file) => write!(out, "{}  ", self.place_in(file, answer.line))?,
            None if answer.kind == CodeKind::Package => write!(out, "package  ")?,
            None if answer.kind == CodeKind::Module => write!(out, "module  ")?,
            None => write!(out, "interface  ")?,
        }
        writeln!(out, "{BOLD}{}{BOLD:#}", printable(&answer.name))?;
        let handler = answer.reach.and_then(|_| self.report.analysis[answer.methods[0]].handler.as_ref());
        for route in handler.iter().flat_map(|handler| &handler.routes) {
            writeln!(out, "  handles {BOLD}{}{BOLD:#}", printable(route))?;
        }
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
            None => self.write_methods(answer, top, out)?,
        }
        write_list("What never ran", answer.gaps.iter().map(|gap| self.gap_row(answer, gap)), top, out)?;
        write_list("Survivors", answer.survivors.iter().map(|gap| self.gap_row(answer, gap)), top, out)?;
        self.write_routes(answer, top.min(ROUTES_SHOWN), out)?;
        let direct_tests = answer.direct_tests.iter().map(|test| self.test_row(*test));
        let action =
            handler.map_or_else(|| "call it directly".to_owned(), |handler| format!("send it {}", sent_to(handler)));
        write_list(&format!("Tests that {action}"), direct_tests, top, out)?;
        let other_tests = answer.other_tests.iter().map(|test| self.test_row(*test));
        write_list("Tests that reach it through other code", other_tests, top, out)
    }

    fn write_reach(&self, reach: Reach, method: MethodId, out: &mut impl Write) -> io::Result<()> {
        let method = &self.report.analysis[method];
        let meaning = match (reach, &method.handler) {
            (Reach::Indirect, _) if method.called_directly() => {
                "the tests that call its method do not get this far".to_owned()
            }
            (Reach::Direct, Some(handler)) => format!("a test sends it {}, or calls it", sent_to(handler)),
            (Reach::Indirect, Some(handler)) => format!("it ran, but no test is known to send it {}", sent_to(handler)),
            _ => meaning(reach).to_owned(),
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

    /// `line 18  `, and for more than one file its path.
    fn gap_row(&self, answer: &CodeAnswer, gap: &Gap) -> String {
        let place = match (answer.file, gap.line) {
            (Some(_), Some(line)) => format!("{PLACE}line {line}{PLACE:#}"),
            _ => self.place_in(self.report.analysis.file_of(gap.method), gap.line),
        };
        format!("{place}  {}", printable(&describe_gap(gap).to_string()))
    }

    fn write_methods(&self, answer: &CodeAnswer, top: usize, out: &mut impl Write) -> io::Result<()> {
        let analysis = self.report.analysis;
        let mut rows = Vec::new();
        for &id in &answer.methods {
            let reach = analysis[id].reach();
            if matches!(reach, Reach::Indirect | Reach::Missed) {
                let name = if answer.kind == CodeKind::Class { member(analysis, id) } else { analysis.source_name(id) };
                rows.push(format!("{:8}  {}", reach.name(), printable(&name)));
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
            writeln!(out, "  {}  in {tests}", self.name_and_route(route.from))?;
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
        format!("{PLACE}{place}{PLACE:#}  {}{DIM}{from}{DIM:#}", self.name_and_route(called.method))
    }
}

fn sent_to(handler: &Handler) -> &'static str {
    match handler.trigger {
        Trigger::Request => "a request",
        Trigger::Event => "an event",
        Trigger::Message | Trigger::Custom => "a message",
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
