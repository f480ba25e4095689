//! The classes that a contest can be held on.

use firsthand_analysis::{Analysis, Class};

const MIN_BRANCHES: u32 = 2;
const MAX_PLAIN_COMPLEXITY: u32 = 5;

/// The top-level classes with enough logic, in the order that the seed draws them. `is_named` is by position.
pub fn candidates(analysis: &Analysis<'_>, is_named: &[bool], seed: u64) -> Vec<String> {
    let has_logic = |class: &Class| {
        let mut complexities = class.methods.iter().filter_map(|it| it.fine_counts).map(|it| it.complexity.total);
        class.totals.branches.total() >= MIN_BRANCHES && complexities.any(|it| it > MAX_PLAIN_COMPLEXITY)
    };
    let named = analysis.classes.iter().zip(is_named).filter(|it| *it.1).map(|it| it.0);
    let mut names = Vec::from_iter(
        named.filter(|it| it.is_reported() && !it.name.contains('$') && has_logic(it)).map(|it| it.name.to_string()),
    );
    names.dedup();
    fastrand::Rng::with_seed(seed).shuffle(&mut names);
    names
}
