//! The methods to write tests for, and the recorded tests that could serve as their templates.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use firsthand_analysis::{Analysis, DirectCalls, MethodId, ScopeRef, Shape, camel_case_words};
use firsthand_classfile::{ClassName, MethodDescriptor, MethodRef};
use firsthand_rundata::{Outcome, ScopeKind};
use firsthand_testwriter::syntax::type_of;
use firsthand_worker::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::outcome::TestName;

const MAX_TESTS_PER_CANDIDATE: usize = 10;
/// Of each twin, only so many of its smallest tests are looked at.
const MAX_TESTS_PER_TWIN: usize = 60;

/// The candidates among `wanted`, with the tests of their twins in the context's project.
pub fn find_candidates(context: Context<'_>, wanted: &[MethodId]) -> Vec<Candidate> {
    let analysis = context.analysis;
    let calls = DirectCalls::new(analysis);
    let mut tests_by_family = FxHashMap::<_, Vec<RankedTest>>::default();
    let mut candidates = Vec::new();
    for &id in wanted {
        let Some(sibling) = analysis.sibling(id) else { continue };
        let tests = tests_by_family.entry(sibling.family).or_insert_with(|| {
            let twins = &analysis.families[sibling.family].twins;
            twins.iter().flat_map(|twin| ranked_tests(context, &calls, *twin)).collect()
        });
        candidates.extend(Candidate::new(analysis, id, tests));
    }
    candidates
}

#[derive(Debug)]
pub struct Candidate {
    pub id: MethodId,
    pub class: ClassName,
    pub name: String,
    pub descriptor: String,
    pub parameters: Vec<String>,
    /// Whether its body only throws.
    pub only_throws: bool,
    pub is_overloaded: bool,
    /// Best first.
    pub twin_tests: Vec<TwinTest>,
}

/// A test that passed, and called a twin directly.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TwinTest {
    pub scope: ScopeRef,
    pub name: TestName,
    pub twin: MethodId,
    pub twin_only_throws: bool,
    /// The classes of the twin and of its receivers.
    pub twin_classes: BTreeSet<ClassName>,
    pub call_sites: BTreeSet<CallSite>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CallSite {
    pub class: ClassName,
    pub line: u32,
}

impl Candidate {
    fn new(analysis: &Analysis<'_>, id: MethodId, family_tests: &[RankedTest]) -> Option<Self> {
        let class = &analysis.classes[id.class];
        let method = &analysis[id];
        let mut tests: Vec<&RankedTest> = family_tests.iter().collect();
        tests.sort_by_key(|ranked| {
            let likeness = shared_words(&class.source_name, &analysis.classes[ranked.test.twin.class].source_name);
            // Each twin's best test comes before any twin's second best.
            (ranked.rank.min(2), ranked.drawbacks, Reverse(likeness), ranked.methods_called)
        });
        let parameters = MethodDescriptor::parse(method.descriptor()).ok()?.parameters;
        Some(Self {
            id,
            class: class.name.clone(),
            name: method.name().to_owned(),
            descriptor: method.descriptor().to_owned(),
            parameters: parameters.into_iter().map(type_of).collect(),
            only_throws: method.shape() == Shape::Refusal,
            is_overloaded: class.methods.iter().filter(|other| other.name() == method.name()).count() > 1,
            twin_tests: tests.into_iter().take(MAX_TESTS_PER_CANDIDATE).map(|ranked| ranked.test.clone()).collect(),
        })
    }

    pub fn method(&self) -> MethodRef {
        MethodRef { class: self.class.to_internal(), name: self.name.clone(), descriptor: self.descriptor.clone() }
    }
}

struct RankedTest {
    test: TwinTest,
    /// Among the tests of its twin, from 0.
    rank: usize,
    drawbacks: Drawbacks,
    methods_called: usize,
}

/// The first weighs more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    name_lacks_method: bool,
    /// As in a helper or a superclass.
    calls_from_other_class: bool,
}

/// One run of a test. Its fields are in the order in which runs are preferred.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TestRun {
    name_lacks_method: bool,
    methods_called: usize,
    trace: usize,
    scope: ScopeRef,
}

fn ranked_tests(context: Context<'_>, calls: &DirectCalls<'_>, twin: MethodId) -> Vec<RankedTest> {
    let analysis = context.analysis;
    let mut ranked = Vec::new();
    let mut seen = FxHashSet::default();
    for run in passing_runs(context, calls, twin) {
        let test = analysis.traces.scope(run.scope);
        if ranked.len() < MAX_TESTS_PER_TWIN && seen.insert((&test.class, &test.method)) {
            ranked.push(unranked_test(analysis, calls, twin, &run));
        }
    }
    ranked.sort_by_key(|test| (test.drawbacks, test.methods_called));
    for (rank, test) in ranked.iter_mut().enumerate() {
        test.rank = rank;
    }
    ranked
}

/// Those of the context's project that call the twin directly, the best first.
fn passing_runs(context: Context<'_>, calls: &DirectCalls<'_>, twin: MethodId) -> Vec<TestRun> {
    let analysis = context.analysis;
    let twin_name = analysis[twin].name().to_lowercase();
    let mut runs = Vec::new();
    for visit in analysis[twin].visits.iter().filter(|visit| visit.is_direct()) {
        let trace = visit.trace();
        for scope in analysis.traces.all[trace].scopes().filter(|scope| context.is_own(scope.recording)) {
            let test = analysis.traces.scope(scope);
            if test.kind == ScopeKind::Test && test.outcome == Outcome::Passed && !test.method.is_empty() {
                let name_lacks_method = !test.method.to_lowercase().contains(&twin_name);
                runs.push(TestRun { name_lacks_method, methods_called: calls.methods_of(trace).len(), trace, scope });
            }
        }
    }
    runs.sort_unstable();
    runs
}

fn unranked_test(analysis: &Analysis<'_>, calls: &DirectCalls<'_>, twin: MethodId, run: &TestRun) -> RankedTest {
    let recorded = analysis.traces.scope(run.scope);
    let mut test = TwinTest {
        scope: run.scope,
        name: TestName { class: recorded.class.clone(), method: recorded.method.clone() },
        twin,
        twin_only_throws: analysis[twin].shape() == Shape::Refusal,
        twin_classes: BTreeSet::from([analysis.classes[twin.class].name.clone()]),
        call_sites: BTreeSet::new(),
    };
    let mut drawbacks = Drawbacks { name_lacks_method: run.name_lacks_method, calls_from_other_class: true };
    for call in calls.of(run.trace).iter().filter(|call| call.method == twin) {
        let Some(site) = call.site else { continue };
        let class = ClassName::from_internal(&site.caller.class);
        if class == recorded.class {
            drawbacks.calls_from_other_class = false;
        }
        if let Some(receiver) = &site.receiver {
            test.twin_classes.insert(ClassName::from_internal(receiver));
        }
        if let Some(line) = site.line {
            test.call_sites.insert(CallSite { class, line: line.into() });
        }
    }
    RankedTest { test, rank: 0, drawbacks, methods_called: run.methods_called }
}

fn shared_words(name: &str, other_name: &str) -> usize {
    let other_words = camel_case_words(other_name);
    camel_case_words(name).iter().filter(|word| other_words.contains(word)).count()
}
