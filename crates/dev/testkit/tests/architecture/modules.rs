//! Finds circles between the modules of a crate.
//!
//! A module stands for its submodules too. So two siblings are in a circle if anything in each uses anything in the other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use firsthand_testkit::files;
use syn::visit::{self, Visit};

use crate::workspace::crates;

/// From the crate's root, such as `["plugin", "gate"]`.
type ItemPath = Vec<String>;

#[test]
fn no_crate_has_a_circle_of_modules() {
    let mut found = Vec::new();
    for checked in crates() {
        let folder = checked.source_folder();
        let read = |file: &std::path::PathBuf| (module_of(file.strip_prefix(&folder).unwrap()), files::read(file));
        let sources = checked.source_files().iter().map(read).collect();
        found.extend(circles(&sources).iter().map(|step| format!("{}: {step}", checked.folder.display())));
    }
    assert!(found.is_empty(), "move what both need into a module of its own:\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_through_submodules_and_re_exports() {
    let with_cart = |cart: &str| {
        let sources = [
            ("lib.rs", "mod cart; mod price; pub use cart::Cart;"),
            ("cart.rs", cart),
            ("price/mod.rs", "mod tax;"),
            ("price/tax.rs", "use crate::{Cart};"),
        ];
        circles(&sources.iter().map(|(file, text)| (module_of(Path::new(file)), text.to_string())).collect())
    };
    assert_eq!(with_cart("fn total() { super::price::of() }"), ["cart uses price", "price uses cart"]);
    assert_eq!(with_cart("#[cfg(test)] mod tests { use crate::price; }"), [""; 0]);
}

fn module_of(file: &Path) -> ItemPath {
    let mut module: ItemPath = file.with_extension("").iter().map(|part| part.to_string_lossy().into()).collect();
    if module == ["lib"] || module == ["main"] || module.last().is_some_and(|name| name == "mod") {
        module.pop();
    }
    module
}

/// Each use that is part of a circle, in words.
fn circles(sources: &BTreeMap<ItemPath, String>) -> Vec<String> {
    let graph = uses_among_siblings(sources);
    let mut steps = Vec::new();
    for (user, all_used) in &graph {
        for used in all_used.iter().filter(|used| reaches(&graph, used, user)) {
            steps.push(format!("{} uses {}", user.join("::"), used.join("::")));
        }
    }
    steps
}

type Graph = BTreeMap<ItemPath, BTreeSet<ItemPath>>;

fn uses_among_siblings(sources: &BTreeMap<ItemPath, String>) -> Graph {
    let mut references = References { sources, module: Vec::new(), imports: BTreeMap::new(), found: Vec::new() };
    for (module, text) in sources.iter().filter(|(module, _)| !module.iter().any(|name| name == "tests")) {
        references.module.clone_from(module);
        references.visit_file(&syn::parse_file(text).unwrap());
    }
    let mut graph = Graph::new();
    for Reference { module, target } in &references.found {
        let target = references.definition_of(target);
        let shared = module.iter().zip(&target).take_while(|(own, other)| own == other).count();
        if shared < module.len() && shared < target.len() && sources.contains_key(&target[..=shared]) {
            graph.entry(module[..=shared].to_vec()).or_default().insert(target[..=shared].to_vec());
        }
    }
    graph
}

fn reaches(graph: &Graph, start: &ItemPath, goal: &ItemPath) -> bool {
    let mut seen = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(module) = pending.pop() {
        if seen.insert(module) {
            pending.extend(graph.get(module).into_iter().flatten());
        }
    }
    seen.contains(goal)
}

struct Reference {
    module: ItemPath,
    target: ItemPath,
}

/// Collects the paths that lead to items of the same crate.
struct References<'s> {
    sources: &'s BTreeMap<ItemPath, String>,
    /// The one being visited.
    module: ItemPath,
    /// For each name that a `use` brings into a module, where it comes from.
    imports: BTreeMap<ItemPath, ItemPath>,
    found: Vec<Reference>,
}

impl References<'_> {
    /// Returns the path from the crate's root, unless it leads out of the crate.
    fn note(&mut self, written: &[String]) -> Option<ItemPath> {
        let mut target = self.module.clone();
        let first = written.first()?;
        let is_submodule = self.sources.contains_key(&[&self.module[..], &written[..1]].concat());
        if !is_submodule && !["crate", "super", "self"].contains(&first.as_str()) {
            return None;
        }
        for name in written {
            match name.as_str() {
                "crate" => target.clear(),
                "super" => drop(target.pop()),
                "self" => {}
                _ => target.push(name.clone()),
            }
        }
        self.found.push(Reference { module: self.module.clone(), target: target.clone() });
        Some(target)
    }

    fn note_use(&mut self, tree: &syn::UseTree, start: &[String]) {
        let with = |name: &syn::Ident| [start, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.note_use(&path.tree, &with(&path.ident)),
            syn::UseTree::Group(group) => group.items.iter().for_each(|tree| self.note_use(tree, start)),
            syn::UseTree::Glob(_) => drop(self.note(start)),
            syn::UseTree::Name(name) => self.note_import(&with(&name.ident), &name.ident),
            syn::UseTree::Rename(renamed) => self.note_import(&with(&renamed.ident), &renamed.rename),
        }
    }

    fn note_import(&mut self, written: &[String], local_name: &syn::Ident) {
        if let Some(target) = self.note(written) {
            self.imports.insert([&self.module[..], &[local_name.to_string()]].concat(), target);
        }
    }

    /// Follows re-exports.
    fn definition_of(&self, path: &ItemPath) -> ItemPath {
        let first_item =
            (1..=path.len()).map(|length| &path[..length]).find(|start| !self.sources.contains_key(*start));
        match first_item.and_then(|item| self.imports.get(item)) {
            Some(origin) if origin != path => self.definition_of(origin),
            _ => path.clone(),
        }
    }
}

impl<'ast> Visit<'ast> for References<'_> {
    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        self.note_use(&item.tree, &[]);
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        if path.segments.len() > 1 {
            self.note(&Vec::from_iter(path.segments.iter().map(|segment| segment.ident.to_string())));
        }
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, module: &'ast syn::ItemMod) {
        if module.ident != "tests" {
            self.module.push(module.ident.to_string());
            visit::visit_item_mod(self, module);
            self.module.pop();
        }
    }
}
