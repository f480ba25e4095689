//! Where a line of an old class is today.

use firsthand_classfile::Insn;

use crate::compare::Comparison;
use crate::program::MethodId;
use crate::runs::ProbeMap;

/// The one new line that has all the `wanted` instructions which these methods had on `line`.
pub fn new_line(
    comparison: &Comparison<'_>,
    methods: impl IntoIterator<Item = MethodId>,
    line: u16,
    wanted: impl Fn(&Insn) -> bool,
) -> Option<u16> {
    let mut found = None;
    for method in methods {
        let Some(code) = comparison.old.code_of(method) else { continue };
        let lines = code.lines();
        let on_line: Vec<_> =
            (0..lines.len()).filter(|at| lines[*at] == Some(line) && wanted(&code.insns[*at])).collect();
        if on_line.is_empty() {
            continue;
        }
        let map = ProbeMap::of(comparison, method)?;
        let new_lines = map.new.code.lines();
        for at in on_line {
            let new_at = map.alignment.map_or(Some(at), |alignment| alignment.new_of_old[at])?;
            let new_line = new_lines[new_at]?;
            if *found.get_or_insert(new_line) != new_line {
                return None;
            }
        }
    }
    found
}
