//! Whom the work outside any test class was for. JUnit builds suites and parameters there, for all classes at once.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{JudgedRun, Reasons};
use crate::code::Facts;
use crate::program::{MethodId, top_level};
use crate::runs::IndexedRun;
use crate::state::{BuildKind, State};
use crate::test_classes::is_in_test_class;

/// The methods of one piece of work, each list ascending. Static initialisers are in neither.
pub struct Portions<'a> {
    /// What the code of each top-level test class led to.
    pub of_classes: BTreeMap<&'a str, Vec<MethodId>>,
    /// What may be for any test.
    pub common: Vec<MethodId>,
}

impl<'a> Portions<'a> {
    pub fn new(facts: &Facts<'a>, run: &IndexedRun<'_>, state: &State<'_>, position: usize) -> Self {
        let program = facts.program;
        let methods = &run.work[position].methods;
        if methods.is_empty() {
            return Self { of_classes: BTreeMap::new(), common: Vec::new() };
        }
        let mut explained: FxHashSet<_> = state.in_initialisers(position).into_iter().collect();
        let initialisers = state
            .builds
            .iter()
            .filter(|build| build.work == position && matches!(build.kind, BuildKind::Initialiser(_)));
        explained.extend(initialisers.flat_map(|build| &build.methods));

        let mut roots = BTreeMap::<_, Vec<_>>::new();
        for of_class in methods.chunk_by(|left, right| program.class_of(*left) == program.class_of(*right)) {
            let class = program.class_of(of_class[0]);
            if is_in_test_class(program, class) {
                let own = of_class.iter().filter(|method| program[**method].name() != "<clinit>");
                roots.entry(top_level(program[class].name())).or_default().extend(own);
            }
        }
        let calls = state.calls(position);
        let of_classes: BTreeMap<_, _> = roots.into_iter().map(|(class, roots)| (class, calls.tree(roots))).collect();
        explained.extend(of_classes.values().flatten());
        let common = calls.tree(methods.iter().copied().filter(|method| !explained.contains(method)));
        Self { of_classes, common }
    }
}

pub fn offer(judged: &JudgedRun<'_>, reasons: &mut Reasons) {
    let all = 0..judged.run.units.len();
    for (position, verdict) in judged.verdicts.iter().enumerate() {
        let Some(portions) = judged.portions.get(&position) else { continue };
        let reason_in = |methods: &[MethodId]| {
            let mut hits = verdict.hits.iter().chain(&verdict.stale_hits);
            hits.find(|hit| methods.binary_search(&hit.method).is_ok()).map(|hit| &*hit.mark.reason)
        };
        for (class, methods) in &portions.of_classes {
            if let Some(reason) = reason_in(methods) {
                reasons.offer(judged.units_with(class), Some(reason));
            }
        }
        reasons.offer(all.clone(), reason_in(&portions.common));
        reasons.offer(all.clone(), verdict.looked_at.as_deref());
        // With no code of the project there, a program or socket is the framework's own.
        let has_code = !portions.common.is_empty() || !portions.of_classes.is_empty();
        reasons.offer(all.clone(), verdict.input.as_deref().filter(|reason| has_code || !reason.cannot_be_judged()));
    }
}
