//! Builds trees from javac's lists of nodes.

use std::iter::Peekable;
use std::rc::Rc;
use std::slice;

use firsthand_worker::{FlatNode, Parsed};

use super::{Kind, Named, Node, Part, Place, Role, SymbolKind, make};
use crate::parts;

#[derive(Debug)]
pub struct Unit {
    /// With `\n` between lines.
    pub text: String,
    pub has_crlf: bool,
    /// Its children are the file's imports and classes.
    pub tree: Node,
}

/// A file that is nested too deeply gives a unit without classes.
pub fn lift(parsed: Parsed) -> Vec<Unit> {
    let symbols: Vec<_> = (1..).zip(parsed.symbols).map(|(id, symbol)| Rc::new(Named { id, symbol })).collect();
    let types: Vec<Rc<str>> = parsed.types.into_iter().map(Rc::from).collect();
    let units = parsed.units.iter().enumerate();
    let lift_one = |(unit, source): (usize, &firsthand_worker::Unit)| {
        let (text, offsets) = normalised(&source.text);
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let lifter = Lifter { unit, text: &text, offsets, line_starts, symbols: &symbols, types: &types };
        let usable = source.nodes.iter().all(|node| node.depth < FlatNode::MAX_DEPTH);
        let mut nodes = source.nodes[..if usable { source.nodes.len() } else { 0 }].iter().peekable();
        let children = lifter.children(&mut nodes, 0, 0);
        let tree = make::node(Kind::Other, "", children.into_iter().map(|(_, node)| Part::Node(node)).collect());
        Unit { has_crlf: source.text.contains("\r\n"), text, tree }
    };
    units.map(lift_one).collect()
}

/// The text without carriage returns, and its offset for each of the original's UTF-16 units.
fn normalised(original: &str) -> (String, Vec<usize>) {
    let (mut text, mut offsets) = (String::with_capacity(original.len()), Vec::with_capacity(original.len() + 1));
    let mut letters = original.chars().peekable();
    while let Some(letter) = letters.next() {
        offsets.extend(std::iter::repeat_n(text.len(), letter.len_utf16()));
        match letter {
            '\r' if letters.peek() == Some(&'\n') => {}
            '\r' => text.push('\n'),
            _ => text.push(letter),
        }
    }
    offsets.push(text.len());
    (text, offsets)
}

struct Lifter<'a> {
    unit: usize,
    text: &'a str,
    offsets: Vec<usize>,
    line_starts: Vec<usize>,
    symbols: &'a [Rc<Named>],
    types: &'a [Rc<str>],
}

type Nodes<'a> = Peekable<slice::Iter<'a, FlatNode>>;
type Span = std::ops::Range<usize>;

impl Lifter<'_> {
    fn children(&self, nodes: &mut Nodes<'_>, depth: usize, indent: usize) -> Vec<(Span, Node)> {
        let mut children = Vec::new();
        while let Some(flat) = nodes.next_if(|node| node.depth == depth) {
            children.push(self.node(flat, nodes, indent));
        }
        children.sort_by_key(|(span, _)| span.start);
        children
    }

    fn node(&self, flat: &FlatNode, nodes: &mut Nodes<'_>, outer_indent: usize) -> (Span, Node) {
        let offset = |at: usize| self.offsets.get(at).copied().unwrap_or(self.text.len());
        let line = |at: usize| self.line_starts.partition_point(|start| *start <= at);
        let span = offset(flat.start)..offset(flat.end);
        let mut node = Node {
            kind: if flat.kind == "BLOCK" && self.text[span.clone()].starts_with("static") {
                Kind::OtherStatement
            } else {
                kind_of(&flat.kind)
            },
            role: flat.role,
            ty: flat.ty.map_or_else(Rc::default, |ty| self.types[ty].clone()),
            symbol: flat.symbol.map(|symbol| self.symbols[symbol].clone()),
            place: Place { unit: self.unit, first_line: line(span.start) as u32, last_line: line(span.end) as u32 },
            parts: Vec::new(),
        };
        let own_line = &self.text[self.line_starts[line(span.start) - 1]..];
        let indent = if super::print::sets_indent(&node) { indent_of(own_line) } else { outer_indent };
        let mut at = span.start;
        for (inner, mut child) in self.children(nodes, flat.depth + 1, indent) {
            let holds_declarations = matches!(node.kind, Kind::Block | Kind::Class);
            let is_shared = inner.start < at || self.text[inner.clone()].ends_with(',');
            if holds_declarations && child.kind == Kind::Variable && is_shared && !child.ty.is_empty() {
                child = on_its_own(child);
            } else if inner.start < at || inner.end > span.end {
                continue;
            }
            self.push_text(&mut node, if inner.start < at { " " } else { &self.text[at..inner.start] }, indent);
            node.parts.push(Part::Node(child));
            at = inner.end.min(span.end);
        }
        self.push_text(&mut node, &self.text[at..span.end], indent);
        (span, node)
    }

    /// Gives the name that a variable or method declares a node, so that it is renamed with its uses.
    fn push_text(&self, node: &mut Node, text: &str, indent: usize) {
        let declares = matches!(node.kind, Kind::Variable | Kind::Method) && node.first_own_name().is_none();
        let name = node.symbol.as_ref().filter(|_| declares).map(|symbol| match symbol.kind {
            SymbolKind::Constructor => super::simple_name(&symbol.owner),
            _ => &*symbol.name,
        });
        let found = name.and_then(|name| Some((name, text.trim_start().strip_prefix(name)?)));
        let mut parts = Vec::new();
        let rest = found.map_or(text, |(name, rest)| {
            let own = Node { symbol: node.symbol.clone(), ..make::node(Kind::Name, "", parts![name]) };
            parts = parts![dedented(&text[..text.len() - text.trim_start().len()], indent), own];
            rest
        });
        node.parts.extend(parts);
        if !rest.is_empty() {
            node.parts.push(Part::Text(dedented(rest, indent).into()));
        }
    }
}

impl Node {
    fn first_own_name(&self) -> Option<&Node> {
        self.children().find(|child| child.role == Role::Other && child.kind == Kind::Name)
    }
}

/// One of several variables of a declaration, as a declaration of its own.
fn on_its_own(variable: Node) -> Node {
    let (Some(ty), Some(symbol)) = (variable.child(Role::Type), &variable.symbol) else { return variable };
    let modifiers = variable.first(Kind::Modifiers).cloned();
    let declared = make::declaration(modifiers, ty.clone(), symbol, variable.child(Role::Value).cloned());
    Node { place: variable.place, ..declared }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn dedented(text: &str, indent: usize) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |text, line| text + "\n" + &line[indent_of(line).min(indent)..])
}

fn kind_of(name: &str) -> Kind {
    match name {
        "IMPORT" => Kind::Import,
        "CLASS" | "INTERFACE" | "ENUM" | "RECORD" | "ANNOTATION_TYPE" => Kind::Class,
        "TYPE_PARAMETER" => Kind::TypeParameter,
        "METHOD" => Kind::Method,
        "VARIABLE" => Kind::Variable,
        "MODIFIERS" => Kind::Modifiers,
        "ANNOTATION" => Kind::Annotation,
        "BLOCK" => Kind::Block,
        "EXPRESSION_STATEMENT" => Kind::Statement,
        "IF" => Kind::If,
        "TRY" => Kind::Try,
        "CATCH" => Kind::Catch,
        "RETURN" => Kind::Return,
        "ASSERT" => Kind::Assert,
        "SWITCH" | "SYNCHRONIZED" | "THROW" | "BREAK" | "CONTINUE" | "YIELD" => Kind::OtherStatement,
        "IDENTIFIER" => Kind::Name,
        "MEMBER_SELECT" => Kind::Select,
        "METHOD_INVOCATION" => Kind::Call,
        "NEW_CLASS" => Kind::New,
        "NEW_ARRAY" => Kind::NewArray,
        "ASSIGNMENT" => Kind::Assignment,
        "TYPE_CAST" => Kind::Cast,
        "PARENTHESIZED" => Kind::Parens,
        "NULL_LITERAL" => Kind::Null,
        "LOGICAL_COMPLEMENT" => Kind::Not,
        "CONDITIONAL_AND" => Kind::And,
        "CONDITIONAL_OR" => Kind::Or,
        "CONDITIONAL_EXPRESSION" => Kind::Conditional,
        "SUPER_WILDCARD" | "EXTENDS_WILDCARD" | "UNBOUNDED_WILDCARD" => Kind::Wildcard,
        "LAMBDA_EXPRESSION" | "MEMBER_REFERENCE" => Kind::Lambda,
        "PARAMETERIZED_TYPE" => Kind::Generic,
        _ if name.ends_with("_LITERAL") => Kind::Literal,
        _ if name.ends_with("_LOOP") || name.ends_with("_STATEMENT") => Kind::OtherStatement,
        _ if name.ends_with("_TYPE") || name == "CASE" => Kind::Other,
        _ => Kind::Operation,
    }
}
