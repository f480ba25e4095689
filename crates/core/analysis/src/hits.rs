//! Finds, for each class, the traces that hit it.

use firsthand_rundata::{InlinedProbes, Meaning, RecordedClass, Run};
use rustc_hash::FxHashMap;

use crate::counts::Seen;
use crate::trace::Trace;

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

/// A call from test code that a trace made, by its position in the run.
pub(crate) struct MadeCall {
    pub trace: u32,
    pub call: u32,
}

impl<'r> Hits<'r> {
    /// Reads each of the run's traces, which are those from `first` on, jumping over the probes of each class.
    pub fn add(&mut self, run: &'r Run, traces: &[Trace<'r>], first: usize) -> Vec<MadeCall> {
        let meanings = run.meanings();
        let mut of_class = vec![Vec::new(); run.classes.len()];
        let mut made_calls = Vec::new();
        for (number, trace) in (first as u32..).zip(&traces[first..]) {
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
                        made_calls.push(MadeCall { trace: number, call: call as u32 })
                    }
                    Some(Meaning::Inlined(line)) => {
                        let line = &run.inlined[line];
                        let seen = trace.seen_when(line.direct && attributed);
                        let hit = InlinedLineHit { trace: number, seen, line: line.line };
                        self.inlined.entry(&line.class).or_default().push(hit);
                    }
                    Some(Meaning::InlinedProbes(position)) => {
                        let probes = &run.inlined_probes[position];
                        let seen = trace.seen_when(probes.direct && attributed);
                        let hit = InlinedHit { trace: number, seen, probes };
                        self.inlined_probes.entry(&probes.class).or_default().push(hit);
                    }
                    Some(Meaning::Call(_)) | None => {}
                }
                at += length;
            }
        }
        self.of_class.push(of_class);
        made_calls
    }
}

/// The leading probes that belong to the class, numbered from its first.
pub(crate) fn probes_in(class: &RecordedClass, probes: &[u32]) -> impl Iterator<Item = usize> {
    let count = class.planned_probes as usize + class.marks.len();
    probes.iter().map(|probe| probe.wrapping_sub(class.first_probe) as usize).take_while(move |probe| *probe < count)
}
