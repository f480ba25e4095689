//! What the tests of a class call directly.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::ptr;

use firsthand_analysis::{ClassName, DirectCall, DirectCalls};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::arrays::serialize_as_array;
use crate::context::{ClassPart, Context, Link};

/// Each list refers to those before it by position, because the tests of a class mostly make the same calls.
#[derive(Serialize)]
pub(super) struct Calls<'a> {
    source: Option<&'a str>,
    methods: Vec<Link<'a>>,
    callers: Vec<Caller<'a>>,
    sites: Vec<CallSite>,
    /// The sites of each.
    traces: Vec<Vec<usize>>,
    tests: Vec<Test<'a>>,
    templates: Vec<Template<'a>>,
}

/// A method of test code.
struct Caller<'a> {
    class: ClassName,
    method: &'a str,
    source: Option<&'a str>,
}
serialize_as_array!(Caller<'_>: class, method, source);

struct CallSite {
    method: usize,
    caller: Option<usize>,
    line: Option<u16>,
}
serialize_as_array!(CallSite: method, caller, line);

struct Test<'a> {
    /// The name of its method.
    method: &'a str,
    trace: Option<usize>,
}
serialize_as_array!(Test<'_>: method, trace);

/// A test, and the sibling candidates that it is the best template for.
struct Template<'a> {
    test: usize,
    methods: Vec<Link<'a>>,
}
serialize_as_array!(Template<'_>: test, methods);

pub(super) fn page<'a>(context: &'a Context<'_>, direct_calls: &DirectCalls<'a>, part: ClassPart) -> Calls<'a> {
    let mut methods = Interner::new();
    let mut callers = Interner::new();
    let mut sites = Interner::new();
    let mut traces = Interner::new();
    let mut new_site = |call: DirectCall<'a>| {
        let method = methods.position_of(call.method, || context.method(call.method));
        let Some(site) = call.site else { return CallSite { method, caller: None, line: None } };
        let caller = callers.position_of((&site.caller.class, &site.caller.name), || {
            let class = site.caller.class.to_binary();
            Caller { source: context.test_source(&class), class, method: &site.caller.name }
        });
        CallSite { method, caller: Some(caller), line: site.line }
    };
    let mut sites_of = |trace| {
        let mut positions = Vec::new();
        for call in direct_calls.of(trace) {
            positions.push(sites.position_of((call.site.map(ptr::from_ref), call.method), || new_site(call)));
        }
        positions
    };

    let mut tests = Vec::new();
    for test in &context.index.tests[context.tests_in(part)] {
        let trace = test.trace.map(|trace| traces.position_of(trace, || sites_of(trace)));
        tests.push(Test { method: &test.scope.method, trace });
    }
    Calls {
        source: context.test_source(context.index.classes[part.class].name),
        methods: methods.values,
        callers: callers.values,
        sites: sites.values,
        traces: traces.values,
        tests,
        templates: templates(context, part),
    }
}

fn templates<'a>(context: &'a Context<'_>, part: ClassPart) -> Vec<Template<'a>> {
    let mut templates = Vec::new();
    for (position, number) in context.tests_in(part).enumerate() {
        if let Some(methods) = context.templates.get(&number) {
            templates
                .push(Template { test: position, methods: methods.iter().map(|id| context.method(*id)).collect() });
        }
    }
    templates
}

/// Values that are stored once, and referred to by position.
struct Interner<K, V> {
    positions: FxHashMap<K, usize>,
    values: Vec<V>,
}

impl<K: Hash + Eq, V> Interner<K, V> {
    fn new() -> Self {
        Self { positions: FxHashMap::default(), values: Vec::new() }
    }

    fn position_of(&mut self, key: K, new_value: impl FnOnce() -> V) -> usize {
        match self.positions.entry(key) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.values.push(new_value());
                *new.insert(self.values.len() - 1)
            }
        }
    }
}
