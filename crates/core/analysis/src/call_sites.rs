//! Resolves the calls in the class files into a graph.

use std::sync::OnceLock;

use firsthand_classfile::access;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::hierarchy::Hierarchy;
use crate::method_calls::{MethodCalls, hash_of_class};
use crate::model::call_graph::{CallGraph, Node, Owner, Site};
use crate::{Class, MethodId, Reach};

/// Takes the calls out of the classes.
pub(crate) fn call_graph(classes: &mut [Class], hierarchy: &Hierarchy) -> CallGraph {
    let calls: Vec<_> = classes.iter_mut().map(|class| std::mem::take(&mut class.calls)).collect();
    let classes = &*classes;
    let mut by_name = FxHashMap::from_iter([(hash_of_class("java/lang/Object"), Owner::Object)]);
    for (at, class) in classes.iter().enumerate() {
        by_name.insert(hash_of_class(&class.name.to_internal()), Owner::Application(at));
    }
    let lineage: Vec<_> = (0..classes.len()).map(|class| [vec![class], hierarchy.ancestors(class)].concat()).collect();
    let of_class = |(at, methods): (usize, Vec<MethodCalls>)| -> Vec<_> {
        methods.iter().map(|method| resolve(at, &classes[at], method, &by_name)).collect()
    };
    let read: Vec<_> = calls.into_par_iter().enumerate().map(of_class).collect();

    let mut graph = CallGraph {
        nodes: Vec::with_capacity(read.iter().map(Vec::len).sum()),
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

fn owner_named(hash: u64, by_name: &FxHashMap<u64, Owner>) -> Owner {
    by_name.get(&hash).copied().unwrap_or(Owner::Library(hash))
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

fn library_supertypes(classes: &[Class], lineage: &[usize], by_name: &FxHashMap<u64, Owner>) -> Vec<u64> {
    let outlines = lineage.iter().map(|class| &classes[*class].outline);
    let named = outlines.flat_map(|outline| outline.superclass.iter().chain(&outline.interfaces));
    // These declare no method.
    let named = named.filter(|name| !matches!(name.as_str(), "java.io.Serializable" | "java.lang.Cloneable"));
    let hashes = named.filter_map(|name| match owner_named(hash_of_class(&name.to_internal()), by_name) {
        Owner::Library(hash) => Some(hash),
        Owner::Application(_) | Owner::Object => None,
    });
    hashes.collect()
}

/// With its calls, whose `caller` is not filled in yet.
fn resolve(at: usize, class: &Class, found: &MethodCalls, by_name: &FxHashMap<u64, Owner>) -> (Node, Vec<Site>) {
    let never_ran = |number: Option<u16>| {
        let Some(method) = found.position.map(|position| &class.methods[position]) else { return false };
        let line = number.and_then(|number| method.lines.binary_search_by_key(&number.into(), |line| line.number).ok());
        line.map_or(method.reach(), |line| method.reach_of(&method.lines[line])) == Reach::Missed
    };
    let sites = found.calls.iter().map(|call| Site {
        caller: 0,
        callee: call.callee,
        owner: owner_named(call.owner, by_name),
        dispatches: call.dispatches,
        may_have_run: !never_ran(call.line),
    });
    let sites: Vec<_> = sites.collect();
    let made = found.made.iter().filter_map(|name| match owner_named(*name, by_name) {
        Owner::Application(class) => Some(class),
        Owner::Library(_) | Owner::Object => None,
    });
    let node = Node {
        last_callee: sites.iter().rfind(|site| matches!(site.owner, Owner::Application(_))).map(|site| site.callee),
        made: made.collect(),
        class: at,
        method: found.position.map(|method| MethodId { class: at, method }),
        signature: found.signature,
        is_constructor: found.is_constructor,
        overrides: found.overrides,
        overrides_object: found.overrides_object,
        callers: OnceLock::new(),
    };
    (node, sites)
}
