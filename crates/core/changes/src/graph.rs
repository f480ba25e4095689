//! A search through any graph.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// All that can be reached from the start, nearest first.
pub fn reachable<Node: Copy + Eq + Hash, Next: IntoIterator<Item = Node>>(
    start: impl IntoIterator<Item = Node>,
    successors: impl Fn(Node) -> Next,
) -> Vec<Node> {
    let mut seen = FxHashSet::default();
    let mut nodes: Vec<_> = start.into_iter().filter(|node| seen.insert(*node)).collect();
    let mut next = 0;
    while let Some(&node) = nodes.get(next) {
        nodes.extend(successors(node).into_iter().filter(|successor| seen.insert(*successor)));
        next += 1;
    }
    nodes
}
