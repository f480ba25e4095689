//! What Lombok puts into the methods that people wrote.

use firsthand_classfile::op;

use crate::filters::pattern::Step::{Load, Member, Op};
use crate::filters::{Method, Verdict};

/// `@NonNull`: `if (name == null) throw new …("name is marked non-null but is null")`.
pub(super) fn non_null(method: &Method<'_>, test: usize, verdict: &mut Verdict) -> Option<()> {
    let past = method.target(test, op::IFNONNULL)?;
    let message = method.class.file.pool.string(method.insn(test + 3, op::LDC)?.constant()?).ok()?;
    let endings = [" is marked non-null but is null", " is marked @NonNull but is null"];
    let is_lomboks = past == test + 6 && endings.iter().any(|ending| message.ends_with(ending));
    is_lomboks.then(|| verdict.rule_out(test, 0))
}

/// `@Cleanup`: `if (Collections.singletonList(resource).get(0) != null) resource.close()`.
pub(super) fn cleanup(method: &Method<'_>, test: usize, verdict: &mut Verdict) -> Option<()> {
    let wrap =
        Member(op::INVOKESTATIC, "java/util/Collections", "singletonList", "(Ljava/lang/Object;)Ljava/util/List;");
    let unwrap = Member(op::INVOKEINTERFACE, "java/util/List", "get", "(I)Ljava/lang/Object;");
    method.insn(test, op::IFNULL)?;
    method.fit(test.checked_sub(3)?, &[wrap, Op(op::ICONST_0), unwrap])?;
    verdict.rule_out(test, 1);
    Some(())
}

/// `@SneakyThrows`: `catch (Throwable $ex) { throw $ex; }`.
pub(super) fn sneaky_throws(method: &Method<'_>, verdict: &mut Verdict) {
    for row in method.code.handlers.iter().filter(|row| row.catch_type.is_some()) {
        let Some(thrown) = method.slot(row.handler, op::ASTORE) else { continue };
        let Some(end) = method.fit(row.handler + 1, &[Load(thrown), Op(op::ATHROW)]) else { continue };
        if method.variable_name(row.handler + 1) == Some("$ex") {
            verdict.ignore(row.handler..end);
        }
    }
}
