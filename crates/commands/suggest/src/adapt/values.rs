//! Expressions that stand on their own, found in the project's tests, to serve as arguments.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use firsthand_testwriter::parts;
use firsthand_testwriter::read::{Sources, Types};
use firsthand_testwriter::syntax::{Kind, Node, OBJECT, Part, Role, STRING, SymbolKind, is_primitive, make, text_of};
use rustc_hash::FxHashMap;

const MAX_LENGTH: usize = 110;
/// Variables are followed to their values this far.
const MAX_DEPTH: usize = 4;

#[derive(Debug)]
pub struct ValuePool<'u> {
    sources: &'u Sources<'u>,
    types: &'u Types<'u>,
    /// As they are written, by their types.
    expressions: BTreeMap<&'u str, Vec<&'u Node>>,
    /// For the types that have been asked for.
    distinct: RefCell<FxHashMap<String, Rc<Vec<Value>>>>,
}

#[derive(Debug)]
struct Value {
    node: Node,
    length: usize,
    /// The file of each use.
    units: Vec<usize>,
}

/// Which names give way to their values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inline {
    Constants,
    AllVariables,
}

impl<'u> ValuePool<'u> {
    pub fn new(sources: &'u Sources<'u>, types: &'u Types<'u>) -> Self {
        let mut expressions = BTreeMap::<_, Vec<_>>::new();
        for node in sources.units.iter().flat_map(|unit| unit.tree.all()) {
            let is_value = matches!(node.kind, Kind::New | Kind::Call)
                || (node.kind == Kind::Select && node.names(SymbolKind::Field));
            if is_value && !node.ty.is_empty() && !is_primitive(&node.ty) && ![STRING, "void"].contains(&&*node.ty) {
                expressions.entry(&*node.ty).or_default().push(node);
            }
        }
        Self { sources, types, expressions, distinct: RefCell::default() }
    }

    /// Those of the file `unit` first, then the commonest.
    pub fn of(&self, ty: &str, unit: usize, count: usize) -> Vec<Node> {
        let literals: &[&str] = match ty {
            "int" => &["0", "2", "10"],
            "long" => &["1000L", "0L"],
            "boolean" => &["true", "false"],
            "double" => &["1.0"],
            "float" => &["1.0f"],
            "char" => &["'a'"],
            "short" => &["(short) 1"],
            "byte" => &["(byte) 1"],
            STRING | OBJECT | "java.lang.CharSequence" | "java.lang.Comparable" => return vec![make::string("a")],
            _ => return self.matching(ty, unit, count, |_| true),
        };
        literals.iter().take(count).map(|text| make::literal(ty, text)).collect()
    }

    pub fn matching(&self, ty: &str, unit: usize, count: usize, is_wanted: impl Fn(&Node) -> bool) -> Vec<Node> {
        let subtypes = self.expressions.keys().filter(|other| self.types.is_subtype(other, ty));
        let lists: Vec<_> = subtypes.map(|subtype| self.distinct(subtype)).collect();
        let mut values: Vec<&Value> = lists.iter().flat_map(|list| list.iter()).collect();
        values.retain(|value| is_wanted(&value.node));
        values.sort_by_key(|value| {
            let uses_nearby = value.units.iter().filter(|other| **other == unit).count();
            (Reverse(uses_nearby), Reverse(value.units.len()), value.length)
        });
        values.into_iter().take(count).map(|value| value.node.clone()).collect()
    }

    /// The expression on one line, with the values of its variables. `None` if it needs anything else of its test class.
    pub fn with_variables_inlined(&self, expression: &Node) -> Option<Node> {
        self.standalone(expression, Inline::AllVariables, 0).filter(is_short)
    }

    fn distinct(&self, ty: &str) -> Rc<Vec<Value>> {
        self.distinct.borrow_mut().entry(ty.to_owned()).or_insert_with(|| Rc::new(self.find_distinct(ty))).clone()
    }

    fn find_distinct(&self, ty: &str) -> Vec<Value> {
        let mut by_text = BTreeMap::<String, Value>::new();
        for original in &self.expressions[ty] {
            let Some(node) = self.standalone(original, Inline::Constants, 0).filter(is_short) else { continue };
            // A test that passes `null` is mostly about that.
            if node.contains(|inner| inner.kind == Kind::Null) {
                continue;
            }
            let text = text_of(&node);
            let unused = Value { node, length: text.len(), units: Vec::new() };
            by_text.entry(text).or_insert(unused).units.push(original.location.unit);
        }
        by_text.into_values().collect()
    }

    /// A copy that needs nothing of its test class, and is on one line.
    fn standalone(&self, node: &Node, inline: Inline, depth: usize) -> Option<Node> {
        match node.kind {
            Kind::Lambda | Kind::Class | Kind::Assignment => None,
            Kind::Name => self.standalone_name(node, inline, depth),
            _ => self.with_standalone_parts(node, inline, depth),
        }
    }

    fn standalone_name(&self, name: &Node, inline: Inline, depth: usize) -> Option<Node> {
        let symbol = name.target()?;
        let is_test_code = |class: &str| self.sources.test_classes.contains(class);
        if symbol.kind == SymbolKind::TypeParameter {
            return Some(self.types.type_for_bound(&symbol.ty).in_role(name.role));
        }
        if symbol.kind == SymbolKind::LocalVariable || is_test_code(&symbol.owner) {
            let is_constant = symbol.is("static") && symbol.is("final");
            if depth >= MAX_DEPTH || (inline == Inline::Constants && !is_constant) {
                return None;
            }
            let value =
                self.sources.declaration(symbol.id)?.child(Role::Value).filter(|value| value.kind != Kind::Null)?;
            return Some(make::primary(self.standalone(value, inline, depth + 1)?).in_role(name.role));
        }
        match symbol.kind {
            SymbolKind::Class if is_test_code(&symbol.ty) => None,
            SymbolKind::Method | SymbolKind::Field if !symbol.is("static") => None,
            _ => self.with_standalone_parts(name, inline, depth),
        }
    }

    fn with_standalone_parts(&self, node: &Node, inline: Inline, depth: usize) -> Option<Node> {
        let mut copy = make::node(node.kind, &node.ty, Vec::new()).in_role(node.role);
        copy.symbol.clone_from(&node.symbol);
        for part in &node.parts {
            copy.parts.push(match part {
                Part::Node(ty) if node.kind == Kind::New && ty.kind == Kind::Generic => {
                    let raw = self.standalone(ty.children().next()?, Inline::Constants, depth)?;
                    make::node(Kind::Generic, &ty.ty, parts![raw, "<>"]).in_role(Role::Type).into()
                }
                Part::Node(child) => self.standalone(child, inline, depth)?.into(),
                Part::Text(_) if node.kind == Kind::Literal => part.clone(),
                Part::Text(text) if text.contains("//") || text.contains("/*") => return None,
                Part::Text(text) if text.contains('\n') => on_one_line(text).into(),
                Part::Text(_) => part.clone(),
            });
        }
        Some(copy)
    }
}

fn is_short(expression: &Node) -> bool {
    text_of(expression).len() <= MAX_LENGTH
}

/// The text between two nodes, which holds a line break.
fn on_one_line(text: &str) -> String {
    match text.trim() {
        "," => ", ".to_owned(),
        sign if sign.contains(['(', ')', '.', '{', '}']) => sign.split_whitespace().collect(),
        operator => format!(" {operator} "),
    }
}
