//! Rules, baselines, and whether an analysis meets them. No I/O. `docs/gates.md` defines both.

mod baseline;
mod bound;
mod counters;
mod element;
mod fixes;
mod parts;
mod rule;
mod rule_error;
mod verdict;

pub use baseline::{Baseline, BaselineError, LastingName, kotlin_name, lasting_name};
pub use bound::Bound;
pub use counters::{Counter, Tally};
pub use element::Element;
pub use fixes::Fix;
pub use parts::jacoco_name;
pub use rule::{Rule, Side, Value};
pub use rule_error::RuleError;
pub use verdict::{Gate, Outcome, Violation, unknown_classes};
