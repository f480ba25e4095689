//! PIT tells two mutants of one line apart by an index that also counts ASM's labels, line numbers and frames.

use firsthand_classfile::Code;

/// One for each instruction.
pub fn of_instructions(code: &Code) -> Vec<u32> {
    let mut has_label = vec![false; code.insns.len() + 1];
    let mut lines_and_frames = vec![0; code.insns.len() + 1];
    for at in code.line_entries().map(|entry| entry.at).chain(code.frame_positions()) {
        has_label[at] = true;
        lines_and_frames[at] += 1;
    }
    let switched = code.insns.iter().filter_map(|insn| insn.switch()).flat_map(|switch| switch.destinations());
    let jumped = code.insns.iter().filter_map(|insn| insn.jump_target());
    let handled = code.handlers.iter().flat_map(|row| [row.start, row.end, row.handler]);
    let named = code.local_variables().flat_map(|variable| [variable.start, variable.end]);
    for at in switched.chain(jumped).chain(handled).chain(named).chain(code.unfinished_objects()) {
        has_label[at] = true;
    }
    let mut indexes = Vec::with_capacity(code.insns.len());
    let mut index = 0;
    for at in 0..code.insns.len() {
        index += u32::from(has_label[at]) + lines_and_frames[at] + 1;
        indexes.push(index);
    }
    indexes
}
