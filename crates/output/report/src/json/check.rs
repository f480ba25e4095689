//! `check --json`.

use std::io::{self, Write};

use firsthand_analysis::Ratio;
use firsthand_gates::{self as model, Bound, Element, Side, Tally, Value};
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use super::shared::{MethodName, Notice, VERSION, Word};
use super::stream::{List, write_document};
use crate::check::{Check, describe_violation};
use crate::schema::schema_of;

pub fn write_check_json(check: &Check<'_>, out: &mut impl Write) -> io::Result<()> {
    let analysis = check.report.analysis;
    let document = Document {
        schema: VERSION,
        passed: check.passed(),
        complete: check.blocker().is_none(),
        baseline: check.has_baseline,
        changed_only: analysis.narrowed,
        silenced_methods: analysis.totals.silenced_methods,
        notices: Notice::list(check.report.notices),
        rules: List::new(check.outcomes, |outcome| Rule::new(check, outcome)),
    };
    write_document(&document, out)
}

pub fn check_json_schema() -> Schema {
    schema_of::<Document<'_>>()
}

/// Keys may be added without a change of `schema`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "firsthand check --json")]
struct Document<'a> {
    #[schemars(extend("const" = VERSION))]
    schema: u32,
    passed: bool,
    /// False if tests or classes may be missing from the data.
    complete: bool,
    baseline: bool,
    changed_only: bool,
    silenced_methods: u32,
    notices: List<'a, Notice<'a>>,
    rules: List<'a, Rule<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Rule<'a> {
    rule: String,
    passed: bool,
    message: String,
    element: Word<Element>,
    includes: &'a [String],
    excludes: &'a [String],
    counter: &'static str,
    value: Word<Value>,
    minimum: Option<f64>,
    maximum: Option<f64>,
    /// For a BUNDLE.
    measured: Option<Measured>,
    /// How many were judged.
    elements: usize,
    /// How many the baseline let off.
    forgiven: usize,
    /// The classes that kept an element from being judged.
    unknown: Vec<&'a str>,
    /// The worst first.
    violations: Vec<Violation<'a>>,
}

impl<'a> Rule<'a> {
    fn new(check: &Check<'a>, outcome: &'a model::Outcome<'_>) -> Self {
        let rule = outcome.rule;
        let classes = &check.report.analysis.classes;
        let is_complete = check.blocker().is_none();
        Self {
            rule: rule.to_string(),
            passed: is_complete && outcome.passed(),
            message: if is_complete { check.summary(outcome) } else { "the data is incomplete".to_owned() },
            element: Word(rule.element),
            includes: &rule.includes,
            excludes: &rule.excludes,
            counter: rule.counter.name(),
            value: Word(rule.value),
            minimum: rule.minimum.map(Bound::as_f64),
            maximum: rule.maximum.map(Bound::as_f64),
            measured: outcome.tally.map(|tally| Measured::new(rule, tally)),
            elements: outcome.elements,
            forgiven: outcome.forgiven,
            unknown: outcome.unknown.iter().map(|class| &*classes[*class].name).collect(),
            violations: outcome.violations.iter().map(|violation| Violation::new(check, rule, violation)).collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Measured {
    actual: Option<f64>,
    covered: u32,
    missed: u32,
}

impl Measured {
    fn new(rule: &model::Rule, tally: Tally) -> Self {
        let Ratio { part, whole } = rule.value.of(tally);
        Self { actual: Ratio { part, whole }.value(), covered: tally.covered, missed: tally.missed }
    }
}

#[derive(Serialize, JsonSchema)]
struct Violation<'a> {
    name: &'a str,
    message: String,
    bound: Word<Side>,
    measured: Measured,
    /// How many more items tests must cover.
    shortfall: Option<u32>,
    fixes: Vec<Fix<'a>>,
}

impl<'a> Violation<'a> {
    fn new(check: &Check<'a>, rule: &model::Rule, violation: &'a model::Violation) -> Self {
        Self {
            name: &violation.name,
            message: describe_violation(rule, violation),
            bound: Word(violation.side),
            measured: Measured::new(rule, violation.tally),
            shortfall: violation.shortfall,
            fixes: violation.fixes.iter().map(|fix| Fix::new(check, fix)).collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Fix<'a> {
    #[serde(flatten)]
    method: MethodName<'a>,
    /// From the project's root; by its package if the source was not found.
    path: &'a str,
    line: Option<u32>,
    gain: u32,
    advice: Option<String>,
}

impl<'a> Fix<'a> {
    fn new(check: &Check<'a>, fix: &model::Fix) -> Self {
        let analysis = check.report.analysis;
        Self {
            method: MethodName::new(analysis, fix.method),
            path: check.report.path_of(fix.method),
            line: analysis[fix.method].line(),
            gain: fix.gain,
            advice: check.advice(fix.method).map(|advice| advice.to_string()),
        }
    }
}
