//! A test class with all that it inherits, seen as one flat class.
//!
//! Calls are bound to the methods that ran, one-line helpers give way to their expression, type variables to a type,
//! and conditions that are then constant to their value. So a test of an abstract contract reads like a plain one.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use firsthand_classfile::ClassName;
use firsthand_worker::Starter;
use rustc_hash::FxHashMap;

use super::arguments::{Binding, bind_arguments, fitted_to, is_plain, substitute};
use super::folding::folded;
use super::sources::Sources;
use super::types::Types;
use crate::parts;
use crate::syntax::{Kind, Node, NumberedSymbol, Role, STRING, SymbolKind, make, text_of};

/// Helpers that call each other are followed this far.
const MAX_DEPTH: usize = 8;
/// A longer expression reads better under its helper's name.
const MAX_INLINED: usize = 130;

#[derive(Debug)]
pub struct FlatClass<'u> {
    pub sources: &'u Sources<'u>,
    pub types: &'u Types<'u>,
    pub name: ClassName,
    /// The class, its superclasses in test code, and the same for the classes around it.
    pub classes: Vec<&'u Node>,
    /// The clause that extends a class of a library, such as `TestCase`.
    pub base: Option<&'u Node>,
    /// The members that have been flattened, by the ids of their symbols.
    members: RefCell<FxHashMap<usize, Option<Rc<Node>>>>,
}

impl<'u> FlatClass<'u> {
    /// `None` if its source has not been read.
    pub fn new(name: &str, sources: &'u Sources<'u>, types: &'u Types<'u>) -> Option<Self> {
        sources.class(name)?;
        let relatives = sources.test_classes.relatives(name);
        let classes: Vec<_> = relatives.into_iter().filter_map(|relative| sources.class(relative)).collect();
        let mut superclasses = classes.iter().filter_map(|class| class.child(Role::Extends));
        let base = superclasses.find(|superclass| sources.class(&superclass.ty).is_none());
        Some(Self { sources, types, name: name.into(), classes, base, members: RefCell::default() })
    }

    /// The class itself, as it is written.
    pub fn declaration(&self) -> &'u Node {
        self.classes[0]
    }

    /// The position of its file in [`Sources::units`].
    pub fn unit(&self) -> usize {
        self.declaration().location.unit
    }

    /// As they are written, the class's own first.
    pub fn declarations(&self, kind: Kind) -> impl Iterator<Item = &'u Node> {
        self.classes.iter().flat_map(|class| class.children()).filter(move |member| member.kind == kind)
    }

    /// The methods that no other one overrides.
    pub fn methods(&self) -> impl Iterator<Item = &'u Node> {
        self.declarations(Kind::Method)
            .filter(|method| method.symbol.as_ref().is_some_and(|symbol| self.dispatch(symbol).id == symbol.id))
    }

    /// The framework whose test this method is.
    pub fn starter(&self, method: &Node) -> Option<Starter> {
        let is_test_case = self.base.is_some_and(|base| self.types.is_subtype(&base.ty, "junit.framework.TestCase"));
        if is_test_case && method.name().starts_with("test") {
            return Some(Starter::JUnit3);
        }
        let class_annotations = self.classes.iter().flat_map(|class| class.annotations());
        method.annotations().chain(class_annotations).find_map(starter_of_annotation)
    }

    /// Whether one of its classes declares the symbol.
    pub fn owns(&self, symbol: &NumberedSymbol) -> bool {
        self.classes.iter().any(|class| class.symbol.as_ref().is_some_and(|own| own.ty == symbol.owner))
    }

    /// The flattened declaration of a field, method or nested class that a plain name refers to.
    pub fn member(&self, name: &Node) -> Option<Rc<Node>> {
        let symbol = name.symbol.as_ref()?;
        if symbol.kind == SymbolKind::TypeParameter || !self.owns(symbol) {
            return None;
        }
        if let Some(known) = self.members.borrow().get(&symbol.id) {
            return known.clone();
        }
        let declaration = self.sources.declaration(symbol.id);
        let member = declaration.map(|declaration| Rc::new(self.flatten(&self.with_initializer(declaration))));
        self.members.borrow_mut().insert(symbol.id, member.clone());
        member
    }

    /// A constant comes with the `static` block that gives it its value.
    fn with_initializer(&self, member: &Node) -> Node {
        let mut whole = member.clone();
        if member.has_modifier("final")
            && let Some(block) = self.declarations(Kind::OtherStatement).find(|block| block.assigns_to(member))
        {
            whole.parts.extend(parts!["\n", block.clone()]);
        }
        whole
    }

    /// The members that the nodes name, and those that these name in turn if `is_followed` says so.
    pub fn reached<'n>(
        &self,
        nodes: impl IntoIterator<Item = &'n Node>,
        is_followed: impl Fn(&Node) -> bool,
    ) -> Vec<Rc<Node>> {
        let mut members = Vec::new();
        for node in nodes {
            self.add_named_members(node, &mut members);
        }
        let mut next = 0;
        while let Some(member) = members.get(next).cloned() {
            if is_followed(&member) {
                self.add_named_members(&member, &mut members);
            }
            next += 1;
        }
        members
    }

    fn add_named_members(&self, node: &Node, members: &mut Vec<Rc<Node>>) {
        for name in node.all().filter(|inner| inner.kind == Kind::Name) {
            // A method may be an edited copy, whose own name must not lead to the original.
            if node.kind == Kind::Method && name.id() == node.id() {
                continue;
            }
            if let Some(member) = self.member(name)
                && members.iter().all(|known| known.id() != member.id())
            {
                members.push(member);
            }
        }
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

    /// `depth` counts the helpers that the node was inlined from.
    fn rewrite(&self, node: &mut Node, depth: usize) {
        // Once the children are rewritten, the type variable is gone.
        let casts_to_type_variable = self.casts_to_type_variable(node);
        for child in node.children_mut() {
            self.rewrite(child, depth);
        }
        let own_symbol = node.symbol.as_ref().filter(|symbol| self.owns(symbol));
        let replacement = match (node.kind, own_symbol) {
            (Kind::Name, Some(symbol)) if symbol.kind == SymbolKind::TypeParameter => {
                Some(self.types.type_for_bound(&symbol.ty))
            }
            (Kind::Name, Some(symbol)) if node.role == Role::Callee => Some(make::name(&self.dispatch(symbol))),
            (Kind::Select, Some(symbol)) => self.without_this_or_super(node, symbol),
            (Kind::Call, _) if depth < MAX_DEPTH => self.inlined(node, depth),
            (Kind::Cast, _) if casts_to_type_variable => self.without_needless_cast(node),
            _ => folded(node),
        };
        if let Some(replacement) = replacement {
            node.replace(replacement);
        }
    }

    fn casts_to_type_variable(&self, node: &Node) -> bool {
        let is_own_variable = |inner: &Node| type_variable(inner).is_some_and(|variable| self.owns(variable));
        node.kind == Kind::Cast
            && node.child(Role::Type).is_some_and(|ty| ty.kind != Kind::Generic && ty.contains(is_own_variable))
    }

    fn without_this_or_super(&self, select: &Node, member: &Rc<NumberedSymbol>) -> Option<Node> {
        let qualifier = select.child(Role::Qualifier).filter(|qualifier| qualifier.is_self())?;
        Some(if qualifier.name() == "super" { make::name(member) } else { make::name(&self.dispatch(member)) })
    }

    fn without_needless_cast(&self, cast: &Node) -> Option<Node> {
        let operand = cast.child(Role::Operand)?;
        let fits = operand.kind != Kind::Null && self.types.is_subtype(&operand.ty, &cast.ty);
        let is_to_object = cast.child(Role::Type).is_some_and(|ty| text_of(ty).starts_with("Object"));
        (fits && (is_to_object || operand.ty.starts_with(STRING))).then(|| operand.clone())
    }

    /// The method that a call of this one runs.
    fn dispatch(&self, called: &Rc<NumberedSymbol>) -> Rc<NumberedSymbol> {
        let is_virtual = called.kind == SymbolKind::Method && !called.is("static") && !called.is("private");
        if is_virtual
            && let Some(method) = self.declarations(Kind::Method).find(|method| self.overrides(method, called))
            && let Some(symbol) = &method.symbol
        {
            return symbol.clone();
        }
        called.clone()
    }

    /// A method counts as overriding itself.
    fn overrides(&self, method: &Node, called: &NumberedSymbol) -> bool {
        let Some(own) = method.symbol.as_ref().filter(|own| own.name == called.name) else { return false };
        // The parameters differ where a type variable has been filled in.
        let is_alike = own.parameters == called.parameters
            || (own.parameters.len() == called.parameters.len()
                && own.owner != called.owner
                && method.is_annotated(&["Override"]));
        is_alike && self.types.is_subtype(&own.owner, &called.owner)
    }

    /// What a helper returns, if that is all it does.
    fn inlined(&self, call: &Node, depth: usize) -> Option<Node> {
        let callee = call.child(Role::Callee).filter(|callee| callee.kind == Kind::Name)?;
        let symbol = callee.symbol.as_ref().filter(|symbol| self.owns(symbol))?;
        let helper = self.sources.declaration(symbol.id)?;
        let mut value = helper.only_returned_value()?.clone();
        let is_helpers_type_variable = |node: &Node| type_variable(node).is_some_and(|variable| !self.owns(variable));
        if value.contains(|node| node.kind == Kind::Class || is_helpers_type_variable(node)) {
            return None;
        }
        self.rewrite(&mut value, depth + 1);
        let bindings = bind_arguments(helper, call)?;
        if !bindings.iter().all(|binding| keeps_its_effect(binding, &value)) {
            return None;
        }
        substitute(&mut value, &bindings);
        let text = text_of(&value);
        let is_short = text.len() <= MAX_INLINED && !text.contains('\n');
        is_short.then(|| fitted_to(call.role, value))
    }
}

/// Whether an argument that is put into `value` is evaluated as often as before, as far as that matters.
fn keeps_its_effect(binding: &Binding<'_>, value: &Node) -> bool {
    let uses = |variable: usize| value.all().filter(|node| node.variable() == Some(variable)).count();
    is_plain(binding.argument) || binding.parameter.id().map(uses) == Some(1)
}

fn type_variable(node: &Node) -> Option<&Rc<NumberedSymbol>> {
    node.target().filter(|symbol| symbol.kind == SymbolKind::TypeParameter)
}

fn starter_of_annotation(annotation: &Node) -> Option<Starter> {
    match annotation.annotation_type() {
        "org.junit.Test" => Some(Starter::JUnit4),
        "org.testng.annotations.Test" => Some(Starter::TestNg),
        name if name.starts_with("org.junit.jupiter.") && name.ends_with("Test") => Some(Starter::JUnitPlatform),
        _ => None,
    }
}
