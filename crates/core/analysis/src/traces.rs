//! Groups the scopes of all recordings by what they hit, so that each distinct hit set is analysed once.

use firsthand_classfile::MethodSignature;
use firsthand_rundata::{Call, InlinedProbes, Meaning, Outcome, RecordedClass, Run, Scope, ScopeKind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::counts::Seen;
use crate::{Attempt, Recording, ScopeRef, reruns};

#[derive(Debug)]
pub struct Traces<'r> {
    pub recordings: &'r [Recording],
    pub all: Vec<Trace<'r>>,
    pub test_counts: TestCounts,
    attempts: FxHashMap<ScopeRef, Attempt>,
    /// For each recording and each of its hit sets, the trace.
    of_set: Vec<Vec<u32>>,
    /// For each class (by internal name), and each method in it that test code calls: its number.
    callees: FxHashMap<&'r str, Callees<'r>>,
    /// For each callee, the calls that some scope made.
    calls: Vec<Vec<RecordedCall<'r>>>,
}

pub(crate) type Callees<'r> = FxHashMap<MethodSignature<'r>, u32>;

#[derive(Debug, Clone, Copy)]
pub(crate) struct RecordedCall<'r> {
    pub recording: usize,
    pub call: &'r Call,
}

/// A hit set, and the scopes that have exactly it.
#[derive(Debug)]
pub struct Trace<'r> {
    pub recording: usize,
    /// Ascending probe numbers.
    pub(crate) probes: &'r [u32],
    /// Positions in the recording's scopes, ascending.
    scopes: Vec<u32>,
    /// The numbers of the methods that its test code called, ascending.
    callees: Box<[u32]>,
    pub(crate) seen: Seen,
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

/// The hit sets turned inside out, so that a class finds its hits without looking at those of others.
#[derive(Debug, Default)]
pub(crate) struct Hits<'r> {
    /// For each recording and recorded class: the traces that hit it.
    pub of_class: Vec<Vec<Vec<ClassHit>>>,
    /// For each class by internal name: the copies of its lines that ran in test code.
    pub inlined: FxHashMap<&'r str, Vec<InlinedLineHit>>,
    /// For each class by internal name: what ran of its inline functions as copies in test code.
    pub inlined_probes: FxHashMap<&'r str, Vec<InlinedHit<'r>>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct ClassHit {
    pub trace: u32,
    /// Where the class's probes start among those of the trace.
    pub start: u32,
}

#[derive(Debug)]
pub(crate) struct InlinedLineHit {
    pub trace: u32,
    pub seen: Seen,
    pub line: u16,
}

#[derive(Debug)]
pub(crate) struct InlinedHit<'r> {
    pub trace: u32,
    pub seen: Seen,
    pub probes: &'r InlinedProbes,
}

impl<'r> Traces<'r> {
    pub(crate) fn new(recordings: &'r [Recording]) -> (Self, Hits<'r>) {
        let mut traces = Self {
            recordings,
            all: Vec::new(),
            test_counts: TestCounts::default(),
            attempts: reruns::find(recordings),
            of_set: Vec::new(),
            callees: FxHashMap::default(),
            calls: Vec::new(),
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
        for (position, (scope, set)) in run.scopes.iter().enumerate() {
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
                    callees: Box::default(),
                    seen: Seen::RECORDED,
                });
            }
            let trace = &mut self.all[of_set[set] as usize];
            trace.scopes.push(position as u32);
            if scope.kind != ScopeKind::Shared {
                trace.seen |= Seen::ATTRIBUTED;
            }
        }
        self.of_set.push(of_set);
    }

    /// Reads each trace from `first` on once, jumping over the probes of each class.
    fn index(&mut self, recording: usize, run: &'r Run, first: usize, hits: &mut Hits<'r>) {
        // The callees of all calls, one after the other, and where those of each call start.
        let mut all_callees = Vec::with_capacity(run.calls.len());
        let mut starts = vec![0];
        for call in &run.calls {
            self.number_callees(call, &mut all_callees);
            starts.push(all_callees.len());
        }
        let callees_of = |call: usize| &all_callees[starts[call]..starts[call + 1]];
        let meanings = run.meanings();
        let mut of_class = vec![Vec::new(); run.classes.len()];
        let mut made = vec![false; run.calls.len()];
        let mut callees = Vec::new();
        for (number, trace) in (first as u32..).zip(&mut self.all[first..]) {
            let attributed = trace.seen.contains(Seen::ATTRIBUTED);
            let mut at = 0;
            while let Some(probe) = trace.probes.get(at) {
                let mut length = 1;
                match meanings.of(*probe) {
                    Some(Meaning::Planned { class, .. } | Meaning::Mark { class, .. }) => {
                        of_class[class].push(ClassHit { trace: number, start: at as u32 });
                        length = probes_in(&run.classes[class], &trace.probes[at..]).count().max(1);
                    }
                    Some(Meaning::Call(call)) if attributed => {
                        made[call] = true;
                        callees.extend(callees_of(call));
                    }
                    Some(Meaning::Inlined(line)) => {
                        let line = &run.inlined[line];
                        let seen = trace.seen_when(line.direct && attributed);
                        let hit = InlinedLineHit { trace: number, seen, line: line.line };
                        hits.inlined.entry(&line.class).or_default().push(hit);
                    }
                    Some(Meaning::InlinedProbes(position)) => {
                        let probes = &run.inlined_probes[position];
                        let seen = trace.seen_when(probes.direct && attributed);
                        let hit = InlinedHit { trace: number, seen, probes };
                        hits.inlined_probes.entry(&probes.class).or_default().push(hit);
                    }
                    Some(Meaning::Call(_)) | None => {}
                }
                at += length;
            }
            trace.callees = callees[..].into();
            callees.clear();
        }
        self.all[first..].par_iter_mut().for_each(|trace| trace.callees.sort_unstable());
        for (at, call) in run.calls.iter().enumerate().filter(|(at, _)| made[*at]) {
            for &callee in callees_of(at) {
                self.calls[callee as usize].push(RecordedCall { recording, call });
            }
        }
        hits.of_class.push(of_class);
    }

    fn number_callees(&mut self, call: &'r Call, numbers: &mut Vec<u32>) {
        for callee in &call.callees {
            let of_class = self.callees.entry(&callee.class).or_default();
            let number = of_class.entry(callee.signature()).or_insert_with(|| {
                self.calls.push(Vec::new());
                self.calls.len() as u32 - 1
            });
            numbers.push(*number);
        }
    }

    /// The methods that test code calls in a class, which is given by its internal name.
    pub(crate) fn callees_in(&self, class: &str) -> Option<&Callees<'_>> {
        self.callees.get(class)
    }

    pub(crate) fn calls_to(&self, callee: u32) -> &[RecordedCall<'r>] {
        &self.calls[callee as usize]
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

impl Trace<'_> {
    pub fn scopes(&self) -> impl Iterator<Item = ScopeRef> {
        self.scopes.iter().map(|position| ScopeRef { recording: self.recording, position: *position as usize })
    }

    /// What this trace shows of the code that it ran, which its test may have called `directly`.
    pub(crate) fn seen_when(&self, directly: bool) -> Seen {
        if directly { self.seen | Seen::DIRECT } else { self.seen }
    }

    pub(crate) fn calls(&self, callee: u32) -> bool {
        self.callees.binary_search(&callee).is_ok()
    }
}

/// The leading probes that belong to the class, numbered from its first.
pub(crate) fn probes_in(class: &RecordedClass, probes: &[u32]) -> impl Iterator<Item = usize> {
    let count = class.planned_probes as usize + class.marks.len();
    probes.iter().map(|probe| probe.wrapping_sub(class.first_probe) as usize).take_while(move |probe| *probe < count)
}
