//! The one ranked list of what is worth a test. The numbers are complete; this list, on purpose, is not.

mod fold;
mod related;
mod score;

use firsthand_classfile::access;
use rustc_hash::FxHashSet;

pub use self::fold::Fold;
use self::related::Relations;
use crate::hierarchy::Hierarchy;
use crate::{Analysis, Class, Method, MethodId, Reach, Shape, names};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The kind of the first method.
    pub kind: FindingKind,
    /// Best first. Several if the finding is folded.
    pub methods: Vec<MethodId>,
    pub fold: Option<Fold>,
    /// The lines and branches that never ran in the first method, and in the private helpers that only wait for it.
    pub missed_lines: u32,
    pub missed_branches: u32,
    /// Orders the findings of one kind.
    score: f64,
}

/// In the order of the list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    let relations = Relations::new(analysis, hierarchy);
    let mut findings = Vec::new();
    for (at, class) in analysis.classes.iter().enumerate() {
        let waiting = waiting_helpers(class);
        for id in MethodId::in_class(&analysis.classes, at).filter(|id| !waiting.contains(&id.method)) {
            let method = &analysis[id];
            if method.excuse.is_some() || !matches!(method.reach(), Reach::Missed | Reach::Indirect) {
                continue;
            }
            let (missed_lines, missed_branches) = missed(class, id.method, &waiting);
            if let Some(kind) = kind(analysis, &relations, id, missed_lines, missed_branches) {
                let mut finding =
                    Finding { kind, methods: vec![id], fold: None, missed_lines, missed_branches, score: 0.0 };
                finding.score = score::of(analysis, &finding);
                findings.push(finding);
            }
        }
    }
    fold::rank(analysis, findings)
}

fn kind(
    analysis: &Analysis<'_>,
    relations: &Relations<'_>,
    id: MethodId,
    lines: u32,
    branches: u32,
) -> Option<FindingKind> {
    let method = &analysis[id];
    if method.line_counts()[Reach::Unknown] > 0 {
        return None;
    }
    if method.reach() == Reach::Indirect {
        let own = method.branch_counts();
        let has_logic = own.total() > 0 || method.body.computes;
        return match own[Reach::Missed] {
            1.. => Some(FindingKind::IndirectGap),
            0 => (has_logic && relations.only_in_passing(id)).then_some(FindingKind::OnlyInPassing),
        };
    }
    let has_logic = match method.shape() {
        Shape::Branching => true,
        Shape::Straight if method.body.computes => true,
        Shape::Straight | Shape::Delegate => branches > 0 || lines >= MIN_STRAIGHT_LINES,
        _ => false,
    };
    match (has_logic, analysis.sibling(id)) {
        _ if is_scaffolding(method, has_logic) => None,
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

fn is_helper(method: &Method) -> bool {
    method.declaration.is(access::PRIVATE | access::SYNTHETIC) || names::is_lambda(method.name())
}

/// The private methods and lambdas that never ran and that a test of some other untested method would reach.
fn waiting_helpers(class: &Class) -> FxHashSet<usize> {
    let untested = |method: &Method| !is_helper(method) && matches!(method.reach(), Reach::Missed);
    let roots = (0..class.methods.len()).filter(|at| untested(&class.methods[*at]));
    helpers_of(class, roots.collect(), |helper| {
        is_helper(&class.methods[helper]) && !class.methods[helper].reach().ran()
    })
}

fn helpers_of(class: &Class, mut pending: Vec<usize>, follow: impl Fn(usize) -> bool) -> FxHashSet<usize> {
    let mut found = FxHashSet::default();
    while let Some(user) = pending.pop() {
        pending.extend(class.methods[user].body.uses.iter().filter(|used| follow(**used) && found.insert(**used)));
    }
    found
}

fn missed(class: &Class, method: usize, waiting: &FxHashSet<usize>) -> (u32, u32) {
    let never_ran = class.methods[method].reach() == Reach::Missed;
    let helpers = helpers_of(class, vec![method], |helper| never_ran && waiting.contains(&helper));
    helpers.into_iter().chain([method]).map(|at| &class.methods[at]).fold((0, 0), |(lines, branches), method| {
        (lines + method.line_counts()[Reach::Missed], branches + method.branch_counts()[Reach::Missed])
    })
}
