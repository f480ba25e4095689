//! The first step of the layout: puts boxes, labels and the points that arrows pass into layers.

/// Between a box and the label of its loop.
pub const LOOP_REACH: f64 = 34.0;
const ISOLATED_BOXES_IN_A_ROW: usize = 3;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    /// The centre.
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// An arrow's ends, and the size of its label. Of two different ends, the one with the lower number is drawn higher.
#[derive(Debug, Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label: Rect,
}

/// Nodes are named by their positions.
#[derive(Debug)]
pub struct LayeredGraph {
    /// The boxes come first.
    pub nodes: Vec<Node>,
    /// For each link but a loop, the nodes from its start to its end. The second is its label.
    pub chains: Vec<Vec<usize>>,
    /// From top to bottom, each from left to right.
    pub layers: Vec<Vec<usize>>,
}

/// A box, a label or a point that an arrow passes.
#[derive(Debug, Clone, Default)]
pub struct Node {
    pub is_box: bool,
    pub layer: usize,
    pub x: f64,
    /// How far it reaches from `x`.
    pub left: f64,
    pub right: f64,
    pub height: f64,
    /// Its neighbours along arrows.
    pub above: Vec<usize>,
    pub below: Vec<usize>,
}

impl LayeredGraph {
    pub fn new(boxes: &[Rect], links: &[Link]) -> Self {
        let mut graph = Self { nodes: Vec::new(), chains: Vec::new(), layers: Vec::new() };
        for (size, layer) in boxes.iter().zip(layers_of_boxes(boxes.len(), links)) {
            graph.nodes.push(Node { is_box: true, ..Node::new(size, layer) });
        }
        for link in links {
            let chain = graph.add_link(link);
            graph.chains.push(chain);
        }
        for (position, node) in graph.nodes.iter().enumerate() {
            if graph.layers.len() <= node.layer {
                graph.layers.resize(node.layer + 1, Vec::new());
            }
            graph.layers[node.layer].push(position);
        }
        graph
    }

    /// Gives its chain. A loop has none, and only makes its box take more room.
    fn add_link(&mut self, link: &Link) -> Vec<usize> {
        if link.from == link.to {
            let node = &mut self.nodes[link.from];
            node.right += LOOP_REACH + link.label.width;
            node.height = node.height.max(link.label.height);
            return Vec::new();
        }
        let start = self.nodes[link.from].layer;
        let end = self.nodes[link.to].layer;
        let mut chain = vec![link.from];
        for step in 1..start.abs_diff(end) {
            let layer = if start < end { start + step } else { start - step };
            let size = if step == 1 { link.label } else { Rect::default() };
            chain.push(self.nodes.len());
            self.nodes.push(Node::new(&size, layer));
        }
        chain.push(link.to);
        for (&earlier, &later) in chain.iter().zip(&chain[1..]) {
            if start < end {
                self.connect(earlier, later);
            } else {
                self.connect(later, earlier);
            }
        }
        chain
    }

    fn connect(&mut self, upper: usize, lower: usize) {
        self.nodes[upper].below.push(lower);
        self.nodes[lower].above.push(upper);
    }
}

impl Node {
    fn new(size: &Rect, layer: usize) -> Self {
        Self { layer, left: size.width / 2.0, right: size.width / 2.0, height: size.height, ..Self::default() }
    }
}

/// A box lies two layers below the lowest earlier box that it is linked with. One without links goes to the bottom, unless it
/// is the first.
fn layers_of_boxes(box_count: usize, links: &[Link]) -> Vec<usize> {
    let links: Vec<&Link> = links.iter().filter(|link| link.from != link.to).collect();
    let upper_end = |link: &Link| link.from.min(link.to);
    let lower_end = |link: &Link| link.from.max(link.to);
    let mut layers = vec![0; box_count];
    for position in 1..box_count {
        let from_above = links.iter().filter(|link| lower_end(link) == position);
        layers[position] = from_above.map(|link| layers[upper_end(link)]).max().unwrap_or(0) + 2;
    }
    let last_layer = links.iter().map(|link| layers[lower_end(link)]).max().unwrap_or(0);
    let isolated = (1..box_count).filter(|position| links.iter().all(|link| ![link.from, link.to].contains(position)));
    for (number, position) in isolated.enumerate() {
        layers[position] = last_layer + 1 + number / ISOLATED_BOXES_IN_A_ROW;
    }
    layers
}
