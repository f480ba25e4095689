//! `mutate --json`, and its schema.

use std::io::{self, Write};

use firsthand_analysis::{MethodId, Reach};
use firsthand_mutants::{EarlyEnd, LeftOut, LeftOutReason, Mutant, OPERATORS, Score, TestName, Verdict};
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use super::mutations::Mutations;
use super::words::why_left_out;
use crate::schema::schema_of;

pub fn mutation_schema() -> Schema {
    schema_of::<Document<'_>>()
}

impl Mutations<'_> {
    pub fn write_json(&self, reused: usize, out: &mut impl Write) -> io::Result<()> {
        let mut pseudo_tested = Vec::new();
        for found in self.results.pseudo_tested() {
            let line = self.report.analysis[found.method].line();
            pseudo_tested.push(PseudoTestedMethod {
                method: self.method(found.method),
                line,
                survived: found.survived,
            });
        }
        let document = Document {
            schema: 1,
            changed_only: self.report.analysis.narrowed,
            reused,
            ended_by: self.results.early_end,
            totals: self.score().into(),
            by_coverage: ByCoverage {
                direct: self.score_of(Reach::Direct).into(),
                indirect: self.score_of(Reach::Indirect).into(),
                internal: self.score_of(Reach::Internal).into(),
            },
            p_value: self.p_value(),
            pseudo_tested,
            left_out: self.results.left_out.iter().map(LeftOutTest::new).collect(),
            mutants: self.with_verdicts().map(|(mutant, verdict)| self.mutant(mutant, verdict)).collect(),
        };
        serde_json::to_writer_pretty(&mut *out, &document)?;
        writeln!(out)
    }

    fn method(&self, id: MethodId) -> Method<'_> {
        let analysis = self.report.analysis;
        Method {
            class: &analysis.classes[id.class].name,
            name: analysis[id].name(),
            descriptor: analysis[id].descriptor(),
            file: &self.report.paths[analysis.file_of(id)],
        }
    }

    fn mutant<'m>(&'m self, mutant: &'m Mutant, verdict: &'m Verdict) -> MutantEntry<'m> {
        let change = self.change(mutant);
        MutantEntry {
            method: self.method(mutant.method),
            line: mutant.mutation.line,
            instruction: mutant.mutation.places[0],
            operator: mutant.mutation.operator.name(),
            before: change.line.map(str::trim),
            after: change.after().map(|line| line.trim().to_owned()),
            description: change.words,
            coverage: mutant.reach(self.report.analysis).name(),
            verdict: verdict.into(),
            test: verdict.detecting_test(),
            tests_run: verdict.tests_run(),
            cause: verdict.cause(),
        }
    }
}

/// Keys may be added without a change of `schema`. Paths are relative to the project's root.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "firsthand mutate --json")]
struct Document<'d> {
    #[schemars(extend("const" = 1))]
    schema: u32,
    changed_only: bool,
    /// How many verdicts came from the history.
    reused: usize,
    /// Null unless the run ended early. The mutants that it did not get to are unjudged.
    ended_by: Option<EarlyEnd>,
    totals: Counts,
    by_coverage: ByCoverage,
    /// The one-sided binomial test of direct against indirect code.
    p_value: Option<f64>,
    pseudo_tested: Vec<PseudoTestedMethod<'d>>,
    left_out: Vec<LeftOutTest<'d>>,
    mutants: Vec<MutantEntry<'d>>,
}

/// The mutants that tests reach, by the class of their line.
#[derive(Serialize, JsonSchema)]
struct ByCoverage {
    direct: Counts,
    indirect: Counts,
    internal: Counts,
}

#[derive(Serialize, JsonSchema)]
struct Counts {
    total: u32,
    killed: u32,
    timed_out: u32,
    survived: u32,
    no_coverage: u32,
    errors: u32,
    refused: u32,
    unjudged: u32,
    /// (killed + timed out) / (total - errors - refused - unjudged), from 0 to 1.
    score: Option<f64>,
}

impl From<Score> for Counts {
    fn from(score: Score) -> Self {
        let Score { killed, timed_out, survived, no_coverage, errors, refused, unjudged, .. } = score;
        let total = score.judged();
        Self {
            total,
            killed,
            timed_out,
            survived,
            no_coverage,
            errors,
            refused,
            unjudged,
            score: score.ratio().value(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Method<'d> {
    /// A binary name: a.b.C$D.
    class: &'d str,
    name: &'d str,
    descriptor: &'d str,
    file: &'d str,
}

/// Tests run it, yet none of its mutants dies.
#[derive(Serialize, JsonSchema)]
struct PseudoTestedMethod<'d> {
    #[serde(flatten)]
    method: Method<'d>,
    line: Option<u32>,
    survived: u32,
}

#[derive(Serialize, JsonSchema)]
struct LeftOutTest<'d> {
    test: &'d TestName,
    #[schemars(extend("enum" = ["failed", "aborted", "fails_again", "flaky", "deleted"]))]
    reason: &'static str,
    /// With `fails_again`: what was thrown.
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<&'d str>,
    message: String,
}

impl<'d> LeftOutTest<'d> {
    fn new(LeftOut { test, reason }: &'d LeftOut) -> Self {
        let named = |name| Self { test, reason: name, failure: None, message: why_left_out(reason) };
        match reason {
            LeftOutReason::Failed => named("failed"),
            LeftOutReason::Aborted => named("aborted"),
            LeftOutReason::FailsAgain { failure } => Self { failure: Some(failure), ..named("fails_again") },
            LeftOutReason::Flaky => named("flaky"),
            LeftOutReason::Deleted => named("deleted"),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct MutantEntry<'d> {
    #[serde(flatten)]
    method: Method<'d>,
    line: Option<u32>,
    /// Its position in the method, from 0.
    instruction: usize,
    #[schemars(extend("enum" = operator_names()))]
    operator: &'static str,
    description: String,
    /// The line of source, if it was found.
    before: Option<&'d str>,
    /// That line with the mutant, if the place in it is clear.
    after: Option<String>,
    /// The class of its line.
    #[schemars(extend("enum" = ["direct", "indirect", "internal", "unattributed", "unknown", "missed"]))]
    coverage: &'static str,
    verdict: VerdictName,
    /// The one that killed it, or timed out.
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<&'d TestName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests_run: Option<u32>,
    /// Of an error; what a refused mutant tried to do; why one is unjudged.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'d str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum VerdictName {
    Killed,
    TimedOut,
    Survived,
    NoCoverage,
    Error,
    Refused,
    Unjudged,
}

impl From<&Verdict> for VerdictName {
    fn from(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Killed { .. } => Self::Killed,
            Verdict::TimedOut { .. } => Self::TimedOut,
            Verdict::Survived { .. } => Self::Survived,
            Verdict::NoCoverage => Self::NoCoverage,
            Verdict::Error { .. } => Self::Error,
            Verdict::Refused { .. } => Self::Refused,
            Verdict::Unjudged { .. } => Self::Unjudged,
        }
    }
}

fn operator_names() -> Vec<&'static str> {
    OPERATORS.iter().map(|operator| operator.name()).collect()
}
