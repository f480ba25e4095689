//! Who may call whom, going by the class files.

use std::sync::OnceLock;

use firsthand_classfile::MethodSignature;
use rustc_hash::FxHashMap;

use crate::MethodId;
use crate::method_calls::hash_of;

/// Every method with code. Nodes are positions in `nodes`.
#[derive(Debug)]
pub(crate) struct CallGraph {
    pub nodes: Vec<Node>,
    /// For each class and each of its counted methods.
    pub of_method: Vec<Vec<Option<usize>>>,
    /// By the hash of the callee's name and descriptor.
    pub sites: FxHashMap<u64, Vec<Site>>,
    /// For each class, itself and all its supertypes in the application.
    pub lineage: Vec<Vec<usize>>,
    /// For each class, the interfaces that only its subclasses implement, perhaps with its methods.
    pub implemented_below: Vec<Vec<usize>>,
    /// For each class, the hashes of the library types that its lineage names, `Object` aside.
    pub library_supertypes: Vec<Vec<u64>>,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub class: usize,
    /// `None` for what the compiler made and no report counts, such as a bridge.
    pub method: Option<MethodId>,
    pub signature: u64,
    pub is_constructor: bool,
    pub overrides: bool,
    pub overrides_object: bool,
    /// The hash of the last method of the application that it calls.
    pub last_callee: Option<u64>,
    /// The application's classes that it instantiates.
    pub made: Vec<usize>,
    /// Worked out on demand: all the callers of all `toString`s would be the square of the project.
    pub callers: OnceLock<Vec<usize>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Site {
    pub caller: usize,
    pub callee: u64,
    pub owner: Owner,
    /// Whether an override may answer.
    pub dispatches: bool,
    pub may_have_run: bool,
}

/// The type that a call names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Application(usize),
    Object,
    /// By the hash of its internal name.
    Library(u64),
}

impl CallGraph {
    pub fn node_of(&self, method: MethodId) -> Option<usize> {
        self.of_method[method.class][method.method]
    }

    pub fn method_of(&self, node: usize) -> Option<MethodId> {
        self.nodes[node].method
    }

    /// The class and all its supertypes in the application.
    pub fn lineage(&self, class: usize) -> &[usize] {
        &self.lineage[class]
    }

    /// Whether the method may override one of a library or the JDK.
    pub fn may_override_library(&self, method: MethodId) -> bool {
        let Some(node) = self.node_of(method).map(|node| &self.nodes[node]) else { return false };
        node.overrides && (node.overrides_object || !self.library_supertypes[node.class].is_empty())
    }

    /// Whether the last call that `caller` makes in the application has one of these signatures.
    pub fn ends_in<'s>(&self, caller: MethodId, mut signatures: impl Iterator<Item = MethodSignature<'s>>) -> bool {
        let last = self.node_of(caller).and_then(|node| self.nodes[node].last_callee);
        signatures.any(|signature| Some(hash_of(signature)) == last)
    }

    /// Whether the method makes an instance of the class, or of a subclass.
    pub fn instantiates(&self, method: MethodId, class: usize) -> bool {
        let mut made = self.node_of(method).into_iter().flat_map(|node| &self.nodes[node].made);
        made.any(|made| self.lineage[*made].contains(&class))
    }

    /// The nodes with a call of this one that may have run.
    pub fn callers(&self, node: usize) -> &[usize] {
        self.nodes[node].callers.get_or_init(|| {
            let mut callers: Vec<_> =
                self.sites_to(node).filter(|site| site.may_have_run).map(|site| site.caller).collect();
            callers.dedup();
            callers
        })
    }

    /// Whether `is_wanted` takes any other method that may call this one, run or not. Bridges and their like are looked
    /// through.
    pub fn any_caller(&self, method: MethodId, mut is_wanted: impl FnMut(MethodId) -> bool) -> bool {
        self.any_call(method, |caller, _| is_wanted(caller))
    }

    /// Whether a call of the method names a type of the application. One that names a library's type does not know
    /// which implementation it gets.
    pub fn is_called_by_own_type(&self, method: MethodId) -> bool {
        self.any_call(method, |_, owner| matches!(owner, Owner::Application(_)))
    }

    fn any_call(&self, method: MethodId, mut is_wanted: impl FnMut(MethodId, Owner) -> bool) -> bool {
        let mut found = Vec::from_iter(self.node_of(method));
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            next += 1;
            for site in self.sites_to(node) {
                match self.method_of(site.caller) {
                    Some(caller) if caller != method && is_wanted(caller, site.owner) => return true,
                    None if !found.contains(&site.caller) => found.push(site.caller),
                    _ => {}
                }
            }
        }
        false
    }

    fn sites_to(&self, node: usize) -> impl Iterator<Item = &Site> {
        let node = &self.nodes[node];
        self.sites.get(&node.signature).into_iter().flatten().filter(move |site| self.may_reach(site, node))
    }

    fn may_reach(&self, site: &Site, node: &Node) -> bool {
        let overrides = site.dispatches && node.overrides;
        let library_supertypes = &self.library_supertypes[node.class];
        match site.owner {
            Owner::Application(owner) if self.lineage[owner].contains(&node.class) => {
                owner == node.class || !node.is_constructor
            }
            Owner::Application(owner) => {
                overrides
                    && (self.lineage[node.class].contains(&owner)
                        || self.implemented_below[node.class].contains(&owner))
            }
            Owner::Object => overrides,
            Owner::Library(owner) if node.overrides_object => overrides && library_supertypes.contains(&owner),
            // What the library's types extend in turn is not known.
            Owner::Library(_) => overrides && !library_supertypes.is_empty(),
        }
    }
}
