//! Who may call whom, going by the class files.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use firsthand_classfile::{ClassFile, MethodSignature, access, op};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::hierarchy::Hierarchy;
use crate::{Class, ClassBytes, MethodId, Reach};

/// The methods of `Object` that a class overrides without naming a supertype.
const OF_OBJECT: [&str; 5] = ["equals", "hashCode", "toString", "clone", "finalize"];

/// Every method with code. Nodes are positions in `nodes`.
#[derive(Debug)]
pub(crate) struct CallGraph {
    nodes: Vec<Node>,
    /// For each class and each of its counted methods.
    of_method: Vec<Vec<Option<usize>>>,
    /// By the hash of the callee's name and descriptor.
    sites: FxHashMap<u64, Vec<Site>>,
    /// For each class, itself and all its supertypes in the application.
    lineage: Vec<Vec<usize>>,
    /// For each class, the interfaces that only its subclasses implement, perhaps with its methods.
    implemented_below: Vec<Vec<usize>>,
    /// For each class, the hashes of the library types that its lineage names, `Object` aside.
    library_supertypes: Vec<Vec<u64>>,
}

#[derive(Debug)]
struct Node {
    class: usize,
    /// `None` for what the compiler made and no report counts, such as a bridge.
    method: Option<MethodId>,
    signature: u64,
    is_constructor: bool,
    overrides: bool,
    overrides_object: bool,
    /// The hash of the last method of the application that it calls.
    last_callee: Option<u64>,
    /// The application's classes that it instantiates.
    made: Vec<usize>,
    /// Worked out on demand: all the callers of all `toString`s would be the square of the project.
    callers: OnceLock<Vec<usize>>,
}

#[derive(Debug, Clone, Copy)]
struct Site {
    caller: usize,
    callee: u64,
    owner: Owner,
    /// Whether an override may answer.
    dispatches: bool,
    may_have_run: bool,
}

/// The type that a call names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Owner {
    Application(usize),
    Object,
    /// By the hash of its internal name.
    Library(u64),
}

impl CallGraph {
    pub fn new(classes: &[Class], hierarchy: &Hierarchy, files: &[ClassBytes]) -> Self {
        let internal_names: Vec<_> = classes.iter().map(|class| class.name.to_internal()).collect();
        let by_name: FxHashMap<&str, usize> = internal_names.iter().map(|name| name.as_str()).zip(0..).collect();
        let lineage: Vec<_> =
            (0..classes.len()).map(|class| [vec![class], hierarchy.ancestors(class)].concat()).collect();
        let read_class = |(at, class): (usize, &Class)| read(at, class, &files[class.input].bytes, &by_name);
        let read: Vec<_> = classes.par_iter().enumerate().filter_map(read_class).collect();

        let mut graph = Self {
            nodes: Vec::new(),
            of_method: classes.iter().map(|class| vec![None; class.methods.len()]).collect(),
            sites: FxHashMap::default(),
            library_supertypes: lineage.iter().map(|lineage| library_supertypes(classes, lineage, &by_name)).collect(),
            implemented_below: implemented_below(classes, &lineage),
            lineage,
        };
        for (caller, (node, sites)) in read.into_iter().flatten().enumerate() {
            for site in sites {
                graph.sites.entry(site.callee).or_default().push(Site { caller, ..site });
            }
            if let Some(id) = node.method {
                graph.of_method[id.class][id.method] = Some(caller);
            }
            graph.nodes.push(node);
        }
        graph
    }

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
        let mut found = Vec::from_iter(self.node_of(method));
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            next += 1;
            for site in self.sites_to(node) {
                match self.method_of(site.caller) {
                    Some(caller) if caller != method && is_wanted(caller) => return true,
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

fn owner_named(internal_name: &str, by_name: &FxHashMap<&str, usize>) -> Owner {
    match by_name.get(internal_name) {
        Some(class) => Owner::Application(*class),
        None if internal_name == "java/lang/Object" => Owner::Object,
        None => Owner::Library(FxBuildHasher.hash_one(internal_name)),
    }
}

fn implemented_below(classes: &[Class], lineages: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let is_interface = |class: &&usize| classes[**class].is(access::INTERFACE);
    let mut below = vec![Vec::new(); classes.len()];
    for lineage in lineages {
        for &superclass in lineage[1..].iter().filter(|class| !is_interface(class)) {
            let added =
                lineage.iter().filter(is_interface).filter(|interface| !lineages[superclass].contains(interface));
            below[superclass].extend(added);
        }
    }
    for interfaces in &mut below {
        interfaces.sort_unstable();
        interfaces.dedup();
    }
    below
}

fn library_supertypes(classes: &[Class], lineage: &[usize], by_name: &FxHashMap<&str, usize>) -> Vec<u64> {
    let outlines = lineage.iter().map(|class| &classes[*class].outline);
    let named = outlines.flat_map(|outline| outline.superclass.iter().chain(&outline.interfaces));
    // These declare no method.
    let named = named.filter(|name| !matches!(name.as_str(), "java.io.Serializable" | "java.lang.Cloneable"));
    let hashes = named.filter_map(|name| match owner_named(&name.to_internal(), by_name) {
        Owner::Library(hash) => Some(hash),
        Owner::Application(_) | Owner::Object => None,
    });
    hashes.collect()
}

fn hash_of(signature: MethodSignature<'_>) -> u64 {
    FxBuildHasher.hash_one(signature)
}

/// The nodes of a class, each with its calls. Their `caller` is not filled in yet.
fn read(at: usize, class: &Class, bytes: &[u8], by_name: &FxHashMap<&str, usize>) -> Option<Vec<(Node, Vec<Site>)>> {
    let file = ClassFile::parse(bytes).ok()?;
    let bootstraps = file.bootstrap_methods().ok()?;
    let counted: FxHashMap<_, usize> = class.methods.iter().map(|method| method.signature()).zip(0..).collect();
    let nodes = file.methods.iter().filter_map(|member| {
        let position = counted.get(&member.signature()).copied();
        let never_ran = |number: Option<u16>| {
            let Some(method) = position.map(|position| &class.methods[position]) else { return false };
            let line =
                number.and_then(|number| method.lines.binary_search_by_key(&number.into(), |line| line.number).ok());
            line.map_or(method.reach(), |line| method.reach_of(&method.lines[line])) == Reach::Missed
        };
        let code = file.code(member).ok()??;
        let sites = code.insns.iter().zip(code.lines()).filter_map(|(insn, line)| {
            let callee = crate::shape::callee(&file, insn, &bootstraps)?;
            Some(Site {
                caller: 0,
                callee: hash_of(callee.signature()),
                owner: owner_named(callee.owner, by_name),
                dispatches: !matches!(insn.op, op::INVOKESTATIC | op::INVOKESPECIAL),
                may_have_run: !never_ran(line),
            })
        });
        let sites: Vec<_> = sites.collect();
        let created = code.insns.iter().filter(|insn| insn.op == op::NEW);
        let made = created.filter_map(|insn| by_name.get(file.pool.class_name(insn.constant()?).ok()?).copied());
        let node = Node {
            last_callee: sites.iter().rfind(|site| matches!(site.owner, Owner::Application(_))).map(|site| site.callee),
            made: made.collect(),
            class: at,
            method: position.map(|method| MethodId { class: at, method }),
            signature: hash_of(member.signature()),
            is_constructor: member.name().starts_with('<'),
            overrides: !member.is(access::STATIC | access::PRIVATE) && !member.name().starts_with('<'),
            overrides_object: OF_OBJECT.contains(&member.name()),
            callers: OnceLock::new(),
        };
        Some((node, sites))
    });
    Some(nodes.collect())
}
