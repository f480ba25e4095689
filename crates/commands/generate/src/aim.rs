//! What a run aims at: whole classes, or the report's findings and the mutants that survive.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{Analysis, MethodId, Reach};
use firsthand_mutants::{Mutation, Results, Verdict};

/// One class with the classes inside it.
#[derive(Debug, Clone)]
pub struct Target {
    /// The binary name of the outermost.
    pub class: String,
    /// The methods whose lines, branches and mutants count.
    pub(crate) methods: BTreeSet<MethodId>,
    /// The methods that a test should call itself.
    pub(crate) calls: BTreeSet<MethodId>,
    /// The methods that the report lists.
    pub findings: Vec<MethodId>,
    pub(crate) is_whole: bool,
}

impl Target {
    fn new(class: &str, is_whole: bool) -> Self {
        Self {
            class: class.to_owned(),
            methods: BTreeSet::new(),
            calls: BTreeSet::new(),
            findings: Vec::new(),
            is_whole,
        }
    }

    /// `is_named` is by position in the analysis.
    pub fn classes(analysis: &Analysis<'_>, is_named: &[bool]) -> Vec<Self> {
        let names =
            BTreeSet::from_iter((0..is_named.len()).filter(|at| is_named[*at]).map(|at| &*analysis.classes[at].name));
        let mut targets = BTreeMap::new();
        for id in analysis.methods().filter(|id| is_named[id.class] && !analysis[*id].is_silenced()) {
            let (name, method) = (&analysis.classes[id.class].name, &analysis[id]);
            let outermost =
                name.match_indices('$').map(|it| &name[..it.0]).find(|it| names.contains(it)).unwrap_or(name);
            let target = targets.entry(outermost).or_insert_with(|| Self::new(outermost, true));
            target.methods.insert(id);
            target.calls.extend((method.is_api() && !method.called_directly()).then_some(id));
        }
        for id in analysis.each_finding().map(|it| it.methods[0]) {
            targets.values_mut().filter(|it| it.methods.contains(&id)).for_each(|it| it.findings.push(id));
        }
        targets.into_values().collect()
    }

    /// One class by its binary name; none if it has no code.
    pub fn named(analysis: &Analysis<'_>, class: &str) -> Vec<Self> {
        let own = Self::new(class, true);
        Self::classes(analysis, &Vec::from_iter(analysis.classes.iter().map(|it| own.holds(&it.name))))
    }

    /// The classes with the best findings come first.
    pub fn gaps(analysis: &Analysis<'_>, mutants: Option<&Results>) -> Vec<Self> {
        let survivors =
            mutants.iter().flat_map(|it| &it.mutants).filter(|it| matches!(it.verdict, Some(Verdict::Survived { .. })));
        let findings = analysis.each_finding().map(|it| (it.methods[0], true));
        let (mut targets, mut numbers) = (Vec::<Self>::new(), BTreeMap::new());
        for (id, is_finding) in findings.chain(survivors.map(|it| (it.mutant.method, false))) {
            let outermost = analysis.classes[id.class].name.split('$').next().unwrap_or_default();
            let number = *numbers.entry(outermost).or_insert(targets.len());
            targets.extend((number == targets.len()).then(|| Self::new(outermost, false)));
            let target = &mut targets[number];
            target.methods.insert(id);
            if is_finding {
                let helpers = analysis.classes[id.class].waiting_helpers().swap_remove(id.method);
                target.methods.extend(helpers.into_iter().map(|method| MethodId { method, ..id }));
                target.calls.insert(id);
                target.findings.push(id);
            }
        }
        targets
    }

    pub fn holds(&self, class: &str) -> bool {
        class.strip_prefix(&self.class).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
    }
}

/// Whether the project's tests are known not to kill a mutant. Of one that they run, only `mutate` can tell.
pub fn is_alive(analysis: &Analysis<'_>, results: Option<&Results>, id: MethodId, mutation: &Mutation) -> bool {
    let judged =
        results.iter().flat_map(|it| &it.mutants).find(|it| it.mutant.method == id && it.mutant.mutation == *mutation);
    let is_missed =
        || firsthand_mutants::Mutant { method: id, mutation: mutation.clone() }.reach(analysis) == Reach::Missed;
    judged
        .and_then(|it| it.verdict.as_ref())
        .map_or_else(is_missed, |it| matches!(it, Verdict::Survived { .. } | Verdict::NoCoverage))
}
