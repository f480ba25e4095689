//! The second step of the layout: orders each layer so that few arrows cross, by the barycentre heuristic.

use super::graph::{LayeredGraph, Node};

const SWEEPS: usize = 24;

/// Sorts each layer by where its nodes' neighbours are, down and up in turn, and keeps the order with the fewest crossings.
pub fn reduce_crossings(graph: &mut LayeredGraph) {
    let nodes = &graph.nodes;
    let depth = graph.layers.len();
    let mut layers = graph.layers.clone();
    for sweep in 0..SWEEPS {
        let is_downward = sweep % 2 == 0;
        for step in 0..depth {
            let places = places_in_layers(nodes, &layers);
            let barycentre = |node: usize| {
                let neighbours = if is_downward { &nodes[node].above } else { &nodes[node].below };
                if neighbours.is_empty() {
                    return places[node] as f64;
                }
                neighbours.iter().map(|neighbour| places[*neighbour]).sum::<usize>() as f64 / neighbours.len() as f64
            };
            let layer = &mut layers[if is_downward { step } else { depth - 1 - step }];
            // Ties are broken the other way every few sweeps, which gets out of most dead ends.
            if sweep % 3 == 2 {
                layer.reverse();
            }
            layer.sort_by(|first, second| barycentre(*first).total_cmp(&barycentre(*second)));
        }
        if crossings(nodes, &layers) < crossings(nodes, &graph.layers) {
            graph.layers.clone_from(&layers);
        }
    }
}

/// For each node, how many are left of it.
fn places_in_layers(nodes: &[Node], layers: &[Vec<usize>]) -> Vec<usize> {
    let mut places = vec![0; nodes.len()];
    for layer in layers {
        for (place, node) in layer.iter().enumerate() {
            places[*node] = place;
        }
    }
    places
}

fn crossings(nodes: &[Node], layers: &[Vec<usize>]) -> usize {
    let places = places_in_layers(nodes, layers);
    let mut crossings = 0;
    for layer in layers {
        // Where the lines of the nodes further left end in the next layer.
        let mut earlier_ends = Vec::new();
        for node in layer {
            let ends: Vec<usize> = nodes[*node].below.iter().map(|lower| places[*lower]).collect();
            for end in &ends {
                crossings += earlier_ends.iter().filter(|earlier| *earlier > end).count();
            }
            earlier_ends.extend(ends);
        }
    }
    crossings
}
