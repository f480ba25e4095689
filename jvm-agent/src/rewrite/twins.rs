//! Finds the places of a class's probes in what JaCoCo made of it: a twin beside each of its probes, and ours before the
//! same instructions as ever.

use firsthand_classfile::{ClassFile, Code, Constant, Insn, Operand, Pool, op};
use firsthand_probes::{ClassPlan, MethodPlan, Position};

use super::application::Planned;

pub const JACOCO_INIT: &str = "$jacocoInit";

/// `None` if `loaded` is not just JaCoCo's version of `original`.
pub fn align(original: &ClassFile<'_>, plan: &ClassPlan, loaded: &ClassFile<'_>) -> Option<Vec<Planned>> {
    // JaCoCo keeps the order of methods, and adds its own at the end.
    let added = loaded.methods.get(original.methods.len()..)?;
    added.iter().all(|method| [JACOCO_INIT, "<clinit>"].contains(&method.name())).then_some(())?;
    let align_method = |plan: &MethodPlan| {
        let (before, after) = (&original.methods[plan.method], &loaded.methods[plan.method]);
        ((before.name(), before.descriptor()) == (after.name(), after.descriptor())).then_some(())?;
        let code = loaded.code(after).ok()??;
        // JaCoCo copies subroutines to their callers, which leaves only lines to go by.
        let has_subroutines = plan.code.insns.iter().any(|insn| insn.op == op::JSR);
        let probes = if has_subroutines { Vec::new() } else { places(plan, &code, &loaded.pool)? };
        Some(Planned { method: plan.method, code, probes })
    };
    plan.methods.iter().map(align_method).collect()
}

pub fn places(plan: &MethodPlan, code: &Code, pool: &Pool<'_>) -> Option<Vec<(usize, Position)>> {
    // The method starts by storing JaCoCo's array in a variable.
    let start = code.insns.iter().position(|insn| insn.op == op::ASTORE)?;
    let array = code.insns[start].local();
    let (mut twins, mut kept, mut at) = (Vec::new(), Vec::new(), start + 1);
    while let Some(insn) = code.insns.get(at) {
        if insn.op == op::ALOAD && insn.local() == array {
            (code.insns.get(at + 3)?.op == op::BASTORE).then_some(())?;
            twins.push((integer(&code.insns[at + 1], pool)?, at));
            at += 4;
        } else {
            kept.extend(Some(at).filter(|_| !jumps(insn)));
            at += 1;
        }
    }
    // JaCoCo turns and adds jumps, and changes no other opcode.
    let mut moved = vec![None; plan.code.insns.len()];
    let mut kept = kept.into_iter();
    for (before, insn) in plan.code.insns.iter().enumerate().filter(|(_, insn)| !jumps(insn)) {
        moved[before] = Some(kept.next().filter(|after| code.insns[*after].op == insn.op)?);
    }
    (kept.next().is_none() && twins.len() == plan.jacoco_probes.len()).then_some(())?;
    twins.sort_unstable();
    let twins = plan.jacoco_probes.clone().zip(twins).map(|(probe, (_, at))| Some((probe, Position::Before(at))));
    let added = plan.probes().skip(plan.jacoco_probes.len()).map(|(probe, position)| match position {
        Position::Before(at) => Some((probe, Position::Before(moved[at]?))),
        _ => None,
    });
    twins.chain(added).collect()
}

fn jumps(insn: &Insn) -> bool {
    insn.jump_target().is_some() || insn.switch().is_some()
}

fn integer(insn: &Insn, pool: &Pool<'_>) -> Option<i32> {
    match (insn.op, &insn.operand) {
        (op::ICONST_0..=op::ICONST_5, _) => Some((insn.op - op::ICONST_0).into()),
        (op::BIPUSH | op::SIPUSH, Operand::Int(value)) => Some((*value).into()),
        (op::LDC, Operand::Pool(index)) => {
            if let Constant::Integer(value) = pool.get(*index) {
                Some(*value)
            } else {
                None
            }
        }
        _ => None,
    }
}
