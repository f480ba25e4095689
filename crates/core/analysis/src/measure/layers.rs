//! Turns what is known of a method's probes into the classes of its lines and branches.
//!
//! Each flag of [`Seen`] selects a layer of probes, whose coverage is worked out apart.

use firsthand_coverage::{Counter, Coverage, Inlined, MethodModel};
use firsthand_probes::{Executed, MethodPlan, Reading};
use rustc_hash::FxHashMap;

use super::context::ParsedClass;
use super::evidence::{Evidence, ProbeHit};
use crate::counts::Seen;
use crate::inlined::CopiedLine;
use crate::unrun::UnrunCode;
use crate::{Counts, FineCounts, Line, Method, TraceLine, line_probes};

/// Fills in the method at position `at` of the plan. A filtered one can still hold copies of inline functions.
pub(super) fn classify(
    parsed: &ParsedClass<'_>,
    at: usize,
    evidence: &mut Evidence,
    method: Option<&mut Method>,
    copies: &mut Vec<CopiedLine>,
) {
    let plan = &parsed.plan.methods[at];
    let model = &parsed.model.methods[at];
    let holds_copies = parsed.class.attribute("SourceDebugExtension").is_some();
    if method.is_none() && !holds_copies {
        return;
    }
    let of_method = std::mem::take(&mut evidence.methods[at]);
    let executed = Layers::executed(plan, &evidence.probes);
    if holds_copies {
        for flag in [Seen::RECORDED, Seen::ATTRIBUTED, Seen::IMPORTED] {
            if let Some(layer) = executed.get(flag) {
                copies.extend(copied_lines(model, layer, flag, None));
            }
        }
    }
    let lines_by_trace = lines_by_trace(plan, model, &of_method.hits, holds_copies.then_some(copies));
    let Some(method) = method else { return };
    executed.coverage(model).fill_in(method, evidence.doubt);
    let instructions = method.probed.instructions;
    if instructions.any_covered() && (instructions.missed() > 0 || method.probed.complexity.missed() > 0) {
        let is_kotlin = parsed.entry.header.is_kotlin;
        let unrun = UnrunCode::of(parsed.class, is_kotlin, plan, model, executed.widest());
        let has_copies = of_method.has_copies || method.body.is_inline;
        method.unrun = Some(Box::new(UnrunCode { has_copies, ..unrun }));
    }
    if of_method.visits.len() > 1 && method.lines.len() > 1 {
        method.line_probes = line_probes::of(plan);
    }
    method.visits = of_method.visits;
    method.lines_by_trace = lines_by_trace;
}

/// What ran of one method, by each flag of [`Seen`]. Each layer contains the one before it.
///
/// Most methods are always reached in the same way. So `direct` and `attributed` are `None` where they equal `recorded`.
struct Layers<T> {
    /// The flags of all the method's probes. The layer of any other flag is empty.
    seen: Seen,
    direct: Option<T>,
    attributed: Option<T>,
    recorded: T,
    imported: Option<T>,
}

impl<T> Layers<T> {
    fn widest(&self) -> &T {
        self.imported.as_ref().unwrap_or(&self.recorded)
    }

    /// `None` for a layer in which nothing ran, except that there always is a recorded one.
    fn get(&self, flag: Seen) -> Option<&T> {
        let own = match flag {
            Seen::DIRECT => &self.direct,
            Seen::ATTRIBUTED => &self.attributed,
            Seen::IMPORTED => &self.imported,
            _ => return Some(&self.recorded),
        };
        self.seen.contains(flag).then(|| own.as_ref().unwrap_or(&self.recorded))
    }
}

impl Layers<Executed> {
    /// `probes` are those of the whole class.
    fn executed(plan: &MethodPlan, probes: &[Seen]) -> Self {
        let own_probes = || plan.jacoco_probes.clone().chain(plan.added_probes.clone()).map(|probe| probes[probe]);
        let seen = own_probes().fold(Seen::empty(), Seen::union);
        let executed = |flag, reading| plan.executed(reading, |probe| probes[probe].contains(flag));
        let narrower = |flag| {
            let differs = own_probes().any(|probe| probe.contains(Seen::RECORDED) != probe.contains(flag));
            (seen.contains(flag) && differs).then(|| executed(flag, Reading::Started))
        };
        let recorded = executed(Seen::RECORDED, Reading::Started);
        let imported = seen.contains(Seen::IMPORTED).then(|| {
            let mut both = executed(Seen::IMPORTED, Reading::Jacoco);
            both.merge(&recorded);
            both
        });
        Self { seen, direct: narrower(Seen::DIRECT), attributed: narrower(Seen::ATTRIBUTED), recorded, imported }
    }

    fn coverage(&self, model: &MethodModel) -> Layers<Coverage> {
        let coverage = |executed: &Executed| model.coverage(executed);
        Layers {
            seen: self.seen,
            direct: self.direct.as_ref().map(coverage),
            attributed: self.attributed.as_ref().map(coverage),
            recorded: coverage(&self.recorded),
            imported: self.imported.as_ref().map(coverage),
        }
    }
}

impl Layers<Coverage> {
    fn fill_in(&self, method: &mut Method, doubt: Seen) {
        let accessible = method.accessible;
        method.lines = (0..self.recorded.lines.len()).map(|slot| self.line(slot, accessible, doubt)).collect();
        method.unlined_branches = self.branches(accessible, doubt, |coverage| coverage.unlined_branches);
        let counters = self.widest().counters();
        method.probed = FineCounts { instructions: counters.instructions, complexity: counters.complexity };
        method.fine_counts = doubt.is_empty().then_some(method.probed);
        method.seen = self.seen | doubt;
    }

    fn line(&self, slot: usize, accessible: bool, doubt: Seen) -> Line {
        let mut seen = doubt;
        for flag in [Seen::DIRECT, Seen::ATTRIBUTED, Seen::RECORDED, Seen::IMPORTED] {
            if self.get(flag).is_some_and(|layer| layer.lines[slot].is_covered()) {
                seen |= flag;
            }
        }
        let line = self.widest().lines[slot];
        let branches = match line.branches.total {
            0 => Counts::default(),
            _ => self.branches(accessible, doubt, |coverage| coverage.lines[slot].branches),
        };
        Line { number: line.number, instructions: line.instructions, seen, branches }
    }

    /// A layer's own branches are those that the layers before it lack.
    fn branches(&self, accessible: bool, doubt: Seen, counter_of: impl Fn(&Coverage) -> Counter) -> Counts {
        let mut counts = Counts::default();
        for flag in [Seen::DIRECT, Seen::RECORDED, Seen::IMPORTED] {
            if let Some(layer) = self.get(flag) {
                counts[flag.reach(accessible)] = counter_of(layer).covered.saturating_sub(counts.total());
            }
        }
        counts[doubt.reach(accessible)] = counter_of(&self.recorded).total - counts.total();
        counts
    }
}

fn copied_lines(model: &MethodModel, executed: &Executed, flag: Seen, trace: Option<u32>) -> Vec<CopiedLine> {
    let mut inlined = Inlined::default();
    model.record_inlined(executed, &mut inlined);
    let mut copies = Vec::new();
    for (class, lines) in inlined.classes() {
        for (&line, &ran) in lines {
            let seen = if ran { flag } else { Seen::empty() };
            copies.push(CopiedLine { class: class.clone(), line, seen, trace: trace.filter(|_| ran) });
        }
    }
    copies
}

fn lines_by_trace(
    plan: &MethodPlan,
    model: &MethodModel,
    hits: &[ProbeHit],
    mut copies: Option<&mut Vec<CopiedLine>>,
) -> Vec<TraceLine> {
    let mut by_probes = FxHashMap::default();
    let mut lines = Vec::new();
    for of_trace in hits.chunk_by(|a, b| a.trace == b.trace) {
        let trace = of_trace[0].trace;
        let probes: Vec<_> = of_trace.iter().map(|hit| hit.probe).collect();
        let (executed, coverage) = by_probes.entry(probes).or_insert_with_key(|probes| {
            let executed = plan.executed(Reading::Started, |probe| probes.binary_search(&probe).is_ok());
            let coverage = model.coverage(&executed);
            (executed, coverage)
        });
        let covered = coverage.lines.iter().filter(|line| line.is_covered());
        lines.extend(covered.map(|line| TraceLine { trace, line: line.number }));
        if let Some(copies) = &mut copies {
            copies.extend(copied_lines(model, executed, Seen::RECORDED, Some(trace)));
        }
    }
    lines
}
