//! Merges JaCoCo's data, which says what ran but not who called it.

use firsthand_coverage::Counter;
use firsthand_jacoco as jacoco;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::{Context, ParsedClass};
use super::evidence::Evidence;
use super::xml_index::XmlClass;
use crate::counts::Seen;
use crate::{Counts, Method, Reach, Warning};

pub(super) fn merge_exec(parsed: &ParsedClass<'_>, context: &Context<'_>, evidence: &mut Evidence) {
    match context.exec.probes_for(parsed.entry.header.id, parsed.class.name(), parsed.plan) {
        Ok(None) => {}
        Ok(Some(probes)) => {
            for probe in (0..parsed.plan.jacoco_probes).filter(|probe| probes.fired(*probe)) {
                evidence.probes[probe] |= Seen::IMPORTED;
            }
        }
        Err(cause) => {
            evidence.warnings.push(Warning::NotMerged { class: parsed.name(), cause: cause.to_string() });
            if has_only_jacoco_data(context) {
                evidence.doubt |= Seen::DOUBTFUL;
            }
        }
    }
}

/// Unlike an `.exec` file, a report also lists what never ran. So it says nothing of a method that it lacks.
pub(super) fn doubt_unlisted(
    parsed: &ParsedClass<'_>,
    context: &Context<'_>,
    methods: &mut [Method],
) -> Option<Warning> {
    if context.xml.is_empty() || !has_only_jacoco_data(context) || !context.exec.is_empty() {
        return None;
    }
    let listed = context.xml.get(parsed.class.name()).iter().flat_map(|xml| &xml.class.methods);
    let listed: FxHashSet<_> = listed.map(jacoco::Method::signature).collect();
    let mut lacks_some = false;
    for method in methods {
        if !listed.contains(&method.signature()) {
            make_unknown(method);
            lacks_some = true;
        }
    }
    lacks_some.then(|| Warning::NotInXml { class: parsed.name() })
}

pub(super) fn merge_xml(parsed: &ParsedClass<'_>, context: &Context<'_>, methods: &mut [Method]) -> Option<Warning> {
    let mut has_misfits = false;
    for xml in context.xml.get(parsed.class.name()) {
        let ran = xml.class.methods.iter().filter(|method| has_run(method));
        let ran: FxHashMap<_, _> = ran.map(|method| (method.signature(), method)).collect();
        for method in &mut *methods {
            let Some(theirs) = ran.get(&method.signature()).copied() else { continue };
            if is_same_code(parsed, method, theirs, xml) {
                merge_method(method, theirs, xml);
                continue;
            }
            has_misfits = true;
            if has_only_jacoco_data(context) {
                make_unknown(method);
            }
        }
    }
    has_misfits.then(|| Warning::NotMerged {
        class: parsed.name(),
        cause: "the XML report has other lines for some of its methods; generate the report again".to_owned(),
    })
}

/// Data that does not fit is only ignored if there are recordings to go by. Without any, nothing is known.
fn has_only_jacoco_data(context: &Context<'_>) -> bool {
    context.traces.recordings.is_empty()
}

fn has_run(method: &jacoco::Method) -> bool {
    method.counters.instructions.any_covered() || method.counters.methods.any_covered()
}

fn make_unknown(method: &mut Method) {
    method.seen |= Seen::DOUBTFUL;
    method.unlined_branches.make_missed_unknown();
    for line in &mut method.lines {
        line.seen |= Seen::DOUBTFUL;
        line.branches.make_missed_unknown();
    }
}

/// A report has no class ids, so a method must start on the same line and have all the lines that we count.
fn is_same_code(parsed: &ParsedClass<'_>, ours: &Method, theirs: &jacoco::Method, xml: &XmlClass<'_>) -> bool {
    // JaCoCo may count an earlier line of the method, which we take for the compiler's.
    let starts_alike = |their_first: u32| {
        ours.first_line().is_some_and(|our_first| {
            their_first == our_first || (their_first < our_first && parsed.has_line(ours, their_first))
        })
    };
    theirs.first_line.is_none_or(starts_alike) && ours.lines.iter().all(|line| xml.line(line.number).is_some())
}

fn merge_method(ours: &mut Method, theirs: &jacoco::Method, xml: &XmlClass<'_>) {
    ours.seen |= Seen::IMPORTED;
    if let Some(fine) = &mut ours.fine_counts {
        raise_covered(&mut fine.instructions, theirs.counters.instructions);
        raise_covered(&mut fine.complexity, theirs.counters.complexity);
    }
    for our_line in &mut ours.lines {
        let Some(their_line) = xml.line(our_line.number).filter(|line| line.is_covered()) else { continue };
        our_line.seen |= Seen::IMPORTED;
        if their_line.branches.total >= our_line.branches.total() {
            let their_missed = their_line.branches.missed().min(theirs.counters.branches.missed());
            merge_branches(&mut our_line.branches, their_missed);
        }
    }
}

fn raise_covered(ours: &mut Counter, theirs: Counter) {
    ours.covered = ours.covered.max(theirs.covered.min(ours.total));
}

/// Which branches JaCoCo missed is not known, so they are taken to be the ones that we missed too.
fn merge_branches(ours: &mut Counts, their_missed: u32) {
    let open = ours[Reach::Missed] + ours[Reach::Unknown];
    let mut gained = open.saturating_sub(their_missed);
    for reach in [Reach::Unknown, Reach::Missed] {
        let moved = gained.min(ours[reach]);
        ours[reach] -= moved;
        ours[Reach::Unattributed] += moved;
        gained -= moved;
    }
}
