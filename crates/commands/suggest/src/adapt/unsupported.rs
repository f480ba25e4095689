//! The test of a method that only throws `UnsupportedOperationException`.

use std::rc::Rc;

use firsthand_testwriter::parts;
use firsthand_testwriter::syntax::{Kind, Node, make};

use super::draft::{Draft, Form};
use super::instances::InstanceFactory;
use super::origin::Origin;
use super::variable_names::noun;
use crate::candidates::Candidate;

pub const EXCEPTION: &str = "java.lang.UnsupportedOperationException";

pub fn draft<'u>(
    origin: &Rc<Origin<'u>>,
    candidate: &Candidate,
    instance: &Node,
    factory: &InstanceFactory<'_>,
) -> Draft<'u> {
    let local = make::local(0, &noun(&instance.ty), &instance.ty);
    let ty = factory.types.declared(&instance.ty, None);
    let call = make::call_on(make::name(&local), &candidate.name, "", arguments(origin, candidate, factory));
    let body = vec![
        make::declaration(origin.style.local_modifiers(), ty, &local, Some(instance.clone())),
        origin.style.expecting(EXCEPTION, call),
    ];
    Draft::new(origin, Form::Unsupported, body)
}

/// Those that the twin got where they are literals, and else made-up ones.
fn arguments(origin: &Origin<'_>, candidate: &Candidate, factory: &InstanceFactory<'_>) -> Vec<Node> {
    let twin_call = origin.twin.first_call_in(origin.method);
    let mut arguments = Vec::new();
    for (position, ty) in candidate.parameters.iter().enumerate() {
        let mut argument = match twin_call.and_then(|call| call.arguments().nth(position)) {
            Some(given) if given.kind == Kind::Literal => given.clone(),
            _ => factory.arguments(ty, 1).remove(0),
        };
        if argument.kind == Kind::Null && candidate.is_overloaded {
            argument = make::node(Kind::Cast, ty, parts!["(", make::class(ty), ") ", argument]);
        }
        arguments.push(argument);
    }
    arguments
}
