//! Groups the scopes of all recordings by what they hit, so that each distinct hit set is analysed once.

use firsthand_rundata::{Call, Outcome, Run, Scope, ScopeKind};
use rustc_hash::FxHashMap;

use crate::callees::{CalleeNumbers, Callees, CalleesOfCalls};
use crate::counts::Seen;
use crate::hits::{Hits, MadeCall};
use crate::trace::Trace;
use crate::{Attempt, Recording, ScopeRef, reruns};

#[derive(Debug)]
pub struct Traces<'r> {
    pub recordings: &'r [Recording],
    pub all: Vec<Trace<'r>>,
    pub test_counts: TestCounts,
    attempts: FxHashMap<ScopeRef, Attempt>,
    /// For each recording and each of its hit sets, the trace.
    of_set: Vec<Vec<u32>>,
    callees: CalleeNumbers<'r>,
    /// For each callee, the calls that some scope made.
    calls: Vec<Vec<RecordedCall<'r>>>,
    /// For each callee, the traces whose test code called it, ascending.
    callers: Vec<Vec<u32>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct RecordedCall<'r> {
    pub recording: usize,
    pub call: &'r Call,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TestCounts {
    /// The tests that started.
    pub count: u32,
    pub failed: u32,
    /// Those that failed, and passed when they were run again.
    pub flaky: u32,
    pub aborted: u32,
    pub unfinished: u32,
    pub skipped: u32,
}

impl<'r> Traces<'r> {
    pub(crate) fn new(recordings: &'r [Recording]) -> (Self, Hits<'r>) {
        let mut traces = Self {
            recordings,
            all: Vec::new(),
            test_counts: TestCounts::default(),
            attempts: reruns::find(recordings),
            of_set: Vec::new(),
            callees: CalleeNumbers::default(),
            calls: Vec::new(),
            callers: Vec::new(),
        };
        let mut hits = Hits::default();
        for (number, Recording { run, .. }) in recordings.iter().enumerate() {
            let first = traces.all.len();
            traces.group_scopes(number, run);
            traces.index(number, run, first, &mut hits);
        }
        (traces, hits)
    }

    fn group_scopes(&mut self, recording: usize, run: &'r Run) {
        let mut of_set = vec![u32::MAX; run.hit_sets.len()];
        // The traces of one class share one copy of its name, which then stays in the processor's cache.
        let mut class = "";
        for (position, (scope, set)) in run.scopes.iter().enumerate() {
            if class != scope.class.as_str() {
                class = &scope.class;
            }
            if scope.kind == ScopeKind::Test {
                self.test_counts.add(scope.outcome, self.attempt(ScopeRef { recording, position }));
            }
            let Some(set) = *set else { continue };
            if of_set[set] == u32::MAX {
                of_set[set] = self.all.len() as u32;
                self.all.push(Trace {
                    recording,
                    probes: &run.hit_sets[set],
                    scopes: Vec::new(),
                    only_class: Some(class),
                    seen: Seen::RECORDED,
                });
            }
            let trace = &mut self.all[of_set[set] as usize];
            trace.scopes.push(position as u32);
            trace.only_class = trace.only_class.filter(|first| *first == class);
            if scope.kind != ScopeKind::Shared {
                trace.seen |= Seen::ATTRIBUTED;
            }
        }
        self.of_set.push(of_set);
    }

    /// Notes what the traces from `first` on hit and called.
    fn index(&mut self, recording: usize, run: &'r Run, first: usize, hits: &mut Hits<'r>) {
        let (made_calls, callees) =
            rayon::join(|| hits.add(run, &self.all, first), || CalleesOfCalls::new(run, &mut self.callees));
        let callee_count = self.callees.count as usize;
        self.calls.resize(callee_count, Vec::new());
        self.callers.resize(callee_count, Vec::new());

        let mut is_made = vec![false; run.calls.len()];
        for MadeCall { trace, call } in made_calls {
            is_made[call as usize] = true;
            for &callee in callees.of(call as usize) {
                self.callers[callee as usize].push(trace);
            }
        }
        for (at, call) in run.calls.iter().enumerate().filter(|(at, _)| is_made[*at]) {
            for &callee in callees.of(at) {
                self.calls[callee as usize].push(RecordedCall { recording, call });
            }
        }
    }

    /// The methods that test code calls in a class, which is given by its internal name.
    pub(crate) fn callees_in(&self, class: &str) -> Option<&Callees<'_>> {
        self.callees.of_class.get(class)
    }

    pub(crate) fn calls_to(&self, callee: u32) -> &[RecordedCall<'r>] {
        &self.calls[callee as usize]
    }

    pub(crate) fn callers_of(&self, callee: u32) -> &[u32] {
        &self.callers[callee as usize]
    }

    pub fn scope(&self, scope: ScopeRef) -> &'r Scope {
        let (scope, _) = &self.recordings[scope.recording].run.scopes[scope.position];
        scope
    }

    /// The position in [`Traces::all`] of what a scope hit.
    pub(crate) fn trace_of(&self, scope: ScopeRef) -> Option<usize> {
        let (_, set) = self.recordings[scope.recording].run.scopes[scope.position];
        Some(self.of_set[scope.recording][set?] as usize)
    }

    pub fn attempt(&self, scope: ScopeRef) -> Attempt {
        self.attempts.get(&scope).copied().unwrap_or(Attempt::Decisive)
    }

    /// The place of each of [`Traces::scopes`].
    pub fn places(&self) -> impl Iterator<Item = ScopeRef> {
        self.recordings.iter().enumerate().flat_map(|(recording, recorded)| {
            (0..recorded.run.scopes.len()).map(move |position| ScopeRef { recording, position })
        })
    }

    /// Every scope, with the position of its trace if it hit anything.
    pub fn scopes(&self) -> impl Iterator<Item = (&'r Recording, &'r Scope, Option<usize>)> {
        self.recordings.iter().zip(&self.of_set).flat_map(|(recording, of_set)| {
            recording.run.scopes.iter().map(move |(scope, set)| (recording, scope, set.map(|set| of_set[set] as usize)))
        })
    }
}

impl TestCounts {
    fn add(&mut self, outcome: Outcome, attempt: Attempt) {
        if attempt == Attempt::Superseded {
            return;
        }
        self.flaky += u32::from(attempt == Attempt::Flaky);
        self.count += u32::from(outcome != Outcome::Skipped);
        match outcome {
            Outcome::Passed => {}
            Outcome::Failed => self.failed += 1,
            Outcome::Aborted => self.aborted += 1,
            Outcome::Skipped => self.skipped += 1,
            Outcome::Unfinished => self.unfinished += 1,
        }
    }
}
