//! The one ranked list of what is worth a test. The numbers are complete; this list, on purpose, is not.

mod fold;
mod gap;
mod related;
mod score;

use firsthand_classfile::access;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use self::fold::Fold;
use self::gap::{Gap, Gaps};
use self::related::Relations;
use crate::hierarchy::Hierarchy;
use crate::{Analysis, Class, Method, MethodId, Reach, ScopeRef, Shape};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The kind of the first method.
    pub kind: FindingKind,
    /// Best first. Several if the finding is folded.
    pub methods: Vec<MethodId>,
    pub fold: Option<Fold>,
    /// The findings that were folded into this one, one for each method but the first.
    pub rest: Vec<Finding>,
    /// The lines and branches that never ran in the first method, and in the private helpers that only wait for it.
    pub missed_lines: u32,
    pub missed_branches: u32,
    /// A test of the test class that is named for the first method's class, where a new test belongs.
    pub beside: Option<ScopeRef>,
    /// Whether the first method or its class is.
    pub deprecated: bool,
    score: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FindingKind {
    /// A method with logic that never ran, while its twin in a sibling class did.
    UntestedSibling,
    /// Any other method with logic that never ran.
    NeverRan,
    /// An indirect method with branches that never ran.
    IndirectGap,
    /// An indirect method that only tests of unrelated classes reach.
    OnlyInPassing,
    /// A small method that never ran.
    SmallNeverRan,
}

/// A method without a decision has logic from this many lines on.
const MIN_STRAIGHT_LINES: u32 = 4;

pub(crate) fn find(analysis: &Analysis<'_>, hierarchy: &Hierarchy) -> Vec<Finding> {
    let (relations, inherited) =
        rayon::join(|| Relations::new(analysis, hierarchy), || inherited(&analysis.classes, hierarchy));
    let of_class = |(at, class): (usize, &Class)| {
        let gaps = Gaps::new(class);
        let finding = |id: MethodId| {
            let method = &analysis[id];
            let open =
                method.reported && method.excuse.is_none() && matches!(method.reach(), Reach::Missed | Reach::Indirect);
            let gap = open.then(|| gaps.of(id.method))??;
            let (kind, missed_lines, missed_branches) = (kind(analysis, &relations, id, gap)?, gap.lines, gap.branches);
            let (beside, deprecated) = (relations.test_class_of(class), method.deprecated || class.outline.deprecated);
            let (methods, rest) = (vec![id], Vec::new());
            let finding = Finding {
                kind,
                methods,
                fold: None,
                rest,
                missed_lines,
                missed_branches,
                beside,
                deprecated,
                score: 0.0,
            };
            let shadowed = awaits_subclass(class, method) && !inherited.contains(&id);
            Some(Finding { score: score::of(analysis, &finding, gap, shadowed), ..finding })
        };
        MethodId::in_class(&analysis.classes, at).filter_map(finding).collect::<Vec<_>>()
    };
    let reported = analysis.classes.par_iter().enumerate().filter(|(_, class)| class.is_reported());
    fold::rank(analysis, reported.flat_map_iter(of_class).collect())
}

impl Analysis<'_> {
    /// The findings as they were before folding: each is about its first method alone.
    pub fn each_finding(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().flat_map(|finding| [finding].into_iter().chain(&finding.rest))
    }
}

impl Class {
    /// For each method that never ran, the private methods and lambdas that a test of it would run for the first time.
    pub fn waiting_helpers(&self) -> Vec<Vec<usize>> {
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
        let line = [vec![concrete], hierarchy.ancestors(concrete)].concat();
        for (depth, &above) in line.iter().enumerate() {
            let overridden = |id: &MethodId| {
                let mut below = line[..depth].iter().flat_map(|class| classes[*class].virtual_methods());
                below.any(|(_, method)| method.matches(&id.of(classes).declaration))
            };
            inherited.extend(pending[above].extract_if(.., |id| !overridden(id)));
        }
    }
    inherited
}
