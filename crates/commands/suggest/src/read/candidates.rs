//! The methods to write tests for, and the recorded tests that could serve as their templates.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use firsthand_analysis::{Analysis, DirectCalls, MethodId, ScopeRef, Shape, binary_name};
use firsthand_classfile::MethodDescriptor;
use firsthand_rundata::{Call, Outcome, ScopeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::{outer_of, simple_name, type_of, words};

const MAX_LEADS: usize = 10;
/// Of each twin, only so many of its smallest tests are looked at.
const MAX_TRACES: usize = 60;

#[derive(Debug)]
pub struct Candidate {
    pub id: MethodId,
    pub class: String,
    pub name: String,
    pub descriptor: String,
    pub parameters: Vec<String>,
    /// Whether its body only throws.
    pub refuses: bool,
    pub is_overloaded: bool,
    /// Best first.
    pub leads: Vec<Lead>,
}

impl Candidate {
    pub fn method(&self) -> [String; 3] {
        [&self.class, &self.name, &self.descriptor].map(String::clone)
    }
}

/// A test that passed, and called a twin directly.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Lead {
    pub scope: ScopeRef,
    /// The class that ran it, which may have inherited it.
    pub class: String,
    pub method: String,
    pub twin: MethodId,
    /// Whether the twin's body only throws.
    pub twin_refuses: bool,
    /// The classes of the twin and of its receivers.
    pub twin_classes: BTreeSet<String>,
    /// The class and line of each of those calls.
    pub sites: BTreeSet<(String, u32)>,
}

/// The candidates among `wanted`, with the leads that the chosen recordings give.
pub fn candidates(
    analysis: &Analysis<'_>,
    wanted: &[MethodId],
    recorded_here: &dyn Fn(usize) -> bool,
) -> Vec<Candidate> {
    let calls = DirectCalls::new(analysis);
    let mut of_family = FxHashMap::default();
    let candidate = |id: &MethodId| {
        let (class, method, family) = (&analysis.classes[id.class], &analysis[*id], analysis.sibling(*id)?.family);
        let leads: &Vec<Ranked> = of_family.entry(family).or_insert_with(|| {
            let twins = analysis.families[family].twins.iter();
            twins.flat_map(|twin| leads_of(analysis, &calls, *twin, recorded_here)).collect()
        });
        let mut leads: Vec<_> = leads.iter().collect();
        let likeness = |lead: &Lead| shared_words(&class.source_name, &analysis.classes[lead.twin.class].source_name);
        leads.sort_by_key(|it| (it.place.min(2), it.flaws, Reverse(likeness(&it.lead)), it.size));
        let parameters = MethodDescriptor::parse(method.descriptor()).ok()?.parameters;
        Some(Candidate {
            id: *id,
            class: class.name.to_string(),
            name: method.name().to_owned(),
            descriptor: method.descriptor().to_owned(),
            parameters: parameters.into_iter().map(type_of).collect(),
            refuses: method.shape() == Shape::Refusal,
            is_overloaded: class.methods.iter().filter(|other| other.name() == method.name()).count() > 1,
            leads: leads.into_iter().take(MAX_LEADS).map(|ranked| ranked.lead.clone()).collect(),
        })
    };
    wanted.iter().filter_map(candidate).collect()
}

struct Ranked {
    lead: Lead,
    /// Among the tests of its twin: each twin's best test comes before any twin's second best.
    place: usize,
    /// Its name does not mention the method; the call is in a helper or a superclass.
    flaws: [bool; 2],
    /// How many methods it calls.
    size: usize,
}

fn leads_of(
    analysis: &Analysis<'_>,
    calls: &DirectCalls<'_>,
    twin: MethodId,
    here: &dyn Fn(usize) -> bool,
) -> Vec<Ranked> {
    let (traces, name) = (&analysis.traces, analysis[twin].name().to_lowercase());
    let mut tests = Vec::new();
    for trace in analysis[twin].visits.iter().filter(|visit| visit.is_direct()).map(|visit| visit.trace()) {
        let scopes = traces.all[trace].scopes().filter(|scope| here(scope.recording));
        let usable = scopes.map(|scope| (scope, traces.scope(scope))).filter(|(_, test)| {
            test.kind == ScopeKind::Test && test.outcome == Outcome::Passed && !test.method.is_empty()
        });
        tests.extend(usable.map(|(scope, test)| {
            (!test.method.to_lowercase().contains(&name), calls.methods_of(trace).len(), trace, scope)
        }));
    }
    tests.sort_unstable();
    let (mut ranked, mut seen) = (Vec::new(), FxHashSet::default());
    for (is_unnamed, size, trace, scope) in tests {
        let test = traces.scope(scope);
        if seen.len() == MAX_TRACES || !seen.insert((&test.class, &test.method)) {
            continue;
        }
        let sites: Vec<&Call> =
            calls.of(trace).iter().filter(|it| it.method == twin).filter_map(|it| it.site).collect();
        let receivers = sites.iter().filter_map(|site| site.receiver.as_deref()).map(binary_name);
        let lead = Lead {
            scope,
            class: test.class.clone(),
            method: test.method.clone(),
            twin,
            twin_refuses: analysis[twin].shape() == Shape::Refusal,
            twin_classes: receivers.chain([analysis.classes[twin.class].name.to_string()]).collect(),
            sites: sites.iter().filter_map(|it| Some((binary_name(&it.caller.class), it.line?.into()))).collect(),
        };
        let is_remote = !sites.iter().any(|site| binary_name(&site.caller.class) == test.class);
        ranked.push(Ranked { lead, place: 0, flaws: [is_unnamed, is_remote], size });
    }
    ranked.sort_by_key(|it| (it.flaws, it.size));
    (0..).zip(&mut ranked).for_each(|(place, it)| it.place = place);
    ranked
}

fn shared_words(one: &str, other: &str) -> usize {
    words(one).iter().filter(|word| words(other).contains(word)).count()
}

/// Where test code calls a class's constructors and methods, or has an instance of it before a dot.
#[derive(Debug, Default)]
pub struct Uses<'r>(FxHashMap<String, Vec<&'r Call>>);

impl<'r> Uses<'r> {
    pub fn new(calls: impl Iterator<Item = &'r Call>) -> Self {
        let mut uses = FxHashMap::<&str, Vec<_>>::default();
        for call in calls {
            let owner = call.callees.last().map(|callee| &*callee.class).filter(|_| call.receiver.is_none());
            owner.or(call.receiver.as_deref()).into_iter().for_each(|class| uses.entry(class).or_default().push(call));
        }
        Self(uses.into_iter().map(|(class, calls)| (binary_name(class), calls)).collect())
    }

    pub fn of(&self, class: &str) -> &[&'r Call] {
        self.0.get(class).map_or(&[], Vec::as_slice)
    }

    /// The few test classes that are most likely to show how an instance of the class is got.
    pub fn examples(&self, class: &str) -> Vec<String> {
        let callers_of = |class: &str| {
            let mut callers: Vec<_> = self.of(class).iter().map(|call| binary_name(&call.caller.class)).collect();
            callers.sort_by_cached_key(|caller| {
                (!caller.contains(simple_name(class)), caller.contains("Abstract"), caller.clone())
            });
            callers.dedup();
            callers.into_iter().take(3)
        };
        std::iter::successors(Some(class), |class| outer_of(class)).flat_map(callers_of).collect()
    }
}
