//! Lists the mutants of a class.

use std::collections::HashMap;

use firsthand_analysis::{Analysis, ClassBytes, MethodId};
use firsthand_classfile::{ClassFile, Insn, MethodDescriptor, Operand, Result, op};
use firsthand_coverage::written_instructions;
use firsthand_probes::{ClassPlan, MethodPlan};
use rayon::prelude::*;

use crate::exempt::Exemptions;
use crate::operator::{counterpart, negated, on_ints, shifted};
use crate::{Edit, Empty, Mutant, Mutation, Operator, pit_index};

/// The mutants of the reported methods that `wanted` accepts, by class, method and instruction.
pub fn all_of(analysis: &Analysis<'_>, classes: &[ClassBytes], wanted: impl Fn(MethodId) -> bool) -> Vec<Mutant> {
    let methods: Vec<_> = analysis.methods().filter(|id| wanted(*id)).collect();
    let of_methods = |methods: &[MethodId]| {
        // The analysis has read the class, so this cannot fail.
        let file = ClassFile::parse(&classes[analysis.classes[methods[0].class].input].bytes).ok()?;
        let ids: HashMap<_, _> =
            methods.iter().map(|id| ((analysis[*id].name(), analysis[*id].descriptor()), *id)).collect();
        let placed = |mutation: Mutation| {
            let member = &file.methods[mutation.member];
            Some(Mutant { method: *ids.get(&(member.name(), member.descriptor()))?, mutation })
        };
        Some(of_class(&file).ok()?.into_iter().filter_map(placed).collect::<Vec<_>>())
    };
    methods.par_chunk_by(|one, other| one.class == other.class).filter_map(of_methods).flatten().collect()
}

/// By method and instruction.
pub fn of_class(class: &ClassFile<'_>) -> Result<Vec<Mutation>> {
    // Nearly all of Groovy's bytecode is its own machinery.
    if class.interfaces().any(|name| name == "groovy/lang/GroovyObject" || name.ends_with("/GeneratedClosure")) {
        return Ok(Vec::new());
    }
    let plan = ClassPlan::new(class)?;
    let mut all = Vec::new();
    for (method, written) in plan.methods.iter().zip(written_instructions(class, &plan)) {
        of_method(class, method, written, &mut all)?;
    }
    Ok(all)
}

/// What [`Mutation::rank`] counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Sort<'c> {
    Jump,
    Arithmetic(u8),
    Negation,
    Increment,
    Call(&'c str),
    Return,
}

fn of_method(
    class: &ClassFile<'_>,
    plan: &MethodPlan,
    written: Vec<Vec<usize>>,
    all: &mut Vec<Mutation>,
) -> Result<()> {
    let (member, code) = (&class.methods[plan.method], &plan.code);
    let returns = Empty::for_type(MethodDescriptor::parse(member.descriptor())?.returns);
    let (lines, indexes) = (code.lines(), pit_index::of_instructions(code));
    let exemptions = Exemptions::new(class, member, code, &lines);
    let (mut found, mut counts) = (Vec::new(), HashMap::new());
    for mut places in written.into_iter().filter(|places| !exemptions.is_compilers(places[0])) {
        places.sort_unstable();
        let (at, insn) = (places[0], &code.insns[places[0]]);
        let Some((sort, edits)) = edits(class, insn, &returns) else { continue };
        let count = counts.entry((lines[at], sort)).or_insert(0);
        for (operator, edit) in edits.into_iter().filter(|(_, edit)| !exemptions.covers(at, edit)) {
            let pit_indexes = places.iter().map(|at| indexes[*at]).collect();
            let (member, places, line, rank) = (plan.method, places.clone(), lines[at].map(u32::from), (*count, 0));
            found.push(((lines[at], sort), Mutation { member, places, pit_indexes, line, operator, edit, rank }));
        }
        *count += 1;
    }
    found.sort_by_key(|(_, mutation)| mutation.places[0]);
    all.extend(found.into_iter().map(|(key, it)| Mutation { rank: (it.rank.0, counts[&key]), ..it }));
    Ok(())
}

type Edits = Vec<(Operator, Edit)>;

fn edits<'c>(class: &'c ClassFile<'_>, insn: &Insn, returns: &[(Operator, Empty)]) -> Option<(Sort<'c>, Edits)> {
    let swap = |operator, to: Option<u8>| to.map(|to| (operator, Edit::Swap { from: insn.op, to }));
    Some(match (insn.op, &insn.operand) {
        (op::INEG..=op::DNEG, _) => (Sort::Negation, vec![(Operator::InvertNegatives, Edit::KeepSign)]),
        (op::IADD..=op::LXOR, _) => {
            (Sort::Arithmetic(on_ints(insn.op)?), vec![swap(Operator::Math, counterpart(insn.op))?])
        }
        (_, &Operand::Increment(_, step)) => (Sort::Increment, vec![(Operator::Increments, Edit::Increment { step })]),
        (op::IRETURN..=op::ARETURN, _) => {
            (Sort::Return, returns.iter().map(|(operator, value)| (*operator, Edit::Return(*value))).collect())
        }
        (op::INVOKEVIRTUAL..=op::INVOKEINTERFACE, _) => {
            let called = class.pool.member(insn.constant()?).ok()?;
            let skip = (called.descriptor.ends_with(")V") && called.name != "<init>").then(|| Edit::SkipCall {
                owner: called.owner.to_owned(),
                name: called.name.to_owned(),
                descriptor: called.descriptor.to_owned(),
                is_static: insn.op == op::INVOKESTATIC,
            });
            (Sort::Call(called.name), Vec::from_iter(skip.map(|edit| (Operator::VoidMethodCalls, edit))))
        }
        _ => {
            let negate = swap(Operator::NegateConditionals, negated(insn.op))?;
            (Sort::Jump, [negate].into_iter().chain(swap(Operator::ConditionalsBoundary, shifted(insn.op))).collect())
        }
    })
}
