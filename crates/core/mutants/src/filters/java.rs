//! What javac adds to code that coverage counts, and `assert` statements.

use firsthand_classfile::{Operand, op};

use crate::body::Body;

/// Marks the machinery of `for (x : xs)`, boxing, null checks and the accessors of fields.
pub fn mark_machinery(body: &Body<'_>, is_generated: &mut [bool]) {
    let insns = body.insns();
    for (at, insn) in insns.iter().enumerate() {
        is_generated[at] |= is_compilers_call(body, at);
        let Some(target) = insn.jump_target() else { continue };
        if is_test_of_iterator_loop(body, at) {
            is_generated[at] = true;
        } else if let Some(index) = index_of_array_loop(body, at) {
            is_generated[at] = true;
            // A jump out of the loop may lead straight to the head of an outer one.
            let end = if target > at { target } else { insns.len() };
            if let Some(increment) = (at..end).find(|later| insns[*later].operand == Operand::Increment(index, 1)) {
                is_generated[increment] = true;
            }
        }
    }
}

pub fn mark_assertions(body: &Body<'_>, is_avoided: &mut [bool]) {
    let insns = body.insns();
    for at in 1..insns.len() {
        if insns[at].jump_target().is_some() && body.names(at - 1, "$assertionsDisabled") {
            // The jump can lead back to a loop's head, so the statement's end is taken from its `throw`.
            let end = (at..insns.len()).find(|later| insns[*later].op == op::ATHROW).unwrap_or(at);
            is_avoided[at - 1..=end].fill(true);
        }
    }
}

fn is_compilers_call(body: &Body<'_>, at: usize) -> bool {
    let Some(called) = body.called(at) else { return false };
    // Before `receiver::method` and `outer.new Inner()`.
    let is_null_check =
        ["requireNonNull", "getClass"].contains(&called.name) && at > 0 && body.insns()[at - 1].op == op::DUP;
    // Before Java 11, a nested class changes a private field through `access$002`. One that calls a method ends in 00.
    let number = called.name.strip_prefix("access$").and_then(|number| number.parse::<u32>().ok());
    is_null_check || called.is_boxing() || number.is_some_and(|number| number % 100 != 0)
}

/// `for (x : iterable)`, unlike a loop written by hand, also fetches the element on the line of its test.
fn is_test_of_iterator_loop(body: &Body<'_>, jump: usize) -> bool {
    let Some(start) = jump.checked_sub(4) else { return false };
    body.names(start, "iterator")
        && body.names(jump - 1, "hasNext")
        && body.names(jump + 2, "next")
        && body.lines[start] == body.lines[jump + 2]
}

/// The hidden variable of `for (x : array)`, given the loop's test.
fn index_of_array_loop(body: &Body<'_>, jump: usize) -> Option<u16> {
    use op::{ALOAD, ARRAYLENGTH, ASTORE, ICONST_0, IF_ICMPGE, ILOAD, ISTORE};
    let shape = [ASTORE, ALOAD, ARRAYLENGTH, ISTORE, ICONST_0, ISTORE, ILOAD, ILOAD, IF_ICMPGE, ALOAD, ILOAD];
    let start = jump.checked_sub(8)?;
    let is_loop = body.has_opcodes(start, &shape) && body.lines[start] == body.lines[jump + 2];
    if is_loop { body.insns()[start + 5].local() } else { None }
}
