//! Trees as text, and the imports that the text needs.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_worker::SymbolKind;
use rustc_hash::FxHashSet;

use super::names::{outer_of, package_of};
use super::node::{Kind, Node, NumberedSymbol, Part};

/// Prints the trees of one file, and notes the names that they use.
#[derive(Debug, Default)]
pub struct Printer<'a> {
    package: &'a str,
    own_name: &'a str,
    /// The symbols that the file itself declares.
    declared: FxHashSet<usize>,
    /// The classes whose static members its class inherits.
    inherited: &'a [String],
    /// For each simple name, the class that has it.
    classes: BTreeMap<String, String>,
    members: BTreeSet<String>,
}

/// For comparing and measuring.
pub fn text_of(node: &Node) -> String {
    Printer::default().print(node)
}

/// What a file must import, by canonical names.
#[derive(Debug)]
pub struct Imports {
    pub classes: Vec<String>,
    pub static_members: Vec<String>,
}

impl<'a> Printer<'a> {
    pub fn new(package: &'a str, own_name: &'a str, declared: FxHashSet<usize>, inherited: &'a [String]) -> Self {
        Self { package, own_name, declared, inherited, ..Self::default() }
    }

    pub fn print(&mut self, node: &Node) -> String {
        let mut out = String::new();
        self.write(node, "", &mut out);
        out
    }

    pub fn imports(self) -> Imports {
        let is_at_hand =
            |class: &String| outer_of(class).is_none() && [self.package, "java.lang"].contains(&package_of(class));
        let classes = self.classes.values().filter(|class| !is_at_hand(class)).map(|class| class.replace('$', "."));
        Imports { classes: classes.collect(), static_members: self.members.into_iter().collect() }
    }

    fn write(&mut self, node: &Node, outer_indent: &str, out: &mut String) {
        match (node.kind, &node.symbol) {
            (Kind::OwnName, _) => return out.push_str(self.own_name),
            (Kind::Name, Some(symbol)) if !self.declared.contains(&symbol.id) && !node.is_self() => {
                if let Some(qualified) = self.import(symbol) {
                    return out.push_str(&qualified);
                }
            }
            _ => {}
        }
        let line = &out[out.rfind('\n').map_or(0, |at| at + 1)..];
        let own_indent = node.sets_indent().then(|| line[..line.len() - line.trim_start().len()].to_owned());
        let indent = own_indent.as_deref().unwrap_or(outer_indent);
        for part in &node.parts {
            match part {
                Part::Text(text) if text.contains('\n') => out.push_str(&text.replace('\n', &format!("\n{indent}"))),
                Part::Text(text) => out.push_str(text),
                Part::Node(child) => self.write(child, indent, out),
            }
        }
    }

    /// Notes the import. Returns the name to use instead, if another class has taken the simple one.
    fn import(&mut self, symbol: &NumberedSymbol) -> Option<String> {
        match symbol.kind {
            SymbolKind::Class if !symbol.ty.is_empty() && !self.inherited.contains(&symbol.owner) => {
                let holder = self.classes.entry(symbol.name.clone()).or_insert_with(|| symbol.ty.clone());
                (*holder != symbol.ty).then(|| symbol.ty.replace('$', "."))
            }
            SymbolKind::Field | SymbolKind::Method
                if symbol.is("static") && !self.inherited.contains(&symbol.owner) =>
            {
                self.members.insert(format!("{}.{}", symbol.owner.replace('$', "."), symbol.name));
                None
            }
            _ => None,
        }
    }
}
