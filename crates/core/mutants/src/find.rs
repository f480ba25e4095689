//! Lists the mutants of a class.

use std::collections::HashMap;

use firsthand_analysis::{Analysis, ClassBytes, MethodId};
use firsthand_classfile::{ClassFile, Insn, MemberRef, MethodDescriptor, Result, op};
use firsthand_coverage::written_instructions;
use firsthand_probes::{ClassPlan, MethodPlan};
use rayon::prelude::*;

use crate::filters::Filters;
use crate::mutant::{Mutant, Mutation, PositionOnLine};
use crate::operator::Site;
use crate::operators::OPERATORS;
use crate::{opcodes, pit_index};

/// The mutants of the reported methods that `wanted` accepts, by class, method and instruction.
pub fn all_of(analysis: &Analysis<'_>, classes: &[ClassBytes], wanted: impl Fn(MethodId) -> bool) -> Vec<Mutant> {
    let methods: Vec<_> = analysis.methods().filter(|method| wanted(*method)).collect();
    let by_class = methods.par_chunk_by(|left, right| left.class == right.class);
    by_class.filter_map(|methods| of_methods(analysis, classes, methods).ok()).flatten().collect()
}

/// The methods are those of one class. The analysis has read that class, so this does not fail.
fn of_methods(analysis: &Analysis<'_>, classes: &[ClassBytes], methods: &[MethodId]) -> Result<Vec<Mutant>> {
    let input = analysis.classes[methods[0].class].input;
    let class = ClassFile::parse(&classes[input].bytes)?;
    let mut by_signature = HashMap::new();
    for &method in methods {
        by_signature.insert((analysis[method].name(), analysis[method].descriptor()), method);
    }
    let mut mutants = Vec::new();
    for mutation in of_class(&class)? {
        let member = &class.methods[mutation.member];
        if let Some(&method) = by_signature.get(&(member.name(), member.descriptor())) {
            mutants.push(Mutant { method, mutation });
        }
    }
    Ok(mutants)
}

/// By method and instruction.
pub fn of_class(class: &ClassFile<'_>) -> Result<Vec<Mutation>> {
    // Nearly all of Groovy's bytecode is its own machinery.
    if class.interfaces().any(|name| name == "groovy/lang/GroovyObject" || name.ends_with("/GeneratedClosure")) {
        return Ok(Vec::new());
    }
    let plan = ClassPlan::new(class)?;
    let mut mutations = Vec::new();
    for (method, written) in plan.methods.iter().zip(written_instructions(class, &plan)) {
        mutations.extend(of_method(class, method, written)?);
    }
    Ok(mutations)
}

/// `written` has, for each instruction that the source asks for, the places of its copies.
fn of_method(class: &ClassFile<'_>, plan: &MethodPlan, mut written: Vec<Vec<usize>>) -> Result<Vec<Mutation>> {
    let member = &class.methods[plan.method];
    let code = &plan.code;
    let return_type = MethodDescriptor::parse(member.descriptor())?.returns;
    let lines = code.lines();
    let pit_indexes = pit_index::of_instructions(code);
    let filters = Filters::new(class, member, code, &lines);
    let site_at = |place: usize| {
        let insn = &code.insns[place];
        Site { insn, called: called_by(class, insn), return_type }
    };

    written.retain(|places| !filters.is_generated(places[0]));
    let mut counts = HashMap::new();
    for places in &mut written {
        places.sort_unstable();
        *counts.entry((lines[places[0]], Kind::of(&site_at(places[0])))).or_insert(0) += 1;
    }

    let mut mutations = Vec::new();
    let mut indexes = HashMap::new();
    for places in written {
        let place = places[0];
        let site = site_at(place);
        let line_and_kind = (lines[place], Kind::of(&site));
        let index = indexes.entry(line_and_kind).or_insert(0);
        let position_on_line = PositionOnLine { index: *index, count: counts[&line_and_kind] };
        *index += 1;
        for &operator in OPERATORS {
            let Some(edit) = (operator.edit)(&site) else { continue };
            if filters.excludes(place, &edit) {
                continue;
            }
            mutations.push(Mutation {
                member: plan.method,
                places: places.clone(),
                pit_indexes: places.iter().map(|place| pit_indexes[*place]).collect(),
                line: lines[place].map(u32::from),
                operator,
                edit,
                position_on_line,
            });
        }
    }
    mutations.sort_by_key(|mutation| mutation.places[0]);
    Ok(mutations)
}

fn called_by<'c>(class: &'c ClassFile<'_>, insn: &Insn) -> Option<MemberRef<'c>> {
    if !matches!(insn.op, op::INVOKEVIRTUAL..=op::INVOKEINTERFACE) {
        return None;
    }
    class.pool.member(insn.constant()?).ok()
}

/// What a [`PositionOnLine`] counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Kind<'c> {
    ConditionalJump,
    Negation,
    Call(&'c str),
    Return,
    /// For arithmetic, the opcode of the operation on `int`.
    Opcode(u8),
}

impl<'c> Kind<'c> {
    fn of(site: &Site<'c>) -> Self {
        if let Some(called) = site.called {
            return Self::Call(called.name);
        }
        match site.insn.op {
            op::INEG..=op::DNEG => Self::Negation,
            op::IRETURN..=op::ARETURN => Self::Return,
            opcode if opcodes::negated_jump(opcode).is_some() => Self::ConditionalJump,
            opcode => Self::Opcode(opcodes::on_ints(opcode).unwrap_or(opcode)),
        }
    }
}
