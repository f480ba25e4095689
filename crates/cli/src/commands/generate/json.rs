//! `generate --json`. `schema/generate.schema.json` in the report crate lists the keys.

use std::io::{self, Write};
use std::path::Path;

use firsthand_analysis::MethodId;
use firsthand_generate::{Defect, DefectKind, Generated, Offer};
use firsthand_report::Change;
use serde_json::json;

use super::{Filed, file_of};
use firsthand_analyze::Study;
use firsthand_analyze::inputs::Inputs;

pub fn write(
    study: &Study<'_>,
    inputs: &Inputs,
    all: &[Generated],
    filed: &Filed,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (analysis, sources) = (&study.analysis, study.paths_from(&inputs.root));
    let path = |path: &Path| inputs.path_of(path);
    let member =
        |[class, name, descriptor]: [&str; 3]| json!({ "class": class, "name": name, "descriptor": descriptor });
    let method =
        |id: &MethodId| member([&analysis.classes[id.class].name, analysis[*id].name(), analysis[*id].descriptor()]);
    let test = |it: &Offer| {
        let kills = it.kills.iter().map(|it| {
            let description = Change::new(&it.mutation, None).words;
            json!({ "method": method(&it.method), "line": it.mutation.line, "operator": it.mutation.operator.name(), "description": description })
        });
        let calls = Vec::from_iter(it.calls.iter().map(|it| member(it.each_ref().map(String::as_str))));
        json!({ "method": it.method, "statements": it.statements, "lines": it.lines, "calls": calls, "kills": Vec::from_iter(kills) })
    };
    let defect = |it: &Defect| {
        let kind = match it.kind {
            DefectKind::BrokenInvariant => "broken_invariant",
            DefectKind::BrokenContract => "broken_contract",
            DefectKind::LikelyBug => "likely_bug",
            DefectKind::RejectedPrecondition => "rejected_precondition",
        };
        let test =
            json!({ "class": it.test.0, "method": it.test.1, "path": filed.path_of(&it.test.0).map(|it| path(it)) });
        let source = file_of(study, &it.class).map(|file| &sources[file]);
        json!({ "kind": kind, "message": it.message, "exception": it.exception, "class": it.class, "method": it.method, "path": source, "line": it.line, "test": test })
    };
    let class = |it: &Generated| {
        let file = it.file.as_ref().map(|file| {
            let applied = filed.applied.iter().find(|it| it.0.class == file.class).map(|it| path(&it.1));
            json!({ "class": file.class, "path": filed.path_of(&file.class).map(|it| path(it)), "applied_to": applied })
        });
        let stopped = it.stopped.iter().map(|(what, methods)| json!({ "what": what, "methods": methods }));
        let refused = it.refused.iter().map(|(method, what)| json!({ "method": method, "what": what }));
        let dropped = it.dropped.iter().map(|(reason, tests)| json!({ "reason": reason, "tests": tests }));
        json!({
            "class": it.class,
            "steps": it.steps,
            "obstacle": it.obstacle.as_ref().map(ToString::to_string),
            "file": file,
            "tests": Vec::from_iter(it.tests.iter().map(test)),
            "defects": Vec::from_iter(it.defects.iter().map(defect)),
            "findings": it.findings,
            "closed": Vec::from_iter(it.closed.iter().map(method)),
            "probes": { "open": it.open_probes, "covered": it.tests.iter().map(|it| it.probes).sum::<usize>() },
            "mutants": { "alive": it.live_mutants, "killed": it.tests.iter().map(|it| it.kills.len()).sum::<usize>() },
            "stopped": Vec::from_iter(stopped),
            "refused": Vec::from_iter(refused),
            "dropped": Vec::from_iter(dropped),
        })
    };
    serde_json::to_writer_pretty(&mut *out, &json!({ "schema": 1, "classes": Vec::from_iter(all.iter().map(class)) }))?;
    out.write_all(b"\n")
}
