//! Which classes get machines, and which tests use a class. A class is a position in the analysis.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use firsthand_analysis::{Analysis, ClassBytes, ScopeRef};
use firsthand_classfile::{ClassFile, access, op};
use firsthand_load::Analysed;
use firsthand_rundata::{Scope, ScopeId, ScopeKind};
use firsthand_sequences::class_chain;
use firsthand_testwriter::read::Bytecode;
use firsthand_worker::{Error, Result, containers};

use crate::options::Options;

/// Without `--class`.
const DEFAULT_CLASS_COUNT: usize = 5;
const COLLECTION_MUTATORS: [&str; 7] = ["add", "put", "remove", "push", "offer", "merge", "clear"];

/// Those that `--class` names, or else the most tested.
pub fn choose_classes(options: &Options, analysed: &Analysed<'_>, class_files: &[ClassBytes]) -> Result<ChosenClasses> {
    if options.class.is_empty() {
        let mut classes = most_tested(&analysed.analysis, class_files);
        let left_out = classes.len().saturating_sub(DEFAULT_CLASS_COUNT);
        classes.truncate(DEFAULT_CLASS_COUNT);
        return Ok(ChosenClasses { classes, left_out });
    }
    let mut classes = Vec::new();
    for glob in &options.class {
        classes.extend(matching(glob, analysed, class_files)?);
    }
    classes.sort_unstable();
    classes.dedup_by_key(|class| &analysed.analysis.classes[*class].name);
    Ok(ChosenClasses { classes, left_out: 0 })
}

#[derive(Debug)]
pub struct ChosenClasses {
    pub classes: Vec<usize>,
    /// How many more would be worth a machine.
    pub left_out: usize,
}

fn matching(glob: &str, analysed: &Analysed<'_>, class_files: &[ClassBytes]) -> Result<Vec<usize>> {
    let analysis = &analysed.analysis;
    let is_named = analysed.classes_named(&[glob.to_owned()])?;
    let mut classes: Vec<usize> = (0..is_named.len()).filter(|class| is_named[*class]).collect();
    // A glob also names the classes inside those that it matches.
    let is_meant = |class: &usize| !analysis.classes[*class].name.contains('$') || glob.contains('$');
    if classes.iter().any(is_meant) {
        classes.retain(is_meant);
    }
    classes.retain(|class| has_instances(analysis, class_files, *class));
    if classes.is_empty() {
        return Err(Error::Input(format!(
            "--class {glob} matches only abstract classes, interfaces or enums; name a class that has objects of its own"
        )));
    }
    classes.retain(|class| is_used(analysis, *class, |_| true));
    if classes.is_empty() {
        return Err(Error::Input(format!(
            "no recorded test uses {glob}, so there is no state to start from; write a first test, and run the tests again"
        )));
    }
    Ok(classes)
}

/// The classes whose objects can change, by how many of their methods tests call directly.
fn most_tested(analysis: &Analysis<'_>, class_files: &[ClassBytes]) -> Vec<usize> {
    let bytecode = Bytecode::new(class_files);
    let methods_called =
        |class: usize| analysis.classes[class].methods.iter().filter(|method| method.called_directly()).count();
    let mut chosen = Vec::new();
    for (position, class) in analysis.classes.iter().enumerate() {
        if class.is_reported()
            && methods_called(position) > 1
            && has_instances(analysis, class_files, position)
            && class_chain(&bytecode, &class.name).any(is_mutable)
        {
            chosen.push(position);
        }
    }
    chosen.sort_by_key(|class| Reverse(methods_called(*class)));
    chosen
}

/// Whether objects of exactly this class can be made.
fn has_instances(analysis: &Analysis<'_>, class_files: &[ClassBytes], class: usize) -> bool {
    let bytes = &class_files[analysis.classes[class].input].bytes;
    ClassFile::parse(bytes).is_ok_and(|file| !file.is(access::ABSTRACT | access::INTERFACE | access::ENUM))
}

/// Whether a method sets a field, or calls what changes a collection on one.
fn is_mutable(class: &ClassFile<'_>) -> bool {
    let mut instance_fields = class.fields.iter().filter(|field| !field.is(access::STATIC));
    let has_collection = instance_fields.any(|field| field.descriptor().starts_with("Ljava/util/"));
    for method in &class.methods {
        // `hashCode` and `toString` may cache their results.
        if method.is(access::STATIC) || ["<init>", "hashCode", "toString"].contains(&method.name()) {
            continue;
        }
        let Ok(Some(code)) = class.code(method) else { continue };
        for insn in code.insns {
            let Some(member) = insn.constant().and_then(|index| class.pool.member(index).ok()) else { continue };
            let sets_field = insn.op == op::PUTFIELD && member.owner == class.name();
            let changes_collection =
                member.owner.starts_with("java/util/") && COLLECTION_MUTATORS.contains(&member.name);
            if sets_field || (has_collection && changes_collection) {
                return true;
            }
        }
    }
    false
}

/// Whether any of the chosen recordings ran code of the class.
pub fn is_used(analysis: &Analysis<'_>, class: usize, is_chosen: impl Fn(usize) -> bool) -> bool {
    traces_through(analysis, class).into_iter().any(|trace| is_chosen(analysis.traces.all[trace].recording))
}

pub fn traces_through(analysis: &Analysis<'_>, class: usize) -> BTreeSet<usize> {
    analysis.classes[class].methods.iter().flat_map(|method| &method.visits).map(|visit| visit.trace()).collect()
}

/// Of the chosen recordings, in the order in which they ran: those that ran code of the class, or whose container's set-up
/// did.
pub fn tests_using(analysis: &Analysis<'_>, class: usize, is_chosen: impl Fn(usize) -> bool) -> BTreeSet<ScopeRef> {
    let traces = &analysis.traces;
    let mut tests = BTreeSet::new();
    let mut set_ups = BTreeSet::new();
    for trace in traces_through(analysis, class) {
        for user in traces.all[trace].scopes().filter(|user| is_chosen(user.recording)) {
            let scope = traces.scope(user);
            if scope.kind == ScopeKind::Test {
                tests.insert(user);
            } else if scope.id != ScopeId::ROOT && !scope.class.is_empty() {
                // Only a test class's own: a suite that builds its tests' instances early does not make them all users.
                set_ups.insert((user.recording, scope.id));
            }
        }
    }

    let recordings: BTreeSet<usize> = set_ups.iter().map(|(recording, _)| *recording).collect();
    for recording in recordings {
        let run = &traces.recordings[recording].run;
        for (position, (scope, _)) in run.scopes.iter().enumerate() {
            let sets_it_up = |container: &Scope| {
                scope.class.starts_with(container.class.as_str()) && set_ups.contains(&(recording, container.id))
            };
            if scope.kind == ScopeKind::Test && containers(run, scope).any(sets_it_up) {
                tests.insert(ScopeRef { recording, position });
            }
        }
    }
    tests
}
