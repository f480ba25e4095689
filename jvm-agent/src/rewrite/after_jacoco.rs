//! Finds the places of a class's probes in what JaCoCo made of it: one beside each of JaCoCo's probes, and the others
//! before the same instructions as ever.

use firsthand_classfile::{ClassFile, Code, Constant, Insn, Operand, Pool, op};
use firsthand_probes::{ClassPlan, MethodPlan, Position};

use super::planned::{self, JACOCO_INIT, PlannedMethod, PlannedProbe};

/// `None` if `loaded` is not just JaCoCo's version of `original`.
pub fn align(original: &ClassFile<'_>, plan: &ClassPlan, loaded: &ClassFile<'_>) -> Option<Vec<PlannedMethod>> {
    // JaCoCo keeps the order of methods, and adds its own at the end.
    let added = loaded.methods.get(original.methods.len()..)?;
    if !added.iter().all(|method| [JACOCO_INIT, "<clinit>"].contains(&method.name())) {
        return None;
    }
    let mut methods = Vec::new();
    for plan in &plan.methods {
        let member = &loaded.methods[plan.method];
        if !planned::is_same_method(&original.methods[plan.method], member) {
            return None;
        }
        let code = loaded.code(member).ok()??;
        // JaCoCo copies subroutines to their callers, which leaves only lines to go by.
        let has_subroutines = plan.code.insns.iter().any(|insn| insn.op == op::JSR);
        let probes = if has_subroutines { Vec::new() } else { place_probes(plan, &code, &loaded.pool)? };
        methods.push(PlannedMethod { method: plan.method, code, probes });
    }
    Some(methods)
}

pub fn place_probes(plan: &MethodPlan, code: &Code, pool: &Pool<'_>) -> Option<Vec<PlannedProbe>> {
    let instrumented = Instrumented::read(code, pool)?;
    if instrumented.probes.len() != plan.jacoco_probes.len() {
        return None;
    }
    let moved = moved_instructions(&plan.code, code, &instrumented.kept)?;
    let mut probes = Vec::new();
    for (number, jacoco_probe) in plan.jacoco_probes.clone().zip(instrumented.probes) {
        probes.push(PlannedProbe { number, position: Position::Before(jacoco_probe.at) });
    }
    for probe in planned::probes_of(plan).skip(plan.jacoco_probes.len()) {
        let Position::Before(at) = probe.position else { return None };
        probes.push(PlannedProbe { position: Position::Before(moved[at]?), ..probe });
    }
    Some(probes)
}

/// The instructions of a method that JaCoCo has instrumented.
struct Instrumented {
    /// In the order of their ids.
    probes: Vec<JacocoProbe>,
    /// Where the original's instructions are, jumps aside.
    kept: Vec<usize>,
}

struct JacocoProbe {
    id: i32,
    at: usize,
}

impl Instrumented {
    fn read(code: &Code, pool: &Pool<'_>) -> Option<Self> {
        // The method starts by storing JaCoCo's array in a variable.
        let start = code.insns.iter().position(|insn| insn.op == op::ASTORE)?;
        let array = code.insns[start].local();
        let mut probes = Vec::new();
        let mut kept = Vec::new();
        let mut at = start + 1;
        while let Some(insn) = code.insns.get(at) {
            if insn.op == op::ALOAD && insn.local() == array {
                // A probe loads the array, its id and `true`, and stores.
                if code.insns.get(at + 3)?.op != op::BASTORE {
                    return None;
                }
                probes.push(JacocoProbe { id: pushed_integer(&code.insns[at + 1], pool)?, at });
                at += 4;
            } else {
                if !is_jump(insn) {
                    kept.push(at);
                }
                at += 1;
            }
        }
        probes.sort_by_key(|probe| probe.id);
        Some(Self { probes, kept })
    }
}

/// Where each instruction of `original` is in `loaded`. JaCoCo turns and adds jumps, and changes no other opcode.
fn moved_instructions(original: &Code, loaded: &Code, kept: &[usize]) -> Option<Vec<Option<usize>>> {
    let mut moved = vec![None; original.insns.len()];
    let mut kept = kept.iter().copied();
    for (before, insn) in original.insns.iter().enumerate() {
        if is_jump(insn) {
            continue;
        }
        let after = kept.next()?;
        if loaded.insns[after].op != insn.op {
            return None;
        }
        moved[before] = Some(after);
    }
    kept.next().is_none().then_some(moved)
}

fn is_jump(insn: &Insn) -> bool {
    insn.jump_target().is_some() || insn.switch().is_some()
}

fn pushed_integer(insn: &Insn, pool: &Pool<'_>) -> Option<i32> {
    match (insn.op, &insn.operand) {
        (op::ICONST_0..=op::ICONST_5, _) => Some((insn.op - op::ICONST_0).into()),
        (op::BIPUSH | op::SIPUSH, Operand::Int(value)) => Some((*value).into()),
        (op::LDC, Operand::Pool(index)) => match pool.get(*index) {
            Constant::Integer(value) => Some(*value),
            _ => None,
        },
        _ => None,
    }
}
