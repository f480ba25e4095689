//! How much a test of one method is worth: the cost of its gaps, weighed by the method's place in the project.

use firsthand_classfile::access;
use rustc_hash::FxHashSet;

use super::boilerplate::is_forced_override;
use super::minor::is_main;
use super::usage::{Usage, is_internal};
use crate::hierarchy::Hierarchy;
use crate::{Analysis, Class, Effects, Finding, FindingKind, Gap, Method, MethodId, Minor, Reach, Via, names};

/// What each further gap of a method counts, next to the one before it.
const FURTHER_GAP: f64 = 0.35;

/// How the names of classes with general helpers end.
const UTILITIES: [&str; 6] = ["Util", "Utils", "UtilsKt", "Utilities", "Preconditions", "Assert"];

/// What the scores need to know of the whole project.
pub(super) struct Scorer<'a> {
    analysis: &'a Analysis<'a>,
    inherited: FxHashSet<MethodId>,
    /// The class folders of which something ran.
    tested_roots: FxHashSet<usize>,
    usage: Usage<'a>,
}

impl<'a> Scorer<'a> {
    pub fn new(analysis: &'a Analysis<'a>, hierarchy: &Hierarchy) -> Self {
        let classes = &analysis.classes;
        Self {
            analysis,
            inherited: inherited(classes, hierarchy),
            tested_roots: classes.iter().filter(|class| class.has_run()).map(|class| class.outline.root).collect(),
            usage: Usage::new(analysis),
        }
    }

    pub fn rate(&self, finding: &mut Finding) {
        let id = finding.methods[0];
        let method = &self.analysis[id];
        finding.is_uncalled = self.usage.is_uncalled(id);
        // That its sibling is tested shows that someone cares.
        let is_unused = self.usage.is_dead(id) && self.analysis.sibling(id).is_none();
        let is_forced = is_forced_override(self.analysis, id, self.usage.is_offered(id));
        finding.minor =
            self.analysis.minor(id).or(is_unused.then_some(Minor::Unused)).or(is_forced.then_some(Minor::Boilerplate));
        let size = match finding.kind {
            FindingKind::OnlyInPassing => f64::from(method.branch_counts().total()) + method.lines.len() as f64,
            _ => 1.0,
        };
        finding.importance = size * self.place(id) * template(self.analysis, id);
        finding.put_worst_first();
    }

    fn place(&self, id: MethodId) -> f64 {
        let class = &self.analysis.classes[id.class];
        let method = &self.analysis[id];
        let ran = method.reach().ran();
        let is_handed_out = method.declaration.is_virtual() && method.declaration.is(access::PUBLIC);
        let factors = [
            (method.handler.is_some(), if ran { 1.25 } else { 1.5 }),
            // Its callers use little of what such a class offers, and it is often a copy of a library's.
            (UTILITIES.iter().any(|ending| names::outermost(&class.name).ends_with(ending)), 0.6),
            (class.outline.superclass.as_ref().is_some_and(|name| name.ends_with("Exception")), 0.5),
            // A tool for the command line.
            (class.methods.iter().any(is_main), 0.7),
            (method.name() == "<init>", 0.75),
            (!method.accessible || is_internal(class, method), if ran || is_handed_out { 0.85 } else { 0.7 }),
            (self.usage.is_only_for_tests(id), 0.6),
            // The tests cannot build such an object yet.
            (!class.has_run(), 0.8),
            (is_untested_view(class) && !method.body.effects.contains(Effects::USER_INTERFACE), 0.4),
            (!self.tested_roots.contains(&class.outline.root), 0.5),
            (awaits_subclass(class, method) && !self.inherited.contains(&id), 0.4),
        ];
        // A branch matters more in a method that saves or rejects something.
        let surroundings = if ran { method.body.effects.stakes().sqrt() } else { 1.0 };
        surroundings * factors.into_iter().filter(|(holds, _)| *holds).map(|(_, factor)| factor).product::<f64>()
    }
}

impl Finding {
    /// Also makes it minor if all its gaps are.
    pub(super) fn put_worst_first(&mut self) {
        let band = |gap: &Gap| (gap.changed_lines.is_empty(), !gap.is_changed, gap.is_minor());
        self.gaps.sort_by(|a, b| band(a).cmp(&band(b)).then(b.cost.weight.total_cmp(&a.cost.weight)));
        if self.gaps.iter().all(Gap::is_minor) {
            self.minor = self.minor.or(self.gaps.first().and_then(|worst| worst.cost.minor));
        }
    }

    /// Its gaps must be in order.
    pub(super) fn score(&self) -> f64 {
        let weight = |gap: &Gap| if gap.is_minor() { gap.cost.weight / 10.0 } else { gap.cost.weight };
        let sum = self.gaps.iter().rev().map(weight).reduce(|further, weight| weight + FURTHER_GAP * further);
        self.importance * sum.unwrap_or(1.0)
    }
}

/// A test to copy makes the new one cheap. Classes with one superclass are more alike than those with one interface.
fn template(analysis: &Analysis<'_>, id: MethodId) -> f64 {
    let Some(sibling) = analysis.sibling(id) else { return 1.0 };
    let closeness = if analysis.families[sibling.family].via == Via::Superclass { 1.0 } else { 0.6 };
    let help = match sibling.tests.first() {
        Some(test) if test.direct && test.dedicated => 0.35,
        Some(test) if !test.direct => 0.05,
        _ => 0.2,
    };
    1.0 + closeness * help
}

/// All of such a class needs a screen to run, also the methods that draw nothing.
fn is_untested_view(class: &Class) -> bool {
    !class.has_run() && class.methods.iter().any(|method| method.body.effects.contains(Effects::USER_INTERFACE))
}

fn awaits_subclass(class: &Class, method: &Method) -> bool {
    !class.is_concrete() && method.declaration.is_virtual() && method.reach() == Reach::Missed
}

/// The untested methods of abstract types that some concrete class inherits. A test of any other needs a new subclass.
fn inherited(classes: &[Class], hierarchy: &Hierarchy) -> FxHashSet<MethodId> {
    let awaiting =
        |class| MethodId::in_class(classes, class).filter(|id| awaits_subclass(&classes[id.class], id.of(classes)));
    let mut pending: Vec<Vec<_>> = (0..classes.len()).map(|class| awaiting(class).collect()).collect();
    let mut inherited = FxHashSet::default();
    for concrete in (0..classes.len()).filter(|class| classes[*class].is_concrete()) {
        let lineage = [vec![concrete], hierarchy.ancestors(concrete)].concat();
        for (depth, &above) in lineage.iter().enumerate() {
            let overridden = |id: &MethodId| {
                let mut below = lineage[..depth].iter().flat_map(|class| classes[*class].virtual_methods());
                below.any(|(_, method)| method.matches(&id.of(classes).declaration))
            };
            inherited.extend(pending[above].extract_if(.., |id| !overridden(id)));
        }
    }
    inherited
}
