//! PIT tells two mutants of one line apart by an index that also counts ASM's labels, line numbers and frames.

use firsthand_classfile::Code;

/// One for each instruction.
pub fn of_instructions(code: &Code) -> Vec<u32> {
    let mut labelled = vec![false; code.insns.len() + 1];
    let mut others = vec![0; code.insns.len() + 1];
    for at in code.line_entries().map(|entry| entry.at).chain(code.frame_positions()) {
        labelled[at] = true;
        others[at] += 1;
    }
    let switched = code.insns.iter().filter_map(|insn| insn.switch()).flat_map(|switch| switch.destinations());
    let jumped = code.insns.iter().filter_map(|insn| insn.jump_target());
    let handled = code.handlers.iter().flat_map(|row| [row.start, row.end, row.handler]);
    let named = code.local_variables().flat_map(|variable| [variable.start, variable.end]);
    let bounds = switched.chain(jumped).chain(handled).chain(named).chain(code.unfinished_objects());
    bounds.for_each(|at| labelled[at] = true);
    let mut index = 0;
    let next = |at: usize| {
        index += u32::from(labelled[at]) + others[at] + 1;
        index
    };
    (0..code.insns.len()).map(next).collect()
}
