//! The exceptions that guard exhaustive switches and record patterns against classes that changed after compiling.

use firsthand_classfile::op;

use super::THROWABLE;
use crate::filters::pattern::Step::{self, Load, Member, Op, Type};
use crate::filters::pattern::{construct, throw_new};
use crate::filters::{Method, Verdict};

const MATCH_EXCEPTION: &str = "java/lang/MatchException";
const NEW: [Step<'_>; 2] = [Type(op::NEW, MATCH_EXCEPTION), Op(op::DUP)];
const THROW: [Step<'_>; 2] = [construct(MATCH_EXCEPTION, "(Ljava/lang/String;Ljava/lang/Throwable;)V"), Op(op::ATHROW)];

/// The `default` that the compiler adds. One that a person wrote has a line of its own.
pub(super) fn unreachable_default(method: &Method<'_>, switch: usize, verdict: &mut Verdict) -> Option<()> {
    let default = method.switch(switch)?.default;
    let end = match method.fit(default, &NEW) {
        Some(at) => method.fit(method.fit(at, &[Op(op::ACONST_NULL); 2])?, &THROW)?,
        // Before Java 21.
        None => method.fit(default, &throw_new("java/lang/IncompatibleClassChangeError"))?,
    };
    if method.lines[default] != method.lines[switch] && method.starts_line(default) {
        return None;
    }
    verdict.ignore(default..end);
    drop_default_branch(method, switch, verdict)
}

pub(in crate::filters) fn drop_default_branch(method: &Method<'_>, switch: usize, verdict: &mut Verdict) -> Option<()> {
    let destinations = method.switch(switch)?.destinations().into_iter().enumerate();
    verdict.replace_branches(switch, destinations.skip(1).map(|(branch, to)| (to, (switch, branch))));
    Some(())
}

/// `catch (Throwable cause) { throw new MatchException(cause.toString(), cause); }` around a record's accessors.
pub(super) fn failed_deconstruction(method: &Method<'_>, handler: usize, verdict: &mut Verdict) -> Option<()> {
    let cause = method.slot(handler, op::ASTORE)?;
    let describe = Member(op::INVOKEVIRTUAL, THROWABLE, "toString", "()Ljava/lang/String;");
    let at = method.fit(method.fit(handler + 1, &NEW)?, &[Load(cause), describe, Load(cause)])?;
    verdict.ignore(handler..method.fit(at, &THROW)?);
    Some(())
}
