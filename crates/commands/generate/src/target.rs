//! What a run aims at: whole classes, or the report's findings and the mutants that survive.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{Analysis, MethodId, Reach};
use firsthand_classfile::ClassName;
use firsthand_mutants::{Mutant, Results, Verdict};

/// One class with the classes nested in it.
#[derive(Debug, Clone)]
pub struct Target {
    /// The outermost.
    pub class: ClassName,
    /// The methods whose lines, branches and mutants count.
    pub(crate) methods: BTreeSet<MethodId>,
    /// The methods that a test should call itself.
    pub(crate) direct_calls: BTreeSet<MethodId>,
    /// The methods that the report lists.
    pub(crate) findings: Vec<MethodId>,
    pub(crate) is_whole: bool,
}

impl Target {
    /// Whole classes. `is_named` is by position in the analysis.
    pub(crate) fn classes(analysis: &Analysis<'_>, is_named: &[bool]) -> Vec<Self> {
        let named_positions = (0..is_named.len()).filter(|position| is_named[*position]);
        let names: BTreeSet<&str> = named_positions.map(|position| analysis.classes[position].name.as_str()).collect();
        let mut targets = BTreeMap::new();
        for id in analysis.methods() {
            let method = &analysis[id];
            if !is_named[id.class] || method.is_silenced() {
                continue;
            }
            let outermost = outermost_among(&analysis.classes[id.class].name, &names);
            let target = targets.entry(outermost).or_insert_with(|| Self::new(outermost, true));
            target.methods.insert(id);
            if method.is_api() && !method.called_directly() {
                target.direct_calls.insert(id);
            }
        }
        for target in targets.values_mut() {
            target.findings = finding_methods(analysis).filter(|id| target.methods.contains(id)).collect();
        }
        targets.into_values().collect()
    }

    /// One class by its binary name; none if it has no code.
    pub fn named(analysis: &Analysis<'_>, name: &str) -> Vec<Self> {
        let is_named: Vec<bool> = analysis.classes.iter().map(|class| is_within(&class.name, name)).collect();
        Self::classes(analysis, &is_named)
    }

    /// The methods with findings or surviving mutants. The classes with the best findings come first.
    pub(crate) fn gaps(analysis: &Analysis<'_>, verdicts: Option<&Results>) -> Vec<Self> {
        let mut targets = Vec::new();
        for id in finding_methods(analysis) {
            let helpers = analysis.classes[id.class].unrun_helpers().swap_remove(id.method);
            let target = target_for(id, analysis, &mut targets);
            target.methods.insert(id);
            target.methods.extend(helpers.into_iter().map(|method| MethodId { method, ..id }));
            target.direct_calls.insert(id);
            target.findings.push(id);
        }
        for judged in verdicts.iter().flat_map(|verdicts| &verdicts.mutants) {
            if matches!(judged.verdict, Some(Verdict::Survived { .. })) {
                let id = judged.mutant.method;
                target_for(id, analysis, &mut targets).methods.insert(id);
            }
        }
        targets
    }

    pub(crate) fn holds(&self, class: &str) -> bool {
        is_within(class, &self.class)
    }

    fn new(class: &str, is_whole: bool) -> Self {
        Self {
            class: class.into(),
            methods: BTreeSet::new(),
            direct_calls: BTreeSet::new(),
            findings: Vec::new(),
            is_whole,
        }
    }
}

/// Those that a test should call itself.
fn finding_methods(analysis: &Analysis<'_>) -> impl Iterator<Item = MethodId> {
    let findings = analysis.each_finding().filter(|finding| finding.kind.asks_for_a_call());
    let methods = findings.map(|finding| finding.methods[0]);
    methods.filter(|id| analysis[*id].excuse.is_none() && analysis[*id].name() != "<clinit>")
}

/// That of the method's top-level class, which is added if it is new.
fn target_for<'t>(method: MethodId, analysis: &Analysis<'_>, targets: &'t mut Vec<Target>) -> &'t mut Target {
    let top_level = analysis.classes[method.class].name.split('$').next().unwrap_or_default();
    let position = targets.iter().position(|target| target.class == top_level).unwrap_or(targets.len());
    if position == targets.len() {
        targets.push(Target::new(top_level, false));
    }
    &mut targets[position]
}

/// The outermost of these classes that holds this one, or else itself.
fn outermost_among<'c>(class: &'c str, candidates: &BTreeSet<&str>) -> &'c str {
    let mut enclosing = class.match_indices('$').map(|(end, _)| &class[..end]);
    enclosing.find(|outer| candidates.contains(outer)).unwrap_or(class)
}

/// Whether a class is `outer`, or is nested in it.
fn is_within(class: &str, outer: &str) -> bool {
    class.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
}

/// Whether the project's tests are known not to kill a mutant. Of one that they run, only `mutate` can tell.
pub fn is_alive(mutant: &Mutant, analysis: &Analysis<'_>, verdicts: Option<&Results>) -> bool {
    let mut all_judged = verdicts.iter().flat_map(|verdicts| &verdicts.mutants);
    let judged =
        all_judged.find(|judged| judged.mutant.method == mutant.method && judged.mutant.mutation == mutant.mutation);
    match judged.and_then(|judged| judged.verdict.as_ref()) {
        Some(verdict) => matches!(verdict, Verdict::Survived { .. } | Verdict::NoCoverage),
        None => mutant.reach(analysis) == Reach::Missed,
    }
}
