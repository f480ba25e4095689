//! The third step of the layout: gives each node its x, as near to its neighbours' as its own layer allows.

use super::graph::{LayeredGraph, Node};

/// Between the nodes of a layer.
pub const NODE_GAP: f64 = 22.0;
const ROUNDS: usize = 600;

/// The leftmost node then starts at 0.
pub fn align(graph: &mut LayeredGraph) {
    for _ in 0..ROUNDS {
        for layer in graph.layers.iter().chain(graph.layers.iter().rev()) {
            align_layer(&mut graph.nodes, layer);
        }
    }
    centre_isolated_boxes(graph);
    let left = graph.nodes.iter().map(|node| node.x - node.left).fold(f64::MAX, f64::min);
    for node in &mut graph.nodes {
        node.x -= left;
    }
}

fn align_layer(nodes: &mut [Node], layer: &[usize]) {
    let targets: Vec<Target> = layer.iter().map(|node| target_of(&nodes[*node], nodes)).collect();
    let gaps: Vec<f64> = layer.windows(2).map(|pair| nodes[pair[0]].right + NODE_GAP + nodes[pair[1]].left).collect();
    for (node, x) in layer.iter().zip(spread(&targets, &gaps)) {
        nodes[*node].x = x;
    }
}

/// The weighted mean of its neighbours. The points of a long arrow weigh most, or it would wind.
fn target_of(node: &Node, nodes: &[Node]) -> Target {
    let mut weighted_sum = 0.0;
    // Not 0, for a node without neighbours.
    let mut total_weight = f64::EPSILON;
    for neighbour in node.above.iter().chain(&node.below) {
        let neighbour = &nodes[*neighbour];
        let weight = if node.is_box || neighbour.is_box { 1.0 } else { 30.0 };
        weighted_sum += neighbour.x * weight;
        total_weight += weight;
    }
    Target { x: weighted_sum / total_weight, weight: total_weight }
}

/// Nothing pulls at the layers of boxes without arrows, so they go under the middle of the rest.
fn centre_isolated_boxes(graph: &mut LayeredGraph) {
    let is_isolated =
        |node: &usize| *node > 0 && graph.nodes[*node].above.is_empty() && graph.nodes[*node].below.is_empty();
    let mut isolated_layers = Vec::new();
    let mut rest = Vec::new();
    for layer in &graph.layers {
        if layer.iter().all(is_isolated) {
            isolated_layers.push(layer);
        } else {
            rest.extend(layer);
        }
    }
    let middle = middle_of(&rest, &graph.nodes);
    for layer in isolated_layers {
        let shift = middle - middle_of(layer, &graph.nodes);
        for node in layer {
            graph.nodes[*node].x += shift;
        }
    }
}

fn middle_of(some: &[usize], nodes: &[Node]) -> f64 {
    let left = some.iter().map(|node| nodes[*node].x - nodes[*node].left).fold(f64::MAX, f64::min);
    let right = some.iter().map(|node| nodes[*node].x + nodes[*node].right).fold(f64::MIN, f64::max);
    f64::midpoint(left, right)
}

/// Where something should be, and how much that matters.
pub struct Target {
    pub x: f64,
    pub weight: f64,
}

/// Neighbours that would be too close, and so move as one.
struct Pool {
    weighted_sum: f64,
    weight: f64,
    size: usize,
}

impl Pool {
    fn mean(&self) -> f64 {
        self.weighted_sum / self.weight
    }
}

/// The places nearest to the targets that keep their order and these gaps: isotonic regression, by pooling adjacent violators.
pub fn spread(targets: &[Target], gaps: &[f64]) -> Vec<f64> {
    let mut offsets = vec![0.0];
    for (position, gap) in gaps.iter().enumerate() {
        offsets.push(offsets[position] + gap);
    }
    let mut pools: Vec<Pool> = Vec::new();
    for (target, offset) in targets.iter().zip(&offsets) {
        let mut pool = Pool { weighted_sum: (target.x - offset) * target.weight, weight: target.weight, size: 1 };
        while let Some(earlier) = pools.pop_if(|earlier| earlier.mean() > pool.mean()) {
            pool.weighted_sum += earlier.weighted_sum;
            pool.weight += earlier.weight;
            pool.size += earlier.size;
        }
        pools.push(pool);
    }
    let means = pools.iter().flat_map(|pool| std::iter::repeat_n(pool.mean(), pool.size));
    means.zip(offsets).map(|(mean, offset)| mean + offset).collect()
}
