//! Puts a class's small, telling machines first.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::fold::{Node, Outline};
use crate::lens::{Lens, Sort};
use crate::space::{Numbered, Space};
use crate::{Abstraction, Machine, TestName, Wishes};

/// A machine with so many normal states is easiest to take in.
const BEST_SIZE: usize = 3;
/// For a machine that sorts the concrete states just as a better one does.
const REPETITION: i64 = 45;

/// The machines, and how many more there are. The user's own are all kept, in their order.
pub fn best(space: &Space<'_>, lenses: Vec<Lens>, tests: &[TestName], wishes: &Wishes) -> (Vec<Machine>, usize) {
    let varies = |lens: &&Lens| lens.sort == Sort::Wished || lens.dimensions.iter().any(|it| it.exact.values.len() > 1);
    let has_replays = space.states.iter().any(|state| state.path.is_some());
    let scored = lenses.par_iter().filter(varies).filter_map(|lens| {
        let outline = Outline::new(space, lens, wishes);
        let mut numbers = Numbered::default();
        let replayed =
            outline.of_state.iter().zip(&space.states).filter(|(_, state)| state.path.is_some() || !has_replays);
        let partition: Vec<_> = replayed.map(|(own, _)| numbers.number(*own)).collect();
        Some((if lens.sort == Sort::Wished { 0 } else { score(space, &outline)? }, lens, partition))
    });
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by_key(|it| Reverse(it.0));
    let mut partitions = FxHashSet::default();
    for (score, _, partition) in scored.iter_mut().filter(|it| it.1.sort != Sort::Wished) {
        *score -= if partitions.insert(std::mem::take(partition)) { 0 } else { REPETITION };
    }
    scored.sort_by_key(|it| Reverse(it.0));

    // Whatever the limit cuts, each abstraction keeps its best, and the branches keep the paper's own machine.
    let first = |test: &dyn Fn(&Lens) -> bool| scored.iter().position(|it| test(it.1));
    let leaders = [Abstraction::Observers, Abstraction::Fields, Abstraction::Branches]
        .map(|kind| first(&|it| it.abstraction == kind));
    let leaders = [first(&|_| true)].into_iter().chain(leaders).chain([first(&|it| it.by.is_empty())]).flatten();
    let limit = if lenses.iter().any(|lens| lens.sort == Sort::Wished) { usize::MAX } else { wishes.max_machines };
    let mut taken = FxHashSet::default();
    let mut kept: Vec<_> = leaders.chain(0..scored.len()).filter(|at| taken.insert(*at)).take(limit).collect();
    kept.sort_unstable();
    let machines = kept.par_iter().map(|at| Outline::new(space, scored[*at].1, wishes).machine(space, tests));
    (machines.collect(), scored.len() - kept.len())
}

/// `None` if no call leads from one normal state to another.
fn score(space: &Space<'_>, outline: &Outline<'_>) -> Option<i64> {
    let edges = || outline.edges.iter().filter(|(key, _)| key.0 != Node::Init);
    let moving: Vec<_> = edges().filter(|(key, _)| key.0 != key.2 && matches!(key.2, Node::Normal(_))).collect();
    let forks = moving.iter().filter(|(_, edge)| edge.is_nondeterministic).count() * 100
        / std::num::NonZero::new(moving.len())?;
    let size = outline.nodes().iter().filter(|node| matches!(node, Node::Normal(_))).count();
    // A state in which a method always throws, while it works in others, is a rule of the class's protocol.
    let returns = |from: Option<Node<'_>>, method: usize| {
        edges().any(|(key, _)| key.1 == method && from.is_none_or(|it| it == key.0) && matches!(key.2, Node::Normal(_)))
    };
    let has_rule = edges().any(|(&(from, method, _), _)| !returns(Some(from), method) && returns(None, method));
    let calls: u64 = space.steps.iter().map(|step| step.count).sum();
    let worth = match outline.lens.sort {
        Sort::Wished | Sort::Flags => 120,
        Sort::Flag => 90,
        Sort::FlagField => 70,
        Sort::Query => 65,
        Sort::Field => 50,
        Sort::Other => 40,
    };
    let losses = [
        3 * size.abs_diff(BEST_SIZE) as i64,
        forks as i64 / 8,
        (moving.len() as i64 / 8).min(12),
        if outline.states_cut > 0 { 40 } else { 0 },
        (50 * outline.unplaced_calls / calls.max(1)) as i64,
    ];
    Some(worth + if has_rule { 12 } else { 0 } - losses.iter().sum::<i64>())
}
