//! Which classes are worth a machine, and which tests use a class.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use firsthand_analysis::{Analysis, ClassBytes, ScopeRef};
use firsthand_classfile::{ClassFile, access, op};
use firsthand_rundata::{ScopeId, ScopeKind};
use firsthand_sequences::class_chain;
use firsthand_testwriter::read::Bytecode;
use firsthand_worker::containers;

/// Whether objects of exactly this class of the analysis can be made.
pub fn has_instances(analysis: &Analysis<'_>, classes: &[ClassBytes], class: usize) -> bool {
    let is_concrete = |file: ClassFile<'_>| !file.is(access::ABSTRACT | access::INTERFACE | access::ENUM);
    ClassFile::parse(&classes[analysis.classes[class].input].bytes).is_ok_and(is_concrete)
}

/// Whether any of the chosen recordings ran code of the class.
pub fn is_used(analysis: &Analysis<'_>, class: usize, recorded_here: &dyn Fn(usize) -> bool) -> bool {
    traces(analysis, class).into_iter().any(|trace| recorded_here(analysis.traces.all[trace].recording))
}

/// The classes whose objects can change, by how many of their methods tests call directly.
pub fn most_tested(analysis: &Analysis<'_>, classes: &[ClassBytes]) -> Vec<usize> {
    let bytecode = Bytecode::new(classes);
    let called = |class: usize| analysis.classes[class].methods.iter().filter(|it| it.called_directly()).count();
    let can_change = |class: usize| class_chain(&bytecode, &analysis.classes[class].name).any(can_change);
    let mut chosen: Vec<_> = (0..analysis.classes.len())
        .filter(|at| analysis.classes[*at].is_reported() && called(*at) > 1)
        .filter(|at| has_instances(analysis, classes, *at) && can_change(*at))
        .collect();
    chosen.sort_by_key(|class| Reverse(called(*class)));
    chosen
}

/// Whether a method sets a field, or calls what changes a collection on one.
fn can_change(class: &ClassFile<'_>) -> bool {
    let has_collection =
        class.fields.iter().any(|it| !it.is(access::STATIC) && it.descriptor().starts_with("Ljava/util/"));
    let methods = class
        .methods
        .iter()
        .filter(|it| !it.is(access::STATIC) && !["<init>", "hashCode", "toString"].contains(&it.name()));
    methods.filter_map(|method| class.code(method).ok()?).flat_map(|code| code.insns).any(|insn| {
        let Some(member) = insn.constant().and_then(|it| class.pool.member(it).ok()) else { return false };
        let is_change = ["add", "put", "remove", "push", "offer", "merge", "clear"].contains(&member.name);
        (insn.op == op::PUTFIELD && member.owner == class.name())
            || (has_collection && is_change && member.owner.starts_with("java/util/"))
    })
}

pub(crate) fn traces(analysis: &Analysis<'_>, class: usize) -> BTreeSet<usize> {
    analysis.classes[class].methods.iter().flat_map(|method| &method.visits).map(|visit| visit.trace()).collect()
}

/// In the order in which they ran: those that ran code of the class, or whose container's set-up did.
pub(crate) fn tests(
    analysis: &Analysis<'_>,
    class: usize,
    recorded_here: &dyn Fn(usize) -> bool,
) -> BTreeSet<ScopeRef> {
    let all = &analysis.traces;
    let scopes = traces(analysis, class).into_iter().flat_map(|trace| all.all[trace].scopes());
    let (mut tests, fixtures): (BTreeSet<_>, BTreeSet<_>) =
        scopes.filter(|it| recorded_here(it.recording)).partition(|it| all.scope(*it).kind == ScopeKind::Test);
    // A suite that builds its tests' instances early does not make them all users of the class.
    let is_of_one_class = |it: &&ScopeRef| all.scope(**it).id != ScopeId::ROOT && !all.scope(**it).class.is_empty();
    let fixtures: BTreeSet<_> =
        fixtures.iter().filter(is_of_one_class).map(|it| (it.recording, all.scope(*it).id)).collect();
    for recording in BTreeSet::from_iter(fixtures.iter().map(|it| it.0)) {
        let run = &all.recordings[recording].run;
        for (position, (scope, _)) in run.scopes.iter().enumerate().filter(|(_, it)| it.0.kind == ScopeKind::Test) {
            if containers(run, scope)
                .any(|it| scope.class.starts_with(&it.class) && fixtures.contains(&(recording, it.id)))
            {
                tests.insert(ScopeRef { recording, position });
            }
        }
    }
    tests
}
