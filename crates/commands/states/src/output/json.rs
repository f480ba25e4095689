//! What `states --json` writes. The comments on these types are the descriptions in its schema.

use std::io::{self, Write};

use firsthand_load::inputs::Inputs;
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use super::files::WrittenClass;
use crate::model::{ClassMachines, Machine};

pub fn write_json(classes: &[WrittenClass], inputs: &Inputs, out: &mut dyn Write) -> io::Result<()> {
    let document = Document { schema: 1, classes: classes.iter().map(|written| Class::of(written, inputs)).collect() };
    // As a `Value`, it has its keys sorted.
    writeln!(out, "{:#}", serde_json::to_value(document)?)
}

pub fn json_schema() -> Schema {
    firsthand_report::schema_of::<Document<'_>>()
}

/// Keys may be added without a change of `schema`. Paths are relative to the project's root.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "firsthand states --json")]
struct Document<'a> {
    #[schemars(extend("const" = 1))]
    schema: u32,
    classes: Vec<Class<'a>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Class<'a> {
    #[serde(flatten)]
    result: &'a ClassMachines,
    /// The most telling first.
    machines: Vec<DrawnMachine<'a>>,
    test_file: Option<TestFile<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct DrawnMachine<'a> {
    #[serde(flatten)]
    machine: &'a Machine,
    svg: String,
    dot: String,
}

#[derive(Serialize, JsonSchema)]
struct TestFile<'a> {
    class: &'a str,
    path: String,
    applied_to: Option<String>,
}

impl<'a> Class<'a> {
    pub fn of(written: &'a WrittenClass, inputs: &Inputs) -> Self {
        let result = &written.machines;
        let machines = result.machines.iter().zip(&written.pictures).map(|(machine, picture)| DrawnMachine {
            machine,
            svg: inputs.path_of(&picture.svg_file),
            dot: inputs.path_of(&picture.dot_file),
        });
        Self { result, machines: machines.collect(), test_file: TestFile::of(written, inputs) }
    }
}

impl<'a> TestFile<'a> {
    fn of(written: &'a WrittenClass, inputs: &Inputs) -> Option<Self> {
        Some(Self {
            class: &written.machines.new_tests.as_ref()?.class,
            path: inputs.path_of(written.test_file.as_ref()?),
            applied_to: written.applied_to.as_ref().map(|file| inputs.path_of(file)),
        })
    }
}
