//! Puts the arguments of a call in the place of its method's parameters.

use crate::syntax::{Kind, Node, Role, make};

/// A parameter of a method, and what a call passes for it.
#[derive(Debug, Clone, Copy)]
pub struct Binding<'n> {
    pub parameter: &'n Node,
    pub argument: &'n Node,
}

/// `None` if the call relies on varargs.
pub fn bind_arguments<'n>(method: &'n Node, call: &'n Node) -> Option<Vec<Binding<'n>>> {
    if method.with_role(Role::Parameter).count() != call.argument_count() {
        return None;
    }
    let mut bindings = Vec::new();
    for (parameter, argument) in method.with_role(Role::Parameter).zip(call.arguments()) {
        if parameter.ty.ends_with("[]") && !argument.ty.ends_with("[]") {
            return None;
        }
        bindings.push(Binding { parameter, argument });
    }
    Some(bindings)
}

/// Whether evaluating it twice is the same as once.
pub fn is_plain(argument: &Node) -> bool {
    matches!(argument.kind, Kind::Name | Kind::Literal)
}

/// Replaces each use of a parameter with its argument.
pub fn substitute(body: &mut Node, bindings: &[Binding<'_>]) {
    body.edit(&mut |node| {
        if let Some(variable) = node.variable()
            && let Some(binding) = bindings.iter().find(|binding| binding.parameter.id() == Some(variable))
        {
            node.replace(fitted_to(node.role, binding.argument.clone()));
        }
    });
}

/// The expression, in parentheses if it needs them in this role.
pub(super) fn fitted_to(role: Role, expression: Node) -> Node {
    if matches!(role, Role::Argument | Role::Value) { expression } else { make::primary(expression) }
}
