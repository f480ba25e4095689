//! Reads the calls in the class files into a graph.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use firsthand_classfile::{ClassFile, access, op};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::hierarchy::Hierarchy;
use crate::model::call_graph::{CallGraph, Node, Owner, Site, hash_of};
use crate::{Class, ClassBytes, MethodId, Reach};

/// The methods of `Object` that a class overrides without naming a supertype.
const OF_OBJECT: [&str; 5] = ["equals", "hashCode", "toString", "clone", "finalize"];

pub(crate) fn call_graph(classes: &[Class], hierarchy: &Hierarchy, files: &[ClassBytes]) -> CallGraph {
    let internal_names: Vec<_> = classes.iter().map(|class| class.name.to_internal()).collect();
    let by_name: FxHashMap<&str, usize> = internal_names.iter().map(|name| name.as_str()).zip(0..).collect();
    let lineage: Vec<_> = (0..classes.len()).map(|class| [vec![class], hierarchy.ancestors(class)].concat()).collect();
    let read_class = |(at, class): (usize, &Class)| read(at, class, &files[class.input].bytes, &by_name);
    let read: Vec<_> = classes.par_iter().enumerate().filter_map(read_class).collect();

    let mut graph = CallGraph {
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
