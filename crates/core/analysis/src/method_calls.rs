//! The calls in the code of a class, with names as hashes. They are read while measuring has the code decoded.

use std::hash::BuildHasher;

use firsthand_classfile::{ClassFile, MethodSignature, Result, access, op};
use firsthand_probes::{ClassPlan, MethodPlan};
use rustc_hash::FxBuildHasher;

use crate::shape;

/// The methods of `Object` that a class overrides without naming a supertype.
const OF_OBJECT: [&str; 5] = ["equals", "hashCode", "toString", "clone", "finalize"];

/// Of one method with code.
#[derive(Debug)]
pub(crate) struct MethodCalls {
    /// Its position among the methods that count.
    pub position: Option<usize>,
    pub signature: u64,
    pub is_constructor: bool,
    pub overrides: bool,
    pub overrides_object: bool,
    pub calls: Vec<Call>,
    /// The classes that it instantiates.
    pub made: Vec<u64>,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub callee: u64,
    pub owner: u64,
    /// Whether an override may answer.
    pub dispatches: bool,
    pub line: Option<u16>,
}

/// `counts` says it of each method of the plan.
pub(crate) fn read(
    class: &ClassFile<'_>,
    plan: &ClassPlan,
    counts: impl Iterator<Item = bool>,
) -> Result<Vec<MethodCalls>> {
    let bootstraps = class.bootstrap_methods()?;
    let mut positions = 0..;
    let of_method = |(method, counts): (&MethodPlan, bool)| {
        let member = &class.methods[method.method];
        let calls = method.code.insns.iter().zip(method.code.lines()).filter_map(|(insn, line)| {
            let callee = shape::callee(class, insn, &bootstraps)?;
            Some(Call {
                callee: hash_of(callee.signature()),
                owner: hash_of_class(callee.owner),
                dispatches: !matches!(insn.op, op::INVOKESTATIC | op::INVOKESPECIAL),
                line,
            })
        });
        let created = method.code.insns.iter().filter(|insn| insn.op == op::NEW);
        let made = created.filter_map(|insn| class.pool.class_name(insn.constant()?).ok());
        MethodCalls {
            position: if counts { positions.next() } else { None },
            signature: hash_of(member.signature()),
            is_constructor: member.name().starts_with('<'),
            overrides: !member.is(access::STATIC | access::PRIVATE) && !member.name().starts_with('<'),
            overrides_object: OF_OBJECT.contains(&member.name()),
            calls: calls.collect(),
            made: made.map(hash_of_class).collect(),
        }
    };
    Ok(plan.methods.iter().zip(counts).map(of_method).collect())
}

pub(crate) fn hash_of(signature: MethodSignature<'_>) -> u64 {
    FxBuildHasher.hash_one(signature)
}

pub(crate) fn hash_of_class(internal_name: &str) -> u64 {
    FxBuildHasher.hash_one(internal_name)
}
