//! Classes as javac sees them, the libraries' too.

use std::cell::RefCell;
use std::rc::Rc;

use firsthand_worker::{ClassInfo, Compiler, Symbol, SymbolKind};
use rustc_hash::FxHashMap;

use super::bytecode::Bytecode;
use crate::syntax::{Kind, Node, OBJECT, STRING, is_primitive, make, package_of};

#[derive(Debug)]
pub struct Types<'a> {
    compiler: &'a Compiler<'a>,
    bytecode: &'a Bytecode<'a>,
    known: RefCell<FxHashMap<String, Option<Rc<ClassInfo>>>>,
}

impl<'a> Types<'a> {
    pub fn new(compiler: &'a Compiler<'a>, bytecode: &'a Bytecode<'a>) -> Self {
        Self { compiler, bytecode, known: RefCell::default() }
    }

    /// A compiler that has stopped knows no class; the next compilation says why.
    pub fn get(&self, class: &str) -> Option<Rc<ClassInfo>> {
        if class.is_empty() || is_primitive(class) || class.ends_with("[]") {
            return None;
        }
        if let Some(known) = self.known.borrow().get(class) {
            return known.clone();
        }
        let info = self.compiler.describe(class).ok().flatten().map(Rc::new);
        self.known.borrow_mut().insert(class.to_owned(), info.clone());
        info
    }

    /// The class itself, and then all its supertypes.
    pub fn with_supertypes(&self, class: &str) -> Vec<String> {
        let above = match self.get(class) {
            Some(info) => info.supertypes.clone(),
            // An anonymous class.
            None => self.bytecode.parents(class).iter().flat_map(|parent| self.with_supertypes(parent)).collect(),
        };
        [vec![class.to_owned()], above].concat()
    }

    pub fn is_subtype(&self, class: &str, supertype: &str) -> bool {
        if let Some(element) = class.strip_suffix("[]")
            && let Some(super_element) = supertype.strip_suffix("[]")
        {
            return self.is_subtype(element, super_element);
        }
        if class.is_empty() {
            return false;
        }
        class == supertype || (!is_primitive(class) && (supertype == OBJECT || self.inherits(class, supertype)))
    }

    fn inherits(&self, class: &str, supertype: &str) -> bool {
        match self.get(class) {
            Some(info) => info.supertypes.iter().any(|above| above == supertype),
            None => self.with_supertypes(class).iter().any(|above| above == supertype),
        }
    }

    /// The members that a class declares or inherits, its own first.
    pub fn members(&self, class: &str) -> Vec<Symbol> {
        self.hierarchy(class).flat_map(|info| info.members.clone()).collect()
    }

    pub fn has_method(&self, class: &str, name: &str, arity: usize) -> bool {
        let fits = |member: &Symbol| {
            member.kind == SymbolKind::Method && member.name == name && member.parameters.len() == arity
        };
        self.hierarchy(class).any(|info| info.members.iter().any(fits))
    }

    fn hierarchy(&self, class: &str) -> impl Iterator<Item = Rc<ClassInfo>> {
        self.with_supertypes(class).into_iter().filter_map(|ty| self.get(&ty))
    }

    pub fn is_generic(&self, class: &str) -> bool {
        self.get(class).is_some_and(|info| !info.bounds.is_empty())
    }

    /// Whether code in `package` can use the member, and name its class.
    pub fn is_accessible(&self, member: &Symbol, package: &str) -> bool {
        let is_visible = |symbol: &Symbol, class: &str| {
            symbol.is("public") || (!symbol.is("private") && package_of(class) == package)
        };
        let Some(owner) = self.get(&member.owner) else { return false };
        let mut with_outers = std::iter::successors(Some(owner), |info| self.get(&info.symbol.owner));
        is_visible(member, &member.owner) && with_outers.all(|info| is_visible(&info.symbol, &info.symbol.ty))
    }

    /// The type of a variable that holds a `class`, with the type arguments of `like` if it has as many.
    pub fn declared(&self, class: &str, like: Option<&Node>) -> Node {
        let bounds = self.get(class).map(|info| info.bounds.clone()).unwrap_or_default();
        if bounds.is_empty() {
            return make::class(class);
        }
        let mut arguments: Vec<Node> = match like {
            Some(like) if like.kind == Kind::Generic => like.children().skip(1).cloned().collect(),
            _ => Vec::new(),
        };
        if arguments.len() != bounds.len() {
            arguments = bounds.iter().map(|bound| self.type_for_bound(bound)).collect();
        }
        make::generic(make::class(class), arguments)
    }

    /// The type to use for a type variable with this bound.
    pub fn type_for_bound(&self, bound: &str) -> Node {
        make::class(if bound != OBJECT && self.is_subtype(STRING, bound) { STRING } else { bound })
    }
}
