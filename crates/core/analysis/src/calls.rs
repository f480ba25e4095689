//! What each trace calls directly, and where its test code does so.

use firsthand_classfile::InternalName;
use firsthand_rundata::Call;
use rustc_hash::FxHashMap;

use crate::{Analysis, MethodId};

/// The analysis turned around: by trace, where [`crate::Method::visits`] is by method.
#[derive(Debug)]
pub struct DirectCalls<'a> {
    analysis: &'a Analysis<'a>,
    /// For each trace, ascending.
    methods: Vec<Vec<MethodId>>,
    /// For each recording, by the probe of the call.
    sites: Vec<FxHashMap<u32, Site<'a>>>,
}

#[derive(Debug)]
struct Site<'a> {
    call: &'a Call,
    /// The directly called methods that it leads to.
    callees: Vec<MethodId>,
}

#[derive(Debug, Clone, Copy)]
pub struct DirectCall<'a> {
    pub method: MethodId,
    /// `None` for an inline function, which Kotlin copies instead of calling, and for a request whose sender was not seen.
    pub site: Option<&'a Call>,
}

impl<'a> DirectCalls<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        let mut methods = vec![Vec::new(); analysis.traces.all.len()];
        let mut by_name = FxHashMap::<InternalName, FxHashMap<_, _>>::default();
        for id in MethodId::all(&analysis.classes).filter(|id| analysis[*id].called_directly()) {
            let method = &analysis[id];
            for visit in method.visits.iter().filter(|visit| visit.is_direct()) {
                methods[visit.trace()].push(id);
            }
            let class = analysis.classes[id.class].name.to_internal();
            by_name.entry(class).or_default().insert(method.signature(), id);
        }
        let mut sites = Vec::new();
        for recording in analysis.traces.recordings {
            let mut by_probe = FxHashMap::default();
            for call in recording.run.calls.iter().filter(|call| !call.caller.class.is_empty()) {
                let known =
                    call.callees.iter().filter_map(|callee| by_name.get(&callee.class)?.get(&callee.signature()));
                by_probe.insert(call.probe, Site { call, callees: known.copied().collect() });
            }
            sites.push(by_probe);
        }
        Self { analysis, methods, sites }
    }

    /// Ascending.
    pub fn methods_of(&self, trace: usize) -> &[MethodId] {
        &self.methods[trace]
    }

    /// One for each call site and method, in the order of the test's source.
    pub fn of(&self, trace: usize) -> Vec<DirectCall<'a>> {
        let methods = &self.methods[trace];
        let trace = &self.analysis.traces.all[trace];
        let mut calls = Vec::new();
        let mut placed = vec![false; methods.len()];
        for Site { call, callees } in trace.probes.iter().filter_map(|probe| self.sites[trace.recording].get(probe)) {
            for at in callees.iter().filter_map(|callee| methods.binary_search(callee).ok()) {
                placed[at] = true;
                calls.push(DirectCall { method: methods[at], site: Some(*call) });
            }
        }
        let unplaced = methods.iter().zip(placed).filter(|(_, placed)| !placed);
        calls.extend(unplaced.map(|(method, _)| DirectCall { method: *method, site: None }));
        let key = |call: &DirectCall<'a>| (call.site.map(|site| (&site.caller.class, site.line)), call.method);
        calls.sort_unstable_by_key(key);
        calls.dedup_by_key(|call| key(call));
        calls
    }
}
