//! The one ranked list of what is worth a test. The numbers are complete; this list, on purpose, is not.

mod fold;
mod gap;
mod related;
mod score;

use firsthand_classfile::access;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::gap::{Gap, Gaps};
use self::related::Relations;
use crate::hierarchy::Hierarchy;
use crate::{Analysis, Class, Finding, FindingKind, Method, MethodId, Reach, Shape};

/// A method without a decision has logic from this many lines on.
const MIN_STRAIGHT_LINES: u32 = 4;

pub(crate) fn find(analysis: &Analysis<'_>, hierarchy: &Hierarchy) -> Vec<Finding> {
    let (relations, inherited) =
        rayon::join(|| Relations::new(analysis, hierarchy), || inherited(&analysis.classes, hierarchy));
    let of_class = |(position, class): (usize, &Class)| {
        let gaps = Gaps::new(class);
        let methods = MethodId::in_class(&analysis.classes, position);
        methods.filter_map(|id| of_method(analysis, id, &gaps, &relations, &inherited)).collect::<Vec<_>>()
    };
    let reported = analysis.classes.par_iter().enumerate().filter(|(_, class)| class.is_reported());
    fold::rank(analysis, reported.flat_map_iter(of_class).collect())
}

fn of_method(
    analysis: &Analysis<'_>,
    id: MethodId,
    gaps: &Gaps<'_>,
    relations: &Relations<'_>,
    inherited: &FxHashSet<MethodId>,
) -> Option<Finding> {
    let class = &analysis.classes[id.class];
    let method = &analysis[id];
    if !method.reported || method.excuse.is_some() || !matches!(method.reach(), Reach::Missed | Reach::Indirect) {
        return None;
    }
    let gap = gaps.of(id.method)?;
    let kind = kind(analysis, relations, id, gap)?;
    let needs_new_subclass = awaits_subclass(class, method) && !inherited.contains(&id);
    Some(Finding {
        kind,
        methods: vec![id],
        fold: None,
        rest: Vec::new(),
        missed_lines: gap.lines,
        missed_branches: gap.branches,
        beside: relations.test_class_of(class),
        deprecated: method.deprecated || class.outline.deprecated,
        score: score::of(analysis, id, kind, gap, needs_new_subclass),
    })
}

impl Class {
    /// For each method that never ran, the private methods and lambdas that a test of it would run for the first time.
    pub fn unrun_helpers(&self) -> Vec<Vec<usize>> {
        let gaps = Gaps::new(self);
        (0..self.methods.len()).map(|method| gaps.helpers(method).into_iter().flatten().collect()).collect()
    }
}

fn kind(analysis: &Analysis<'_>, relations: &Relations<'_>, id: MethodId, gap: Gap) -> Option<FindingKind> {
    let method = &analysis[id];
    if method.line_counts()[Reach::Unknown] > 0 {
        return None;
    }
    if method.reach() == Reach::Indirect {
        let has_logic = method.branch_counts().total() as usize > 2 * method.body.null_guards.len();
        return match gap.branches {
            1.. => Some(FindingKind::IndirectGap),
            0 => ((has_logic || method.body.computes) && relations.only_in_passing(id))
                .then_some(FindingKind::OnlyInPassing),
        };
    }
    // Each null check takes two lines, and is no logic.
    let long = gap.lines.saturating_sub(gap.guards) >= MIN_STRAIGHT_LINES && method.name() != "<init>";
    let has_logic = match method.shape() {
        Shape::Accessor | Shape::FieldConstructor | Shape::BuilderSetter if gap.branches == 0 => return None,
        Shape::Refusal => false,
        _ => gap.decisions() > 0 || method.body.catches || method.body.computes || long,
    };
    match (has_logic, analysis.sibling(id)) {
        _ if is_scaffolding(method, has_logic) => None,
        // It is a missed line of the method that uses it, no more.
        (false, _) if gap::is_helper(method) || analysis.classes[id.class].is_lambda() => None,
        (true, Some(_)) => Some(FindingKind::UntestedSibling),
        (true, None) => Some(FindingKind::NeverRan),
        (false, _) => Some(FindingKind::SmallNeverRan),
    }
}

/// Code that no one writes a test for: a static initializer, which runs with its class, a `main` that only launches,
/// and a constructor that only keeps people from using it.
fn is_scaffolding(method: &Method, has_logic: bool) -> bool {
    match method.name() {
        "<clinit>" => true,
        "main" => !has_logic && method.declaration.is(access::STATIC),
        "<init>" => !has_logic && !method.accessible,
        _ => false,
    }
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
