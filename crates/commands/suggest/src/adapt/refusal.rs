//! The test of a method that only throws `UnsupportedOperationException`.

use std::rc::Rc;

use super::polish::noun;
use super::{Builder, Draft, Form, Origin};
use crate::read::Candidate;
use crate::syntax::{Kind, Node, Role, make};

pub const EXCEPTION: &str = "java.lang.UnsupportedOperationException";

pub fn draft<'u>(origin: &Rc<Origin<'u>>, candidate: &Candidate, instance: &Node, builder: &Builder<'_>) -> Draft<'u> {
    let given = origin.method.all().find(|node| origin.focus.is(node));
    let arguments = candidate.parameters.iter().enumerate().map(|(at, ty)| {
        let own = given.and_then(|call| call.with_role(Role::Argument).nth(at)).filter(|it| it.kind == Kind::Literal);
        let value = own.cloned().unwrap_or_else(|| builder.arguments(ty, 1).remove(0));
        let is_ambiguous = value.kind == Kind::Null && candidate.is_overloaded;
        if is_ambiguous { make::node(Kind::Cast, ty, crate::parts!["(", make::class(ty), ") ", value]) } else { value }
    });
    let local = make::local(0, &noun(&instance.ty), &instance.ty);
    let ty = builder.types.declared(&instance.ty, None);
    let call = make::call_on(make::name(&local), &candidate.name, "", arguments.collect());
    let body = vec![
        make::declaration(origin.style.local_modifiers(), ty, &local, Some(instance.clone())),
        origin.style.expecting(EXCEPTION, call),
    ];
    Draft::new(origin, Form::Refusal, body)
}
