//! Gathers, from all traces, what is known of each probe of a class's plan.

use firsthand_probes::ClassPlan;

use firsthand_rundata::RecordedClass;

use super::copies::CopyHit;
use super::{Context, Subject};
use crate::catalog::Record;
use crate::counts::Seen;
use crate::traces::probes_in;
use crate::{JacocoProbes, Visit, Warning};

const READ_AHEAD: usize = 32;

pub(super) struct Evidence {
    pub probes: Vec<Seen>,
    /// For each method of the plan.
    pub methods: Vec<MethodEvidence>,
    /// [`Seen::DOUBTFUL`] if the class ran in a form of which nothing is known.
    pub doubt: Seen,
    pub warnings: Vec<Warning>,
    /// Whether some JVM ran it without all of the plan's probes.
    lacks_probes: bool,
}

#[derive(Default, Clone)]
pub(super) struct MethodEvidence {
    pub visits: Vec<Visit>,
    /// Only for per-test lines: pairs of a trace and a probe that it hit, grouped by trace.
    pub hits: Vec<(u32, usize)>,
}

impl Evidence {
    pub fn gather(subject: &Subject<'_>, context: &Context<'_>) -> Self {
        let Subject { entry, plan, .. } = *subject;
        let mut evidence = Self {
            probes: vec![Seen::empty(); plan.total_probes],
            methods: vec![MethodEvidence::default(); plan.methods.len()],
            doubt: Seen::empty(),
            warnings: Vec::new(),
            lacks_probes: false,
        };
        let class = || entry.header.name.clone();
        for record in &entry.records {
            let recorded = record.class;
            let planned = recorded.planned_probes as usize;
            let problem = if let Some(cause) = &recorded.refused {
                Some(Warning::Refused { class: class(), cause: cause.clone() })
            } else if recorded.id.is_none() {
                Some(Warning::Changed { class: class() })
            } else if recorded.id != Some(entry.header.id) {
                Some(Warning::Recompiled { class: class(), file: entry.file.location.clone() })
            } else if planned != plan.total_probes && (planned > 0 || recorded.coarse.len() < plan.methods.len()) {
                Some(Warning::Refused { class: class(), cause: "another version of Firsthand recorded it".to_owned() })
            } else {
                evidence.add(subject, context, record);
                None
            };
            if problem.as_ref().is_some_and(|problem| !matches!(problem, Warning::Changed { .. })) {
                evidence.doubt = Seen::DOUBTFUL;
            }
            let problem = problem.or_else(|| has_changed_method(recorded).then(|| Warning::Changed { class: class() }));
            evidence.lacks_probes |= problem.is_some() || !recorded.coarse.is_empty();
            let coarse = recorded.coarse.iter().filter(|_| problem.is_none());
            let coarse: Vec<_> = coarse.map(|it| Warning::Coarse { class: class(), method: it.name.clone() }).collect();
            for warning in problem.into_iter().chain(coarse) {
                if !evidence.warnings.contains(&warning) {
                    evidence.warnings.push(warning);
                }
            }
        }
        evidence
    }

    fn add(&mut self, subject: &Subject<'_>, context: &Context<'_>, record: &Record<'_>) {
        let callees = subject.callees(context.traces);
        let mut method_of = vec![0; record.class.planned_probes as usize];
        for (at, method) in subject.plan.methods.iter().enumerate().filter(|_| record.class.planned_probes > 0) {
            method_of[method.jacoco_probes.clone()].fill(at as u16);
            method_of[method.added_probes.clone()].fill(at as u16);
        }
        // For each method: the last trace that entered it, and how.
        let mut latest = vec![(u32::MAX, Seen::empty()); callees.len()];
        let hits = &context.hits.of_class[record.recording][record.position];
        // Each trace's probes lie elsewhere in memory. Fetched in a loop of their own, their cache misses overlap.
        let first = |&(number, start): &(u32, u32)| context.traces.all[number as usize].probes[start as usize];
        let fetched = hits.chunks(READ_AHEAD).inspect(|batch| _ = std::hint::black_box(batch.iter().map(first).max()));
        for &(number, start) in fetched.flatten() {
            let trace = &context.traces.all[number as usize];
            for probe in probes_in(record.class, &trace.probes[start as usize..]) {
                let Some(at) = method_of.get(probe).map(|at| usize::from(*at)) else { break };
                if latest[at].0 != number {
                    let direct = callees[at].is_some_and(|callee| trace.calls(callee));
                    latest[at] = (number, if direct { trace.seen | Seen::DIRECT } else { trace.seen });
                    self.methods[at].visits.push(Visit::new(number, direct));
                }
                self.probes[probe] |= latest[at].1;
                if context.options.per_test {
                    self.methods[at].hits.push((number, probe));
                }
            }
        }
    }

    /// Adds what ran of the copies of the class's inline functions, in tests and in the application.
    pub fn add_copies(&mut self, subject: &Subject<'_>, context: &Context<'_>, in_application: &[CopyHit]) {
        let in_tests = context.hits.inlined_probes.get(subject.class.name()).map_or(&[][..], Vec::as_slice);
        if in_tests.is_empty() && in_application.is_empty() {
            return;
        }
        let mut method_of = vec![0; subject.plan.total_probes];
        for (at, method) in subject.plan.methods.iter().enumerate() {
            method.probes().for_each(|(probe, _)| method_of[probe] = at);
        }
        for hit in in_application {
            self.probes[hit.probe] |= hit.seen;
            self.methods[method_of[hit.probe]].hits.extend(hit.trace.map(|trace| (trace, hit.probe)));
        }
        let (current, stale): (Vec<_>, Vec<_>) =
            in_tests.iter().partition(|hit| hit.probes.class_id == subject.entry.header.id);
        for hit in current {
            for probe in hit.probes.planned.iter().map(|probe| *probe as usize) {
                let Some(method) = method_of.get(probe).map(|at| &mut self.methods[*at]) else { continue };
                self.probes[probe] |= hit.seen;
                method.visits.push(Visit::new(hit.trace, hit.seen.contains(Seen::DIRECT)));
                if context.options.per_test {
                    method.hits.push((hit.trace, probe));
                }
            }
        }
        for method in &mut self.methods {
            method.hits.sort_unstable();
            method.hits.dedup();
        }
        let is_loaded_as_it_is =
            subject.entry.records.iter().any(|record| record.class.id == Some(subject.entry.header.id));
        if !stale.is_empty() && !is_loaded_as_it_is && self.doubt.is_empty() {
            self.doubt = Seen::DOUBTFUL;
            let (class, file) = (subject.entry.header.name.clone(), subject.entry.file.location.clone());
            self.warnings.push(Warning::Recompiled { class, file });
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

/// Whether a method is recorded by marks although it had room for its probes.
fn has_changed_method(class: &RecordedClass) -> bool {
    let mut entries = class.marks.iter().filter(|mark| mark.line.is_none());
    entries
        .any(|mark| !class.coarse.iter().any(|coarse| coarse.name == mark.name && coarse.descriptor == mark.descriptor))
}
