//! `@Composable` functions, which the Compose plugin wraps in code that skips, restarts and traces them.

use firsthand_classfile::op;

use crate::filters::{FilterOutput, Method};

pub(super) fn bookkeeping(method: &Method<'_>, output: &mut FilterOutput) -> Option<()> {
    if !method.annotations.contains(&"Landroidx/compose/runtime/Composable;") {
        return None;
    }
    for call in 0..method.insns.len() {
        runtime_call(method, call, output);
    }
    Some(())
}

fn runtime_call(method: &Method<'_>, at: usize, output: &mut FilterOutput) -> Option<()> {
    let call = method.reference(at)?;
    let next = at + 1;
    match (call.owner.strip_prefix("androidx/compose/runtime/")?, call.name, call.descriptor) {
        // Before these two come the tests for changed parameters.
        ("Composer", "shouldExecute", "(ZI)Z") => output.ignore(method.insn(next, op::IFEQ).map(|_| 0..next + 1)?),
        ("Composer", "getSkipping", "()Z") => {
            output.ignore(method.target(next, op::IFNE)?..method.insns.len());
            output.ignore(0..next + 1);
        }
        ("Composer", "endRestartGroup", "()Landroidx/compose/runtime/ScopeUpdateScope;") => {
            let no_scope = method.insn(next, op::DUP).and(method.target(next + 1, op::IFNULL))?;
            output.ignore(method.insn(no_scope, op::POP).map(|_| next + 1..no_scope + 1)?);
        }
        ("ComposerKt", "isTraceInProgress", "()Z") => output.ignore(next..method.target(next, op::IFEQ)?),
        _ => return None,
    }
    Some(())
}
