//! Credits Kotlin's inline functions with what ran of their copies in other application code.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::counts::Seen;
use crate::{Class, Counts, Line, binary_name};

/// A copy of a line of an inline function, whether it ran or not.
pub(crate) struct CopiedLine {
    /// The internal name of the class that has the function.
    pub class: Arc<str>,
    pub line: u32,
    pub seen: Seen,
    /// For per-test lines: a trace that ran it.
    pub trace: Option<u32>,
}

/// Counts as JaCoCo does: a line that was copied has no branches, and belongs to each method whose lines surround it.
pub(crate) fn credit(classes: &mut [Class], copies: Vec<CopiedLine>) {
    let mut by_class = FxHashMap::<String, BTreeMap<u32, (Seen, Vec<u32>)>>::default();
    for copy in copies {
        let (seen, traces) = by_class.entry(binary_name(&copy.class)).or_default().entry(copy.line).or_default();
        *seen |= copy.seen;
        traces.extend(copy.trace);
    }
    for class in classes {
        let Some(copied) = by_class.get(&class.name) else { continue };
        for method in &mut class.methods {
            let (Some(first), Some(last)) = (method.lines.first(), method.lines.last()) else { continue };
            for (&number, (seen, traces)) in copied.range(first.number..=last.number) {
                let line = Line { number, branches: Counts::default(), seen: *seen };
                match method.lines.binary_search_by_key(&number, |line| line.number) {
                    Ok(slot) => method.lines[slot] = Line { seen: method.lines[slot].seen | *seen, ..line },
                    Err(slot) => method.lines.insert(slot, line),
                }
                method.seen |= *seen;
                method.lines_by_trace.extend(traces.iter().map(|trace| (*trace, number)));
            }
            method.order_lines_by_trace();
        }
    }
}
