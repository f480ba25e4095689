//! What `bench --json` writes. The comments on these types are the descriptions in its schema.

use schemars::{JsonSchema, Schema};
use serde::Serialize;

use crate::record::Record;
use crate::results::Results;
use crate::stats::Friedman;

pub fn json(results: &Results<'_>) -> serde_json::Value {
    let ranking = &results.ranking;
    let generators = ranking.best_first().into_iter().map(|tool| Generator {
        name: &tool.name,
        score: tool.score,
        coverage_rank: tool.coverage_rank,
        understandability_rank: tool.understandability_rank,
        overall_rank: tool.overall_rank(),
    });
    let conover = ranking.conover.iter().map(|pair| Pair {
        one: &ranking.tools[pair.first].name,
        other: &ranking.tools[pair.second].name,
        p: pair.p,
        p_holm: pair.p_holm,
    });
    let runs = results.records.iter().map(|record| Run { record, penalty: record.penalty(), score: record.score() });
    let document = Document {
        schema: 1,
        generators: generators.collect(),
        friedman: ranking.friedman,
        conover: conover.collect(),
        classes: &results.subjects,
        runs: runs.collect(),
    };
    serde_json::to_value(document).expect("all keys are strings")
}

pub fn json_schema() -> Schema {
    firsthand_report::schema_of::<Document<'_>>()
}

/// Keys may be added without a change of `schema`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "firsthand bench --json")]
struct Document<'a> {
    #[schemars(extend("const" = 1))]
    schema: u32,
    /// The best first.
    generators: Vec<Generator<'a>>,
    friedman: Option<Friedman>,
    conover: Vec<Pair<'a>>,
    classes: &'a [String],
    runs: Vec<Run<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Generator<'a> {
    name: &'a str,
    score: f64,
    coverage_rank: f64,
    understandability_rank: Option<f64>,
    overall_rank: f64,
}

#[derive(Serialize, JsonSchema)]
struct Pair<'a> {
    one: &'a str,
    other: &'a str,
    p: f64,
    p_holm: f64,
}

/// One generator on one class.
#[derive(Serialize, JsonSchema)]
struct Run<'a> {
    #[serde(flatten)]
    record: &'a Record,
    penalty: f64,
    /// From 0 to 7.
    score: f64,
}
