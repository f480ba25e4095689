//! The fields and methods that an instruction names.

use firsthand_classfile::{BootstrapMethod, ClassFile, Constant, Insn, MemberRef};

/// For an `invokedynamic`, the handles among its arguments: the body of a lambda, or the fields of a record.
pub fn members_named_by<'c>(
    class: &'c ClassFile<'_>,
    bootstraps: &[BootstrapMethod],
    insn: &Insn,
) -> Vec<MemberRef<'c>> {
    let Some(constant) = insn.constant() else { return Vec::new() };
    let pool = &class.pool;
    let Constant::InvokeDynamic(bootstrap, _) = pool.get(constant) else {
        return Vec::from_iter(is_member(pool.get(constant)).then(|| pool.member(constant).ok()).flatten());
    };
    let arguments = bootstraps.get(usize::from(*bootstrap)).into_iter().flat_map(|method| &method.arguments);
    arguments.filter_map(|argument| pool.member(*argument).ok()).collect()
}

fn is_member(constant: &Constant<'_>) -> bool {
    matches!(
        constant,
        Constant::Field(..) | Constant::Method(..) | Constant::InterfaceMethod(..) | Constant::MethodHandle(..)
    )
}
