//! The copied lines of Kotlin that no probe of an original speaks for.
//!
//! A lambda that is passed as `crossinline`, such as that of `sortedBy`, has no original: its lines exist only as copies
//! in another class. As in JaCoCo, they count for the method around them.

use std::collections::BTreeMap;
use std::sync::Arc;

use firsthand_classfile::ClassName;
use firsthand_coverage::Counter;
use rustc_hash::FxHashMap;

use crate::counts::Seen;
use crate::{Class, Counts, Line, Method, Reach, TraceLine, Warning};

/// A copy of a line of an inline function, whether it ran or not.
pub(crate) struct CopiedLine {
    /// The internal name of the class that has the function.
    pub class: Arc<str>,
    pub line: u32,
    pub seen: Seen,
    /// For per-test lines: a trace that ran it.
    pub trace: Option<u32>,
}

/// What all copies of one line amount to.
#[derive(Default)]
struct Copied {
    seen: Seen,
    traces: Vec<u32>,
}

pub(crate) fn credit(classes: &mut [Class], copies: Vec<CopiedLine>) -> Vec<Warning> {
    let mut by_class = FxHashMap::<ClassName, BTreeMap<u32, Copied>>::default();
    for copy in copies {
        let copied = by_class.entry(ClassName::from_internal(&copy.class)).or_default().entry(copy.line).or_default();
        copied.seen |= copy.seen;
        copied.traces.extend(copy.trace);
    }
    let mut warnings = Vec::new();
    for class in classes {
        let Some(lines) = by_class.get(&class.name) else { continue };
        let mut has_unknown_branches = false;
        for (&number, copied) in lines {
            let own_lines =
                || class.methods.iter().flat_map(|method| &method.lines).filter(|line| line.number == number);
            let is_own = own_lines().next().is_some();
            let is_settled = copied.seen.is_empty() || own_lines().any(|line| line.seen.reach(false).ran());
            for method in &mut class.methods {
                if !is_own {
                    add_line(method, number, copied);
                } else if !is_settled {
                    has_unknown_branches |= credit_line(method, number, copied);
                }
            }
        }
        class.methods.iter_mut().for_each(Method::order_lines_by_trace);
        if has_unknown_branches && !class.excluded {
            warnings.push(Warning::InlinedByLine { class: class.name.clone() });
        }
    }
    warnings
}

/// Adds the line as one instruction, if the method has lines before and after it.
fn add_line(method: &mut Method, number: u32, copied: &Copied) {
    let slot = method.lines.partition_point(|line| line.number < number);
    if slot == 0 || slot == method.lines.len() {
        return;
    }
    let instructions = Counter::one(!copied.seen.is_empty());
    method.lines.insert(slot, Line { number, branches: Counts::default(), instructions, seen: copied.seen });
    method.lines_by_trace.extend(copied.traces.iter().map(|&trace| TraceLine { trace, line: number }));
    if let Some(fine) = &mut method.fine_counts {
        fine.instructions += instructions;
    }
}

/// For a copy that could not be followed in its original. Returns whether that leaves branches unknown.
fn credit_line(method: &mut Method, number: u32, copied: &Copied) -> bool {
    let Some(line) = method.lines.iter_mut().find(|line| line.number == number) else { return false };
    line.seen |= copied.seen;
    line.branches.make_missed_unknown();
    if let Some(fine) = &mut method.fine_counts {
        fine.instructions.covered += line.instructions.missed();
    }
    line.instructions.covered = line.instructions.total;
    method.seen |= copied.seen;
    method.lines_by_trace.extend(copied.traces.iter().map(|&trace| TraceLine { trace, line: number }));
    line.branches[Reach::Unknown] > 0
}
