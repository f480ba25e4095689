//! Evidence that names only a line or an entry: from classes that another tool changed, from methods too large for
//! their probes, and from copies of inline functions that are recorded by line. It says nothing of branches.

use firsthand_classfile::MethodSignature;
use firsthand_rundata::{Detail, Mark, RecordedClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::{Context, ParsedClass};
use crate::catalog::Record;
use crate::counts::Seen;
use crate::hits::probes_in;
use crate::{Method, TraceLine, Visit, Warning};

/// A line or the entry of a method.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    /// The position in the plan.
    method: usize,
    /// The position in [`Method::lines`]; `None` for the entry.
    line: Option<usize>,
}

impl Place {
    fn entry(method: usize) -> Self {
        Self { method, line: None }
    }
}

pub(super) fn apply(
    parsed: &ParsedClass<'_>,
    context: &Context<'_>,
    methods: &mut [Option<Method>],
) -> Option<Warning> {
    let id = parsed.entry.header.id;
    let records: Vec<_> = parsed.entry.records.iter().filter(|record| is_recorded_by_marks(record.class, id)).collect();
    let inlined_hits = context.hits.inlined.get(parsed.class.name()).map_or(&[][..], Vec::as_slice);
    if records.is_empty() && inlined_hits.is_empty() {
        return None;
    }
    let places = Places::new(parsed, methods);
    for record in records {
        let places_of_marks: Vec<_> = record.class.marks.iter().map(|mark| places.of_mark(parsed, mark)).collect();
        let entered = credit_marks(parsed, context, record, &places_of_marks, methods);
        doubt_unmarked(parsed, record.class, &places_of_marks, &entered, methods);
    }
    let mut has_inlined_line = false;
    for hit in inlined_hits {
        for place in places.of_line(hit.line) {
            credit(methods, *place, hit.trace, hit.seen, context);
            has_inlined_line = true;
        }
    }
    has_inlined_line.then(|| Warning::InlinedByLine { class: parsed.name() })
}

fn is_recorded_by_marks(recorded: &RecordedClass, class_id: u64) -> bool {
    match recorded.id {
        _ if recorded.refused.is_some() => false,
        Some(id) => id == class_id && !(recorded.coarse.is_empty() && recorded.marks.is_empty()),
        None => true,
    }
}

/// Credits the marks that were hit, and returns their methods.
fn credit_marks(
    parsed: &ParsedClass<'_>,
    context: &Context<'_>,
    record: &Record<'_>,
    places_of_marks: &[Vec<Place>],
    methods: &mut [Option<Method>],
) -> FxHashSet<usize> {
    let callers = parsed.callers(context.traces);
    let mut entered = FxHashSet::default();
    for hit in &context.hits.of_class[record.recording][record.position] {
        let trace = &context.traces.all[hit.trace as usize];
        let probes = probes_in(record.class, &trace.probes[hit.start as usize..]);
        for mark in probes.filter_map(|probe| probe.checked_sub(record.class.planned_probes as usize)) {
            for &place in &places_of_marks[mark] {
                let direct = callers[place.method].binary_search(&hit.trace).is_ok();
                credit(methods, place, hit.trace, trace.seen_when(direct), context);
                entered.insert(place.method);
            }
        }
    }
    entered
}

/// In the methods that lack their planned probes, what has no mark may have run without a trace.
fn doubt_unmarked(
    parsed: &ParsedClass<'_>,
    recorded: &RecordedClass,
    places_of_marks: &[Vec<Place>],
    entered: &FxHashSet<usize>,
    methods: &mut [Option<Method>],
) {
    let marked: FxHashSet<Place> =
        places_of_marks.iter().flatten().flat_map(|&place| [place, Place::entry(place.method)]).collect();
    let details: FxHashMap<_, _> = recorded.coarse.iter().map(|coarse| (coarse.signature(), coarse.detail)).collect();
    for (at, method) in methods.iter_mut().enumerate() {
        let Some(method) = method else { continue };
        let signature = parsed.signature(at);
        let detail = details.get(&signature).copied();
        let has_marks = recorded.marks.iter().any(|mark| mark.signature() == signature);
        if recorded.id.is_some() && detail.is_none() && !has_marks {
            continue;
        }
        method.coarse = detail.or(method.coarse);
        let is_entry_marked = marked.contains(&Place::entry(at));
        // A weaver may have moved the body elsewhere, but callers still come through the entry.
        if is_entry_marked && detail == Some(Detail::Entry) && !entered.contains(&at) {
            continue;
        }
        if !is_entry_marked {
            method.seen |= Seen::DOUBTFUL;
        }
        if !is_entry_marked || entered.contains(&at) {
            method.unlined_branches.make_missed_unknown();
        }
        for (slot, line) in method.lines.iter_mut().enumerate() {
            if !marked.contains(&Place { method: at, line: Some(slot) }) {
                line.seen |= Seen::DOUBTFUL;
                line.branches.make_missed_unknown();
            }
        }
    }
}

fn credit(methods: &mut [Option<Method>], place: Place, trace: u32, seen: Seen, context: &Context<'_>) {
    let Some(method) = &mut methods[place.method] else { return };
    method.seen |= seen;
    method.fine_counts = None;
    let visit = Visit::new(trace, seen.contains(Seen::DIRECT));
    if method.visits.last() != Some(&visit) {
        method.visits.push(visit);
    }
    if let Some(slot) = place.line {
        let line = &mut method.lines[slot];
        line.seen |= seen;
        line.branches.make_missed_unknown();
        if context.options.per_test {
            method.lines_by_trace.push(TraceLine { trace, line: line.number });
        }
    }
}

struct Places<'s> {
    by_signature: FxHashMap<MethodSignature<'s>, usize>,
    by_line: FxHashMap<u32, Vec<Place>>,
}

impl<'s> Places<'s> {
    fn new(parsed: &'s ParsedClass<'_>, methods: &[Option<Method>]) -> Self {
        let mut by_line = FxHashMap::<_, Vec<_>>::default();
        for (at, method) in methods.iter().enumerate() {
            let Some(method) = method else { continue };
            for (slot, line) in method.lines.iter().enumerate() {
                by_line.entry(line.number).or_default().push(Place { method: at, line: Some(slot) });
            }
        }
        Self { by_signature: (0..methods.len()).map(|at| (parsed.signature(at), at)).collect(), by_line }
    }

    fn of_line(&self, line: u16) -> &[Place] {
        self.by_line.get(&line.into()).map_or(&[], Vec::as_slice)
    }

    fn of_mark(&self, parsed: &ParsedClass<'_>, mark: &Mark) -> Vec<Place> {
        let mut on_line = mark.line.map_or(Vec::new(), |line| self.of_line(line).to_vec());
        if let Some(&method) = self.by_signature.get(&mark.signature()) {
            return vec![on_line.into_iter().find(|place| place.method == method).unwrap_or(Place::entry(method))];
        }
        // The method is the weaver's. Where several of ours share the line, its name tells which: `add_aroundBody0`.
        let matching_length = |place: &Place| {
            let name = parsed.signature(place.method).name.trim_matches(['<', '>']);
            mark.name.contains(name).then_some(name.len())
        };
        let longest = on_line.iter().filter_map(matching_length).max();
        on_line.retain(|place| matching_length(place) == longest);
        on_line
    }
}
