//! Lays out what a test did as one row of statements.

use super::Focus;
use crate::read::{Scope, bound_arguments, is_plain, substitute, truth};
use crate::syntax::{Kind, Node, Role, SymbolKind, make};

const MAX_DEPTH: usize = 5;

/// A method's statements, without the branches that were not taken, and with the bodies of the helpers that make or call
/// the twin, or fill fields.
pub fn unfold(method: &Node, scope: &Scope<'_>, focus: &Focus) -> Vec<Node> {
    let mut row = Vec::new();
    Unfolder { scope, focus }.add(scope.flatten(method).body(), 0, &mut row);
    row
}

struct Unfolder<'a> {
    scope: &'a Scope<'a>,
    focus: &'a Focus,
}

impl Unfolder<'_> {
    /// Says whether the statements end in a `return`.
    fn add<'n>(&self, statements: impl Iterator<Item = &'n Node>, depth: usize, row: &mut Vec<Node>) -> bool {
        for statement in statements {
            let condition = statement.child(Role::Condition).filter(|_| statement.kind == Kind::If).and_then(truth);
            let inner: Vec<&Node> = match (statement.kind, condition) {
                (Kind::Return, _) => return true,
                (Kind::Block, _) => statement.children().collect(),
                (_, Some(taken)) => statement.with_role(if taken { Role::Then } else { Role::Else }).collect(),
                _ => {
                    row.extend(
                        self.helper(statement, depth).unwrap_or_else(|| vec![statement.clone().in_role(Role::Other)]),
                    );
                    continue;
                }
            };
            if self.add(inner.into_iter(), depth, row) {
                return true;
            }
        }
        false
    }

    fn helper(&self, statement: &Node, depth: usize) -> Option<Vec<Node>> {
        let result = statement.definition().and_then(|(_, value)| value);
        let call = result.or(statement.expression()).filter(|it| it.kind == Kind::Call && depth < MAX_DEPTH)?;
        let is_fixture = matches!(call.name(), "setUp" | "tearDown");
        if is_fixture && call.target()?.owner == "junit.framework.TestCase" {
            return Some(Vec::new());
        }
        let helper = self.scope.member(call.child(Role::Callee).filter(|it| it.kind == Kind::Name)?)?;
        let (mut row, mut body) = self.bind(&helper, call)?;
        if result.is_some() {
            // A factory: its last statement takes the place of the call.
            let last = body.children_mut().last().filter(|it| it.kind == Kind::Return)?;
            let made = last.children().next().filter(|_| helper.contains(|it| self.focus.makes_twin(it)))?.clone();
            *last = statement.clone().in_role(Role::Other);
            let holder = if last.kind == Kind::Variable { last } else { last.children_mut().next()? };
            holder.child_mut(Role::Value)?.replace(made);
        } else {
            let fills_field = |node: &Node| node.child(Role::Target).is_some_and(|it| it.names(SymbolKind::Field));
            let matters =
                |it: &Node| it.kind == Kind::Method && it.contains(|node| self.focus.is(node) || fills_field(node));
            let matters =
                is_fixture || self.scope.reached([call], |it| it.kind == Kind::Method).iter().any(|it| matters(it));
            (matters && call.ty.as_ref() == "void").then_some(())?;
        }
        let ends_early = self.add(body.children(), depth + 1, &mut row) && result.is_some();
        (!ends_early && !row.iter().any(returns)).then_some(row)
    }

    /// The declarations of the parameters that need one, and the body with the arguments of the others.
    fn bind(&self, helper: &Node, call: &Node) -> Option<(Vec<Node>, Node)> {
        let is_assigned = |parameter: &Node| helper.contains(|it| it.role == Role::Target && it.id() == parameter.id());
        let (plain, computed): (Vec<_>, Vec<_>) = bound_arguments(helper, call)?
            .into_iter()
            .partition(|(parameter, argument)| is_plain(argument) && !is_assigned(parameter));
        let declare = |(parameter, argument): (&Node, &Node)| {
            Some(make::declaration(
                None,
                parameter.child(Role::Type)?.clone(),
                parameter.symbol.as_ref()?,
                Some(argument.clone()),
            ))
        };
        let mut body = helper.first(Kind::Block)?.clone();
        substitute(&mut body, &plain);
        Some((computed.into_iter().map(declare).collect::<Option<_>>()?, body))
    }
}

fn returns(node: &Node) -> bool {
    node.kind == Kind::Return || (!matches!(node.kind, Kind::Lambda | Kind::Class) && node.children().any(returns))
}
