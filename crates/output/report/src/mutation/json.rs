//! `mutate --json`. `schema/mutate.schema.json` lists the keys.

use std::io::{self, Write};

use firsthand_analysis::MethodId;
use firsthand_mutants::{LeftOut, Mutant, Score, Verdict};
use serde_json::{Map, Value, json};

use super::terminal::reason;
use super::{COMPARED, Mutations};

impl Mutations<'_> {
    pub fn write_json(&self, reused: usize, out: &mut impl Write) -> io::Result<()> {
        let by_reach = Map::from_iter(COMPARED.map(|reach| (reach.name().to_owned(), score(self.score_of(reach)))));
        let pseudo_tested = self.results.pseudo_tested().into_iter();
        let pseudo_tested = pseudo_tested.map(|(id, survived)| with(self.method(id), json!({ "survived": survived })));
        let left_out = |it: &LeftOut| with(json!(it), json!({ "message": reason(&it.why) }));
        let all = json!({
            "schema": 1,
            "changed_only": self.report.analysis.narrowed,
            "reused": reused,
            "totals": score(self.score()),
            "by_coverage": by_reach,
            "p_value": self.p_value(),
            "pseudo_tested": Vec::from_iter(pseudo_tested),
            "left_out": Vec::from_iter(self.results.left_out.iter().map(left_out)),
            "mutants": Vec::from_iter(self.judged().map(|(mutant, verdict)| self.mutant(mutant, verdict))),
        });
        serde_json::to_writer_pretty(&mut *out, &all)?;
        out.write_all(b"\n")
    }

    fn method(&self, id: MethodId) -> Value {
        let analysis = self.report.analysis;
        json!({
            "class": analysis.classes[id.class].name,
            "name": analysis[id].name(),
            "descriptor": analysis[id].descriptor(),
            "file": self.report.paths[analysis.file_of(id)],
            "line": analysis[id].line(),
        })
    }

    fn mutant(&self, mutant: &Mutant, verdict: &Verdict) -> Value {
        let (mutation, change) = (&mutant.mutation, self.change(mutant));
        let own = json!({
            "line": mutation.line,
            "instruction": mutation.places[0],
            "operator": mutation.operator.name(),
            "description": change.words,
            "before": change.line.map(str::trim),
            "after": change.after().as_deref().map(str::trim),
            "coverage": mutant.reach(self.report.analysis).name(),
        });
        with(with(self.method(mutant.method), own), json!(verdict))
    }
}

fn score(score: Score) -> Value {
    let Score { killed, timed_out, survived, no_coverage, errors, refused, unjudged, .. } = score;
    json!({
        "total": score.judged(), "killed": killed, "timed_out": timed_out, "survived": survived,
        "no_coverage": no_coverage, "errors": errors, "refused": refused, "unjudged": unjudged,
        "score": score.ratio().value(),
    })
}

fn with(mut object: Value, more: Value) -> Value {
    if let (Value::Object(keys), Value::Object(more)) = (&mut object, more) {
        keys.extend(more);
    }
    object
}
