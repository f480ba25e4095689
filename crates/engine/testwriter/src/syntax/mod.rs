//! Java syntax trees that keep their text, so that what is not edited reads as its author wrote it.

mod lift;
pub mod make;
mod print;

use std::ops::Deref;
use std::rc::Rc;

use firsthand_worker::Symbol;
pub use firsthand_worker::{Role, SymbolKind};
pub use lift::{Unit, lift};
pub use print::{Imports, text_of};

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    pub role: Role,
    /// The erased type; empty if it has none.
    pub ty: Rc<str>,
    pub symbol: Option<Rc<Named>>,
    pub place: Place,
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
pub struct Named {
    pub id: usize,
    pub symbol: Symbol,
}

impl Deref for Named {
    type Target = Symbol;

    fn deref(&self) -> &Symbol {
        &self.symbol
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub unit: usize,
    pub first_line: u32,
    pub last_line: u32,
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
        self.children_mut().for_each(|child| child.edit(change));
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

    /// The symbol of a declaration or a reference, or what a call or creation runs.
    pub fn target(&self) -> Option<&Rc<Named>> {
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

    /// The variable that a statement declares or plainly assigns, and any value that it gives it.
    pub fn definition(&self) -> Option<(usize, Option<&Node>)> {
        if self.kind == Kind::Variable {
            return Some((self.id()?, self.child(Role::Value)));
        }
        let assignment = self.expression().filter(|it| it.kind == Kind::Assignment)?;
        Some((assignment.child(Role::Target)?.variable()?, assignment.child(Role::Value)))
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
}

/// `Entry` for `java.util.Map$Entry`.
pub fn simple_name(class: &str) -> &str {
    class.rsplit(['.', '$']).next().unwrap_or(class)
}

/// `Map`, `Entry` and `Set` for `Map.EntrySet`.
pub fn words(name: &str) -> Vec<String> {
    firsthand_analysis::camel_case_words(name).into_iter().map(str::to_owned).collect()
}

pub fn package_of(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

/// The class that a nested one is declared in, going by its name.
pub fn outer_of(class: &str) -> Option<&str> {
    class.rsplit_once('$').map(|(outer, _)| outer)
}

/// `int[]` for `[I`.
pub fn type_of(descriptor: &str) -> String {
    let keywords = ["Zboolean", "Bbyte", "Cchar", "Sshort", "Iint", "Jlong", "Ffloat", "Ddouble"];
    match descriptor.split_at(1) {
        ("V", _) => "void".to_owned(),
        ("[", element) => type_of(element) + "[]",
        ("L", class) => firsthand_analysis::binary_name(class.trim_end_matches(';')),
        (letter, _) => keywords.iter().find_map(|it| it.strip_prefix(letter)).unwrap_or_default().to_owned(),
    }
}

pub fn capitalised(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}

pub fn is_primitive(ty: &str) -> bool {
    matches!(ty, "boolean" | "byte" | "char" | "short" | "int" | "long" | "float" | "double")
}

pub const OBJECT: &str = "java.lang.Object";
pub const STRING: &str = "java.lang.String";
