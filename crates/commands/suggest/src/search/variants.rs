//! Each template of a candidate with each way to get its receiver, the most promising first.

use super::Search;
use super::instances::{Instances, near};
use super::templates::Templates;
use crate::adapt::swap::{Reach, filled, original, swapped, wrapped_late};
use crate::adapt::{Builder, Draft, checks, contract, refusal};
use crate::read::Candidate;
use crate::syntax::{Kind, Node, Role, outer_of};

#[derive(Debug)]
pub struct Variant<'u> {
    pub draft: Draft<'u>,
    /// What makes its receiver.
    pub instance: Node,
    /// Whether that is made of just what the twin was made of, so that a difference is the classes' own.
    pub is_like_twin: bool,
    /// Whether it has nothing of the twin in it, so that it may lack what the test puts there.
    pub is_unrelated: bool,
}

pub fn of<'u>(
    search: &Search<'u>,
    candidate: &Candidate,
    templates: &Templates<'u>,
    instances: &Instances,
) -> Vec<Variant<'u>> {
    let (mut placed, mut modelled) = (Vec::new(), Vec::new());
    for (place, (origin, template)) in templates.of(candidate).enumerate() {
        let (builder, instances) = (search.builder(candidate, near(origin)), instances.of(candidate, origin));
        let mut variants = Vec::new();
        if candidate.refuses {
            let refusal = |it: &Node| Variant {
                draft: refusal::draft(origin, candidate, it, &builder),
                instance: it.clone(),
                is_like_twin: false,
                is_unrelated: false,
            };
            variants.extend(instances.iter().take(2).map(refusal));
        } else if !modelled.contains(&&origin.scope.name) {
            modelled.push(&origin.scope.name);
            let subclasses = contract::drafts(origin, &candidate.class, instances, &builder).into_iter().enumerate();
            let unknown = crate::syntax::make::literal("", "null");
            placed.extend(subclasses.map(|(at, draft)| {
                (at / 4, Variant { draft, instance: unknown.clone(), is_like_twin: false, is_unrelated: false })
            }));
        }
        variants.extend(template.iter().flat_map(|template| adapted(template, candidate, instances, &builder)));
        placed.extend(variants.into_iter().enumerate().map(|(at, variant)| (place + at, variant)));
    }
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, variant)| variant).collect()
}

fn adapted<'u>(
    template: &Draft<'u>,
    candidate: &Candidate,
    instances: &[Node],
    builder: &Builder<'_>,
) -> Vec<Variant<'u>> {
    let Some(original) = original(template) else { return Vec::new() };
    let (class, mut variants) = (&*candidate.class, Vec::new());
    let mut add = |draft: Option<Draft<'u>>, is_like_twin: bool, is_unrelated: bool| {
        let instance = draft.as_ref().and_then(|draft| crate::adapt::swap::original(draft)).cloned();
        variants.extend(draft.zip(instance).map(|(draft, instance)| Variant {
            draft,
            instance,
            is_like_twin,
            is_unrelated,
        }));
    };
    let gives_its_kind = template
        .calls()
        .any(|call| builder.types.is_subtype(&original.ty, &call.ty) && &*call.ty != crate::syntax::OBJECT);
    let reaches: &[Reach] = if gives_its_kind { &[Reach::Expectations, Reach::Receiver] } else { &[Reach::Receiver] };
    let with = |construction: &Node| {
        reaches.iter().map(|reach| swapped(template, &|old| filled(construction, old), *reach)).collect::<Vec<_>>()
    };

    let arguments = |it: &Node| it.with_role(Role::Argument).count();
    let holes = |it: &Node| it.with_role(Role::Argument).filter(|it| matches!(it.kind, Kind::Hole(_))).count();
    let (alike, loosely): (Vec<_>, Vec<_>) =
        builder.derived(class, original, false).into_iter().partition(|it| holes(it) == arguments(it));
    // A wrapper around a twin that only throws would throw too, whatever it does itself.
    let expects_refusal = |it: &Node| checks::expected_exception(it) == Some(refusal::EXCEPTION);
    let is_refusal = template.origin.lead.twin_refuses || template.body.iter().any(expects_refusal);
    let wrappers = if is_refusal { Vec::new() } else { builder.derived(class, original, true) };
    let (simple, others): (Vec<_>, Vec<_>) = wrappers.iter().partition(|it| arguments(it) <= 2);
    let instances =
        instances.iter().filter(|it| !is_refusal || !it.contains(|node| template.origin.focus.makes_twin(node)));
    for construction in alike.iter().chain(simple).chain(instances).chain(others).chain(&loosely) {
        let is_plain = |it: &Node| arguments(it) == 0 && it.kind == Kind::New;
        let is_like_twin = match alike.iter().any(|it| std::ptr::eq(it, construction)) {
            true => arguments(construction) == arguments(original),
            false => is_plain(construction) && is_plain(original),
        };
        with(construction)
            .into_iter()
            .for_each(|draft| add(draft, is_like_twin, !is_like_twin && holes(construction) == 0));
    }
    wrappers.iter().for_each(|construction| add(wrapped_late(template, construction, class), false, false));

    // The receiver comes from another object, as an iterator does: put the candidate's outer class in that one's place.
    if let Some((outer, source)) = outer_of(class).zip(original.receiver().filter(|_| !original.has_modifier("static")))
    {
        for construction in builder.derived(outer, source.bare(), true) {
            let rebased = |old: &Node| {
                let mut new = old.bare().clone();
                let source = new.receiver_mut()?;
                source.replace(filled(&construction, source)?);
                Some(new)
            };
            add(swapped(template, &rebased, Reach::Receiver), false, false);
        }
    }
    variants
}
