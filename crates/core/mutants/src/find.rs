//! Lists the mutants of a class.

use std::collections::HashMap;

use firsthand_analysis::{Analysis, ClassBytes, MethodId};
use firsthand_classfile::{ClassFile, Insn, Result, op};
use firsthand_coverage::written_instructions;
use firsthand_probes::ClassPlan;
use rayon::prelude::*;

use crate::body::Body;
use crate::filters::{Filters, avoided_instructions};
use crate::mutant::{Mutant, Mutation, PositionOnLine};
use crate::operator::Site;
use crate::selection::Selection;
use crate::{opcodes, pit_index, results};

/// The mutants of the reported methods that `wanted` accepts, by class, method and instruction.
pub fn all_of(
    analysis: &Analysis<'_>,
    classes: &[ClassBytes],
    selection: &Selection,
    wanted: impl Fn(MethodId) -> bool,
) -> Vec<Mutant> {
    let methods: Vec<_> = analysis.methods().filter(|method| wanted(*method)).collect();
    let by_class = methods.par_chunk_by(|left, right| left.class == right.class);
    by_class.filter_map(|methods| of_methods(analysis, classes, selection, methods).ok()).flatten().collect()
}

/// The methods are those of one class. The analysis has read that class, so this does not fail.
fn of_methods(
    analysis: &Analysis<'_>,
    classes: &[ClassBytes],
    selection: &Selection,
    methods: &[MethodId],
) -> Result<Vec<Mutant>> {
    let input = analysis.classes[methods[0].class].input;
    let class = ClassFile::parse(&classes[input].bytes)?;
    let mut by_signature = HashMap::new();
    for &method in methods {
        by_signature.insert((analysis[method].name(), analysis[method].descriptor()), method);
    }
    let mut mutants = Vec::new();
    for mutation in of_class(&class, selection)? {
        let member = &class.methods[mutation.member];
        if let Some(&method) = by_signature.get(&(member.name(), member.descriptor())) {
            mutants.push(Mutant { method, mutation });
        }
    }
    Ok(mutants)
}

/// By method and instruction.
pub fn of_class(class: &ClassFile<'_>, selection: &Selection) -> Result<Vec<Mutation>> {
    // Nearly all of Groovy's bytecode is its own machinery.
    if class.interfaces().any(|name| name == "groovy/lang/GroovyObject" || name.ends_with("/GeneratedClosure")) {
        return Ok(Vec::new());
    }
    let is_kotlin = class.annotations().is_ok_and(|annotations| annotations.contains(&"Lkotlin/Metadata;"));
    let plan = ClassPlan::new(class)?;
    let bodies: Vec<_> = plan.methods.iter().map(|method| Body::new(class, method.method, &method.code)).collect();
    let avoided = avoided_instructions(class, &bodies, &selection.avoided_calls);
    let mut mutations = Vec::new();
    for (position, (written, is_avoided)) in written_instructions(class, &plan).into_iter().zip(avoided).enumerate() {
        let body = &bodies[position];
        let finder = MethodFinder {
            body,
            member: plan.methods[position].method,
            selection,
            filters: Filters::new(body, &written, is_avoided, is_kotlin),
            return_type: results::return_type(body)?,
            pit_indexes: pit_index::of_instructions(body.code),
        };
        mutations.extend(finder.mutations(written));
    }
    Ok(mutations)
}

struct MethodFinder<'m> {
    body: &'m Body<'m>,
    member: usize,
    selection: &'m Selection,
    filters: Filters<'m>,
    return_type: String,
    pit_indexes: Vec<u32>,
}

impl MethodFinder<'_> {
    /// `written` has, for each instruction that the source asks for, the places of its copies.
    fn mutations(&self, mut written: Vec<Vec<usize>>) -> Vec<Mutation> {
        let lines = &self.body.lines;
        written.retain(|places| !self.filters.is_generated(places[0]));
        let mut counts = HashMap::new();
        for places in &mut written {
            places.sort_unstable();
            *counts.entry((lines[places[0]], Kind::of(self.body, places[0]))).or_insert(0) += 1;
        }

        let mut mutations = written.first().map(|first| self.of_whole_method(lines[first[0]])).unwrap_or_default();
        let mut indexes = HashMap::new();
        for places in &written {
            let place = places[0];
            let line_and_kind = (lines[place], Kind::of(self.body, place));
            let index = indexes.entry(line_and_kind).or_insert(0);
            let position_on_line = PositionOnLine { index: *index, count: counts[&line_and_kind] };
            *index += 1;
            let called = self.body.called(place);
            let site = Site {
                insn: &self.body.insns()[place],
                called,
                result_use: called.map(|_| results::use_of_result(self.body, place, &self.return_type)),
                is_entry: false,
                return_type: &self.return_type,
            };
            mutations.extend(self.of_site(&site, places, lines[place], position_on_line));
        }
        mutations.sort_by_key(|mutation| mutation.places[0]);
        mutations
    }

    /// Only a method of the source can be emptied, and no constructor or initialiser.
    fn of_whole_method(&self, line: Option<u16>) -> Vec<Mutation> {
        let name = self.body.member.name();
        if name.starts_with('<') || name.ends_with("$default") || name == "invokeSuspend" || self.body.is_lambda() {
            return Vec::new();
        }
        let entry = Site {
            insn: &Insn::simple(op::NOP),
            called: None,
            result_use: None,
            is_entry: true,
            return_type: &self.return_type,
        };
        self.of_site(&entry, &[0], line, PositionOnLine { index: 0, count: 1 })
    }

    fn of_site(
        &self,
        site: &Site<'_>,
        places: &[usize],
        line: Option<u16>,
        position_on_line: PositionOnLine,
    ) -> Vec<Mutation> {
        let mut mutations = Vec::new();
        for &operator in &self.selection.operators {
            let Some(edit) = (operator.edit)(site) else { continue };
            if self.filters.excludes(places, &edit) {
                continue;
            }
            mutations.push(Mutation {
                member: self.member,
                places: places.to_vec(),
                pit_indexes: places.iter().map(|place| self.pit_indexes[*place]).collect(),
                line: line.map(u32::from),
                operator,
                edit,
                position_on_line,
            });
        }
        mutations
    }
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
    fn of(body: &Body<'c>, at: usize) -> Self {
        if let Some(called) = body.called(at) {
            return Self::Call(called.name);
        }
        match body.insns()[at].op {
            op::INEG..=op::DNEG => Self::Negation,
            op::IRETURN..=op::ARETURN => Self::Return,
            opcode if opcodes::negated_jump(opcode).is_some() => Self::ConditionalJump,
            opcode => Self::Opcode(opcodes::on_ints(opcode).unwrap_or(opcode)),
        }
    }
}
