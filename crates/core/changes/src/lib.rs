//! Which test classes a change can affect, and the hits of the others carried forward to today's class files.
//!
//! [`select`] goes through the modules in this order: `compare` finds what differs between the old and the new class
//! files, `impact` which old methods and classes that concerns, `verdicts` which recorded work ran into those, `state`
//! who else reads what that work left behind, and `carry` writes the runs of the remaining tests anew.

mod carry;
mod code;
mod compare;
mod graph;
mod impact;
mod input;
mod judged_classes;
pub mod libraries;
mod outputs;
mod program;
mod reason;
mod runs;
mod select;
mod state;
mod synthetic;
mod test_classes;
mod translation;
mod verdicts;

pub use carry::retire;
pub use graph::reachable;
pub use input::{Changes, Classes};
pub use judged_classes::TestClass;
pub use reason::{Cause, Everything, Member, Reason};
pub use runs::outermost_classes;
pub use select::{Selection, select};
pub use test_classes::test_classes;
