//! Reads what a class declares, before anything is known to have run.

use firsthand_classfile::{ClassFile, ClassName, Code, Insn, Member, Result, access, op};
use firsthand_handlers::Role;
use rustc_hash::FxHashMap;

use super::context::ParsedClass;
use crate::counts::Seen;
use crate::handlers::Frameworks;
use crate::model::{ConstantBody, Declaration, Outline};
use crate::shape::{self, Body};
use crate::{Counts, FineCounts, Method, Options, entry_points, kotlin, names};

/// Returns the outline, and for each method of the plan a [`Method`] without lines unless it is filtered.
pub(super) fn class(
    parsed: &ParsedClass<'_>,
    frameworks: &Frameworks<'_>,
    options: &Options,
) -> Result<(Outline, Vec<Option<Method>>)> {
    let ParsedClass { entry, class, plan, model } = *parsed;
    let bridges = class.bridges()?;
    let framework_uses = frameworks.uses(class)?;
    let declare = |member: &Member<'_>| -> Result<Declaration> {
        Ok(Declaration {
            access: member.access | if member.is(access::SYNTHETIC) { access::SYNTHETIC } else { 0 },
            bridged: bridges.get(&member.signature()).cloned().unwrap_or_default(),
            entry_point: entry_points::is_entry_point(class, member, options)?,
            deprecated: member.attribute("Deprecated").is_some(),
            overrides_library: false,
            name: member.name().to_owned(),
            descriptor: member.descriptor().to_owned(),
        })
    };

    let names_annotations = !options.excuse_annotations.is_empty();
    let kotlin = kotlin::KotlinClass::of(class);
    let bootstraps = class.bootstrap_methods()?;
    let unfiltered = (0..plan.methods.len()).filter(|at| !model.methods[*at].is_filtered());
    let positions: FxHashMap<_, _> = unfiltered.map(|at| parsed.signature(at)).zip(0..).collect();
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
        let uses = callees.filter_map(|callee| positions.get(&callee.signature()).copied()).collect();
        let is_public = entry.public && is_accessible(class, member);
        let framework_use = &framework_uses[planned.method];
        let handler = framework_use.handler();
        let is_helper = framework_use.role == Some(Role::Helper);
        let mut declaration = declare(member)?;
        declaration.entry_point |= handler.is_some() || is_helper;
        declaration.overrides_library = framework_use.role == Some(Role::LibraryOverride);
        methods.push(Some(Method {
            accessible: handler.is_some() || (is_public && !is_helper),
            handler,
            knows_senders: framework_use.knows_senders,
            callback: None,
            has_callers: false,
            is_public,
            lines: Vec::new(),
            excuse: None,
            reported: true,
            fine_counts: None,
            cause: None,
            coarse: None,
            visits: Vec::new(),
            lines_by_trace: Vec::new(),
            detected_mutants: None,
            declaration,
            body: Body::of(class, member, &planned.code, uses),
            unrun: None,
            line_probes: Vec::new(),
            seen: Seen::empty(),
            unlined_branches: Counts::default(),
            probed: FineCounts::default(),
            kotlin_internal: kotlin
                .as_ref()
                .is_some_and(|kotlin| kotlin.is_internal(member.name(), member.descriptor())),
            annotated: names_annotations
                && names::has_annotation_named(&class.annotations_of(member)?, &options.excuse_annotations),
        }));
    }

    let uncounted =
        class.methods.iter().zip(counted).filter(|(member, counted)| !counted && !member.is(access::BRIDGE));
    let initializer = plan.methods.iter().find(|planned| class.methods[planned.method].name() == "<clinit>");
    let outline = Outline {
        access: class.access,
        superclass: class.super_name().map(ClassName::from_internal),
        interfaces: class.interfaces().map(ClassName::from_internal).collect(),
        nesting: entry.header.nesting.clone(),
        source_file: class.source_file().map(str::to_owned),
        kotlin,
        root: entry.file.root,
        versioned: entry.file.versioned,
        hidden: entry.hidden,
        purpose: crate::markers::of_class(class),
        deprecated: class.attribute("Deprecated").is_some(),
        annotated: names_annotations && names::has_annotation_named(&class.annotations()?, &options.excuse_annotations),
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

/// Finds `FIELD = new Outer$1(…)` in a static initializer.
fn constants(class: &ClassFile<'_>, code: &Code) -> Vec<ConstantBody> {
    let insns: Vec<_> = code.insns.iter().filter(|insn| insn.op != op::CHECKCAST).collect();
    let member_of = |insn: &Insn, opcode: u8| class.pool.member(insn.constant().filter(|_| insn.op == opcode)?).ok();
    let mut constants = Vec::new();
    for neighbours in insns.windows(2) {
        if let Some(constructor) = member_of(neighbours[0], op::INVOKESPECIAL)
            && let Some(field) = member_of(neighbours[1], op::PUTSTATIC)
            && constructor.owner.strip_prefix(class.name()).is_some_and(|rest| rest.starts_with('$'))
        {
            constants.push(ConstantBody {
                class: ClassName::from_internal(constructor.owner),
                field: field.name.to_owned(),
            });
        }
    }
    constants
}
