//! Merges JaCoCo's data, which says what ran but not who called it.

use firsthand_jacoco::{self as jacoco, Report};
use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Evidence;
use super::{Context, Subject, marks};
use crate::counts::Seen;
use crate::{Method, Reach, Warning};

/// The classes of XML reports by internal name, each with its source file.
pub(crate) struct XmlIndex<'r>(FxHashMap<&'r str, Vec<(&'r jacoco::Class, &'r [firsthand_coverage::Line])>>);

impl<'r> XmlIndex<'r> {
    pub fn new(reports: &'r [Report]) -> Self {
        let mut index = FxHashMap::<_, Vec<_>>::default();
        for package in reports.iter().flat_map(|report| &report.packages) {
            let files: FxHashMap<_, _> =
                package.source_files.iter().map(|file| (&*file.name, &file.lines[..])).collect();
            for class in &package.classes {
                // Reports before JaCoCo 0.8.2 do not name a class's source file.
                let guess = || format!("{}.java", crate::names::outermost(&crate::binary_name(&class.name)));
                let lines = files.get(&*class.source_file.clone().unwrap_or_else(guess));
                index.entry(&*class.name).or_default().push((class, lines.copied().unwrap_or_default()));
            }
        }
        Self(index)
    }
}

pub(super) fn merge_exec(subject: &Subject<'_>, context: &Context<'_>, evidence: &mut Evidence) {
    let header = &subject.entry.header;
    match context.exec.probes_for(header.id, subject.class.name(), subject.plan) {
        Ok(None) => {}
        Ok(Some(probes)) => {
            let fired = (0..subject.plan.jacoco_probes).filter(|probe| probes.fired(*probe));
            fired.for_each(|probe| evidence.probes[probe] |= Seen::IMPORTED);
        }
        Err(cause) => {
            evidence.warnings.push(Warning::NotMerged { class: header.name.clone(), cause: cause.to_string() });
            evidence.doubt |= doubt(context);
        }
    }
}

/// Data that does not fit is only ignored if there are recordings to go by. Without any, nothing is known.
fn doubt(context: &Context<'_>) -> Seen {
    if context.traces.recordings.is_empty() { Seen::DOUBTFUL } else { Seen::empty() }
}

fn make_unknown(method: &mut Method) {
    method.seen |= Seen::DOUBTFUL;
    marks::doubt(&mut method.unlined_branches);
    for line in &mut method.lines {
        line.seen |= Seen::DOUBTFUL;
        marks::doubt(&mut line.branches);
    }
}

/// Unlike an `.exec` file, a report also lists what never ran. So it says nothing of a method that it lacks.
pub(super) fn doubt_unlisted(subject: &Subject<'_>, context: &Context<'_>, methods: &mut [Method]) -> Option<Warning> {
    if context.xml.0.is_empty() || doubt(context).is_empty() || context.exec.classes().next().is_some() {
        return None;
    }
    let listed = context.xml.0.get(subject.class.name()).into_iter().flatten().flat_map(|(class, _)| &class.methods);
    let listed: FxHashSet<_> = listed.map(|it| (&*it.name, &*it.descriptor)).collect();
    let mut lacks_some = false;
    for method in methods {
        if !listed.contains(&(method.name(), method.descriptor())) {
            make_unknown(method);
            lacks_some = true;
        }
    }
    lacks_some.then(|| Warning::NotInXml { class: subject.entry.header.name.clone() })
}

/// A report has no class ids, so a method is merged if it starts on the same line and has all the lines that we count.
pub(super) fn merge_xml(subject: &Subject<'_>, context: &Context<'_>, methods: &mut [Method]) -> Option<Warning> {
    let mut misfits = false;
    for (class, lines) in context.xml.0.get(subject.class.name())? {
        let ran = class
            .methods
            .iter()
            .filter(|it| it.counters.instructions.any_covered() || it.counters.methods.any_covered());
        let ran: FxHashMap<_, _> = ran.map(|it| ((&*it.name, &*it.descriptor), it)).collect();
        let line = |number| lines.binary_search_by_key(&number, |line| line.number).ok().map(|at| &lines[at]);
        for method in &mut *methods {
            let Some(theirs) = ran.get(&(method.name(), method.descriptor())).copied() else { continue };
            // JaCoCo may count an earlier line of the method, which we take for the compiler's.
            let starts_alike = |first: u32| {
                let is_earlier = method.first_line().is_some_and(|ours| first < ours);
                Some(first) == method.first_line() || (is_earlier && subject.has_line(method, first))
            };
            let moved = theirs.first_line.is_some_and(|first| !starts_alike(first));
            if moved || method.lines.iter().any(|ours| line(ours.number).is_none()) {
                misfits = true;
                if !doubt(context).is_empty() {
                    make_unknown(method);
                }
                continue;
            }
            method.seen |= Seen::IMPORTED;
            if let Some(fine) = &mut method.fine_counts {
                let pairs = [
                    (&mut fine.instructions, theirs.counters.instructions),
                    (&mut fine.complexity, theirs.counters.complexity),
                ];
                for (ours, theirs) in pairs {
                    ours.covered = ours.covered.max(theirs.covered.min(ours.total));
                }
            }
            for ours in &mut method.lines {
                let Some(line) = line(ours.number).filter(|line| line.is_covered()) else { continue };
                ours.seen |= Seen::IMPORTED;
                // Which branches JaCoCo missed is not known, so they are taken to be the ones that we missed too.
                let known = line.branches.total >= ours.branches.total();
                let their_missed = line.branches.missed().min(theirs.counters.branches.missed());
                let open = ours.branches[Reach::Missed] + ours.branches[Reach::Unknown];
                let mut gained = if known { open.saturating_sub(their_missed) } else { 0 };
                for from in [Reach::Unknown, Reach::Missed] {
                    let moved = gained.min(ours.branches[from]);
                    ours.branches[from] -= moved;
                    ours.branches[Reach::Unattributed] += moved;
                    gained -= moved;
                }
            }
        }
    }
    misfits.then(|| Warning::NotMerged {
        class: subject.entry.header.name.clone(),
        cause: "the XML report has other lines for some of its methods; generate the report again".to_owned(),
    })
}
