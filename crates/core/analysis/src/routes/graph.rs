//! Who may call whom, going by the class files.

use std::sync::OnceLock;

use firsthand_classfile::{ClassFile, ClassName, access, op};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::hierarchy::Hierarchy;
use crate::{Analysis, Class, ClassBytes, MethodId};

/// Every method with code in a class that ran. Nodes are positions in `nodes`.
#[derive(Debug)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    of_method: FxHashMap<MethodId, usize>,
    /// By name and descriptor.
    sites: FxHashMap<String, Vec<Site>>,
    /// For each class, itself and all its supertypes in the application.
    lineage: Vec<Vec<usize>>,
}

#[derive(Debug)]
struct Node {
    class: usize,
    /// `None` for what the compiler made and no report counts, such as a bridge.
    method: Option<MethodId>,
    signature: String,
    overrides: bool,
    /// Worked out on demand: all the callers of all `toString`s would be the square of the project.
    callers: OnceLock<Vec<usize>>,
}

#[derive(Debug)]
struct Site {
    caller: usize,
    /// `None` for a library's type.
    owner: Option<usize>,
    dispatches: bool,
}

/// What an instruction calls.
struct Callee {
    signature: String,
    owner: ClassName,
    /// Whether an override may answer.
    dispatches: bool,
}

impl Graph {
    pub fn new(analysis: &Analysis<'_>, files: &[ClassBytes]) -> Self {
        let classes = &analysis.classes;
        let hierarchy = Hierarchy::new(classes);
        let lineage = (0..classes.len()).map(|class| [vec![class], hierarchy.ancestors(class)].concat()).collect();
        let by_name: FxHashMap<&str, usize> = classes.iter().map(|class| &*class.name).zip(0..).collect();
        let has_run = |class: &Class| class.methods.iter().any(|method| !method.visits.is_empty());
        let ran = classes.par_iter().enumerate().filter(|(_, class)| has_run(class));
        let read = ran.flat_map_iter(|(at, class)| read(at, class, &files[class.input].bytes).unwrap_or_default());

        let mut graph =
            Self { nodes: Vec::new(), of_method: FxHashMap::default(), sites: FxHashMap::default(), lineage };
        for (caller, (node, callees)) in read.collect::<Vec<_>>().into_iter().enumerate() {
            for Callee { signature, owner, dispatches } in callees {
                let site = Site { caller, owner: by_name.get(&*owner).copied(), dispatches };
                graph.sites.entry(signature).or_default().push(site);
            }
            if let Some(id) = node.method {
                graph.of_method.insert(id, caller);
            }
            graph.nodes.push(node);
        }
        graph
    }

    pub fn node_of(&self, method: MethodId) -> Option<usize> {
        self.of_method.get(&method).copied()
    }

    pub fn method_of(&self, node: usize) -> Option<MethodId> {
        self.nodes[node].method
    }

    pub fn callers(&self, node: usize) -> &[usize] {
        let node = &self.nodes[node];
        let may_reach = |site: &&Site| match site.owner {
            Some(owner) if self.lineage[owner].contains(&node.class) => {
                owner == node.class || !node.signature.starts_with('<')
            }
            owner => {
                site.dispatches && node.overrides && owner.is_none_or(|owner| self.lineage[node.class].contains(&owner))
            }
        };
        node.callers.get_or_init(|| {
            self.sites.get(&node.signature).into_iter().flatten().filter(may_reach).map(|site| site.caller).collect()
        })
    }
}

fn read(at: usize, class: &Class, bytes: &[u8]) -> Option<Vec<(Node, Vec<Callee>)>> {
    let file = ClassFile::parse(bytes).ok()?;
    let bootstraps = file.bootstrap_methods().ok()?;
    let counted: FxHashMap<_, _> = class.methods.iter().map(|method| method.signature()).zip(0..).collect();
    let nodes = file.methods.iter().filter_map(|member| {
        let method = counted.get(&member.signature()).copied();
        if method.is_some_and(|method: usize| class.methods[method].visits.is_empty()) {
            return None;
        }
        let code = file.code(member).ok()??;
        let calls = code.insns.iter().filter_map(|insn| {
            let callee = crate::shape::callee(&file, insn, &bootstraps)?;
            let dispatches = !matches!(insn.op, op::INVOKESTATIC | op::INVOKESPECIAL);
            let signature = [callee.name, callee.descriptor].concat();
            Some(Callee { signature, owner: ClassName::from_internal(callee.owner), dispatches })
        });
        let node = Node {
            class: at,
            method: method.map(|method| MethodId { class: at, method }),
            signature: [member.name(), member.descriptor()].concat(),
            overrides: !member.is(access::STATIC | access::PRIVATE) && !member.name().starts_with('<'),
            callers: OnceLock::new(),
        };
        Some((node, calls.collect()))
    });
    Some(nodes.collect())
}
