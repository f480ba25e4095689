//! Inlines a test's helpers, so that what it did is one list of statements.

use firsthand_testwriter::read::{Binding, bind_arguments, boolean_value, is_plain, substitute};
use firsthand_testwriter::syntax::{Kind, Node, Role, SymbolKind, make};

use super::origin::Origin;

const MAX_DEPTH: usize = 5;

/// A method's statements, without the branches that were not taken, and with the bodies of the helpers that make or call
/// the twin, or fill fields.
pub fn inlined_body(method: &Node, origin: &Origin<'_>) -> Vec<Node> {
    let mut inlined = Vec::new();
    Inliner { origin }.add_all(origin.class.flatten(method).body().collect(), 0, &mut inlined);
    inlined
}

struct Inliner<'a> {
    origin: &'a Origin<'a>,
}

/// A helper's body for one call of it.
struct BoundHelper {
    /// For the parameters that need a variable. The others have given way to their arguments.
    declarations: Vec<Node>,
    body: Node,
}

impl Inliner<'_> {
    /// Says whether the statements end in a `return`.
    fn add_all(&self, statements: Vec<&Node>, depth: usize, inlined: &mut Vec<Node>) -> bool {
        for statement in statements {
            if statement.kind == Kind::Return {
                return true;
            }
            if let Some(inner) = statements_run_by(statement) {
                if self.add_all(inner, depth, inlined) {
                    return true;
                }
            } else if let Some(body) = self.helper_body(statement, depth) {
                inlined.extend(body);
            } else {
                inlined.push(statement.clone().in_role(Role::Other));
            }
        }
        false
    }

    /// What takes the place of a statement that calls a helper. `None` if the call is to stay.
    fn helper_body(&self, statement: &Node, depth: usize) -> Option<Vec<Node>> {
        let result = statement.defined_value();
        let call = result.or(statement.expression())?;
        if call.kind != Kind::Call || depth >= MAX_DEPTH {
            return None;
        }
        let is_lifecycle = matches!(call.name(), "setUp" | "tearDown");
        if is_lifecycle && call.target()?.owner == "junit.framework.TestCase" {
            return Some(Vec::new());
        }
        let callee = call.child(Role::Callee).filter(|callee| callee.kind == Kind::Name)?;
        let helper = self.origin.class.member(callee)?;
        let is_worth_inlining = if result.is_some() {
            helper.contains(|node| self.origin.twin.is_made_by(node))
        } else {
            &*call.ty == "void" && (is_lifecycle || self.calls_twin_or_fills_field(call))
        };
        if !is_worth_inlining {
            return None;
        }
        let BoundHelper { declarations: mut inlined, mut body } = bind(&helper, call)?;
        if result.is_some() {
            replace_last_return(&mut body, statement)?;
        }
        let has_returned = self.add_all(body.children().collect(), depth + 1, &mut inlined);
        let skips_result = has_returned && result.is_some();
        if skips_result || inlined.iter().any(may_return) { None } else { Some(inlined) }
    }

    /// In any helper that the call leads to.
    fn calls_twin_or_fills_field(&self, call: &Node) -> bool {
        let fills_field = |node: &Node| node.child(Role::Target).is_some_and(|target| target.names(SymbolKind::Field));
        let members = self.origin.class.reached([call], |member| member.kind == Kind::Method);
        let mut helpers = members.iter().filter(|member| member.kind == Kind::Method);
        helpers.any(|helper| self.origin.twin.is_called_in(helper) || helper.contains(fills_field))
    }
}

/// Those of a block, or of the branch that a constant condition takes.
fn statements_run_by(statement: &Node) -> Option<Vec<&Node>> {
    match statement.kind {
        Kind::Block => Some(statement.children().collect()),
        Kind::If => {
            let is_taken = boolean_value(statement.child(Role::Condition)?)?;
            Some(statement.with_role(if is_taken { Role::Then } else { Role::Else }).collect())
        }
        _ => None,
    }
}

fn bind(helper: &Node, call: &Node) -> Option<BoundHelper> {
    let mut declarations = Vec::new();
    let mut plain = Vec::new();
    for binding @ Binding { parameter, argument } in bind_arguments(helper, call)? {
        if is_plain(argument) && !helper.assigns_to(parameter) {
            plain.push(binding);
        } else {
            let ty = parameter.child(Role::Type)?.clone();
            declarations.push(make::declaration(None, ty, parameter.symbol.as_ref()?, Some(argument.clone())));
        }
    }
    let mut body = helper.first(Kind::Block)?.clone();
    substitute(&mut body, &plain);
    Some(BoundHelper { declarations, body })
}

/// Makes a factory end in the definition that called it, with the value that it returned.
fn replace_last_return(body: &mut Node, definition: &Node) -> Option<()> {
    let last = body.children_mut().last().filter(|statement| statement.kind == Kind::Return)?;
    let returned = last.children().next()?.clone();
    *last = definition.clone().in_role(Role::Other);
    last.defined_value_mut()?.replace(returned);
    Some(())
}

fn may_return(node: &Node) -> bool {
    node.kind == Kind::Return || (!matches!(node.kind, Kind::Lambda | Kind::Class) && node.children().any(may_return))
}
