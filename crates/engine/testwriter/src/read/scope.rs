//! A test class with all that it inherits, seen as one flat class.
//!
//! Calls are bound to the methods that ran, one-line helpers give way to their expression, type variables to a type,
//! and conditions that are then constant to their value. So a test of an abstract contract reads like a plain one.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use firsthand_worker::Starter;
use rustc_hash::FxHashMap;

use super::{Sources, Types};
use crate::parts;
use crate::syntax::{Kind, Named, Node, OBJECT, Role, STRING, SymbolKind, make, text_of};

/// Helpers that call each other are followed this far.
const MAX_DEPTH: usize = 8;
/// A longer expression reads better under its helper's name.
const MAX_INLINED: usize = 130;

#[derive(Debug)]
pub struct Scope<'u> {
    pub sources: &'u Sources<'u>,
    pub types: &'u Types<'u>,
    pub name: String,
    /// The class, its superclasses in test code, and the same for the classes around it.
    pub classes: Vec<&'u Node>,
    /// The clause that extends a class of a library, such as `TestCase`.
    pub base: Option<&'u Node>,
    members: RefCell<FxHashMap<usize, Option<Rc<Node>>>>,
}

impl<'u> Scope<'u> {
    pub fn new(name: &str, sources: &'u Sources<'u>, types: &'u Types<'u>) -> Option<Self> {
        sources.class(name)?;
        let classes: Vec<_> =
            sources.test_classes.relatives(name).into_iter().filter_map(|it| sources.class(it)).collect();
        let base = classes.iter().filter_map(|it| it.child(Role::Extends)).find(|it| sources.class(&it.ty).is_none());
        Some(Self { sources, types, name: name.to_owned(), classes, base, members: RefCell::default() })
    }

    /// As they are written, the class's own first.
    pub fn declarations(&self, kind: Kind) -> impl Iterator<Item = &'u Node> {
        self.classes.iter().flat_map(|class| class.children()).filter(move |member| member.kind == kind)
    }

    /// The methods that no other one overrides.
    pub fn methods(&self) -> impl Iterator<Item = &'u Node> {
        self.declarations(Kind::Method)
            .filter(|method| method.symbol.as_ref().is_some_and(|it| self.bound(it).id == it.id))
    }

    /// The framework whose test this method is.
    pub fn starter(&self, method: &Node) -> Option<Starter> {
        let of = |annotation: &Node| match annotation.annotation_type() {
            "org.junit.Test" => Some(Starter::JUnit4),
            "org.testng.annotations.Test" => Some(Starter::TestNg),
            name if name.starts_with("org.junit.jupiter.") && name.ends_with("Test") => Some(Starter::JUnitPlatform),
            _ => None,
        };
        let is_case = self.base.is_some_and(|base| self.types.is_subtype(&base.ty, "junit.framework.TestCase"));
        let of_class = || self.classes.iter().flat_map(|class| class.annotations()).find_map(of);
        let by_name = (is_case && method.name().starts_with("test")).then_some(Starter::JUnit3);
        by_name.or_else(|| method.annotations().find_map(of)).or_else(of_class)
    }

    pub fn owns(&self, symbol: &Named) -> bool {
        self.classes.iter().any(|class| class.symbol.as_ref().is_some_and(|own| own.ty == symbol.owner))
    }

    /// The flattened declaration of a field, method or nested class that a plain name refers to.
    pub fn member(&self, name: &Node) -> Option<Rc<Node>> {
        let symbol = name.symbol.as_ref().filter(|it| it.kind != SymbolKind::TypeParameter && self.owns(it))?;
        let known = self.members.borrow().get(&symbol.id).cloned();
        known.unwrap_or_else(|| {
            let member = self
                .sources
                .declaration(symbol.id)
                .map(|declared| Rc::new(self.flatten(&self.with_initializer(declared))));
            self.members.borrow_mut().insert(symbol.id, member.clone());
            member
        })
    }

    /// A constant comes with the `static` block that gives it its value.
    fn with_initializer(&self, member: &Node) -> Node {
        let assigns = |block: &&Node| block.contains(|it| it.role == Role::Target && it.id() == member.id());
        let block = self.declarations(Kind::OtherStatement).find(assigns).filter(|_| member.has_modifier("final"));
        let added = block.map(|block| parts!["\n", block.clone()]).unwrap_or_default();
        Node { parts: [member.parts.clone(), added].concat(), ..member.clone() }
    }

    /// The members that the nodes name, and those that these name in turn, by their numbers.
    pub fn reached<'n>(
        &self,
        nodes: impl IntoIterator<Item = &'n Node>,
        through: impl Fn(&Node) -> bool,
    ) -> Vec<Rc<Node>> {
        let (mut members, mut seen) = (Vec::<Rc<Node>>::new(), BTreeSet::new());
        let mut named = |node: &Node| -> Vec<_> {
            // A method may be an edited copy, whose own name must not lead to the original.
            let is_use = |it: &&Node| it.kind == Kind::Name && !(node.kind == Kind::Method && it.id() == node.id());
            let names = node.all().filter(is_use).filter_map(|name| self.member(name));
            names.filter(|member| seen.insert(member.id())).collect()
        };
        members.extend(nodes.into_iter().flat_map(&mut named));
        let mut at = 0;
        while let Some(member) = members.get(at).cloned() {
            members.extend(if through(&member) { named(&member) } else { Vec::new() });
            at += 1;
        }
        members
    }

    /// The variables that a statement uses, itself or through helpers.
    pub fn variables(&self, node: &Node) -> BTreeSet<usize> {
        let members = self.reached([node], |member| member.kind == Kind::Method);
        let fields = members.iter().filter(|member| member.kind == Kind::Variable).filter_map(|field| field.id());
        node.all().filter_map(Node::variable).chain(fields).collect()
    }

    pub fn flatten(&self, node: &Node) -> Node {
        let mut node = node.clone();
        self.rewrite(&mut node, 0);
        node
    }

    fn rewrite(&self, node: &mut Node, depth: usize) {
        let is_variable =
            |it: &Node| it.names(SymbolKind::TypeParameter) && it.target().is_some_and(|it| self.owns(it));
        let casts_to_variable = node.kind == Kind::Cast
            && node.child(Role::Type).is_some_and(|ty| ty.kind != Kind::Generic && ty.contains(is_variable));
        node.children_mut().for_each(|child| self.rewrite(child, depth));
        let own = node.symbol.clone().filter(|symbol| self.owns(symbol));
        let replacement = match (node.kind, own) {
            (Kind::Name, Some(symbol)) if symbol.kind == SymbolKind::TypeParameter => {
                Some(self.types.stand_in(&symbol.ty))
            }
            (Kind::Name, Some(symbol)) if node.role == Role::Callee => Some(make::name(&self.bound(&symbol))),
            (Kind::Select, Some(symbol)) => node.child(Role::Qualifier).filter(|it| it.is_self()).map(|qualifier| {
                make::name(&if qualifier.name() == "super" { symbol.clone() } else { self.bound(&symbol) })
            }),
            (Kind::Call, _) if depth < MAX_DEPTH => self.inlined(node, depth),
            (Kind::Cast, _) if casts_to_variable => {
                let ty = node.child(Role::Type).map(text_of).unwrap_or_default();
                let fits = |it: &&Node| ty.starts_with("Object") || it.ty.starts_with(STRING);
                node.child(Role::Operand)
                    .filter(|it| it.kind != Kind::Null && self.types.is_subtype(&it.ty, &node.ty))
                    .filter(fits)
                    .cloned()
            }
            _ => folded(node),
        };
        replacement.into_iter().for_each(|replacement| node.replace(replacement));
    }

    /// The method that a call of this one runs.
    fn bound(&self, called: &Rc<Named>) -> Rc<Named> {
        let overrides = |method: &&Node| {
            let Some(own) = method.symbol.as_ref().filter(|own| own.name == called.name) else { return false };
            let is_alike = own.parameters == called.parameters
                || (own.parameters.len() == called.parameters.len()
                    && own.owner != called.owner
                    && method.is_annotated(&["Override"]));
            is_alike && self.types.is_subtype(&own.owner, &called.owner)
        };
        let is_virtual = called.kind == SymbolKind::Method && !called.is("static") && !called.is("private");
        let found = is_virtual.then(|| self.declarations(Kind::Method).find(overrides)).flatten();
        found.and_then(|method| method.symbol.clone()).unwrap_or_else(|| called.clone())
    }

    /// What a helper returns, if that is all it does.
    fn inlined(&self, call: &Node, depth: usize) -> Option<Node> {
        let callee =
            call.child(Role::Callee).filter(|it| it.kind == Kind::Name)?.symbol.as_ref().filter(|it| self.owns(it))?;
        let helper = self.sources.declaration(callee.id)?;
        let [only] = helper.body().collect::<Vec<_>>()[..] else { return None };
        let mut value = only.children().next().filter(|_| only.kind == Kind::Return)?.clone();
        let is_own_generic =
            |it: &Node| it.names(SymbolKind::TypeParameter) && it.target().is_some_and(|it| !self.owns(it));
        if value.contains(|it| it.kind == Kind::Class || is_own_generic(it)) {
            return None;
        }
        self.rewrite(&mut value, depth + 1);
        let arguments = bound_arguments(helper, call)?;
        let uses = |id: usize| value.all().filter(|it| it.variable() == Some(id)).count();
        if arguments.iter().any(|(parameter, argument)| !is_plain(argument) && parameter.id().map(uses) != Some(1)) {
            return None;
        }
        substitute(&mut value, &arguments);
        let stands_alone = matches!(call.role, Role::Argument | Role::Value);
        let text = text_of(&value);
        let is_short = text.len() <= MAX_INLINED && !text.contains('\n');
        is_short.then(|| if stands_alone { value } else { make::primary(value) })
    }
}

/// Each parameter of a method with its argument; `None` if the call relies on varargs.
pub fn bound_arguments<'n>(method: &'n Node, call: &'n Node) -> Option<Vec<(&'n Node, &'n Node)>> {
    let (parameters, arguments) = (method.with_role(Role::Parameter), call.with_role(Role::Argument));
    let pairs: Vec<_> = parameters.zip(arguments).collect();
    let is_spread =
        |(parameter, argument): &(&Node, &Node)| parameter.ty.ends_with("[]") && !argument.ty.ends_with("[]");
    let counts = [method.with_role(Role::Parameter).count(), call.with_role(Role::Argument).count()];
    (counts == [pairs.len(); 2] && !pairs.iter().any(is_spread)).then_some(pairs)
}

/// Whether evaluating it twice is the same as once.
pub fn is_plain(argument: &Node) -> bool {
    matches!(argument.kind, Kind::Name | Kind::Literal)
}

pub fn substitute(node: &mut Node, arguments: &[(&Node, &Node)]) {
    node.edit(&mut |name| {
        let found = name.variable().and_then(|id| arguments.iter().find(|(parameter, _)| parameter.id() == Some(id)));
        if let Some((_, argument)) = found {
            let stands_alone = matches!(name.role, Role::Argument | Role::Value);
            name.replace(if stands_alone { (*argument).clone() } else { make::primary((*argument).clone()) });
        }
    });
}

/// The value of a condition that is a literal.
pub fn truth(condition: &Node) -> Option<bool> {
    Some(condition.bare()).filter(|it| it.kind == Kind::Literal).and_then(|it| text_of(it).parse().ok())
}

fn folded(node: &Node) -> Option<Node> {
    let literal = |value: bool| make::literal("boolean", &value.to_string());
    let (first, last) = (node.children().next()?, node.children().next_back()?);
    match node.kind {
        Kind::Not => truth(first).map(|value| literal(!value)),
        Kind::And | Kind::Or => {
            let decides = node.kind == Kind::Or;
            match (truth(first), truth(last)) {
                (Some(value), _) => Some(if value == decides { literal(value) } else { last.clone() }),
                (None, Some(value)) if value != decides => Some(first.clone()),
                _ => None,
            }
        }
        Kind::Conditional => truth(first).and_then(|value| node.children().nth(if value { 1 } else { 2 })).cloned(),
        Kind::Wildcard if &*first.ty == OBJECT => Some(if text_of(node).contains("super") {
            first.clone()
        } else {
            make::node(Kind::Wildcard, "", parts!["?"])
        }),
        Kind::Parens if node.role != Role::Condition && first.is_primary() => Some(first.clone()),
        _ => None,
    }
}
