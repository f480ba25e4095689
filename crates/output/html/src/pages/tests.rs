//! Test classes, their tests, and what those call.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use firsthand_analysis::{Attempt, DirectCalls, binary_name};
use firsthand_report::{Keyword, Test};
use firsthand_rundata::{Outcome, ScopeKind};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::{Value, json};

use crate::context::{Context, Link};

pub(super) fn suites(context: &Context<'_>, calls: &DirectCalls<'_>) -> Vec<Value> {
    let row = |class: usize| {
        let all = &context.roster.tests[context.roster.classes[class].1.clone()];
        let tests = || all.iter().filter(|test| test.counts_as_test()).map(|test| test.scope);
        let called = all
            .chunk_by(|a, b| a.trace == b.trace)
            .filter_map(|alike| alike[0].trace)
            .flat_map(|it| calls.methods_of(it));
        json!({
            "name": context.roster.classes[class].0,
            "tests": tests().filter(|test| test.outcome != Outcome::Skipped).count(),
            "failed": tests().filter(|test| test.outcome == Outcome::Failed).count(),
            "micros": tests().map(|test| test.micros).sum::<u64>(),
            "calls": FxHashSet::from_iter(called).len(),
        })
    };
    (0..context.roster.classes.len()).map(row).collect()
}

#[derive(Serialize)]
pub(super) struct Suite<'a> {
    /// How many the class has.
    parts: usize,
    /// A label, the outcome or that it is no test, the duration, and how many methods it calls.
    tests: Vec<(&'a str, &'a str, u64, usize)>,
}

pub(super) fn suite<'a>(context: &'a Context<'_>, calls: &DirectCalls<'_>, class: usize, part: usize) -> Suite<'a> {
    let row = |Test { scope, trace, label, attempt, .. }: &'a Test<'_>| {
        let state = match (scope.kind, attempt) {
            (ScopeKind::Test, Attempt::Decisive) => scope.outcome.keyword(),
            (ScopeKind::Test, Attempt::Flaky) => "flaky",
            (ScopeKind::Test, Attempt::Superseded) => "retried",
            (kind, _) => kind.keyword(),
        };
        (&**label, state, scope.micros, trace.map_or(0, |trace| calls.methods_of(trace).len()))
    };
    let tests = context.roster.tests[context.tests_in(class, part)].iter().map(row).collect();
    Suite { parts: context.parts_of(class), tests }
}

/// Each list refers to the one before it by position, because the tests of a class mostly make the same calls.
#[derive(Serialize)]
pub(super) struct Calls<'a> {
    source: Option<&'a str>,
    methods: Vec<Link<'a>>,
    /// The binary name of a test class, one of its methods, and its source file.
    callers: Vec<(String, &'a str, Option<&'a str>)>,
    /// A method, its caller, and the line.
    sites: Vec<(usize, Option<usize>, Option<u16>)>,
    traces: Vec<Vec<usize>>,
    /// The name of its method, and its trace.
    tests: Vec<(&'a str, Option<usize>)>,
    /// A test, and the methods that it is the best template for.
    templates: Vec<(usize, Vec<Link<'a>>)>,
}

pub(super) fn calls<'a>(context: &'a Context<'_>, direct: &DirectCalls<'a>, class: usize, part: usize) -> Calls<'a> {
    let (name, numbers) = (context.roster.classes[class].0, context.tests_in(class, part));
    let (mut methods, mut callers, mut sites, mut traces) = (Pool::new(), Pool::new(), Pool::new(), Pool::new());
    let mut sites_of = |trace| {
        let numbers = direct.of(trace).into_iter().map(|call| {
            sites.number((call.site.map(std::ptr::from_ref), call.method), || {
                let caller = call.site.map(|site| {
                    callers.number((&site.caller.class, &site.caller.name), || {
                        let class = binary_name(&site.caller.class);
                        let source = context.test_source(&class);
                        (class, &*site.caller.name, source)
                    })
                });
                (methods.number(call.method, || context.method(call.method)), caller, call.site.and_then(|it| it.line))
            })
        });
        numbers.collect()
    };
    let tests = context.roster.tests[numbers.clone()].iter();
    let tests =
        tests.map(|it| (&*it.scope.method, it.trace.map(|trace| traces.number(trace, || sites_of(trace))))).collect();
    let templates = numbers.enumerate().filter_map(|(at, number)| {
        Some((at, context.templates.get(&number)?.iter().map(|id| context.method(*id)).collect()))
    });
    Calls {
        source: context.test_source(name),
        methods: methods.items,
        callers: callers.items,
        sites: sites.items,
        traces: traces.items,
        tests,
        templates: templates.collect(),
    }
}

/// Items that are stored once, and referred to by position.
struct Pool<K, T> {
    numbers: FxHashMap<K, usize>,
    items: Vec<T>,
}

impl<K: Hash + Eq, T> Pool<K, T> {
    fn new() -> Self {
        Self { numbers: FxHashMap::default(), items: Vec::new() }
    }

    fn number(&mut self, key: K, item: impl FnOnce() -> T) -> usize {
        match self.numbers.entry(key) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.items.push(item());
                *new.insert(self.items.len() - 1)
            }
        }
    }
}
