//! Picks the existing tests that are the best templates for a sibling candidate.

use std::cmp::Reverse;

use firsthand_rundata::{Call, Outcome, ScopeKind};

use crate::{Class, MethodId, ScopeRef, Shape, Traces, Visit, binary_name, camel_case_words, names};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestToAdapt {
    pub scope: ScopeRef,
    pub twin: MethodId,
    /// Whether the test calls the twin itself.
    pub direct: bool,
    /// Whether it is named for the twin's class and method.
    pub dedicated: bool,
    /// The binary name of the class, and the line, where it does.
    pub call_site: Option<(String, Option<u16>)>,
}

/// The paper's two promising kinds of candidate. If both hold, it is the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Promise {
    /// A test class that is named for the twin's class calls the twin.
    OwnTestClass,
    /// A test calls the twin through a variable of a supertype.
    ThroughSupertype,
}

const MAX_TESTS: usize = 3;
/// Candidates choose among this many tests of their family, so that a large family does not cost its square.
const MAX_TEMPLATES: usize = 32;

/// The best tests of a family's twins.
pub(super) struct Templates<'a> {
    /// Each with the words of its twin's class.
    best: Vec<(Rank<'a>, TestToAdapt, Vec<&'a str>)>,
    pub promise: Option<Promise>,
}

/// Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    /// It is no passing test; the twin only throws; the test's class is not named for the twin's; its own name does not
    /// mention the method.
    flaws: [bool; 4],
    /// The less a test runs, the more it is about this method.
    size: usize,
    name: (&'a str, &'a str),
}

impl<'a> Templates<'a> {
    pub fn new(twins: &[MethodId], classes: &'a [Class], traces: &Traces<'a>) -> Self {
        let direct = twins.iter().any(|twin| twin.of(classes).called_directly());
        let (mut all, mut own_test_class) = (Vec::new(), false);
        for &twin in twins {
            let (class, method) = (&classes[twin.class], twin.of(classes));
            let (mut best, mut latest) = (Vec::new(), ("", false));
            for &visit in method.visits.iter().filter(|visit| visit.is_direct() == direct) {
                let trace = &traces.all[visit.trace()];
                for (scope, test) in trace.scopes().map(|it| (it, traces.scope(it))).filter(|it| !it.1.class.is_empty())
                {
                    if latest.0 != test.class {
                        latest = (&test.class, names::is_named_for(&test.class, &class.name));
                    }
                    own_test_class |= latest.1;
                    let usable = test.kind == ScopeKind::Test && test.outcome == Outcome::Passed;
                    let flaws =
                        [!usable, method.shape() == Shape::Refusal, !latest.1, !mentions(&test.method, method.name())];
                    let rank = Rank { flaws, size: trace.probes.len(), name: (&test.class, &test.method) };
                    keep_best(&mut best, (rank, scope, twin, visit), |(rank, ..)| rank.name);
                }
            }
            all.extend(best.into_iter().enumerate());
        }
        // Each twin's best test comes before any twin's second best.
        all.sort_unstable_by_key(|(place, test)| (*place, *test));
        let best = all.into_iter().take(MAX_TEMPLATES).map(|(_, (rank, scope, twin, visit))| {
            let call_site = call_site(classes, traces, twin, visit);
            let dedicated = matches!(rank.flaws, [.., false, false]);
            (rank, TestToAdapt { scope, twin, direct, dedicated, call_site }, words(&classes[twin.class].source_name))
        });
        let promise = match own_test_class && direct {
            true => Some(Promise::OwnTestClass),
            false => {
                twins.iter().any(|it| through_supertype(classes, traces, *it)).then_some(Promise::ThroughSupertype)
            }
        };
        Self { best: best.collect(), promise }
    }

    /// Among equally fit tests, those of the class that is most like the candidate's, going by their names.
    pub fn for_class(&self, candidate: &Class) -> Vec<TestToAdapt> {
        let own = words(&candidate.source_name);
        let mut best = Vec::new();
        for (at, (rank, _, theirs)) in self.best.iter().enumerate() {
            let shared = own.iter().filter(|word| theirs.contains(word)).count();
            keep_best(&mut best, (rank.flaws, Reverse(shared), *rank, at), |(_, _, rank, _)| rank.name);
        }
        best.into_iter().map(|(.., at)| self.best[at].1.clone()).collect()
    }
}

/// Keeps the least few items, and only one for each key.
fn keep_best<T: Ord, K: Eq>(best: &mut Vec<T>, item: T, key: impl Fn(&T) -> K) {
    if best.len() == MAX_TESTS && best.last().is_some_and(|worst| *worst <= item) {
        return;
    }
    match best.iter_mut().find(|kept| key(kept) == key(&item)) {
        Some(kept) if item < *kept => *kept = item,
        Some(_) => {}
        None => best.push(item),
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
fn through_supertype(classes: &[Class], traces: &Traces<'_>, twin: MethodId) -> bool {
    let above = |call: &Call| {
        let declared = call.declared_type.as_ref().filter(|name| binary_name(name) != classes[twin.class].name);
        declared.is_some() && call.receiver.is_some() && declared != call.receiver.as_ref()
    };
    twin.of(classes).called_directly() && calls(classes, traces, twin).iter().any(|(_, call)| above(call))
}

fn calls<'t>(classes: &[Class], traces: &'t Traces<'_>, twin: MethodId) -> &'t [(usize, &'t Call)] {
    let (class, method) = (classes[twin.class].name.replace('.', "/"), twin.of(classes));
    let callee =
        traces.callees_in(&class).and_then(|called| called.get(&(method.name(), method.descriptor())).copied());
    callee.map_or(&[], |callee| traces.calls_to(callee))
}

fn call_site(classes: &[Class], traces: &Traces<'_>, twin: MethodId, visit: Visit) -> Option<(String, Option<u16>)> {
    let trace = &traces.all[visit.trace()];
    let made = |(recording, call): &&(usize, &Call)| {
        *recording == trace.recording && trace.probes.binary_search(&call.probe).is_ok()
    };
    let (_, call) = calls(classes, traces, twin).iter().filter(made).min_by_key(|(_, call)| call.line)?;
    Some((binary_name(&call.caller.class), call.line))
}
