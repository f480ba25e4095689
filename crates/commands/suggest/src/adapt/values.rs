//! Expressions that stand on their own, found in the project's tests, to serve as arguments.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::parts;
use crate::read::{Sources, Types};
use crate::syntax::{Kind, Node, OBJECT, Part, Role, STRING, SymbolKind, is_primitive, make, text_of};

const MAX_LENGTH: usize = 110;
/// Variables are followed to their values this far.
const MAX_DEPTH: usize = 4;

#[derive(Debug)]
pub struct Values<'u> {
    sources: &'u Sources<'u>,
    types: &'u Types<'u>,
    /// By their types.
    expressions: BTreeMap<&'u str, Vec<&'u Node>>,
    distinct: RefCell<FxHashMap<String, Rc<Vec<Found>>>>,
}

#[derive(Debug)]
struct Found {
    node: Node,
    length: usize,
    /// The file of each use.
    units: Vec<usize>,
}

impl<'u> Values<'u> {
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

    /// Those of the file `near` first, then the commonest.
    pub fn of(&self, ty: &str, near: usize, count: usize) -> Vec<Node> {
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
            _ => return self.matching(ty, near, count, |_| true),
        };
        literals.iter().take(count).map(|text| make::literal(ty, text)).collect()
    }

    pub fn matching(&self, ty: &str, near: usize, count: usize, test: impl Fn(&Node) -> bool) -> Vec<Node> {
        let fitting = self.expressions.keys().filter(|each| self.types.is_subtype(each, ty));
        let lists: Vec<_> = fitting.map(|each| self.distinct(each)).collect();
        let mut found: Vec<&Found> = lists.iter().flat_map(|list| list.iter()).filter(|it| test(&it.node)).collect();
        let uses_near = |it: &Found| it.units.iter().filter(|unit| **unit == near).count();
        found.sort_by_key(|it| (Reverse(uses_near(it)), Reverse(it.units.len()), it.length));
        found.into_iter().take(count).map(|it| it.node.clone()).collect()
    }

    fn distinct(&self, ty: &str) -> Rc<Vec<Found>> {
        let list = || {
            let mut found = BTreeMap::<String, Found>::new();
            for original in &self.expressions[ty] {
                // A test that passes `null` is mostly about that.
                let Some(node) = self.closed(original, false).filter(|it| !it.contains(|it| it.kind == Kind::Null))
                else {
                    continue;
                };
                let text = text_of(&node);
                let first = Found { node, length: text.len(), units: Vec::new() };
                found.entry(text).or_insert(first).units.push(original.place.unit);
            }
            Rc::new(found.into_values().collect())
        };
        self.distinct.borrow_mut().entry(ty.to_owned()).or_insert_with(list).clone()
    }

    /// The expression on one line, with the values of its constants and, if asked, of its other variables.
    /// `None` if it needs anything else of its test class.
    pub fn closed(&self, expression: &Node, through_variables: bool) -> Option<Node> {
        self.close(expression, through_variables, 0).filter(|closed| text_of(closed).len() <= MAX_LENGTH)
    }

    fn close(&self, node: &Node, through_variables: bool, depth: usize) -> Option<Node> {
        let is_test_code = |class: &str| self.sources.test_classes.contains(class);
        match (node.kind, node.target()) {
            (Kind::Lambda | Kind::Class | Kind::Assignment, _) => return None,
            (Kind::Name, None) => return None,
            (Kind::Name, Some(symbol)) if symbol.kind == SymbolKind::TypeParameter => {
                return Some(self.types.stand_in(&symbol.ty).in_role(node.role));
            }
            (Kind::Name, Some(symbol)) if symbol.kind == SymbolKind::LocalVariable || is_test_code(&symbol.owner) => {
                let is_constant = symbol.is("static") && symbol.is("final");
                let declaration = self
                    .sources
                    .declaration(symbol.id)
                    .filter(|_| depth < MAX_DEPTH && (is_constant || through_variables))?;
                let value = declaration.child(Role::Value).filter(|it| it.kind != Kind::Null)?;
                return Some(make::primary(self.close(value, through_variables, depth + 1)?).in_role(node.role));
            }
            (Kind::Name, Some(symbol)) if symbol.kind == SymbolKind::Class && is_test_code(&symbol.ty) => return None,
            (Kind::Name, Some(symbol))
                if matches!(symbol.kind, SymbolKind::Method | SymbolKind::Field) && !symbol.is("static") =>
            {
                return None;
            }
            _ => {}
        }
        let mut closed = make::node(node.kind, &node.ty, Vec::new()).in_role(node.role);
        closed.symbol.clone_from(&node.symbol);
        for part in &node.parts {
            closed.parts.push(match part {
                Part::Node(ty) if node.kind == Kind::New && ty.kind == Kind::Generic => {
                    let raw = self.close(ty.children().next()?, false, depth)?;
                    make::node(Kind::Generic, &ty.ty, parts![raw, "<>"]).in_role(Role::Type).into()
                }
                Part::Node(child) => self.close(child, through_variables, depth)?.into(),
                Part::Text(text) if node.kind != Kind::Literal && (text.contains("//") || text.contains("/*")) => {
                    return None;
                }
                Part::Text(text) if node.kind != Kind::Literal && text.contains('\n') => on_one_line(text).into(),
                Part::Text(text) => Part::Text(text.clone()),
            });
        }
        Some(closed)
    }
}

/// The text between two nodes, which holds a line break.
fn on_one_line(text: &str) -> String {
    match text.trim() {
        "," => ", ".to_owned(),
        sign if sign.contains(['(', ')', '.', '{', '}']) => sign.split_whitespace().collect(),
        operator => format!(" {operator} "),
    }
}
