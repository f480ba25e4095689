//! A node of a syntax tree, and the questions that it answers.

use std::ops::Deref;
use std::rc::Rc;

use firsthand_worker::{Role, Symbol, SymbolKind};

use super::names::simple_name;

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    pub role: Role,
    /// The erased type; empty if it has none.
    pub ty: Rc<str>,
    pub symbol: Option<Rc<NumberedSymbol>>,
    pub location: Location,
    /// Lines after the first are indented relative to the statement or member that they are in.
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone)]
pub enum Part {
    Text(Rc<str>),
    Node(Node),
}

/// A symbol, and the number that tells it from others of its name. What we make up ourselves has the number 0.
#[derive(Debug)]
pub struct NumberedSymbol {
    pub id: usize,
    pub symbol: Symbol,
}

impl Deref for NumberedSymbol {
    type Target = Symbol;

    fn deref(&self) -> &Symbol {
        &self.symbol
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Location {
    /// The position of its file among those that were parsed together.
    pub unit: usize,
    pub first_line: u32,
    pub last_line: u32,
}

impl Location {
    pub fn has_line(&self, line: u32) -> bool {
        (self.first_line..=self.last_line).contains(&line)
    }
}

/// What a declaration or a plain assignment does.
#[derive(Debug, Clone, Copy)]
pub struct Definition<'n> {
    /// The id of its symbol.
    pub variable: usize,
    pub value: Option<&'n Node>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Import,
    Class,
    TypeParameter,
    Method,
    Variable,
    Modifiers,
    Annotation,
    Block,
    /// An expression and a semicolon.
    Statement,
    If,
    Try,
    Catch,
    Return,
    Assert,
    OtherStatement,
    Name,
    Select,
    Call,
    New,
    Assignment,
    Cast,
    Parens,
    Literal,
    Null,
    Not,
    And,
    Or,
    /// `a ? b : c`.
    Conditional,
    Wildcard,
    Lambda,
    /// A type with arguments.
    Generic,
    NewArray,
    /// Any other expression with an operator.
    Operation,
    Other,
    /// The name of the class that is being written.
    OwnName,
    /// In a construction: the expression that it replaces, or from 1 on that one's arguments.
    Hole(usize),
}

impl Node {
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.parts.iter().filter_map(|part| if let Part::Node(node) = part { Some(node) } else { None })
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        self.parts.iter_mut().filter_map(|part| if let Part::Node(node) = part { Some(node) } else { None })
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Node> {
        self.children().filter(move |child| child.role == role)
    }

    pub fn child(&self, role: Role) -> Option<&Node> {
        self.with_role(role).next()
    }

    pub fn child_mut(&mut self, role: Role) -> Option<&mut Node> {
        self.children_mut().find(|child| child.role == role)
    }

    /// Those of a call or a creation.
    pub fn arguments(&self) -> impl Iterator<Item = &Node> {
        self.with_role(Role::Argument)
    }

    pub fn argument_count(&self) -> usize {
        self.arguments().count()
    }

    pub fn first(&self, kind: Kind) -> Option<&Node> {
        self.children().find(|child| child.kind == kind)
    }

    /// The node itself and all below it, in the order of the source.
    pub fn all(&self) -> impl Iterator<Item = &Node> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|node| waiting.extend(node.children().rev())))
    }

    pub fn contains(&self, test: impl Fn(&Node) -> bool) -> bool {
        self.all().any(test)
    }

    /// Visits children before their parent.
    pub fn edit(&mut self, change: &mut impl FnMut(&mut Node)) {
        for child in self.children_mut() {
            child.edit(change);
        }
        change(self);
    }

    /// Puts another node in this one's role.
    pub fn replace(&mut self, other: Node) {
        *self = Node { role: self.role, ..other };
    }

    pub fn in_role(self, role: Role) -> Node {
        Node { role, ..self }
    }

    /// Without the parentheses and casts around it.
    pub fn bare(&self) -> &Node {
        match self.kind {
            Kind::Parens | Kind::Cast => self.children().next_back().map_or(self, Node::bare),
            _ => self,
        }
    }

    /// Whether it can stand before a dot.
    pub fn is_primary(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Name | Select | Call | New | Parens | Literal | Null | Hole(_))
    }

    pub fn is_statement(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Variable | Statement | If | Try | Return | Assert | OtherStatement)
    }

    pub fn is_declaration(&self) -> bool {
        matches!(self.kind, Kind::Class | Kind::Method | Kind::Variable)
    }

    /// Whether its later lines are indented relative to the line that it starts on.
    pub(super) fn sets_indent(&self) -> bool {
        self.is_statement() || matches!(self.kind, Kind::Class | Kind::Method)
    }

    /// The symbol of a declaration or a reference, or what a call or creation runs.
    pub fn target(&self) -> Option<&Rc<NumberedSymbol>> {
        if self.kind == Kind::Call { self.child(Role::Callee)?.symbol.as_ref() } else { self.symbol.as_ref() }
    }

    pub fn name(&self) -> &str {
        self.target().map_or("", |symbol| &symbol.name)
    }

    pub fn id(&self) -> Option<usize> {
        self.target().map(|symbol| symbol.id).filter(|id| *id != 0)
    }

    pub fn names(&self, kind: SymbolKind) -> bool {
        self.target().is_some_and(|symbol| symbol.kind == kind)
    }

    pub fn has_modifier(&self, modifier: &str) -> bool {
        self.target().is_some_and(|symbol| symbol.is(modifier))
    }

    /// The variable that it is the plain name of.
    pub fn variable(&self) -> Option<usize> {
        let is_variable = self.names(SymbolKind::LocalVariable) || self.names(SymbolKind::Field);
        self.id().filter(|_| self.kind == Kind::Name && is_variable && !self.is_self())
    }

    /// Whether the variable's plain name stands anywhere in it.
    pub fn mentions(&self, variable: usize) -> bool {
        self.contains(|node| node.variable() == Some(variable))
    }

    /// Whether it assigns to a declared variable anywhere.
    pub fn assigns_to(&self, declaration: &Node) -> bool {
        self.contains(|node| node.role == Role::Target && node.id() == declaration.id())
    }

    /// `this` or `super`, perhaps after a class's name.
    pub fn is_self(&self) -> bool {
        self.kind != Kind::Call && matches!(self.name(), "this" | "super")
    }

    /// What stands before the dot of a call.
    pub fn receiver(&self) -> Option<&Node> {
        self.child(Role::Callee)?.child(Role::Qualifier)
    }

    pub fn receiver_mut(&mut self) -> Option<&mut Node> {
        self.child_mut(Role::Callee)?.child_mut(Role::Qualifier)
    }

    /// The expression of a statement that is nothing else.
    pub fn expression(&self) -> Option<&Node> {
        self.children().next().filter(|_| self.kind == Kind::Statement)
    }

    /// `None` unless the statement declares or plainly assigns a variable.
    pub fn definition(&self) -> Option<Definition<'_>> {
        if self.kind == Kind::Variable {
            return Some(Definition { variable: self.id()?, value: self.child(Role::Value) });
        }
        let assignment = self.expression().filter(|expression| expression.kind == Kind::Assignment)?;
        let variable = assignment.child(Role::Target)?.variable()?;
        Some(Definition { variable, value: assignment.child(Role::Value) })
    }

    pub fn defined_variable(&self) -> Option<usize> {
        Some(self.definition()?.variable)
    }

    pub fn defined_value(&self) -> Option<&Node> {
        self.definition()?.value
    }

    /// For a statement that is known to be a definition.
    pub fn defined_value_mut(&mut self) -> Option<&mut Node> {
        if self.kind == Kind::Variable {
            self.child_mut(Role::Value)
        } else {
            self.children_mut().next()?.child_mut(Role::Value)
        }
    }

    /// What a statement reads: the value if it is a definition, and else all of it.
    pub fn read_part(&self) -> Option<&Node> {
        match self.definition() {
            Some(definition) => definition.value,
            None => Some(self),
        }
    }

    pub fn annotations(&self) -> impl Iterator<Item = &Node> {
        self.first(Kind::Modifiers).into_iter().flat_map(Node::children)
    }

    /// An annotation's class.
    pub fn annotation_type(&self) -> &str {
        self.children().next().and_then(Node::target).map_or("", |symbol| &symbol.ty)
    }

    /// Whether a declaration has an annotation with one of these simple names.
    pub fn is_annotated(&self, names: &[&str]) -> bool {
        self.annotations().any(|annotation| names.contains(&simple_name(annotation.annotation_type())))
    }

    /// A method's statements.
    pub fn body(&self) -> impl Iterator<Item = &Node> {
        self.first(Kind::Block).into_iter().flat_map(Node::children)
    }

    /// What a method returns, if that is its only statement.
    pub fn only_returned_value(&self) -> Option<&Node> {
        let mut statements = self.body();
        let first = statements.next()?;
        if first.kind == Kind::Return && statements.next().is_none() { first.children().next() } else { None }
    }
}
