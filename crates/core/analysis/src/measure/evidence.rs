//! Gathers, from all traces, what is known of each probe of a class's plan.

use firsthand_probes::ClassPlan;
use firsthand_rundata::RecordedClass;

use super::context::{Context, ParsedClass};
use crate::catalog::Record;
use crate::counts::Seen;
use crate::hits::{ClassHit, probes_in};
use crate::model::FirstProbe;
use crate::{JacocoProbes, Visit, Warning};

const READ_AHEAD: usize = 32;

pub(super) struct Evidence {
    pub probes: Vec<Seen>,
    /// For each method of the plan.
    pub methods: Vec<MethodEvidence>,
    /// [`Seen::DOUBTFUL`] if the class ran in a form of which nothing is known.
    pub doubt: Seen,
    pub warnings: Vec<Warning>,
    pub first_probes: Vec<FirstProbe>,
    /// Whether some JVM ran it without all of the plan's probes.
    lacks_probes: bool,
}

#[derive(Default, Clone)]
pub(super) struct MethodEvidence {
    pub visits: Vec<Visit>,
    /// Only for per-test lines. Grouped by trace.
    pub hits: Vec<ProbeHit>,
    /// Whether copies of its code stood in for any of its probes.
    pub has_copies: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ProbeHit {
    pub trace: u32,
    pub probe: usize,
}

/// A probe of an inline function, for which a copy in the application stood in.
#[derive(Debug)]
pub(super) struct CopyHit {
    pub probe: usize,
    pub seen: Seen,
    /// A trace that hit it, if this hit is only there to say so.
    pub trace: Option<u32>,
}

/// The last trace that entered a method, and how.
#[derive(Clone, Copy)]
struct LatestEntry<'t> {
    trace: u32,
    seen: Seen,
    /// The traces that call the method, from this one on.
    callers: &'t [u32],
}

impl Evidence {
    /// With `per_test`, each method has its hits by trace.
    pub fn gather(parsed: &ParsedClass<'_>, context: &Context<'_>, per_test: bool) -> Self {
        let mut evidence = Self {
            probes: vec![Seen::empty(); parsed.plan.total_probes],
            methods: vec![MethodEvidence::default(); parsed.plan.methods.len()],
            doubt: Seen::empty(),
            warnings: Vec::new(),
            first_probes: Vec::new(),
            lacks_probes: false,
        };
        for record in &parsed.entry.records {
            evidence.add_record(parsed, context, record, per_test);
        }
        evidence
    }

    fn add_record(&mut self, parsed: &ParsedClass<'_>, context: &Context<'_>, record: &Record<'_>, per_test: bool) {
        if let Some(warning) = why_unusable(parsed, record.class) {
            // The marks of a changed class still say which lines ran.
            if !matches!(warning, Warning::Changed { .. }) {
                self.doubt = Seen::DOUBTFUL;
            }
            self.note_lack_of_probes(warning);
            return;
        }
        self.add_hits(parsed, context, record, per_test);
        if has_changed_method(record.class) {
            self.note_lack_of_probes(Warning::Changed { class: parsed.name() });
            return;
        }
        for method in &record.class.coarse {
            self.note_lack_of_probes(Warning::Coarse { class: parsed.name(), method: method.name.clone() });
        }
    }

    fn note_lack_of_probes(&mut self, warning: Warning) {
        self.lacks_probes = true;
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn add_hits(&mut self, parsed: &ParsedClass<'_>, context: &Context<'_>, record: &Record<'_>, per_test: bool) {
        if record.class.planned_probes == 0 {
            return;
        }
        self.first_probes.push(FirstProbe { recording: record.recording, probe: record.class.first_probe });
        let method_of = methods_of_probes(parsed.plan);
        let not_entered = |callers| LatestEntry { trace: u32::MAX, seen: Seen::empty(), callers };
        let mut latest: Vec<_> = parsed.callers(context.traces).into_iter().map(not_entered).collect();
        let hits = &context.hits.of_class[record.recording][record.position];
        // Each trace's probes lie elsewhere in memory. Fetched in a loop of their own, their cache misses overlap.
        let first_probe = |hit: &ClassHit| context.traces.all[hit.trace as usize].probes[hit.start as usize];
        let prefetch = |batch: &&[ClassHit]| _ = std::hint::black_box(batch.iter().map(first_probe).max());
        for hit in hits.chunks(READ_AHEAD).inspect(prefetch).flatten() {
            let trace = &context.traces.all[hit.trace as usize];
            for probe in probes_in(record.class, &trace.probes[hit.start as usize..]) {
                let Some(at) = method_of.get(probe).map(|at| usize::from(*at)) else { break };
                if latest[at].trace != hit.trace {
                    let earlier = latest[at].callers.iter().take_while(|caller| **caller < hit.trace).count();
                    let callers = &latest[at].callers[earlier..];
                    let direct = callers.first() == Some(&hit.trace);
                    latest[at] = LatestEntry { trace: hit.trace, seen: trace.seen_when(direct), callers };
                    self.methods[at].visits.push(Visit::new(hit.trace, direct));
                }
                self.probes[probe] |= latest[at].seen;
                if per_test {
                    self.methods[at].hits.push(ProbeHit { trace: hit.trace, probe });
                }
            }
        }
    }

    /// Adds what ran of the copies of the class's inline functions, in tests and in the application.
    pub fn add_copies(&mut self, parsed: &ParsedClass<'_>, context: &Context<'_>, in_application: &[CopyHit]) {
        let in_tests = context.hits.inlined_probes.get(parsed.class.name()).map_or(&[][..], Vec::as_slice);
        if in_tests.is_empty() && in_application.is_empty() {
            return;
        }
        let method_of = methods_of_probes(parsed.plan);
        for &CopyHit { probe, seen, trace } in in_application {
            self.probes[probe] |= seen;
            let method = &mut self.methods[usize::from(method_of[probe])];
            method.has_copies = true;
            method.visits.extend(trace.map(|trace| Visit::new(trace, false)));
            method.hits.extend(trace.filter(|_| context.options.per_test).map(|trace| ProbeHit { trace, probe }));
        }
        let (current, stale): (Vec<_>, Vec<_>) =
            in_tests.iter().partition(|hit| hit.probes.class_id == parsed.entry.header.id);
        for hit in current {
            for probe in hit.probes.planned.iter().map(|probe| *probe as usize) {
                let Some(method) = method_of.get(probe).map(|at| &mut self.methods[usize::from(*at)]) else { continue };
                self.probes[probe] |= hit.seen;
                method.has_copies = true;
                method.visits.push(Visit::new(hit.trace, hit.seen.contains(Seen::DIRECT)));
                if context.options.per_test {
                    method.hits.push(ProbeHit { trace: hit.trace, probe });
                }
            }
        }
        for method in &mut self.methods {
            method.hits.sort_unstable();
            method.hits.dedup();
        }
        let is_loaded_as_it_is =
            parsed.entry.records.iter().any(|record| record.class.id == Some(parsed.entry.header.id));
        if !stale.is_empty() && !is_loaded_as_it_is && self.doubt.is_empty() {
            self.doubt = Seen::DOUBTFUL;
            self.warnings.push(Warning::Recompiled { class: parsed.name(), file: parsed.location() });
        }
    }

    pub fn jacoco_probes(&self, plan: &ClassPlan) -> JacocoProbes {
        let hit: Vec<_> = self.probes[..plan.jacoco_probes].iter().map(|seen| !seen.is_empty()).collect();
        match hit.contains(&true) {
            _ if self.lacks_probes && plan.jacoco_probes > 0 => JacocoProbes::Unavailable,
            true if plan.has_subroutines => JacocoProbes::Unavailable,
            true => JacocoProbes::Hit(hit),
            false => JacocoProbes::NoneHit,
        }
    }
}

/// Why the recorded probes are not those of the class file's plan, if so.
fn why_unusable(parsed: &ParsedClass<'_>, recorded: &RecordedClass) -> Option<Warning> {
    let planned = recorded.planned_probes as usize;
    let is_all_coarse = planned == 0 && recorded.coarse.len() >= parsed.plan.methods.len();
    if let Some(cause) = &recorded.refused {
        Some(Warning::Refused { class: parsed.name(), cause: cause.clone() })
    } else if recorded.id.is_none() {
        Some(Warning::Changed { class: parsed.name() })
    } else if recorded.id != Some(parsed.entry.header.id) {
        Some(Warning::Recompiled { class: parsed.name(), file: parsed.location() })
    } else if planned != parsed.plan.total_probes && !is_all_coarse {
        Some(Warning::Refused { class: parsed.name(), cause: "another version of Firsthand recorded it".to_owned() })
    } else {
        None
    }
}

/// For each probe, the position of its method in the plan.
fn methods_of_probes(plan: &ClassPlan) -> Vec<u16> {
    let mut method_of = vec![0; plan.total_probes];
    for (at, method) in plan.methods.iter().enumerate() {
        method_of[method.jacoco_probes.clone()].fill(at as u16);
        method_of[method.added_probes.clone()].fill(at as u16);
    }
    method_of
}

/// Whether a method is recorded by marks although it had room for its probes.
fn has_changed_method(class: &RecordedClass) -> bool {
    let mut entries = class.marks.iter().filter(|mark| mark.line.is_none());
    entries.any(|mark| !class.coarse.iter().any(|coarse| coarse.signature() == mark.signature()))
}
