//! `check --json`. `docs/gates.md` lists the keys.

use std::io::{self, Write};

use firsthand_gates::{self as model, Bound, Side, Tally};
use serde::Serialize;

use super::code::MethodName;
use super::{JsonNotice, Object, SCHEMA};
use crate::check::{self, Check};

pub fn write_check_json(check: &Check<'_>, out: &mut impl Write) -> io::Result<()> {
    let complete = check.blockers().next().is_none();
    let mut root = Object::open(out)?;
    root.field("schema", &SCHEMA)?;
    root.field("passed", &check.passed())?;
    root.field("complete", &complete)?;
    root.field("baseline", &check.has_baseline)?;
    root.field("changed_only", &check.report.analysis.narrowed)?;
    root.field("silenced_methods", &check.report.analysis.totals.silenced_methods)?;
    root.list("notices", check.report.notices, JsonNotice::new)?;
    root.list("rules", check.outcomes, |outcome| Rule::new(check, outcome, complete))?;
    root.close()?;
    out.write_all(b"\n")
}

#[derive(Serialize)]
struct Rule<'a> {
    rule: String,
    passed: bool,
    message: String,
    element: &'static str,
    includes: &'a [String],
    excludes: &'a [String],
    counter: &'static str,
    value: &'static str,
    minimum: Option<f64>,
    maximum: Option<f64>,
    measured: Option<Measured>,
    elements: usize,
    forgiven: usize,
    unknown: Vec<&'a str>,
    violations: Vec<Violation<'a>>,
}

#[derive(Serialize)]
struct Measured {
    actual: Option<f64>,
    covered: u32,
    missed: u32,
}

#[derive(Serialize)]
struct Violation<'a> {
    name: &'a str,
    message: String,
    bound: &'static str,
    measured: Measured,
    shortfall: Option<u32>,
    fixes: Vec<Fix<'a>>,
}

#[derive(Serialize)]
struct Fix<'a> {
    #[serde(flatten)]
    method: MethodName<'a>,
    path: &'a str,
    line: Option<u32>,
    gain: u32,
    advice: Option<String>,
}

impl<'a> Rule<'a> {
    fn new(check: &Check<'a>, outcome: &'a model::Outcome<'_>, complete: bool) -> Self {
        let (rule, analysis) = (outcome.rule, check.report.analysis);
        let measured = |tally: Tally| {
            let (part, whole) = rule.value.of(tally);
            let actual = firsthand_analysis::Ratio { part, whole }.value();
            Measured { actual, covered: tally.covered, missed: tally.missed }
        };
        let fix = |fix: &model::Fix| Fix {
            method: MethodName::new(analysis, fix.method),
            path: &check.report.paths[analysis.file_of(fix.method)],
            line: analysis[fix.method].line(),
            gain: fix.gain,
            advice: check.advice(fix.method).map(|advice| advice.to_string()),
        };
        let violations = outcome.violations.iter().map(|violation| Violation {
            name: &violation.name,
            message: check::describe(rule, violation),
            bound: if violation.side == Side::Minimum { "minimum" } else { "maximum" },
            measured: measured(violation.tally),
            shortfall: violation.shortfall,
            fixes: violation.fixes.iter().map(fix).collect(),
        });
        Self {
            rule: rule.to_string(),
            passed: complete && outcome.passed(),
            message: if complete { check.summary(outcome) } else { "the data is incomplete".to_owned() },
            element: rule.element.name(),
            includes: &rule.includes,
            excludes: &rule.excludes,
            counter: rule.counter.name(),
            value: rule.value.name(),
            minimum: rule.minimum.map(Bound::as_f64),
            maximum: rule.maximum.map(Bound::as_f64),
            measured: outcome.tally.map(measured),
            elements: outcome.elements,
            forgiven: outcome.forgiven,
            unknown: outcome.unknown.iter().map(|class| &*analysis.classes[*class].name).collect(),
            violations: violations.collect(),
        }
    }
}
