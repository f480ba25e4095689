//! New nodes.

use std::rc::Rc;

use firsthand_worker::{Role, Symbol, SymbolKind};

use super::names::{STRING, is_primitive, outer_of, simple_name};
use super::node::{Kind, Node, NumberedSymbol, Part};

/// A list of [`Part`]s from texts and nodes.
#[macro_export]
macro_rules! parts {
    ($($part:expr),* $(,)?) => { vec![$($crate::syntax::Part::from($part)),*] };
}

impl From<Node> for Part {
    fn from(node: Node) -> Self {
        Self::Node(node)
    }
}

impl From<&str> for Part {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Part {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

pub fn node(kind: Kind, ty: &str, parts: Vec<Part>) -> Node {
    Node { kind, role: Role::Other, ty: ty.into(), symbol: None, location: Default::default(), parts }
}

pub fn symbol(kind: SymbolKind, name: &str, owner: &str, ty: &str, modifiers: &[&str]) -> Symbol {
    let modifiers = modifiers.iter().map(|modifier| (*modifier).to_owned()).collect();
    Symbol {
        kind,
        name: name.to_owned(),
        owner: owner.to_owned(),
        ty: ty.to_owned(),
        parameters: Vec::new(),
        modifiers,
    }
}

pub fn name(symbol: &Rc<NumberedSymbol>) -> Node {
    Node { symbol: Some(symbol.clone()), ..node(Kind::Name, &symbol.ty, parts![&*symbol.name]) }
}

fn made_up(symbol: Symbol) -> Rc<NumberedSymbol> {
    Rc::new(NumberedSymbol { id: 0, symbol })
}

/// A local variable, whose number no symbol of the sources has. `number` tells those of one test apart.
pub fn local(number: usize, name: &str, ty: &str) -> Rc<NumberedSymbol> {
    Rc::new(NumberedSymbol { id: usize::MAX - number, symbol: symbol(SymbolKind::LocalVariable, name, "", ty, &[]) })
}

/// A type without arguments. A nested class is named through its outer one.
pub fn class(ty: &str) -> Node {
    if let Some(element) = ty.strip_suffix("[]") {
        return node(Kind::Other, ty, parts![class(element), "[]"]);
    }
    if is_primitive(ty) || ty == "void" {
        return node(Kind::Other, ty, parts![ty]);
    }
    let own = made_up(symbol(SymbolKind::Class, simple_name(ty), "", ty, &[]));
    match outer_of(ty) {
        Some(outer) => select(class(outer), &own),
        None => name(&own),
    }
}

pub fn generic(raw: Node, arguments: Vec<Node>) -> Node {
    let ty = raw.ty.clone();
    node(Kind::Generic, &ty, [parts![raw, "<"], separated(arguments, Role::Other), parts![">"]].concat())
}

fn select(qualifier: Node, member: &Rc<NumberedSymbol>) -> Node {
    let parts = parts![primary(qualifier).in_role(Role::Qualifier), ".", &*member.name];
    Node { symbol: Some(member.clone()), ..node(Kind::Select, &member.ty, parts) }
}

/// In parentheses, if it needs them before a dot or as an operand.
pub fn primary(expression: Node) -> Node {
    let ty = expression.ty.clone();
    if expression.is_primary() { expression } else { node(Kind::Parens, &ty, parts!["(", expression, ")"]) }
}

/// Uses a constructor, a method or a field, on `receiver` or else on its class.
pub fn using(member: &Symbol, receiver: Option<Node>, arguments: Vec<Node>, is_generic: bool) -> Node {
    let own = made_up(member.clone());
    let owner = class(&member.owner);
    match member.kind {
        SymbolKind::Constructor => {
            let ty = if is_generic { generic(owner, Vec::new()) } else { owner };
            Node { symbol: Some(own), ..creation(ty, arguments) }
        }
        SymbolKind::Method => call(select(receiver.unwrap_or(owner), &own), arguments),
        _ => select(receiver.unwrap_or(owner), &own),
    }
}

pub fn creation(ty: Node, arguments: Vec<Node>) -> Node {
    let class = ty.ty.clone();
    node(Kind::New, &class, [parts!["new ", ty.in_role(Role::Type)], listed(arguments)].concat())
}

pub fn call(callee: Node, arguments: Vec<Node>) -> Node {
    let ty = callee.ty.clone();
    node(Kind::Call, &ty, [parts![callee.in_role(Role::Callee)], listed(arguments)].concat())
}

/// A call of an instance method that need not be looked up.
pub fn call_on(receiver: Node, method: &str, result: &str, arguments: Vec<Node>) -> Node {
    using(&symbol(SymbolKind::Method, method, "", result, &[]), Some(receiver), arguments, false)
}

/// The name of a static method, after its class or else imported.
pub fn static_method(owner: &str, method: &str, qualified: bool) -> Node {
    let own = made_up(symbol(SymbolKind::Method, method, owner, "", &["static"]));
    if qualified { select(class(owner), &own) } else { name(&own) }
}

fn listed(arguments: Vec<Node>) -> Vec<Part> {
    [parts!["("], separated(arguments, Role::Argument), parts![")"]].concat()
}

pub fn separated(nodes: Vec<Node>, role: Role) -> Vec<Part> {
    nodes.into_iter().flat_map(|node| parts![", ", node.in_role(role)]).skip(1).collect()
}

pub fn literal(ty: &str, text: &str) -> Node {
    node(if text == "null" { Kind::Null } else { Kind::Literal }, ty, parts![text])
}

pub fn string(text: &str) -> Node {
    literal(STRING, &quoted(text, '"'))
}

/// Any text, as a literal in ASCII. Control characters are written in octal, since `\u000a` would end the line.
pub fn quoted(text: &str, quote: char) -> String {
    let escaped = text.encode_utf16().map(|unit| match char::from_u32(unit.into()).filter(char::is_ascii) {
        Some('\n') => r"\n".to_owned(),
        Some('\r') => r"\r".to_owned(),
        Some('\t') => r"\t".to_owned(),
        Some(letter) if letter == quote || letter == '\\' => format!("\\{letter}"),
        Some(letter) if letter.is_control() => format!("\\{unit:03o}"),
        Some(letter) => letter.to_string(),
        None => format!("\\u{unit:04x}"),
    });
    format!("{quote}{}{quote}", escaped.collect::<String>())
}

pub fn statement(expression: Node) -> Node {
    node(Kind::Statement, "", parts![expression.in_role(Role::Other), ";"])
}

pub fn assignment(variable: &Rc<NumberedSymbol>, value: Node) -> Node {
    let parts = parts![name(variable).in_role(Role::Target), " = ", value.in_role(Role::Value)];
    statement(node(Kind::Assignment, &variable.ty, parts))
}

pub fn declaration(modifiers: Option<Node>, ty: Node, variable: &Rc<NumberedSymbol>, value: Option<Node>) -> Node {
    let erased = ty.ty.clone();
    let mut parts = Vec::new();
    if let Some(modifiers) = modifiers {
        parts.extend(parts![modifiers, " "]);
    }
    parts.extend(parts![ty.in_role(Role::Type), " ", name(variable)]);
    if let Some(value) = value {
        parts.extend(parts![" = ", value.in_role(Role::Value)]);
    }
    parts.push(";".into());
    Node { symbol: Some(variable.clone()), ..node(Kind::Variable, &erased, parts) }
}

pub fn block(statements: Vec<Node>, indent: &str) -> Node {
    let mut parts = parts!["{"];
    for statement in statements {
        parts.extend(parts![format!("\n{indent}"), statement]);
    }
    parts.push("\n}".into());
    node(Kind::Block, "", parts)
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_text_stays_inside_its_literal() {
        assert_eq!(super::quoted("a\"\\u000a\n\0é😀'", '"'), r#""a\"\\u000a\n\000\u00e9\ud83d\ude00'""#);
    }
}
