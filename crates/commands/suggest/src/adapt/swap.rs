//! Puts an instance of the candidate's class where a template has the twin's.

use std::collections::BTreeSet;

use super::Draft;
use super::checks::{argument_mut, comparison, is_check};
use super::locals::rename;
use super::polish::{name_repeats, tidy, variable_name};
use crate::syntax::{Kind, Node, Role, make};

/// Where the new instance goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Where the receiver is made.
    Receiver,
    /// Also where an object of that kind is the expected value.
    Expectations,
}

/// The expression that makes the template's first receiver.
pub fn original<'d>(template: &'d Draft<'_>) -> Option<&'d Node> {
    let mut node = template.calls().next()?.receiver()?.bare();
    for statement in template.body.iter().rev() {
        if let Some((_, Some(value))) = statement.definition().filter(|(id, _)| Some(*id) == node.variable()) {
            node = value.bare();
        }
    }
    Some(node)
}

/// The construction with its holes filled from the expression that it replaces.
pub fn filled(construction: &Node, replaced: &Node) -> Option<Node> {
    let (mut filled, mut is_complete, replaced) = (construction.clone(), true, replaced.bare());
    filled.edit(&mut |node| {
        let Kind::Hole(number) = node.kind else { return };
        let filling = if number == 0 { Some(replaced) } else { replaced.with_role(Role::Argument).nth(number - 1) };
        is_complete &= filling.map(|filling| node.replace(filling.clone())).is_some();
    });
    is_complete.then_some(filled)
}

pub fn swapped<'u>(template: &Draft<'u>, make_new: &dyn Fn(&Node) -> Option<Node>, reach: Reach) -> Option<Draft<'u>> {
    let (focus, variables, kind) =
        (&template.origin.focus, receiver_variables(template), original(template)?.ty.clone());
    let is_held = |node: &Node| node.bare().variable().is_some_and(|id| variables.contains(&id));
    let (mut draft, mut made, mut is_possible) = (template.clone(), Vec::new(), true);
    let mut swap = |node: &mut Node| match make_new(node) {
        Some(new) => {
            made.push(new.clone());
            node.replace(new);
        }
        None => is_possible = false,
    };
    for statement in &mut draft.body {
        if statement.definition().is_some_and(|(id, value)| {
            variables.contains(&id) && value.is_some_and(|it| !is_held(it) && it.kind != Kind::Null)
        }) {
            let holder =
                if statement.kind == Kind::Variable { Some(&mut *statement) } else { statement.children_mut().next() };
            swap(holder?.child_mut(Role::Value)?);
            continue;
        }
        let expected = comparison(statement, |it| focus.is_in(it))
            .filter(|_| reach == Reach::Expectations)
            .and_then(|it| it.expected);
        if let Some(expected) =
            expected.and_then(|at| argument_mut(statement, at)).filter(|it| it.ty == kind && !is_held(it))
        {
            swap(expected);
        }
        statement.edit(&mut |node| {
            if focus.is(node) {
                node.receiver_mut().filter(|receiver| !is_held(receiver)).into_iter().for_each(&mut swap);
            }
        });
    }
    let mut draft = retyped(draft, &variables, &made.last().filter(|_| is_possible)?.ty)?;
    name_repeats(&mut draft, &made);
    Some(draft)
}

/// Lets the template fill its receiver as before, and wraps that just before the first call.
pub fn wrapped_late<'u>(template: &Draft<'u>, construction: &Node, class: &str) -> Option<Draft<'u>> {
    let (focus, types) = (&template.origin.focus, template.origin.scope.types);
    let receiver = template.calls().next()?.receiver()?.bare();
    let (id, first) = (receiver.variable()?, template.body.iter().position(|it| focus.is_in(it))?);
    let defines = |statement: &&Node| statement.definition().is_some_and(|(other, _)| other == id);
    let declared = template.body[..first]
        .iter()
        .find(defines)
        .filter(|_| !template.body[first..].iter().any(|it| defines(&it)))?;
    template.body[..first].iter().find(|it| !defines(it) && it.contains(|name| name.variable() == Some(id)))?;

    let local = make::local(0, &variable_name(class), &construction.ty);
    let ty = types.declared(&construction.ty, declared.child(Role::Type));
    let mut draft = template.clone();
    rename(&mut draft.body[first..], id, &local);
    let modifiers = template.origin.style.local_modifiers();
    draft.body.insert(first, make::declaration(modifiers, ty, &local, Some(filled(construction, receiver)?)));
    retyped(draft, &BTreeSet::from([local.id]), &construction.ty)
}

/// The variables before the dot of the calls, and those that they are mere copies of.
fn receiver_variables(template: &Draft<'_>) -> BTreeSet<usize> {
    let mut variables: BTreeSet<_> = template.calls().filter_map(|call| call.receiver()?.bare().variable()).collect();
    let definitions: Vec<_> = template.body.iter().filter_map(Node::definition).collect();
    for (id, value) in definitions.iter().rev() {
        variables.extend(value.filter(|_| variables.contains(id)).and_then(|value| value.bare().variable()));
    }
    variables.retain(|id| definitions.iter().any(|(defined, _)| defined == id));
    variables
}

/// Gives the variables a type that holds the new instance, and drops the checks of what only the twin's class has.
fn retyped<'u>(mut draft: Draft<'u>, variables: &BTreeSet<usize>, ty: &str) -> Option<Draft<'u>> {
    let origin = draft.origin.clone();
    let types = origin.scope.types;
    let is_held = |node: &Node| node.bare().variable().is_some_and(|id| variables.contains(&id));
    let mut is_cast = false;
    for statement in &mut draft.body {
        statement.edit(&mut |node| {
            if matches!(node.kind, Kind::Cast | Kind::Parens) && node.role != Role::Condition && is_held(node) {
                is_cast = true;
                node.replace(node.bare().clone());
            }
        });
    }
    for statement in draft
        .body
        .iter_mut()
        .filter(|it| it.kind == Kind::Variable && it.id().is_some_and(|id| variables.contains(&id)))
    {
        if let Some(declared) = statement.child_mut(Role::Type).filter(|it| is_cast || !types.is_subtype(ty, &it.ty)) {
            declared.replace(types.declared(ty, Some(declared)));
        }
    }
    let is_lost = |node: &Node| {
        node.receiver().is_some_and(is_held)
            && !types.has_method(ty, node.name(), node.with_role(Role::Argument).count())
    };
    let before = draft.body.len();
    draft.body.retain(|it| !(it.contains(is_lost) && is_check(it) && !origin.focus.is_in(it)));
    if draft.body.len() < before {
        draft.form = super::Form::Adapted { whole: false };
    }
    tidy(&mut draft);
    (!draft.body.iter().any(|it| it.contains(is_lost)) && draft.body.iter().any(is_check)).then_some(draft)
}
