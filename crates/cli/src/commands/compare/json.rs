//! `compare --json`. `schema/compare.schema.json` in the report crate lists the keys.

use firsthand_compare::{Alone, Figures, Health};
use serde_json::{Value, json};

use super::{Column, Comparison};
use firsthand_project::paths::shown;

pub fn of(comparison: &Comparison) -> Value {
    let kept = comparison.kept.as_ref().map(|it| {
        let (of, path) = (&comparison.suites[it.of].name, shown(&it.folder));
        json!({ "of": of, "path": path, "suite": suite(&it.column), "lost": comparison.lost(it) })
    });
    json!({ "schema": 1, "suites": Vec::from_iter(comparison.suites.iter().map(suite)), "kept": kept })
}

fn suite(Column { name, measured, alone }: &Column) -> Value {
    let row = |class: Option<&String>, figures: &Figures, alone: Alone| {
        let mut row = json!(figures);
        (row["class"], row["alone"], row["mutation_score_per_test"]) =
            (json!(class), json!(alone), json!(figures.mutation_score_per_test()));
        row
    };
    let classes =
        measured.classes.iter().map(|(class, it)| row(Some(class), it, alone.get(class).copied().unwrap_or_default()));
    let tests = measured.tests.iter().map(|(test, health)| {
        let failure = if let Health::Fails(failure) = health { Some(failure) } else { None };
        let refused = if let Health::Refused(what) = health { Some(what) } else { None };
        json!({
            "class": test.class,
            "method": test.method,
            "health": super::tables::word(health),
            "failure": failure,
            "refused": refused,
        })
    });
    let refused = measured.refused_mutants.iter().map(|(what, mutants)| json!({ "what": what, "mutants": mutants }));
    let broken = measured.suite.broken.iter().map(|(file, error)| json!({ "file": file, "error": error }));
    json!({
        "name": name,
        "total": row(None, &measured.total, Alone::sum(alone.values())),
        "classes": Vec::from_iter(classes),
        "tests": Vec::from_iter(tests),
        "source_files": measured.suite.files,
        "broken_files": Vec::from_iter(broken),
        "refused_mutants": Vec::from_iter(refused),
        "notes": measured.notes,
    })
}
