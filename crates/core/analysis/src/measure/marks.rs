//! Evidence that names only a line or an entry: from classes that another tool changed, from methods too large for
//! their probes, and from copies of inline functions that are recorded by line. It says nothing of branches.

use firsthand_rundata::{Detail, Mark};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Subject};
use crate::catalog::Record;
use crate::counts::Seen;
use crate::traces::probes_in;
use crate::{Counts, Method, Reach, Visit, Warning};

/// A method's position in the plan, and the position of one of its lines.
type Place = (usize, Option<usize>);

pub(super) fn apply(subject: &Subject<'_>, context: &Context<'_>, methods: &mut [Option<Method>]) -> Option<Warning> {
    let by_marks = |record: &&Record<'_>| match record.class.id {
        _ if record.class.refused.is_some() => false,
        Some(id) => id == subject.entry.header.id && !(record.class.coarse.is_empty() && record.class.marks.is_empty()),
        None => true,
    };
    let records: Vec<_> = subject.entry.records.iter().filter(by_marks).collect();
    let inlined = context.hits.inlined.get(subject.class.name());
    if records.is_empty() && inlined.is_none() {
        return None;
    }
    let places = Places::new(subject, methods);
    for record in records {
        apply_record(subject, context, record, &places, methods);
    }
    let mut has_inlined_line = false;
    for &(trace, line, seen) in inlined.into_iter().flatten() {
        for place in places.of_line(line) {
            credit(methods, *place, trace, seen, context);
            has_inlined_line = true;
        }
    }
    has_inlined_line.then(|| Warning::InlinedByLine { class: subject.entry.header.name.clone() })
}

fn apply_record(
    subject: &Subject<'_>,
    context: &Context<'_>,
    record: &Record<'_>,
    places: &Places<'_>,
    methods: &mut [Option<Method>],
) {
    let callees = subject.callees(context.traces);
    let targets: Vec<_> = record.class.marks.iter().map(|mark| places.of_mark(subject, mark)).collect();
    let mut entered = FxHashSet::default();
    for &(number, start) in &context.hits.of_class[record.recording][record.position] {
        let trace = &context.traces.all[number as usize];
        let probes = probes_in(record.class, &trace.probes[start as usize..]);
        for mark in probes.filter_map(|probe| probe.checked_sub(record.class.planned_probes as usize)) {
            for &place in &targets[mark] {
                let direct = callees[place.0].is_some_and(|callee| trace.calls(callee));
                credit(methods, place, number, if direct { trace.seen | Seen::DIRECT } else { trace.seen }, context);
                entered.insert(place.0);
            }
        }
    }

    let watched: FxHashSet<Place> = targets.iter().flatten().flat_map(|&place| [place, (place.0, None)]).collect();
    let coarse: FxHashMap<_, _> =
        record.class.coarse.iter().map(|it| ((&*it.name, &*it.descriptor), it.detail)).collect();
    for (at, method) in methods.iter_mut().enumerate() {
        let (Some(method), detail) = (method, coarse.get(&subject.signature(at)).copied()) else { continue };
        let has_marks = record.class.marks.iter().any(|mark| (&*mark.name, &*mark.descriptor) == subject.signature(at));
        if record.class.id.is_some() && detail.is_none() && !has_marks {
            continue;
        }
        method.coarse = detail.or(method.coarse);
        let entry_watched = watched.contains(&(at, None));
        // A weaver may have moved the body elsewhere, but callers still come through the entry.
        if entry_watched && detail == Some(Detail::Entry) && !entered.contains(&at) {
            continue;
        }
        if !entry_watched {
            method.seen |= Seen::DOUBTFUL;
        }
        if !entry_watched || entered.contains(&at) {
            doubt(&mut method.unlined_branches);
        }
        for (_, line) in method.lines.iter_mut().enumerate().filter(|(slot, _)| !watched.contains(&(at, Some(*slot)))) {
            line.seen |= Seen::DOUBTFUL;
            doubt(&mut line.branches);
        }
    }
}

fn credit(methods: &mut [Option<Method>], (at, slot): Place, trace: u32, seen: Seen, context: &Context<'_>) {
    let Some(method) = &mut methods[at] else { return };
    method.seen |= seen;
    method.fine_counts = None;
    let visit = Visit::new(trace, seen.contains(Seen::DIRECT));
    if method.visits.last() != Some(&visit) {
        method.visits.push(visit);
    }
    if let Some(line) = slot.map(|slot| &mut method.lines[slot]) {
        line.seen |= seen;
        doubt(&mut line.branches);
        if context.options.per_test {
            method.lines_by_trace.push((trace, line.number));
        }
    }
}

pub(super) fn doubt(branches: &mut Counts) {
    branches[Reach::Unknown] += std::mem::take(&mut branches[Reach::Missed]);
}

struct Places<'s> {
    by_signature: FxHashMap<(&'s str, &'s str), usize>,
    by_line: FxHashMap<u32, Vec<Place>>,
}

impl<'s> Places<'s> {
    fn new(subject: &'s Subject<'_>, methods: &[Option<Method>]) -> Self {
        let mut by_line = FxHashMap::<_, Vec<_>>::default();
        for (at, method) in methods.iter().enumerate() {
            for (slot, line) in method.iter().flat_map(|method| &method.lines).enumerate() {
                by_line.entry(line.number).or_default().push((at, Some(slot)));
            }
        }
        Self { by_signature: (0..methods.len()).map(|at| (subject.signature(at), at)).collect(), by_line }
    }

    fn of_line(&self, line: u16) -> &[Place] {
        self.by_line.get(&line.into()).map_or(&[], Vec::as_slice)
    }

    fn of_mark(&self, subject: &Subject<'_>, mark: &Mark) -> Vec<Place> {
        let on_line = mark.line.map_or(&[][..], |line| self.of_line(line));
        if let Some(&at) = self.by_signature.get(&(&*mark.name, &*mark.descriptor)) {
            return vec![on_line.iter().copied().find(|place| place.0 == at).unwrap_or((at, None))];
        }
        // The method is the weaver's. Where several of ours share the line, its name tells which: `add_aroundBody0`.
        let name = |place: &Place| subject.signature(place.0).0.trim_matches(['<', '>']);
        let named = on_line.iter().filter(|place| mark.name.contains(name(place)));
        match named.map(|place| name(place).len()).max() {
            Some(longest) => {
                on_line.iter().copied().filter(|it| name(it).len() == longest && mark.name.contains(name(it))).collect()
            }
            None => on_line.to_vec(),
        }
    }
}
