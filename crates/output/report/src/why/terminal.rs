//! The answers of `firsthand why`, in words.

use std::io::{self, Write};

use firsthand_analysis::{Counts, Reach};
use firsthand_rundata::{Outcome, ScopeKind};

use super::{CodeAnswer, TestAnswer, Why};
use crate::terminal::{BOLD, DIM, PLACE, place};
use crate::text::{count, number, printable, some_of};
use crate::{Keyword, advice_on, meaning, member};

const ROUTES_SHOWN: usize = 5;
const SITES_SHOWN: usize = 3;

impl Why<'_> {
    /// Always writes colours. `top` limits each list.
    pub fn write(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        for (at, answer) in self.code.iter().enumerate() {
            out.write_all(if at == 0 { b"" } else { b"\n" })?;
            self.write_code(answer, top, out)?;
        }
        self.tests.iter().try_for_each(|answer| self.write_tests(answer, top, out))
    }

    fn write_code(&self, answer: &CodeAnswer, top: usize, out: &mut impl Write) -> io::Result<()> {
        let (analysis, path) = (self.report.analysis, printable(&self.report.paths[answer.file]));
        let line = answer.line.map(|line| format!(":{line}")).unwrap_or_default();
        writeln!(out, "{PLACE}{path}{line}{PLACE:#}  {BOLD}{}{BOLD:#}", printable(&answer.name))?;
        if let Some(reach) = answer.reach {
            let others_call = reach == Reach::Indirect && analysis[answer.methods[0]].called_directly();
            let meaning =
                if others_call { "the tests that call its method do not get this far" } else { meaning(reach) };
            writeln!(out, "  {BOLD}{}{BOLD:#}: {meaning}", reach.name())?;
        }
        let lines = Some((answer.lines, "line")).filter(|_| answer.kind != "line");
        for (counts, unit) in lines.into_iter().chain([(answer.branches, "branch")]).filter(|it| it.0.total() > 0) {
            writeln!(out, "  {}: {}", count(counts.total(), unit), split(counts))?;
        }
        let id = answer.methods[0];
        if answer.reach == Some(Reach::Missed) && analysis[id].reach() == Reach::Missed {
            let beside = analysis.each_finding().find(|it| it.methods[0].class == id.class).and_then(|it| it.beside);
            advice_on(analysis, id, beside)
                .iter()
                .try_for_each(|it| writeln!(out, "  {}", printable(&it.to_string())))?;
        }
        if answer.reach.is_none() {
            let open: Vec<_> = answer
                .methods
                .iter()
                .filter(|id| matches!(analysis[**id].reach(), Reach::Indirect | Reach::Missed))
                .collect();
            let row = |id: &&_| format!("{:8}  {}", analysis[**id].reach().name(), printable(&member(analysis, **id)));
            list("Methods that are indirect or missed", open.iter().map(row), top, out)?;
        }
        self.write_routes(answer, top.min(ROUTES_SHOWN), out)?;
        list("Tests that call it directly", answer.direct.iter().map(|test| self.test(*test)), top, out)?;
        list("Tests that reach it through other code", answer.others.iter().map(|test| self.test(*test)), top, out)
    }

    fn write_routes(&self, answer: &CodeAnswer, top: usize, out: &mut impl Write) -> io::Result<()> {
        let name = |id| printable(&self.report.analysis.source_name(id)).into_owned();
        let routes = answer.routes.iter().map(|(route, tests)| {
            let via: String = match &route.via {
                Some(via) => via.iter().map(|id| format!("\n    {DIM}-> {}{DIM:#}", name(*id))).collect(),
                None => format!("\n    {DIM}a guess: they run together, but no chain of calls links them{DIM:#}"),
            };
            format!("{BOLD}{}{BOLD:#}  in {}{via}", name(route.from), count(*tests, "test"))
        });
        let shown = routes.len().min(top);
        if shown > 0 {
            let extent = if shown < routes.len() { format!(" ({shown} of {})", routes.len()) } else { String::new() };
            writeln!(out, "\n{BOLD}Most likely reached through{BOLD:#}{extent}")?;
        }
        routes.take(top).try_for_each(|route| writeln!(out, "  {route}"))
    }

    fn test(&self, number: usize) -> String {
        let test = &self.roster.tests[number];
        let name = printable(&test.full_name()).into_owned();
        match (test.scope.kind, test.scope.outcome) {
            (ScopeKind::Test, outcome) if outcome != Outcome::Passed => format!("{name} ({})", outcome.keyword()),
            _ => name,
        }
    }

    fn write_tests(&self, answer: &TestAnswer<'_>, top: usize, out: &mut impl Write) -> io::Result<()> {
        let tests = answer.tests.iter().map(|test| &self.roster.tests[*test]);
        // An earlier attempt that is asked for alone still shows its outcome.
        let is_shown = |test: &&crate::Test<'_>| {
            test.counts_as_test() || (answer.tests.len() == 1 && test.scope.kind == ScopeKind::Test)
        };
        let outcomes: Vec<_> = tests.filter(is_shown).map(|test| test.scope.outcome).collect();
        let failed = outcomes.iter().filter(|outcome| **outcome == Outcome::Failed).count();
        let extent = match (&outcomes[..], failed) {
            ([only], _) => only.keyword().to_owned(),
            (_, 0) => count(outcomes.len(), "test"),
            _ => format!("{}, {} failed", count(outcomes.len(), "test"), number(failed)),
        };
        writeln!(out, "{BOLD}{}{BOLD:#}  {extent}", printable(&answer.name))?;
        let (called, reached) = (count(answer.calls.len(), "method"), number(answer.reached.len()));
        writeln!(out, "  calls {called} directly, and reaches {reached} more through other code")?;
        let calls = answer.calls.iter().map(|(id, sites)| {
            let sites = sites.iter().map(|(class, line)| {
                let class = class.rsplit('/').next().unwrap_or(class);
                line.map_or(class.to_owned(), |line| format!("{class}:{line}"))
            });
            let from = Some(some_of(sites, SITES_SHOWN)).filter(|it| !it.is_empty()).map(|it| format!("  from {it}"));
            let (name, from) = (self.report.analysis.source_name(*id), from.unwrap_or_default());
            let place = place(&self.report, *id);
            format!("{PLACE}{place}{PLACE:#}  {BOLD}{}{BOLD:#}{DIM}{}{DIM:#}", printable(&name), printable(&from))
        });
        list("Called directly", calls, top, out)
    }
}

/// `4 direct, 1 missed`.
fn split(counts: Counts) -> String {
    let present = Reach::ALL.into_iter().filter(|reach| counts[*reach] > 0);
    present.map(|reach| format!("{} {}", number(counts[reach]), reach.name())).collect::<Vec<_>>().join(", ")
}

fn list(title: &str, rows: impl ExactSizeIterator<Item = String>, top: usize, out: &mut impl Write) -> io::Result<()> {
    match rows.len() {
        0 => return Ok(()),
        all if all > top => writeln!(out, "\n{BOLD}{title}{BOLD:#} ({top} of {}; --top N shows more)", number(all))?,
        all => writeln!(out, "\n{BOLD}{title}{BOLD:#} ({})", number(all))?,
    }
    rows.take(top).try_for_each(|row| writeln!(out, "  {row}"))
}
