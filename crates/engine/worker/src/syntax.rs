//! What javac tells of sources and classes. Types are erased, and go by their binary names: `a.b.C$D`, `int[]`.

use serde::Deserialize;

/// Source files that were attributed together, so that they share their symbols.
#[derive(Debug, Deserialize)]
pub struct Parsed {
    /// In the order in which they were asked for.
    pub units: Vec<Unit>,
    pub symbols: Vec<Symbol>,
    pub types: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Unit {
    pub text: String,
    /// Each node comes before its children.
    pub nodes: Vec<FlatNode>,
}

#[derive(Debug, Deserialize)]
pub struct FlatNode {
    pub depth: usize,
    /// A name of javac's `Tree.Kind`.
    pub kind: String,
    pub role: Role,
    /// Offsets in UTF-16 units.
    pub start: usize,
    pub end: usize,
    /// Positions in [`Parsed`].
    pub ty: Option<usize>,
    pub symbol: Option<usize>,
}

impl FlatNode {
    /// `TreeWriter` goes no deeper.
    pub const MAX_DEPTH: usize = 400;
}

/// What a node is to its parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Role {
    Type,
    Target,
    Value,
    Callee,
    Argument,
    Qualifier,
    Operand,
    Parameter,
    Throws,
    Extends,
    Condition,
    Then,
    Else,
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Symbol {
    pub kind: SymbolKind,
    pub name: String,
    /// The class that it is a member of, or empty.
    pub owner: String,
    /// A variable's type, a method's result, a class itself, or a type variable's bound.
    pub ty: String,
    pub parameters: Vec<String>,
    /// The keywords, and `throws` for a method that declares checked exceptions.
    pub modifiers: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum SymbolKind {
    #[serde(alias = "INTERFACE", alias = "ENUM", alias = "RECORD", alias = "ANNOTATION_TYPE")]
    Class,
    #[serde(alias = "ENUM_CONSTANT")]
    Field,
    #[serde(
        alias = "PARAMETER",
        alias = "EXCEPTION_PARAMETER",
        alias = "RESOURCE_VARIABLE",
        alias = "BINDING_VARIABLE"
    )]
    LocalVariable,
    Method,
    Constructor,
    TypeParameter,
    #[serde(other)]
    Other,
}

impl Symbol {
    pub fn is(&self, modifier: &str) -> bool {
        self.modifiers.iter().any(|each| each == modifier)
    }
}

#[derive(Debug, Deserialize)]
pub struct ClassInfo {
    pub symbol: Symbol,
    /// Of each type parameter.
    pub bounds: Vec<String>,
    /// All of them, nearest first.
    pub supertypes: Vec<String>,
    /// Without the inherited ones.
    pub members: Vec<Symbol>,
}
