//! Places a small labelled graph in layers from top to bottom, after Sugiyama.
//!
//! Boxes lie in the even layers. Each arrow passes through the layers between its ends, and its label takes up room in
//! one of the odd ones, so that no label covers anything.

mod align;
mod graph;
mod order;

use self::align::{NODE_GAP, Target, spread};
pub use self::graph::{LOOP_REACH, Link, Rect};
use self::graph::{LayeredGraph, Node};

const LAYER_GAP: f64 = 34.0;
/// A *port* is where an arrow meets a box.
const PORT_GAP: f64 = 20.0;
const PORT_MARGIN: f64 = 14.0;

/// Only the sizes of `boxes` are read.
pub fn lay_out(boxes: &[Rect], links: &[Link]) -> Layout {
    let mut graph = LayeredGraph::new(boxes, links);
    order::reduce_crossings(&mut graph);
    align::align(&mut graph);

    let mut placed = PlacedGraph { nodes: &graph.nodes, bands: Vec::new(), boxes: Vec::new() };
    let mut top = 0.0;
    for layer in &graph.layers {
        let height = layer.iter().map(|node| graph.nodes[*node].height).fold(0.0, f64::max);
        placed.bands.push(Band { top, bottom: top + height });
        if !layer.is_empty() {
            top += height + LAYER_GAP;
        }
    }
    placed.boxes = boxes.iter().enumerate().map(|(node, size)| placed.rect_at(node, size)).collect();
    Layout {
        labels: links.iter().zip(&graph.chains).map(|(link, chain)| placed.label(link, chain)).collect(),
        routes: links.iter().zip(&graph.chains).map(|(link, chain)| placed.route(link, chain)).collect(),
        width: graph.nodes.iter().map(|node| node.x + node.right).fold(0.0, f64::max),
        height: top - LAYER_GAP,
        boxes: placed.boxes,
    }
}

#[derive(Debug)]
pub struct Layout {
    pub boxes: Vec<Rect>,
    pub labels: Vec<Rect>,
    /// For each arrow but a loop, its way through each layer from its start to its end.
    pub routes: Vec<Vec<Segment>>,
    pub width: f64,
    pub height: f64,
}

/// A vertical part of an arrow.
#[derive(Debug, Clone, Copy)]
pub struct Segment {
    pub x: f64,
    pub start_y: f64,
    pub end_y: f64,
}

/// The room that a layer takes.
#[derive(Clone, Copy)]
struct Band {
    top: f64,
    bottom: f64,
}

struct PlacedGraph<'g> {
    nodes: &'g [Node],
    /// One for each layer.
    bands: Vec<Band>,
    boxes: Vec<Rect>,
}

impl PlacedGraph<'_> {
    fn rect_at(&self, node: usize, size: &Rect) -> Rect {
        let node = &self.nodes[node];
        let band = self.bands[node.layer];
        Rect { x: node.x, y: f64::midpoint(band.top, band.bottom), ..*size }
    }

    /// That of a loop is on the right of its box.
    fn label(&self, link: &Link, chain: &[usize]) -> Rect {
        if let Some(node) = chain.get(1) {
            return self.rect_at(*node, &link.label);
        }
        let state = self.boxes[link.from];
        Rect { x: state.x + (state.width + link.label.width) / 2.0 + LOOP_REACH, y: state.y, ..link.label }
    }

    fn route(&self, link: &Link, chain: &[usize]) -> Vec<Segment> {
        let mut route = Vec::new();
        for (position, node) in chain.iter().enumerate() {
            let neighbour = if position == 0 { chain[1] } else { chain[position - 1] };
            let mut segment = self.downward_segment(*node, neighbour);
            if link.from > link.to {
                std::mem::swap(&mut segment.start_y, &mut segment.end_y);
            }
            route.push(segment);
        }
        // A slight bend looks like a slip, and there is room to do without it.
        for position in 2..route.len().saturating_sub(1) {
            let previous_x = route[position - 1].x;
            if (route[position].x - previous_x).abs() < NODE_GAP * 0.6 {
                route[position].x = previous_x;
            }
        }
        route
    }

    /// Through the node's layer; at a box, only between the box and the side of the layer that the neighbour is on.
    fn downward_segment(&self, position: usize, neighbour: usize) -> Segment {
        let node = &self.nodes[position];
        let Band { top, bottom } = self.bands[node.layer];
        let Some(state) = self.boxes.get(position) else { return Segment { x: node.x, start_y: top, end_y: bottom } };
        if self.nodes[neighbour].layer > node.layer {
            Segment {
                x: self.port(state, &node.below, neighbour),
                start_y: state.y + state.height / 2.0,
                end_y: bottom,
            }
        } else {
            Segment { x: self.port(state, &node.above, neighbour), start_y: top, end_y: state.y - state.height / 2.0 }
        }
    }

    /// Where on a box the arrow to `neighbour` starts, among those to all `neighbours` on that side.
    fn port(&self, state: &Rect, neighbours: &[usize], neighbour: usize) -> f64 {
        let mut left_to_right = neighbours.to_vec();
        left_to_right.sort_by(|first, second| self.nodes[*first].x.total_cmp(&self.nodes[*second].x));
        let count = left_to_right.len();
        let reach = (state.width / 2.0 - PORT_MARGIN).max(0.0);
        let gap = PORT_GAP.min(2.0 * reach / count as f64);

        let mut targets = Vec::new();
        for (place, node) in left_to_right.iter().enumerate() {
            let leftmost = state.x - reach + place as f64 * gap;
            let rightmost = state.x + reach - (count - 1 - place) as f64 * gap;
            targets.push(Target { x: self.nodes[*node].x.max(leftmost).min(rightmost), weight: 1.0 });
        }
        let place = left_to_right.iter().position(|node| *node == neighbour).unwrap_or_default();
        spread(&targets, &vec![gap; count - 1])[place]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_size(random: &mut fastrand::Rng) -> Rect {
        Rect { width: f64::from(random.u8(40..)), height: f64::from(random.u8(20..90)), ..Rect::default() }
    }

    fn overlap(first: &Rect, second: &Rect) -> bool {
        2.0 * (first.x - second.x).abs() < first.width + second.width
            && 2.0 * (first.y - second.y).abs() < first.height + second.height
    }

    fn contains(rect: &Rect, x: f64, y: f64) -> bool {
        2.0 * (x - rect.x).abs() < rect.width + 0.1 && 2.0 * (y - rect.y).abs() < rect.height + 0.1
    }

    #[test]
    fn nothing_overlaps_and_each_arrow_joins_its_boxes() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..60 {
            let count = random.usize(1..=12);
            let mut ends: Vec<_> =
                (0..random.usize(..30)).map(|_| (random.usize(..count), random.usize(..count))).collect();
            ends.sort_unstable();
            ends.dedup();
            let boxes: Vec<_> = (0..count).map(|_| random_size(&mut random)).collect();
            let links: Vec<_> =
                ends.into_iter().map(|(from, to)| Link { from, to, label: random_size(&mut random) }).collect();
            let layout = lay_out(&boxes, &links);

            let rects = [&layout.boxes[..], &layout.labels].concat();
            let whole =
                Rect { x: layout.width / 2.0, y: layout.height / 2.0, width: layout.width, height: layout.height };
            for (position, rect) in rects.iter().enumerate() {
                assert!(!rects[..position].iter().any(|earlier| overlap(rect, earlier)), "{links:?}");
                assert!(contains(&whole, rect.x - rect.width / 2.0, rect.y - rect.height / 2.0), "{links:?}");
                assert!(contains(&whole, rect.x + rect.width / 2.0, rect.y + rect.height / 2.0), "{links:?}");
            }
            for (link, route) in links.iter().zip(&layout.routes).filter(|(link, _)| link.from != link.to) {
                let first = route[0];
                let last = route[route.len() - 1];
                assert!(contains(&layout.boxes[link.from], first.x, first.start_y), "{links:?}");
                assert!(contains(&layout.boxes[link.to], last.x, last.end_y), "{links:?}");
            }
        }
    }
}
