//! Picks the existing tests that are the best templates for a sibling candidate.

use std::cmp::Reverse;

use firsthand_rundata::{Call, Outcome, ScopeKind};

use crate::traces::RecordedCall;
use crate::{CallSite, Class, MethodId, Promise, ScopeRef, Shape, TestToAdapt, Traces, Visit, camel_case_words, names};

const MAX_TESTS: usize = 3;
/// Candidates choose among this many tests of their family, so that a large family does not cost its square.
const MAX_TEMPLATES: usize = 32;

/// The best tests of a family's twins.
pub(super) struct Templates<'a> {
    best: Vec<Template<'a>>,
    pub promise: Option<Promise>,
}

struct Template<'a> {
    rank: Rank<'a>,
    test: TestToAdapt,
    /// The words in the name of the twin's class.
    words: Vec<&'a str>,
}

/// A test that ran a twin. Less is better, here and in the next three types.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TwinTest<'a> {
    rank: Rank<'a>,
    scope: ScopeRef,
    twin: MethodId,
    visit: Visit,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    flaws: Flaws,
    /// The less a test runs, the more it is about this method.
    size: usize,
    class: &'a str,
    method: &'a str,
}

/// The worst comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    is_no_passing_test: bool,
    twin_only_throws: bool,
    is_named_for_other_class: bool,
    is_named_for_other_method: bool,
}

/// How well a template suits one candidate.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit<'a> {
    flaws: Flaws,
    shared_words: Reverse<usize>,
    rank: Rank<'a>,
    template: usize,
}

/// What the tests of one twin offer.
struct TestsOfTwin<'a> {
    /// Best first.
    best: Vec<TwinTest<'a>>,
    /// Whether any of its tests is in a class that is named for the twin's.
    has_own_test_class: bool,
}

impl<'a> Templates<'a> {
    pub fn new(twins: &[MethodId], classes: &'a [Class], traces: &Traces<'a>) -> Self {
        let direct = twins.iter().any(|twin| twin.of(classes).called_directly());
        let mut placed_tests = Vec::new();
        let mut has_own_test_class = false;
        for &twin in twins {
            let tests = TestsOfTwin::new(twin, direct, classes, traces);
            has_own_test_class |= tests.has_own_test_class;
            placed_tests.extend(tests.best.into_iter().enumerate());
        }
        // Each twin's best test comes before any twin's second best.
        placed_tests.sort_unstable();
        placed_tests.truncate(MAX_TEMPLATES);
        let best = placed_tests.into_iter().map(|(_, test)| Template::new(test, classes, traces)).collect();
        let promise = if has_own_test_class && direct {
            Some(Promise::OwnTestClass)
        } else if twins.iter().any(|twin| is_called_through_supertype(classes, traces, *twin)) {
            Some(Promise::ThroughSupertype)
        } else {
            None
        };
        Self { best, promise }
    }

    /// Among equally fit tests, those of the class that is most like the candidate's, going by their names.
    pub fn for_class(&self, candidate: &Class) -> Vec<TestToAdapt> {
        let own_words = words(&candidate.source_name);
        let mut best = Vec::new();
        for (template, Template { rank, words, .. }) in self.best.iter().enumerate() {
            let shared_words = Reverse(own_words.iter().filter(|word| words.contains(word)).count());
            keep_best(&mut best, Fit { flaws: rank.flaws, shared_words, rank: *rank, template }, |fit| fit.rank);
        }
        best.into_iter().map(|fit| self.best[fit.template].test.clone()).collect()
    }
}

impl<'a> TestsOfTwin<'a> {
    /// Looks only at the tests that call the twin if `direct`, and else only at the others.
    fn new(twin: MethodId, direct: bool, classes: &[Class], traces: &Traces<'a>) -> Self {
        let method = twin.of(classes);
        let mut tests = Self { best: Vec::new(), has_own_test_class: false };
        // The tests of one class follow each other, so its name is judged once.
        let mut test_class = "";
        let mut is_own_test_class = false;
        for &visit in method.visits.iter().filter(|visit| visit.is_direct() == direct) {
            let trace = &traces.all[visit.trace()];
            for scope in trace.scopes() {
                let test = traces.scope(scope);
                if test.class.is_empty() {
                    continue;
                }
                if test_class != test.class {
                    test_class = &test.class;
                    is_own_test_class = names::is_named_for(test_class, &classes[twin.class].name);
                }
                tests.has_own_test_class |= is_own_test_class;
                let flaws = Flaws {
                    is_no_passing_test: test.kind != ScopeKind::Test || test.outcome != Outcome::Passed,
                    twin_only_throws: method.shape() == Shape::Refusal,
                    is_named_for_other_class: !is_own_test_class,
                    is_named_for_other_method: !mentions(&test.method, method.name()),
                };
                let rank = Rank { flaws, size: trace.probes.len(), class: &test.class, method: &test.method };
                keep_best(&mut tests.best, TwinTest { rank, scope, twin, visit }, |test| test.rank);
            }
        }
        tests
    }
}

impl<'a> Template<'a> {
    fn new(TwinTest { rank, scope, twin, visit }: TwinTest<'a>, classes: &'a [Class], traces: &Traces<'_>) -> Self {
        let dedicated = !rank.flaws.is_named_for_other_class && !rank.flaws.is_named_for_other_method;
        let call_site = call_site(classes, traces, twin, visit);
        let test = TestToAdapt { scope, twin, direct: visit.is_direct(), dedicated, call_site };
        Self { rank, test, words: words(&classes[twin.class].source_name) }
    }
}

/// Keeps the least few tests, and only one for each test method.
fn keep_best<'a, T: Ord>(best: &mut Vec<T>, test: T, rank_of: impl Fn(&T) -> Rank<'a>) {
    if best.len() == MAX_TESTS && best.last().is_some_and(|worst| *worst <= test) {
        return;
    }
    let rank = rank_of(&test);
    let is_same_method = |kept: Rank<'_>| kept.class == rank.class && kept.method == rank.method;
    match best.iter_mut().find(|kept| is_same_method(rank_of(kept))) {
        Some(kept) if test < *kept => *kept = test,
        Some(_) => {}
        None => best.push(test),
    }
    best.sort_unstable();
    best.truncate(MAX_TESTS);
}

/// `FixedSizeMap.Entry2` has `Fixed`, `Size`, `Map` and `Entry`.
fn words(name: &str) -> Vec<&str> {
    let capitalised = camel_case_words(name).into_iter().filter(|word| word.starts_with(char::is_uppercase));
    capitalised.map(leading_letters).collect()
}

/// The capital that a word starts with, and the small letters after it.
fn leading_letters(word: &str) -> &str {
    let end = word.char_indices().skip(1).find(|(_, character)| !character.is_lowercase());
    end.map_or(word, |(end, _)| &word[..end])
}

fn mentions(test: &str, method: &str) -> bool {
    !method.is_empty() && test.as_bytes().windows(method.len()).any(|part| part.eq_ignore_ascii_case(method.as_bytes()))
}

/// A call on a variable of a subclass names another type too, but then the receiver is of that very type.
fn is_called_through_supertype(classes: &[Class], traces: &Traces<'_>, twin: MethodId) -> bool {
    let names_supertype = |call: &Call| match (&call.declared_type, &call.receiver) {
        (Some(declared), Some(receiver)) => declared != receiver && declared.to_binary() != classes[twin.class].name,
        _ => false,
    };
    twin.of(classes).called_directly()
        && calls_to(classes, traces, twin).iter().any(|recorded| names_supertype(recorded.call))
}

fn calls_to<'t>(classes: &[Class], traces: &'t Traces<'_>, twin: MethodId) -> &'t [RecordedCall<'t>] {
    let called = traces.callees_in(&classes[twin.class].name.to_internal());
    let callee = called.and_then(|called| called.get(&twin.of(classes).signature()).copied());
    callee.map_or(&[], |callee| traces.calls_to(callee))
}

/// The first line on which the trace calls the twin.
fn call_site(classes: &[Class], traces: &Traces<'_>, twin: MethodId, visit: Visit) -> Option<CallSite> {
    let trace = &traces.all[visit.trace()];
    let is_made = |recorded: &&RecordedCall<'_>| {
        recorded.recording == trace.recording && trace.probes.binary_search(&recorded.call.probe).is_ok()
    };
    let placed = calls_to(classes, traces, twin).iter().filter(|recorded| !recorded.call.caller.class.is_empty());
    let first = placed.filter(is_made).min_by_key(|recorded| recorded.call.line)?;
    Some(CallSite { class: first.call.caller.class.to_binary(), line: first.call.line })
}
