//! What `compare --json` writes. The comments on these types are the descriptions in its schema.

use firsthand_project::paths::shown;
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use crate::comparison::{ComparedSuite, Comparison};
use crate::health::{CheckedTest, Health};
use crate::metrics::Metrics;
use crate::unique::Unique;

pub fn json(comparison: &Comparison) -> serde_json::Value {
    let kept = comparison.kept.as_ref().map(|subset| Kept {
        of: &comparison.suites[subset.of].name,
        path: shown(&subset.folder),
        suite: Suite::of(&subset.suite),
        lost: comparison.lost_by(subset),
    });
    let document = Document { schema: 1, suites: comparison.suites.iter().map(Suite::of).collect(), kept };
    serde_json::to_value(document).expect("all keys are strings")
}

pub fn json_schema() -> Schema {
    firsthand_report::schema_of::<Document<'_>>()
}

/// Keys may be added without a change of `schema`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "firsthand compare --json")]
struct Document<'a> {
    #[schemars(extend("const" = 1))]
    schema: u32,
    suites: Vec<Suite<'a>>,
    /// With --keep. It is measured as it is written.
    kept: Option<Kept<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Kept<'a> {
    of: &'a str,
    path: String,
    suite: Suite<'a>,
    /// What its suite adds and it does not.
    lost: Unique,
}

#[derive(Serialize, JsonSchema)]
struct Suite<'a> {
    name: &'a str,
    total: Row<'a>,
    classes: Vec<Row<'a>>,
    tests: Vec<Test<'a>>,
    source_files: usize,
    broken_files: Vec<BrokenFile<'a>>,
    /// By what they tried to do, those that the guard stopped. They count neither as killed nor as alive.
    refused_mutants: Vec<RefusedMutants<'a>>,
    notes: &'a [String],
}

/// Only sound tests count.
#[derive(Serialize, JsonSchema)]
struct Row<'a> {
    /// The class that a source file is named for; null in the total.
    class: Option<&'a str>,
    #[serde(flatten)]
    metrics: Metrics,
    mutation_score_per_test: Option<f64>,
    alone: Unique,
}

#[derive(Serialize, JsonSchema)]
struct Test<'a> {
    class: &'a str,
    method: &'a str,
    health: HealthKind,
    failure: Option<&'a str>,
    /// What it tried to do when the guard stopped it.
    refused: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum HealthKind {
    Sound,
    Fails,
    Flaky,
    Hangs,
    Skipped,
    Refused,
}

#[derive(Serialize, JsonSchema)]
struct BrokenFile<'a> {
    file: &'a str,
    error: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct RefusedMutants<'a> {
    what: &'a str,
    mutants: usize,
}

impl<'a> Suite<'a> {
    fn of(compared: &'a ComparedSuite) -> Self {
        let result = &compared.result;
        let classes =
            result.classes.iter().map(|(class, metrics)| Row::new(Some(class), *metrics, compared.unique_in(class)));
        let refused_mutants =
            result.refused_mutants.iter().map(|(what, mutants)| RefusedMutants { what, mutants: *mutants });
        Self {
            name: &compared.name,
            total: Row::new(None, result.total, compared.total_unique()),
            classes: classes.collect(),
            tests: result.tests.iter().map(Test::of).collect(),
            source_files: result.suite.source_count,
            broken_files: result.suite.broken.iter().map(|(file, error)| BrokenFile { file, error }).collect(),
            refused_mutants: refused_mutants.collect(),
            notes: &result.notes,
        }
    }
}

impl<'a> Row<'a> {
    fn new(class: Option<&'a str>, metrics: Metrics, alone: Unique) -> Self {
        Self { class, metrics, mutation_score_per_test: metrics.mutation_score_per_test(), alone }
    }
}

impl<'a> Test<'a> {
    fn of(checked: &'a CheckedTest) -> Self {
        let with = |health| Self {
            class: &checked.test.class,
            method: checked.method(),
            health,
            failure: None,
            refused: None,
        };
        match &checked.health {
            Health::Sound => with(HealthKind::Sound),
            Health::Fails(failure) => Self { failure: Some(failure), ..with(HealthKind::Fails) },
            Health::Flaky => with(HealthKind::Flaky),
            Health::Hangs => with(HealthKind::Hangs),
            Health::Skipped => with(HealthKind::Skipped),
            Health::Refused(what) => Self { refused: Some(what), ..with(HealthKind::Refused) },
        }
    }
}
