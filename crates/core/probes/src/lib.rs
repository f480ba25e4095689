//! Where probes go, and what a hit proves. The agent and the analysis both ask here, so they cannot disagree.
//!
//! A class's probes are numbered as JaCoCo numbers them. Ours follow: they stand before instructions that may throw, so
//! that a line counts once it starts and a branch once it is taken. Run files store only the numbers, which makes this
//! numbering part of their format.

mod executed;
mod flow;
mod id;
mod inlining;
mod plan;
mod throwing;

pub use executed::{Executed, Reading};
pub use id::class_id;
pub use inlining::{Copies, Counterpart, InCopy, InlineFunctions, StandIn, has_inline_code, inlined_classes};
pub use plan::{ClassPlan, MethodPlan, Position};
