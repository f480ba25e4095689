//! The null checks that Groovy adds where the source has none.

use firsthand_classfile::op;

use crate::filters::pattern::Step::{Jump, Op};
use crate::filters::{Edge, FilterOutput, Method};

/// Between asking for an iterator and using it, a loop only sets up its variables.
const MAX_SETUP_LENGTH: usize = 12;

/// `for (item in items)` checks the iterator, and under `@CompileStatic` also `items`.
pub(super) fn loop_over_null(method: &Method<'_>, test: usize, output: &mut FilterOutput) -> Option<()> {
    let checks_iterator = |at: usize| {
        let is_hidden = method.op(at + 1) == Some(op::ALOAD) && method.variable_name(at + 1).is_none();
        method.op(at) == Some(op::IFNULL) && is_hidden && method.calls(at + 2, "hasNext")
    };
    let checks_items = method.op(test) == Some(op::IFNULL)
        && method.calls(test + 2, "iterator")
        && method.scan(test + 3..test + MAX_SETUP_LENGTH).any(checks_iterator);
    (checks_iterator(test) || checks_items).then(|| output.rule_out(Edge::jump(test)))
}

/// Under `@CompileStatic`, `if (items)` takes null for false before it asks the object. The `if` has its own branches.
pub(super) fn truth_of_null(method: &Method<'_>, test: usize, output: &mut FilterOutput) -> Option<()> {
    let shape = [Op(op::DUP), Jump(op::IFNONNULL, test + 4), Op(op::POP), Op(op::ICONST_0), Op(op::GOTO)];
    method.fit(test.checked_sub(1)?, &shape)?;
    output.rule_out(Edge::fall_through(test));
    Some(())
}
