//! Object state machines, after Xie, Martin and Yuan, "Automatic Extraction of Abstract-Object-State Machines from
//! Unit-Test Executions" (2006).
//!
//! [`run`] makes the machines of each class in these steps:
//!
//! 1. `rerun` runs the tests that use the class again, and records their calls and the states that those leave.
//! 2. `concrete` replays those states and tries more calls on them, which gives the concrete state machine.
//! 3. Each function of `abstraction` maps that to a small `abstract_machine`, and `rank` keeps the most telling ones.
//! 4. `gap_tests` writes tests for the transitions that no test takes.
//!
//! All of that writes only to scratch folders. `output` has the files and the summary, and `draw` the pictures.

mod abstract_machine;
mod abstraction;
mod classes;
mod concrete;
mod draw;
mod extract;
mod extractor;
mod gap_tests;
mod interner;
mod member_names;
mod model;
mod options;
mod output;
mod rank;
mod rerun;
mod subject;

pub use classes::{ChosenClasses, choose_classes};
pub use extract::run;
pub use model::ClassMachines;
pub use options::Options;
pub use output::{
    ClassFolder, WrittenClass, json_schema, load_stored, store, write_class_summary, write_closing_summary, write_json,
};
