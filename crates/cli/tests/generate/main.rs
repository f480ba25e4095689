//! `firsthand generate` on small projects, with real JVMs.

mod defects;
mod gaps;
mod modules;
mod values;

use std::path::PathBuf;

use firsthand_testkit::{Outcome, Project, Recording, compile, files, run, schema};
use serde_json::Value;

struct Generated {
    outcome: Outcome,
    classes: Vec<Value>,
    out: PathBuf,
}

/// The arguments have spaces between them.
fn generate(recording: &Recording<'_>, arguments: &str) -> Generated {
    let json = recording.data().join("generate.json");
    let outcome = run(recording.firsthand("generate").arg("--json").arg(&json).args(arguments.split(' '))).success();
    schema::assert_valid("generate", &json);
    let classes = items(&files::read_json(&json)["classes"]).to_vec();
    Generated { outcome, classes, out: recording.data().join("generated-tests") }
}

impl Generated {
    #[track_caller]
    fn source(&self, class: &str) -> String {
        files::read(&self.out.join(format!("shop/{class}.java")))
    }

    /// Into the project's test classes, and as a strict build would.
    fn compile(&self, project: &Project) {
        let sources = files::with_extension(&self.out, "java");
        let options = ["-Xlint:all,-classfile", "-Werror"];
        compile::java(project.jdk(), &sources, &project.class_path(), &project.test_classes(), &options);
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
