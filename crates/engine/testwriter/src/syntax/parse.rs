//! Builds trees from javac's lists of nodes.

use std::iter::Peekable;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::slice;

use firsthand_worker::{Compiler, FlatNode, Result, Role, SymbolKind};

use super::make;
use super::names::simple_name;
use super::node::{Kind, Location, Node, NumberedSymbol, Part};
use crate::parts;

/// One source file.
#[derive(Debug)]
pub struct CompilationUnit {
    /// With `\n` between lines.
    pub text: String,
    pub has_crlf: bool,
    /// Its children are the file's imports and classes.
    pub tree: Node,
}

/// A file that is nested too deeply gives a unit without classes.
pub fn parse(compiler: &Compiler<'_>, files: &[PathBuf]) -> Result<Vec<CompilationUnit>> {
    let parsed = compiler.parse(files)?;
    let symbols: Vec<_> =
        (1..).zip(parsed.symbols).map(|(id, symbol)| Rc::new(NumberedSymbol { id, symbol })).collect();
    let types: Vec<Rc<str>> = parsed.types.into_iter().map(Rc::from).collect();
    let mut units = Vec::new();
    for (unit, source) in parsed.units.iter().enumerate() {
        let builder = TreeBuilder { unit, source: SourceText::new(&source.text), symbols: &symbols, types: &types };
        let is_usable = source.nodes.iter().all(|node| node.depth < FlatNode::MAX_DEPTH);
        let tree = builder.tree(if is_usable { &source.nodes } else { &[] });
        units.push(CompilationUnit { text: builder.source.text, has_crlf: source.text.contains("\r\n"), tree });
    }
    Ok(units)
}

/// A file's text without carriage returns, and where javac's positions lie in that.
struct SourceText {
    text: String,
    /// For each UTF-16 unit of the original.
    offsets: Vec<usize>,
    line_starts: Vec<usize>,
}

impl SourceText {
    fn new(original: &str) -> Self {
        let mut text = String::with_capacity(original.len());
        let mut offsets = Vec::with_capacity(original.len());
        let mut letters = original.chars().peekable();
        while let Some(letter) = letters.next() {
            offsets.extend(std::iter::repeat_n(text.len(), letter.len_utf16()));
            match letter {
                '\r' if letters.peek() == Some(&'\n') => {}
                '\r' => text.push('\n'),
                _ => text.push(letter),
            }
        }
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(offset, _)| offset + 1));
        Self { text, offsets, line_starts }
    }

    fn span_of(&self, node: &FlatNode) -> Range<usize> {
        let offset = |position: usize| self.offsets.get(position).copied().unwrap_or(self.text.len());
        offset(node.start)..offset(node.end)
    }

    /// From 1.
    fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset)
    }

    fn indent_at(&self, offset: usize) -> usize {
        indent_of(&self.text[self.line_starts[self.line_at(offset) - 1]..])
    }
}

struct TreeBuilder<'a> {
    unit: usize,
    source: SourceText,
    symbols: &'a [Rc<NumberedSymbol>],
    types: &'a [Rc<str>],
}

/// Each node comes before those below it.
type FlatNodes<'a> = Peekable<slice::Iter<'a, FlatNode>>;

struct Child {
    span: Range<usize>,
    node: Node,
}

impl TreeBuilder<'_> {
    fn tree(&self, nodes: &[FlatNode]) -> Node {
        let children = self.children(&mut nodes.iter().peekable(), 0, 0);
        make::node(Kind::Other, "", children.into_iter().map(|child| Part::Node(child.node)).collect())
    }

    fn children(&self, nodes: &mut FlatNodes<'_>, depth: usize, indent: usize) -> Vec<Child> {
        let mut children = Vec::new();
        while let Some(flat) = nodes.next_if(|node| node.depth == depth) {
            children.push(Child { span: self.source.span_of(flat), node: self.node(flat, nodes, indent) });
        }
        children.sort_by_key(|child| child.span.start);
        children
    }

    fn node(&self, flat: &FlatNode, nodes: &mut FlatNodes<'_>, outer_indent: usize) -> Node {
        let text = &self.source.text;
        let span = self.source.span_of(flat);
        let mut node = self.node_without_parts(flat, &span);
        let indent = if node.sets_indent() { self.source.indent_at(span.start) } else { outer_indent };
        let holds_declarations = matches!(node.kind, Kind::Block | Kind::Class);
        let mut done = span.start;
        for Child { span: inner, node: mut child } in self.children(nodes, flat.depth + 1, indent) {
            // In `int a, b;` both variables start at the type.
            let overlaps = inner.start < done;
            let is_one_of_several = overlaps || text[inner.clone()].ends_with(',');
            if holds_declarations && child.kind == Kind::Variable && is_one_of_several && !child.ty.is_empty() {
                child = on_its_own(child);
            } else if overlaps || inner.end > span.end {
                continue;
            }
            push_text(&mut node, if overlaps { " " } else { &text[done..inner.start] }, indent);
            node.parts.push(Part::Node(child));
            done = inner.end.min(span.end);
        }
        push_text(&mut node, &text[done..span.end], indent);
        node
    }

    fn node_without_parts(&self, flat: &FlatNode, span: &Range<usize>) -> Node {
        let is_static_initializer = flat.kind == "BLOCK" && self.source.text[span.clone()].starts_with("static");
        let first_line = self.source.line_at(span.start) as u32;
        let last_line = self.source.line_at(span.end) as u32;
        Node {
            kind: if is_static_initializer { Kind::OtherStatement } else { kind_of(&flat.kind) },
            role: flat.role,
            ty: flat.ty.map_or_else(Rc::default, |ty| self.types[ty].clone()),
            symbol: flat.symbol.map(|symbol| self.symbols[symbol].clone()),
            location: Location { unit: self.unit, first_line, last_line },
            parts: Vec::new(),
        }
    }
}

/// Gives the name that a variable or method declares a node, so that it is renamed with its uses.
fn push_text(node: &mut Node, text: &str, indent: usize) {
    let mut rest = text;
    if let Some(name) = name_yet_to_come(node)
        && let Some(after_name) = text.trim_start().strip_prefix(name)
    {
        let space = &text[..text.len() - text.trim_start().len()];
        let name = Node { symbol: node.symbol.clone(), ..make::node(Kind::Name, "", parts![name]) };
        node.parts.extend(parts![dedented(space, indent), name]);
        rest = after_name;
    }
    if !rest.is_empty() {
        node.parts.push(Part::Text(dedented(rest, indent).into()));
    }
}

/// The name that a variable or method declares, unless it is among its parts already.
fn name_yet_to_come(node: &Node) -> Option<&str> {
    let is_own_name = |child: &Node| child.role == Role::Other && child.kind == Kind::Name;
    if !matches!(node.kind, Kind::Variable | Kind::Method) || node.children().any(is_own_name) {
        return None;
    }
    let symbol = node.symbol.as_ref()?;
    Some(if symbol.kind == SymbolKind::Constructor { simple_name(&symbol.owner) } else { &symbol.name })
}

/// One of several variables of a declaration, as a declaration of its own.
fn on_its_own(variable: Node) -> Node {
    let Some(ty) = variable.child(Role::Type) else { return variable };
    let Some(symbol) = &variable.symbol else { return variable };
    let modifiers = variable.first(Kind::Modifiers).cloned();
    let declared = make::declaration(modifiers, ty.clone(), symbol, variable.child(Role::Value).cloned());
    Node { location: variable.location, ..declared }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// With up to `indent` less at the start of each line after the first.
fn dedented(text: &str, indent: usize) -> String {
    let mut lines = text.split('\n');
    let mut dedented = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        dedented.push('\n');
        dedented += &line[indent_of(line).min(indent)..];
    }
    dedented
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
