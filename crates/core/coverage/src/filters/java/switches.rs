//! The exceptions that guard exhaustive switches and record patterns against classes that changed after compiling.

use firsthand_classfile::{Handler, op};

use crate::filters::pattern::Step::{self, Load, Member, Op, Type};
use crate::filters::pattern::{THROWABLE, construct, throw_new};
use crate::filters::{Edge, FilterOutput, Method};

const MATCH_EXCEPTION: &str = "java/lang/MatchException";
const NEW: [Step<'_>; 2] = [Type(op::NEW, MATCH_EXCEPTION), Op(op::DUP)];
const THROW: [Step<'_>; 2] = [construct(MATCH_EXCEPTION, "(Ljava/lang/String;Ljava/lang/Throwable;)V"), Op(op::ATHROW)];

/// The `default` that the compiler adds. One that a person wrote has a line of its own.
pub(super) fn unreachable_default(method: &Method<'_>, switch: usize, output: &mut FilterOutput) -> Option<()> {
    let default = method.switch(switch)?.default;
    let end = match method.fit(default, &NEW) {
        Some(at) => method.fit(method.fit(at, &[Op(op::ACONST_NULL); 2])?, &THROW)?,
        // Before Java 21.
        None => method.fit(default, &throw_new("java/lang/IncompatibleClassChangeError"))?,
    };
    if method.lines[default] != method.lines[switch] && method.starts_line(default) {
        return None;
    }
    output.ignore(default..end);
    drop_default_branch(method, switch, output)
}

pub(in crate::filters) fn drop_default_branch(
    method: &Method<'_>,
    switch: usize,
    output: &mut FilterOutput,
) -> Option<()> {
    let destinations = method.switch(switch)?.destinations().into_iter().enumerate();
    output.replace_branches(switch, destinations.skip(1).map(|(branch, to)| (to, Edge::new(switch, branch))));
    Some(())
}

/// `catch (Throwable cause) { throw new MatchException(cause.toString(), cause); }` around a record's accessors.
pub(super) fn failed_deconstruction(method: &Method<'_>, row: &Handler, output: &mut FilterOutput) -> Option<()> {
    let handler = method.catches_throwable(row).then_some(row.handler)?;
    let cause = method.slot(handler, op::ASTORE)?;
    let describe = Member(op::INVOKEVIRTUAL, THROWABLE, "toString", "()Ljava/lang/String;");
    let at = method.fit(method.fit(handler + 1, &NEW)?, &[Load(cause), describe, Load(cause)])?;
    output.ignore(handler..method.fit(at, &THROW)?);
    Some(())
}
