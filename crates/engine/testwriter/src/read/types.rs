//! Classes as javac sees them, the libraries' too.

use std::cell::RefCell;
use std::rc::Rc;

use firsthand_worker::{ClassInfo, Compiler, Symbol, SymbolKind};
use rustc_hash::FxHashMap;

use super::Bytecode;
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
        let known = self.known.borrow().get(class).cloned();
        known.unwrap_or_else(|| {
            let info = self.compiler.describe(class).ok().flatten().map(Rc::new);
            self.known.borrow_mut().insert(class.to_owned(), info.clone());
            info
        })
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

    pub fn is_subtype(&self, class: &str, of: &str) -> bool {
        if let Some((element, of)) = class.strip_suffix("[]").zip(of.strip_suffix("[]")) {
            return self.is_subtype(element, of);
        }
        let inherits = || match self.get(class) {
            Some(info) => info.supertypes.iter().any(|above| above == of),
            None => self.with_supertypes(class).iter().any(|above| above == of),
        };
        !class.is_empty() && (class == of || (!is_primitive(class) && (of == OBJECT || inherits())))
    }

    /// The members that a class declares or inherits, its own first.
    pub fn members(&self, class: &str) -> Vec<Symbol> {
        self.with_supertypes(class)
            .iter()
            .filter_map(|each| self.get(each))
            .flat_map(|info| info.members.clone())
            .collect()
    }

    pub fn has_method(&self, class: &str, name: &str, arity: usize) -> bool {
        let fits = |it: &Symbol| it.kind == SymbolKind::Method && it.name == name && it.parameters.len() == arity;
        self.with_supertypes(class).iter().filter_map(|each| self.get(each)).any(|info| info.members.iter().any(fits))
    }

    pub fn is_generic(&self, class: &str) -> bool {
        self.get(class).is_some_and(|info| !info.bounds.is_empty())
    }

    /// Whether code in `package` can use the member, and name its class.
    pub fn is_accessible(&self, member: &Symbol, package: &str) -> bool {
        let here = |symbol: &Symbol, class: &str| {
            symbol.is("public") || (!symbol.is("private") && package_of(class) == package)
        };
        let nest = std::iter::successors(self.get(&member.owner), |info| self.get(&info.symbol.owner));
        let mut nest = nest.peekable();
        here(member, &member.owner) && nest.peek().is_some() && nest.all(|info| here(&info.symbol, &info.symbol.ty))
    }

    /// The type of a variable that holds a `class`, with the type arguments of `like` if it has as many.
    pub fn declared(&self, class: &str, like: Option<&Node>) -> Node {
        let bounds = self.get(class).map(|info| info.bounds.clone()).unwrap_or_default();
        let given = like.filter(|like| like.kind == Kind::Generic).map(|like| like.children().skip(1).cloned());
        let given = given.map(Vec::from_iter).filter(|given| given.len() == bounds.len());
        match bounds.is_empty() {
            true => make::class(class),
            false => {
                let arguments = given.unwrap_or_else(|| bounds.iter().map(|bound| self.stand_in(bound)).collect());
                make::generic(make::class(class), arguments)
            }
        }
    }

    /// The type to use for a type variable with this bound.
    pub fn stand_in(&self, bound: &str) -> Node {
        make::class(if bound != OBJECT && self.is_subtype(STRING, bound) { STRING } else { bound })
    }
}
