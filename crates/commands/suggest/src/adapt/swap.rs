//! Puts an instance of the candidate's class where a template has the twin's.

use std::collections::BTreeSet;

use firsthand_testwriter::syntax::{Kind, Node, Role, make};

use super::checks::{argument_mut, comparison, is_check};
use super::draft::{Draft, Form};
use super::locals::rename;
use super::origin::Twin;
use super::tidy::{name_repeats, tidy};
use super::variable_names::variable_name;

/// Where the new instance goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Replace {
    /// Where the receiver is made.
    Receiver,
    /// Also where an object of that type is the expected value.
    ReceiverAndExpected,
}

/// `make_new` gives the expression that takes the place of an old one.
pub fn swapped<'u>(
    template: &Draft<'u>,
    make_new: &dyn Fn(&Node) -> Option<Node>,
    replace: Replace,
) -> Option<Draft<'u>> {
    let mut swapper = Swapper {
        twin: &template.origin.twin,
        receivers: ReceiverVariables::of(template),
        receiver_type: &receiver_source(template)?.ty,
        make_new,
        made: Vec::new(),
        has_failed: false,
    };
    let mut draft = template.clone();
    for statement in &mut draft.body {
        if swapper.receivers.is_one_made_by(statement) {
            swapper.swap(statement.defined_value_mut()?);
            continue;
        }
        if replace == Replace::ReceiverAndExpected {
            swapper.swap_expected_value(statement);
        }
        swapper.swap_unnamed_receivers(statement);
    }
    if swapper.has_failed {
        return None;
    }
    let mut draft = retyped(draft, &swapper.receivers, &swapper.made.last()?.ty)?;
    name_repeats(&mut draft, &swapper.made);
    Some(draft)
}

/// Lets the template fill its receiver as before, and wraps that just before the first call.
pub fn wrapped_late<'u>(template: &Draft<'u>, wrapper: &Node, class: &str) -> Option<Draft<'u>> {
    let origin = &template.origin;
    let receiver = template.twin_calls().next()?.receiver()?.bare();
    let variable = receiver.variable()?;
    let first_call = template.body.iter().position(|statement| origin.twin.is_called_in(statement))?;
    let (before, after) = template.body.split_at(first_call);
    let defines = |statement: &Node| statement.defined_variable() == Some(variable);
    let definition = before.iter().find(|statement| defines(statement))?;
    let is_filled_before = before.iter().any(|statement| !defines(statement) && statement.mentions(variable));
    if !is_filled_before || after.iter().any(defines) {
        return None;
    }

    let local = make::local(0, &variable_name(class), &wrapper.ty);
    let ty = origin.class.types.declared(&wrapper.ty, definition.child(Role::Type));
    let declaration = make::declaration(origin.style.local_modifiers(), ty, &local, Some(filled(wrapper, receiver)?));
    let mut draft = template.clone();
    rename(&mut draft.body[first_call..], variable, &local);
    draft.body.insert(first_call, declaration);
    retyped(draft, &ReceiverVariables { ids: BTreeSet::from([local.id]) }, &wrapper.ty)
}

/// The expression that makes the draft's first receiver.
pub fn receiver_source<'d>(draft: &'d Draft<'_>) -> Option<&'d Node> {
    let mut source = draft.twin_calls().next()?.receiver()?.bare();
    for definition in draft.body.iter().rev().filter_map(Node::definition) {
        if source.variable() == Some(definition.variable)
            && let Some(value) = definition.value
        {
            source = value.bare();
        }
    }
    Some(source)
}

/// The construction with its holes filled from the expression that it replaces.
pub fn filled(construction: &Node, replaced: &Node) -> Option<Node> {
    let replaced = replaced.bare();
    let mut filled = construction.clone();
    let mut is_complete = true;
    filled.edit(&mut |node| {
        let Kind::Hole(number) = node.kind else { return };
        let filling = if number == 0 { Some(replaced) } else { replaced.arguments().nth(number - 1) };
        match filling {
            Some(filling) => node.replace(filling.clone()),
            None => is_complete = false,
        }
    });
    is_complete.then_some(filled)
}

struct Swapper<'a> {
    twin: &'a Twin,
    receivers: ReceiverVariables,
    receiver_type: &'a str,
    make_new: &'a dyn Fn(&Node) -> Option<Node>,
    /// The expressions that have been put in.
    made: Vec<Node>,
    has_failed: bool,
}

impl Swapper<'_> {
    fn swap(&mut self, old: &mut Node) {
        match (self.make_new)(old) {
            Some(new) => {
                self.made.push(new.clone());
                old.replace(new);
            }
            None => self.has_failed = true,
        }
    }

    fn swap_expected_value(&mut self, statement: &mut Node) {
        if let Some(comparison) = comparison(statement, |side| self.twin.is_called_in(side))
            && let Some(position) = comparison.expected
            && let Some(expected) = argument_mut(statement, position)
            && &*expected.ty == self.receiver_type
            && !self.receivers.is_one(expected)
        {
            self.swap(expected);
        }
    }

    fn swap_unnamed_receivers(&mut self, statement: &mut Node) {
        statement.edit(&mut |node| {
            if self.twin.is_called_by(node)
                && let Some(receiver) = node.receiver_mut()
                && !self.receivers.is_one(receiver)
            {
                self.swap(receiver);
            }
        });
    }
}

/// The variables before the dot of the twin's calls, and those that they are mere copies of.
struct ReceiverVariables {
    ids: BTreeSet<usize>,
}

impl ReceiverVariables {
    fn of(template: &Draft<'_>) -> Self {
        let mut ids: BTreeSet<_> =
            template.twin_calls().filter_map(|call| call.receiver()?.bare().variable()).collect();
        let definitions: Vec<_> = template.body.iter().filter_map(Node::definition).collect();
        for definition in definitions.iter().rev() {
            if ids.contains(&definition.variable)
                && let Some(copied) = definition.value.and_then(|value| value.bare().variable())
            {
                ids.insert(copied);
            }
        }
        ids.retain(|id| definitions.iter().any(|definition| definition.variable == *id));
        Self { ids }
    }

    fn is_one(&self, expression: &Node) -> bool {
        expression.bare().variable().is_some_and(|id| self.ids.contains(&id))
    }

    fn is_one_defined_by(&self, statement: &Node) -> bool {
        statement.defined_variable().is_some_and(|id| self.ids.contains(&id))
    }

    /// Whether the statement gives one of them a value that is neither `null` nor another's.
    fn is_one_made_by(&self, statement: &Node) -> bool {
        self.is_one_defined_by(statement)
            && statement.defined_value().is_some_and(|value| !self.is_one(value) && value.kind != Kind::Null)
    }
}

/// Gives the variables a type that holds the new instance, and drops the checks of what only the twin's class has.
fn retyped<'u>(mut draft: Draft<'u>, receivers: &ReceiverVariables, ty: &str) -> Option<Draft<'u>> {
    let origin = draft.origin.clone();
    let types = origin.class.types;
    let had_casts = remove_casts(&mut draft.body, receivers);
    for statement in &mut draft.body {
        if statement.kind == Kind::Variable
            && receivers.is_one_defined_by(statement)
            && let Some(declared) = statement.child_mut(Role::Type)
            && (had_casts || !types.is_subtype(ty, &declared.ty))
        {
            declared.replace(types.declared(ty, Some(declared)));
        }
    }

    let calls_missing_method = |node: &Node| {
        node.receiver().is_some_and(|receiver| receivers.is_one(receiver))
            && !types.has_method(ty, node.name(), node.argument_count())
    };
    let length_before = draft.body.len();
    draft.body.retain(|statement| {
        let can_go = is_check(statement) && !origin.twin.is_called_in(statement);
        !(can_go && statement.contains(calls_missing_method))
    });
    if draft.body.len() < length_before {
        draft.form = Form::Adapted { is_whole: false };
    }
    tidy(&mut draft);
    let is_usable = !draft.contains(calls_missing_method) && draft.body.iter().any(is_check);
    is_usable.then_some(draft)
}

/// Takes the casts and parentheses off the variables, and says whether there were any.
fn remove_casts(body: &mut [Node], receivers: &ReceiverVariables) -> bool {
    let mut has_removed = false;
    for statement in body {
        statement.edit(&mut |node| {
            if matches!(node.kind, Kind::Cast | Kind::Parens) && node.role != Role::Condition && receivers.is_one(node)
            {
                has_removed = true;
                node.replace(node.bare().clone());
            }
        });
    }
    has_removed
}
