//! Reads what a class declares, before anything is known to have run.

use firsthand_classfile::{ClassFile, Code, Member, Result, access, op};
use rustc_hash::FxHashMap;

use super::Subject;
use crate::counts::Seen;
use crate::model::{Declaration, Outline};
use crate::shape::{self, Body};
use crate::{Counts, FineCounts, Method, Options, binary_name, excuses, kotlin, names};

/// Returns the outline, and for each method of the plan a [`Method`] without lines unless it is filtered.
pub(super) fn class(subject: &Subject<'_>, options: &Options) -> Result<(Outline, Vec<Option<Method>>)> {
    let Subject { entry, class, plan, model } = *subject;
    let mut bridges = bridges(subject);
    let mut declare = |member: &Member<'_>| -> Result<Declaration> {
        let key = (member.name().to_owned(), member.descriptor().to_owned());
        Ok(Declaration {
            access: member.access | if member.is(access::SYNTHETIC) { access::SYNTHETIC } else { 0 },
            bridged: if bridges.is_empty() { Vec::new() } else { bridges.remove(&key).unwrap_or_default() },
            entry_point: excuses::is_entry_point(class, member, options)?,
            name: key.0,
            descriptor: key.1,
        })
    };

    let annotations = !options.excuse_annotations.is_empty();
    let internals = kotlin::Internals::of(class);
    let bootstraps = class.bootstrap_methods()?;
    let unfiltered = (0..plan.methods.len()).filter(|at| !model.methods[*at].is_filtered());
    let positions: FxHashMap<_, _> = unfiltered.map(|at| subject.signature(at)).zip(0..).collect();
    let mut counted = vec![false; class.methods.len()];
    let mut methods = Vec::with_capacity(plan.methods.len());
    for (planned, modelled) in plan.methods.iter().zip(&model.methods) {
        let member = &class.methods[planned.method];
        if modelled.is_filtered() {
            methods.push(None);
            continue;
        }
        counted[planned.method] = true;
        let callees = shape::own_callees(class, &planned.code, &bootstraps);
        let uses = callees.filter_map(|callee| positions.get(&(callee.name, callee.descriptor)).copied()).collect();
        methods.push(Some(Method {
            accessible: entry.public && is_accessible(class, member),
            lines: Vec::new(),
            excuse: None,
            reported: true,
            fine_counts: None,
            cause: None,
            coarse: None,
            visits: Vec::new(),
            lines_by_trace: Vec::new(),
            detected_mutants: None,
            declaration: declare(member)?,
            body: Body::of(class, member, &planned.code, uses),
            seen: Seen::empty(),
            unlined_branches: Counts::default(),
            probed: FineCounts::default(),
            kotlin_internal: internals.has(member),
            deprecated: member.attribute("Deprecated").is_some(),
            annotated: annotations && excuses::any_named(&class.annotations_of(member)?, &options.excuse_annotations),
        }));
    }

    let uncounted =
        class.methods.iter().zip(counted).filter(|(member, counted)| !counted && !member.is(access::BRIDGE));
    let initializer = plan.methods.iter().find(|planned| class.methods[planned.method].name() == "<clinit>");
    let outline = Outline {
        access: class.access,
        superclass: class.super_name().map(binary_name),
        interfaces: class.interfaces().map(binary_name).collect(),
        nesting: entry.header.nesting.clone(),
        source_file: class.source_file().map(str::to_owned),
        origin: (entry.file.root, entry.file.versioned),
        hidden: entry.hidden,
        deprecated: class.attribute("Deprecated").is_some(),
        annotated: annotations && excuses::any_named(&class.annotations()?, &options.excuse_annotations),
        uncounted: uncounted.map(|(member, _)| declare(member)).collect::<Result<_>>()?,
        constants: initializer.map(|planned| constants(class, &planned.code)).unwrap_or_default(),
    };
    Ok((outline, methods))
}

fn is_accessible(class: &ClassFile<'_>, member: &Member<'_>) -> bool {
    member.is(access::PUBLIC)
        && match member.name() {
            "<init>" => !class.is(access::ABSTRACT),
            "<clinit>" => false,
            name => !names::is_lambda(name),
        }
}

/// For the name and descriptor of each method that bridges lead to, the descriptors of those bridges.
fn bridges(subject: &Subject<'_>) -> FxHashMap<(String, String), Vec<String>> {
    let mut bridges = FxHashMap::<_, Vec<_>>::default();
    for planned in &subject.plan.methods {
        let bridge = &subject.class.methods[planned.method];
        if bridge.is(access::BRIDGE) {
            let calls = planned.code.insns.iter().filter(|insn| insn.is_invoke());
            let mut targets = calls.filter_map(|insn| subject.class.pool.member(insn.constant()?).ok());
            if let Some(target) = targets.rfind(|target| target.name == bridge.name()) {
                let key = (target.name.to_owned(), target.descriptor.to_owned());
                bridges.entry(key).or_default().push(bridge.descriptor().to_owned());
            }
        }
    }
    bridges
}

/// Finds `FIELD = new Outer$1(…)` in a static initializer.
fn constants(class: &ClassFile<'_>, code: &Code) -> Vec<(String, String)> {
    let insns: Vec<_> = code.insns.iter().filter(|insn| insn.op != op::CHECKCAST).collect();
    let stores = insns.windows(2).filter(|pair| (pair[0].op, pair[1].op) == (op::INVOKESPECIAL, op::PUTSTATIC));
    let named = stores.filter_map(|pair| {
        let [constructor, field] = [pair[0], pair[1]].map(|insn| class.pool.member(insn.constant()?).ok());
        let (created, field) = (constructor?.owner, field?.name);
        created.strip_prefix(class.name())?.starts_with('$').then(|| (binary_name(created), field.to_owned()))
    });
    named.collect()
}
