//! `suggest --json`. `schema/suggest.schema.json` in the report crate lists the keys.

use std::io::{self, Write};
use std::path::Path;

use firsthand_analysis::MethodId;
use firsthand_report::Change;
use firsthand_suggest::{Outcome, Suggestions};
use firsthand_testwriter::Written;
use serde_json::{Value, json};

use super::words;
use firsthand_analyze::Study;
use firsthand_analyze::inputs::Inputs;

pub fn write(
    study: &Study<'_>,
    inputs: &Inputs,
    all: &Suggestions,
    written: &Written<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let analysis = &study.analysis;
    let path = |path: &Path| inputs.path_of(path);
    let method = |id: MethodId| json!({ "class": analysis.classes[id.class].name, "name": analysis[id].name(), "descriptor": analysis[id].descriptor() });
    let candidate = |outcome: &Outcome| {
        let mut candidate = method(outcome.method);
        candidate["test"] = Value::from(outcome.test.as_ref().ok().map(|offer| {
            let source = json!({ "class": offer.source.0, "method": offer.source.1 });
            let kills = offer.kills.as_ref().map(|kills| {
                let each = kills.killed.iter().map(|it| {
                    json!({ "line": it.line, "operator": it.operator.name(), "description": Change::new(it, None).words })
                });
                json!({ "killed": Vec::from_iter(each), "of": kills.of })
            });
            json!({ "mutants": kills, "class": all.files[offer.file].class, "method": offer.method, "kind": words::kind(offer.kind), "adapted_from": source })
        }));
        candidate["reason"] = Value::from(
            outcome
                .test
                .as_ref()
                .err()
                .map(words::reason)
                .map(|(kind, message, detail)| json!({ "kind": kind, "message": message, "detail": detail })),
        );
        candidate["disagreement"] = Value::from(outcome.disagreement.as_ref().map(|it| {
            let test = json!({ "class": it.test.0, "method": it.test.1 });
            json!({
                "twin": method(it.twin), "test": test, "instance": it.instance, "call": it.call,
                "expected": it.expected, "actual": it.actual, "suspicion": it.suspicion,
            })
        }));
        candidate["refused"] = json!(outcome.refused);
        candidate
    };
    let files = all.files.iter().enumerate().map(|(at, file)| {
        let suite = file.suite.as_ref().map(|suite| {
            json!({ "class": suite.class, "path": suite.file.as_deref().map(path), "line": suite.line_for(&file.class) })
        });
        let (own, applied) = (path(&written.paths[at]), written.applied[at].as_deref().map(path));
        json!({ "class": file.class, "path": own, "pinned": file.is_pinned, "applied_to": applied, "suite": suite })
    });
    let candidates = Vec::from_iter(all.outcomes.iter().map(candidate));
    serde_json::to_writer_pretty(
        &mut *out,
        &json!({ "schema": 1, "candidates": candidates, "files": Vec::from_iter(files) }),
    )?;
    out.write_all(b"\n")
}
