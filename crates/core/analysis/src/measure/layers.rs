//! Turns what is known of a method's probes into the classes of its lines and branches.
//!
//! Each flag of [`Seen`] selects a layer of probes, whose coverage is worked out apart.

use firsthand_coverage::{Counter, Coverage, Inlined, MethodModel};
use firsthand_probes::{Executed, MethodPlan, Reading};
use rustc_hash::FxHashMap;

use super::Subject;
use super::evidence::Evidence;
use crate::counts::Seen;
use crate::inlined::CopiedLine;
use crate::{Counts, FineCounts, Line, Method, Reach};

/// Fills in the method at position `at` of the plan. A filtered one can still hold copies of inline functions.
pub(super) fn classify(
    subject: &Subject<'_>,
    at: usize,
    evidence: &mut Evidence,
    method: Option<&mut Method>,
    copies: &mut Vec<CopiedLine>,
) {
    let (plan, model) = (&subject.plan.methods[at], &subject.model.methods[at]);
    let holds_copies = subject.class.attribute("SourceDebugExtension").is_some();
    if method.is_none() && !holds_copies {
        return;
    }
    let found = std::mem::take(&mut evidence.methods[at]);
    let Evidence { probes, doubt, .. } = &*evidence;
    let states = || plan.jacoco_probes.clone().chain(plan.added_probes.clone()).map(|probe| probes[probe]);
    let entry = states().fold(Seen::empty(), Seen::union);
    let executed = |flag, reading| plan.executed(reading, |probe| probes[probe].contains(flag));

    let recorded = executed(Seen::RECORDED, Reading::Started);
    // Most methods are always reached in the same way, so that the narrower layers are empty or equal the widest.
    let narrower = |flag| {
        let differs = states().any(|seen| seen.contains(Seen::RECORDED) != seen.contains(flag));
        (entry.contains(flag) && differs).then(|| executed(flag, Reading::Started))
    };
    let (attributed, direct) = (narrower(Seen::ATTRIBUTED), narrower(Seen::DIRECT));
    let imported = entry.contains(Seen::IMPORTED).then(|| {
        let mut both = executed(Seen::IMPORTED, Reading::Jacoco);
        both.merge(&recorded);
        both
    });

    if holds_copies {
        let widest = (Seen::RECORDED, Some(&recorded));
        let attributed = entry.contains(Seen::ATTRIBUTED).then(|| attributed.as_ref().unwrap_or(&recorded));
        for (flag, executed) in [widest, (Seen::ATTRIBUTED, attributed), (Seen::IMPORTED, imported.as_ref())] {
            copies.extend(executed.into_iter().flat_map(|executed| copied_lines(model, executed, flag, None)));
        }
    }
    let by_trace = lines_by_trace(plan, model, &found.hits, holds_copies.then_some(copies));
    let Some(method) = method else { return };

    let widest = model.coverage(&recorded);
    let own = [attributed, direct, imported].map(|executed| executed.map(|executed| model.coverage(&executed)));
    let layer = |flag, at: usize| entry.contains(flag).then(|| own[at].as_ref().unwrap_or(&widest));
    let layers = [
        (Seen::DIRECT, layer(Seen::DIRECT, 1), Some(Reach::Direct)),
        (Seen::ATTRIBUTED, layer(Seen::ATTRIBUTED, 0), None),
        (Seen::RECORDED, Some(&widest), Some(Reach::in_passing(method.accessible))),
        (Seen::IMPORTED, layer(Seen::IMPORTED, 2), Some(Reach::Unattributed)),
    ];
    // Each layer contains those before it, so its own branches are the difference.
    let branches = |of: &dyn Fn(&Coverage) -> Counter| {
        let mut counts = Counts::default();
        for (coverage, reach) in layers.iter().filter_map(|(_, coverage, reach)| coverage.zip(*reach)) {
            counts[reach] = of(coverage).covered.saturating_sub(counts.total());
        }
        counts[doubt.reach(false)] = of(&widest).total - counts.total();
        counts
    };
    let all_data = layer(Seen::IMPORTED, 2).unwrap_or(&widest);
    let lines = widest.lines.iter().enumerate().map(|(slot, line)| {
        let covered = layers.iter().filter(|(_, layer, _)| layer.is_some_and(|layer| layer.lines[slot].is_covered()));
        Line {
            number: line.number,
            instructions: all_data.lines[slot].instructions,
            seen: covered.fold(*doubt, |seen, (flag, ..)| seen | *flag),
            branches: if line.branches.total == 0 {
                Counts::default()
            } else {
                branches(&|it| it.lines[slot].branches)
            },
        }
    });
    method.lines = lines.collect();
    method.unlined_branches = branches(&|coverage| coverage.unlined_branches);
    let counters = all_data.counters();
    let fine = FineCounts { instructions: counters.instructions, complexity: counters.complexity };
    method.probed = fine;
    method.fine_counts = doubt.is_empty().then_some(fine);
    method.seen = entry | *doubt;
    method.visits = found.visits;
    method.lines_by_trace = by_trace;
}

fn copied_lines(model: &MethodModel, executed: &Executed, flag: Seen, trace: Option<u32>) -> Vec<CopiedLine> {
    let mut inlined = Inlined::default();
    model.record_inlined(executed, &mut inlined);
    let mut copies = Vec::new();
    for (class, lines) in inlined.classes() {
        for (&line, &ran) in &lines.0 {
            let (seen, trace) = if ran { (flag, trace) } else { (Seen::empty(), None) };
            copies.push(CopiedLine { class: class.clone(), line, seen, trace });
        }
    }
    copies
}

fn lines_by_trace(
    plan: &MethodPlan,
    model: &MethodModel,
    hits: &[(u32, usize)],
    mut copies: Option<&mut Vec<CopiedLine>>,
) -> Vec<(u32, u32)> {
    let mut known = FxHashMap::default();
    let mut pairs = Vec::new();
    for hits in hits.chunk_by(|a, b| a.0 == b.0) {
        let trace = hits[0].0;
        let probes: Vec<_> = hits.iter().map(|(_, probe)| *probe).collect();
        let (executed, coverage) = known.entry(probes).or_insert_with_key(|probes| {
            let executed = plan.executed(Reading::Started, |probe| probes.binary_search(&probe).is_ok());
            let coverage = model.coverage(&executed);
            (executed, coverage)
        });
        pairs.extend(coverage.lines.iter().filter(|line| line.is_covered()).map(|line| (trace, line.number)));
        if let Some(copies) = &mut copies {
            copies.extend(copied_lines(model, executed, Seen::RECORDED, Some(trace)));
        }
    }
    pairs
}
