//! Each template of a candidate with each way to get its receiver, the most promising first.

use firsthand_testwriter::prove::TrialSource;
use firsthand_testwriter::syntax::{Kind, Node, OBJECT, make, outer_of};

use super::inputs::SearchInputs;
use super::instances::Instances;
use super::templates::Templates;
use crate::adapt::swap::{Replace, filled, receiver_source, swapped, wrapped_late};
use crate::adapt::{Draft, Form, InstanceFactory, checks, contract, trial, unsupported};
use crate::candidates::Candidate;
use crate::write::single_test_source;

/// So many subclasses are tried for each variant of a template.
const SUBCLASSES_PER_TURN: usize = 4;

/// The templates take turns, and each starts one turn after the one before it.
pub fn of<'u>(
    inputs: &SearchInputs<'u>,
    candidate: &Candidate,
    templates: &Templates<'u>,
    instances: &Instances,
) -> Vec<Variant<'u>> {
    let mut with_turns = Vec::new();
    let mut subclassed = Vec::new();
    for (first_turn, template) in templates.of(candidate).enumerate() {
        let origin = &template.origin;
        let factory = inputs.factory(&candidate.class, origin.class.unit());
        let instances = instances.of(candidate, origin);
        let mut variants = Vec::new();
        if candidate.only_throws {
            for instance in instances.iter().take(2) {
                let draft = unsupported::draft(origin, candidate, instance, &factory);
                variants.push(Variant { draft, instance: instance.clone(), likeness: Likeness::Other });
            }
        } else if !subclassed.contains(&&origin.class.name) {
            subclassed.push(&origin.class.name);
            let subclasses = contract::drafts(origin, &candidate.class, instances, &factory);
            for (position, draft) in subclasses.into_iter().enumerate() {
                let variant = Variant { draft, instance: make::literal("", "null"), likeness: Likeness::Other };
                with_turns.push((position / SUBCLASSES_PER_TURN, variant));
            }
        }
        if let Some(draft) = &template.draft {
            variants.extend(adapted(draft, &candidate.class, instances, &factory));
        }
        with_turns.extend((first_turn..).zip(variants));
    }
    with_turns.sort_by_key(|(turn, _)| *turn);
    with_turns.into_iter().map(|(_, variant)| variant).collect()
}

#[derive(Debug)]
pub struct Variant<'u> {
    pub draft: Draft<'u>,
    /// What makes its receiver.
    pub instance: Node,
    pub likeness: Likeness,
}

/// How a new receiver compares with the twin's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// It is made of just what the twin was made of, so that a difference is the classes' own.
    Same,
    /// It has nothing of the twin in it, so that it may lack what the test puts there.
    Unrelated,
    Other,
}

impl<'u> Variant<'u> {
    fn new(draft: Option<Draft<'u>>, likeness: Likeness) -> Option<Self> {
        let draft = draft?;
        Some(Self { instance: receiver_source(&draft)?.clone(), draft, likeness })
    }

    pub fn source(&self, candidate: &Candidate) -> TrialSource {
        let draft = if self.draft.form == Form::Unsupported { &self.draft } else { &trial::instrumented(&self.draft) };
        let package = candidate.class.package();
        TrialSource::new(package, draft.origin.starter, |class| single_test_source(class, draft, "testTrial"))
    }
}

/// An expression for the new receiver, which may have holes.
struct Construction {
    node: Node,
    likeness: Likeness,
}

fn adapted<'u>(
    template: &Draft<'u>,
    class: &str,
    instances: &[Node],
    factory: &InstanceFactory<'_>,
) -> Vec<Variant<'u>> {
    let Some(original) = receiver_source(template) else { return Vec::new() };
    let mut instances = instances.to_vec();
    let mut wrappers = Vec::new();
    // A wrapper around a twin that only throws would throw too, whatever it does itself.
    if expects_unsupported(template) {
        instances.retain(|instance| !instance.contains(|node| template.origin.twin.is_made_by(node)));
    } else {
        wrappers = factory.wrappers_of(class, original);
    }
    let returns_own_kind =
        template.twin_calls().any(|call| factory.types.is_subtype(&original.ty, &call.ty) && &*call.ty != OBJECT);
    let replacements: &[Replace] =
        if returns_own_kind { &[Replace::ReceiverAndExpected, Replace::Receiver] } else { &[Replace::Receiver] };

    let mut variants = Vec::new();
    for construction in in_order(original, factory.with_arguments_of(class, original), &wrappers, instances) {
        for replace in replacements {
            let draft = swapped(template, &|old| filled(&construction.node, old), *replace);
            variants.extend(Variant::new(draft, construction.likeness));
        }
    }
    for wrapper in &wrappers {
        variants.extend(Variant::new(wrapped_late(template, wrapper, class), Likeness::Other));
    }
    variants.extend(from_wrapped_owner(template, original, class, factory));
    variants
}

fn expects_unsupported(template: &Draft<'_>) -> bool {
    let expects = |statement: &Node| checks::expected_exception(statement) == Some(unsupported::EXCEPTION);
    template.origin.test.twin_only_throws || template.body.iter().any(expects)
}

/// Those that need the fewest made-up values come first.
fn in_order(
    original: &Node,
    with_same_arguments: Vec<Node>,
    wrappers: &[Node],
    instances: Vec<Node>,
) -> Vec<Construction> {
    let (only_holes, with_made_up_values): (Vec<_>, Vec<_>) =
        with_same_arguments.into_iter().partition(|node| count_holes(node) == node.argument_count());
    let (simple_wrappers, other_wrappers): (Vec<_>, Vec<_>) =
        wrappers.iter().cloned().partition(|node| node.argument_count() <= 2);
    let is_bare_new = |node: &Node| node.kind == Kind::New && node.argument_count() == 0;

    let mut constructions = Vec::new();
    for node in only_holes {
        let likeness = likeness(&node, node.argument_count() == original.argument_count());
        constructions.push(Construction { node, likeness });
    }
    for node in [simple_wrappers, instances, other_wrappers, with_made_up_values].concat() {
        let likeness = likeness(&node, is_bare_new(&node) && is_bare_new(original));
        constructions.push(Construction { node, likeness });
    }
    constructions
}

fn likeness(construction: &Node, has_same_arguments: bool) -> Likeness {
    if has_same_arguments {
        Likeness::Same
    } else if count_holes(construction) == 0 {
        Likeness::Unrelated
    } else {
        Likeness::Other
    }
}

fn count_holes(construction: &Node) -> usize {
    construction.arguments().filter(|argument| matches!(argument.kind, Kind::Hole(_))).count()
}

/// Where the receiver comes from another object, as an iterator does, the candidate's outer class is put around that.
fn from_wrapped_owner<'u>(
    template: &Draft<'u>,
    original: &Node,
    class: &str,
    factory: &InstanceFactory<'_>,
) -> Vec<Variant<'u>> {
    let mut variants = Vec::new();
    if !original.has_modifier("static")
        && let Some(owner) = original.receiver()
        && let Some(outer) = outer_of(class)
    {
        for wrapper in factory.wrappers_of(outer, owner.bare()) {
            let with_wrapped_owner = |old: &Node| {
                let mut new = old.bare().clone();
                let owner = new.receiver_mut()?;
                owner.replace(filled(&wrapper, owner)?);
                Some(new)
            };
            variants.extend(Variant::new(swapped(template, &with_wrapped_owner, Replace::Receiver), Likeness::Other));
        }
    }
    variants
}
