//! What each piece of work met of the change by itself.

use std::sync::Arc;

use firsthand_rundata::Dependency;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Change, inputs};
use crate::impact::{Effect, Mark};
use crate::program::MethodId;
use crate::runs::{IndexedRun, Owner, Used, Work};
use crate::translation::{Translated, Translation};
use crate::{Cause, Reason};

#[derive(Debug, Default)]
pub struct Verdict {
    /// The methods in which it met the change.
    pub hits: Vec<Hit>,
    /// Those in which it read state that the change has touched.
    pub stale_hits: Vec<Hit>,
    /// For a class that it loaded, reflected on or looked for.
    pub looked_at: Option<Arc<Reason>>,
    /// For a changed input, a program or a socket.
    pub input: Option<Arc<Reason>>,
    pub translated: Translated,
}

#[derive(Debug, Clone)]
pub struct Hit {
    pub method: MethodId,
    pub mark: Mark,
}

impl Verdict {
    pub fn direct_reason(&self) -> Option<&Arc<Reason>> {
        let in_code = self.hits.iter().find(|hit| hit.mark.effect == Effect::Code).or(self.hits.first());
        in_code.map(|hit| &hit.mark.reason).or(self.input.as_ref()).or(self.looked_at.as_ref())
    }
}

pub fn judge(change: &Change<'_>, run: &IndexedRun<'_>, translation: &Translation<'_>) -> Vec<Verdict> {
    let impact = change.impact;
    let marked =
        run.entered.par_iter().filter_map(|method| Some((*method, impact.marks.of_method(change.facts, *method)?)));
    let marked: FxHashMap<_, _> = marked.collect();
    let judge_work = |work: &Work<'_>| {
        let translated = translation.translate(work.probes);
        let mut hits = Vec::new();
        for &method in &work.methods {
            let edited = impact.edited.get(&method).filter(|_| !translated.spared.contains(&method));
            hits.extend(edited.or(marked.get(&method).copied()).map(|mark| Hit { method, mark: mark.clone() }));
        }
        // What it ran itself says more than what calls that.
        hits.sort_by_key(|hit| !impact.edited.contains_key(&hit.method));
        Verdict {
            hits,
            looked_at: looked_at(change, run, work),
            input: input(change, run, work),
            translated,
            ..Verdict::default()
        }
    };
    run.work.par_iter().map(judge_work).collect()
}

fn looked_at(change: &Change<'_>, run: &IndexedRun<'_>, work: &Work<'_>) -> Option<Arc<Reason>> {
    let impact = change.impact;
    let mark =
        run.used_by(work).zip(run.dependencies_of(work)).find_map(|(used, dependency)| match (used, dependency) {
            (Used::Other, Dependency::Class(name)) => impact.appeared.get(name.as_str()),
            // Finding the tests loads them all, and all that their members name.
            _ if work.owner == Owner::Outside => None,
            (Used::Reflected(class), _) if matches!(work.owner, Owner::Unit(_)) => {
                impact.marks.of_class(class).or(impact.with_other_private_methods.get(&class))
            }
            (Used::Class(class) | Used::Reflected(class), _) => impact.marks.of_class(class),
            _ => None,
        });
    mark.map(|mark| Arc::clone(&mark.reason))
}

fn input(change: &Change<'_>, run: &IndexedRun<'_>, work: &Work<'_>) -> Option<Arc<Reason>> {
    let reason = run.dependencies_of(work).find_map(|dependency| match dependency {
        Dependency::Input(input) if inputs::has_changed_for(change, work.owner, input) => {
            Some(Reason::Changed(Cause::Input(input.clone())))
        }
        Dependency::Program(name) => Some(Reason::StartsProgram(name.clone())),
        Dependency::Socket(address) => Some(Reason::UsesSocket(address.clone())),
        // Each test that may have called it has the same.
        Dependency::Native(class) if work.owner != Owner::Outside => Some(Reason::NativeCode(class.clone())),
        _ => None,
    });
    reason.map(Arc::new)
}
