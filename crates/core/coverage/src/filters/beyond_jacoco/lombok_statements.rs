//! What Lombok puts into the methods that people wrote.

use firsthand_classfile::{Handler, op};

use crate::filters::pattern::Step::{Load, Member, Op};
use crate::filters::{Edge, FilterOutput, Method};

/// `@NonNull`: `if (name == null) throw new …("name is marked non-null but is null")`.
pub(super) fn non_null(method: &Method<'_>, test: usize, output: &mut FilterOutput) -> Option<()> {
    let past = method.target(test, op::IFNONNULL)?;
    let message = method.class.file.pool.string(method.insn(test + 3, op::LDC)?.constant()?).ok()?;
    let endings = [" is marked non-null but is null", " is marked @NonNull but is null"];
    let is_lomboks = past == test + 6 && endings.iter().any(|ending| message.ends_with(ending));
    is_lomboks.then(|| output.rule_out(Edge::fall_through(test)))
}

/// `@Cleanup`: `if (Collections.singletonList(resource).get(0) != null) resource.close()`.
pub(super) fn cleanup(method: &Method<'_>, test: usize, output: &mut FilterOutput) -> Option<()> {
    let wrap =
        Member(op::INVOKESTATIC, "java/util/Collections", "singletonList", "(Ljava/lang/Object;)Ljava/util/List;");
    let unwrap = Member(op::INVOKEINTERFACE, "java/util/List", "get", "(I)Ljava/lang/Object;");
    method.insn(test, op::IFNULL)?;
    method.fit(test.checked_sub(3)?, &[wrap, Op(op::ICONST_0), unwrap])?;
    output.rule_out(Edge::jump(test));
    Some(())
}

/// `@SneakyThrows`: `catch (Throwable $ex) { throw $ex; }`.
pub(super) fn sneaky_throws(method: &Method<'_>, row: &Handler, output: &mut FilterOutput) -> Option<()> {
    let thrown = method.slot(row.handler, op::ASTORE).filter(|_| row.catch_type.is_some())?;
    let end = method.fit(row.handler + 1, &[Load(thrown), Op(op::ATHROW)])?;
    (method.variable_name(row.handler + 1) == Some("$ex")).then(|| output.ignore(row.handler..end))
}
