//! What ran of the copies of Kotlin's inline functions, as hits of the functions' own probes.

use std::sync::Arc;

use firsthand_classfile::ClassFile;
use firsthand_coverage::ClassModel;
use firsthand_probes::{
    ClassPlan, Copies, InlineFunctions, MethodPlan, Reading, StandIn, has_inline_code, inlined_classes,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::{Context, ParsedClass};
use super::evidence::{CopyHit, Evidence};
use super::jacoco_data;
use crate::catalog::Entry;
use crate::counts::Seen;

/// By the id of the class that has the function.
pub(super) type CopyHits = FxHashMap<u64, Vec<CopyHit>>;

/// The hits in the application's own classes. The agent has worked out those in test code.
pub(super) fn in_application(entries: &[Entry<'_>], context: &Context<'_>) -> CopyHits {
    let holders: Vec<_> = entries
        .par_iter()
        .filter(|entry| entry.header.is_kotlin)
        .filter_map(|entry| {
            let class = ClassFile::parse(&entry.file.bytes).ok()?;
            has_inline_code(&class).then(|| Holder { entry, sources: inlined_classes(&class).into_iter().collect() })
        })
        .collect();
    let sources: FxHashSet<_> = holders.iter().flat_map(|holder| &holder.sources).map(|name| &**name).collect();
    let functions: FxHashMap<Arc<str>, Arc<InlineFunctions>> = entries
        .par_iter()
        .filter(|entry| entry.header.is_kotlin && sources.contains(entry.header.name.to_internal().as_str()))
        .filter_map(|entry| InlineFunctions::of(&ClassFile::parse(&entry.file.bytes).ok()?, entry.header.id))
        .map(|functions| (Arc::clone(&functions.class), Arc::new(functions)))
        .collect();

    let of_holder = |holder: &Holder<'_>| {
        let copied: Vec<_> = holder.sources.iter().filter_map(|name| functions.get(name).cloned()).collect();
        if copied.is_empty() { None } else { in_class(holder.entry, &copied, context) }
    };
    let mut all = CopyHits::default();
    for hits in holders.par_iter().filter_map(of_holder).collect::<Vec<_>>() {
        for (class, mut hits) in hits {
            all.entry(class).or_default().append(&mut hits);
        }
    }
    all
}

/// A class that may hold copies, and the internal names of the classes that they come from.
struct Holder<'e> {
    entry: &'e Entry<'e>,
    sources: Vec<Arc<str>>,
}

fn in_class(entry: &Entry<'_>, functions: &[Arc<InlineFunctions>], context: &Context<'_>) -> Option<CopyHits> {
    let class = ClassFile::parse(&entry.file.bytes).ok()?;
    let plan = ClassPlan::new(&class).ok()?;
    let model = ClassModel { methods: Vec::new() };
    let parsed = ParsedClass { entry, class: &class, plan: &plan, model: &model };
    // Only the hits of each trace tell which tests ran a copy.
    let mut evidence = Evidence::gather(&parsed, context, true);
    jacoco_data::merge_exec(&parsed, context, &mut evidence);

    let find_copies = Copies::finder(&class, functions);
    let mut hits = CopyHits::default();
    for (method, found) in plan.methods.iter().zip(&evidence.methods) {
        if method.probes().all(|(probe, _)| evidence.probes[probe].is_empty()) {
            continue;
        }
        let stand_ins = find_copies(&class.methods[method.method], &method.code).stand_ins;
        if stand_ins.is_empty() {
            continue;
        }
        for seen in [Seen::RECORDED, Seen::ATTRIBUTED, Seen::DIRECT, Seen::IMPORTED] {
            let fired = |probe: usize| evidence.probes[probe].contains(seen);
            add(&mut hits, method, &stand_ins, fired, seen, None);
        }
        for of_trace in found.hits.chunk_by(|a, b| a.trace == b.trace) {
            let fired = |probe: usize| of_trace.iter().any(|hit| hit.probe == probe);
            add(&mut hits, method, &stand_ins, fired, Seen::RECORDED, Some(of_trace[0].trace));
        }
    }
    Some(hits)
}

fn add(
    hits: &mut CopyHits,
    method: &MethodPlan,
    stand_ins: &[StandIn],
    fired: impl Fn(usize) -> bool,
    seen: Seen,
    trace: Option<u32>,
) {
    let executed = method.executed(if seen == Seen::IMPORTED { Reading::Jacoco } else { Reading::Started }, fired);
    for stand_in in stand_ins.iter().filter(|stand_in| executed.passed(stand_in.place)) {
        // To call a method is not to call the functions that it inlines, unless it only fills in their defaults.
        if seen != Seen::DIRECT || stand_in.is_in_default_variant {
            let of_class = hits.entry(stand_in.functions.id).or_default();
            of_class.extend(stand_in.probes.iter().map(|probe| CopyHit { probe: *probe, seen, trace }));
        }
    }
}
