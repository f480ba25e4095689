//! What `affected --json` writes. The comments on these types are the descriptions in its schema.

use firsthand_project::paths::relative;
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use crate::command::Affected;

pub fn json(affected: &Affected) -> serde_json::Value {
    let mut document = Document {
        schema: 1,
        nothing_due: affected.plans.iter().all(|plan| plan.is_nothing_due()),
        classes: Vec::new(),
        unaffected: Vec::new(),
        notes: affected.notes().into_iter().collect(),
    };
    for plan in &affected.plans {
        let place = |class| Place { class, run: plan.run(), data: relative(plan.data(), &plan.project().root) };
        for due in plan.due() {
            document.classes.push(Due { place: place(&due.class), kind: &due.kind, reason: &due.reason });
        }
        document.unaffected.extend(plan.unaffected().iter().map(|class| place(class)));
    }
    serde_json::to_value(document).expect("all keys are strings")
}

pub fn json_schema() -> Schema {
    firsthand_report::schema_of::<Document<'_>>()
}

/// Keys may be added without a change of `schema`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "firsthand affected --json")]
struct Document<'a> {
    #[schemars(extend("const" = 1))]
    schema: u32,
    /// Whether no test JVM need start. It is false too if only tests without a class, such as Cucumber's, must run.
    nothing_due: bool,
    /// The test classes that must run: top-level classes, or the suites that hold them.
    classes: Vec<Due<'a>>,
    /// Those that may be skipped.
    unaffected: Vec<Place<'a>>,
    /// Such as why a recording is not used.
    notes: Vec<&'a String>,
}

#[derive(Serialize, JsonSchema)]
struct Place<'a> {
    /// Its binary name.
    class: &'a str,
    /// The name of the run that has it.
    run: &'a str,
    /// That run's data folder, from the project's root.
    data: String,
}

#[derive(Serialize, JsonSchema)]
struct Due<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    /// `changed`, `shared_state`, `shared_file`, `context`, `coverage`, `new`, `not_run`, `failed`, `unfinished`,
    /// `cannot_be_judged`, `other_filter`, `no_recording`, `incomplete_recording`, `library`, `setting`, `build_files`,
    /// `jdk` or `firsthand`.
    kind: &'a str,
    /// In words, such as `Cart.add changed`.
    reason: &'a str,
}
