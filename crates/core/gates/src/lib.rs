//! Rules, baselines, and whether an analysis meets them. No I/O. `docs/gates.md` defines both.

mod baseline;
mod bound;
mod counters;
mod elements;
mod fixes;
mod rule;
mod verdict;

pub use baseline::{Baseline, BaselineError, lasting_name};
pub use bound::Bound;
pub use counters::{Counter, Tally};
pub use elements::Element;
pub use fixes::Fix;
pub use rule::{Rule, RuleError, Side, Value};
pub use verdict::{Gate, Outcome, Violation, unknown_classes};
