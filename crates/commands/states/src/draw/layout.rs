//! Places a small labelled graph in layers from top to bottom, after Sugiyama.
//!
//! Boxes lie in the even layers. Each arrow passes through the layers between its ends, and its label takes up room in
//! one of the odd ones, so that no label covers anything.

const GAP: f64 = 22.0;
const LAYER_GAP: f64 = 34.0;
const PORT_GAP: f64 = 20.0;
/// Between a box and the label of its loop.
pub const LOOP_REACH: f64 = 34.0;
const LOOSE_IN_A_ROW: usize = 3;
const SWEEPS: usize = 24;
const ROUNDS: usize = 600;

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

#[derive(Debug)]
pub struct Layout {
    pub boxes: Vec<Rect>,
    pub labels: Vec<Rect>,
    /// For each arrow but a loop: vertical stretches from its start to its end, each an x and two y.
    pub routes: Vec<Vec<[f64; 3]>>,
    pub width: f64,
    pub height: f64,
}

/// A box, a label or a point that an arrow passes.
#[derive(Debug, Clone, Default)]
struct Item {
    is_box: bool,
    layer: usize,
    x: f64,
    /// How far it reaches from `x`.
    left: f64,
    right: f64,
    height: f64,
    above: Vec<usize>,
    below: Vec<usize>,
}

impl Item {
    /// How much two neighbours want to be in line. Long arrows want it most, or they would wind.
    fn pull(&self, other: &Self) -> f64 {
        if self.is_box || other.is_box { 1.0 } else { 30.0 }
    }
}

/// Only the sizes of `boxes` are read. One without arrows goes to the bottom, unless it is the first.
pub fn lay_out(boxes: &[Rect], links: &[Link]) -> Layout {
    let (mut items, chains) = items(boxes, links);
    let mut layers = vec![Vec::new(); items.iter().map(|item| item.layer + 1).max().unwrap_or(0)];
    items.iter().enumerate().for_each(|(at, item)| layers[item.layer].push(at));
    order(&items, &mut layers);
    for layer in (0..ROUNDS).flat_map(|_| layers.iter().chain(layers.iter().rev())) {
        let pulled = |at: &usize| {
            let pulls =
                items[*at].above.iter().chain(&items[*at].below).map(|it| (items[*it].x, items[*at].pull(&items[*it])));
            let (sum, weight) = pulls.fold((0.0, f64::EPSILON), |all, (x, pull)| (all.0 + x * pull, all.1 + pull));
            (sum / weight, weight)
        };
        let wanted = layer.iter().map(pulled);
        let gaps = layer.windows(2).map(|pair| items[pair[0]].right + GAP + items[pair[1]].left);
        let places = spread(&Vec::from_iter(wanted), &Vec::from_iter(gaps));
        layer.iter().zip(places).for_each(|(at, x)| items[*at].x = x);
    }
    let span = |items: &[Item], some: &[usize]| {
        let ends = some.iter().map(|at| (items[*at].x - items[*at].left, items[*at].x + items[*at].right));
        ends.fold((f64::MAX, f64::MIN), |all, own| (all.0.min(own.0), all.1.max(own.1)))
    };
    let is_loose = |layer: &&Vec<usize>| {
        layer.iter().all(|at| *at > 0 && items[*at].above.is_empty() && items[*at].below.is_empty())
    };
    let (loose, joined): (Vec<_>, Vec<_>) = layers.iter().partition(is_loose);
    let whole = span(&items, &Vec::from_iter(joined.into_iter().flatten().copied()));
    for layer in loose {
        let own = span(&items, layer);
        layer.iter().for_each(|at| items[*at].x += f64::midpoint(whole.0, whole.1) - f64::midpoint(own.0, own.1));
    }
    let left = items.iter().map(|item| item.x - item.left).fold(f64::MAX, f64::min);
    items.iter_mut().for_each(|item| item.x -= left);

    let (mut spans, mut top) = (Vec::new(), 0.0);
    for layer in &layers {
        let height = layer.iter().map(|at| items[*at].height).fold(0.0, f64::max);
        spans.push((top, top + height));
        top += height + if layer.is_empty() { 0.0 } else { LAYER_GAP };
    }
    let placed = |size: &Rect, item: &Item| Rect {
        x: item.x,
        y: f64::midpoint(spans[item.layer].0, spans[item.layer].1),
        ..*size
    };
    let boxes: Vec<_> = boxes.iter().zip(&items).map(|(size, item)| placed(size, item)).collect();
    let label = |(link, chain): (&Link, &Vec<usize>)| match chain.get(1) {
        Some(at) => placed(&link.label, &items[*at]),
        None => Rect {
            x: boxes[link.from].x + (boxes[link.from].width + link.label.width) / 2.0 + LOOP_REACH,
            y: boxes[link.from].y,
            ..link.label
        },
    };
    let stretch = |at: usize, neighbour: usize, is_down: bool| {
        let (item, (top, bottom)) = (&items[at], spans[items[at].layer]);
        let (x, top, bottom) = match boxes.get(at) {
            Some(own) if items[neighbour].layer > item.layer => {
                (port(&items, own, &item.below, neighbour), own.y + own.height / 2.0, bottom)
            }
            Some(own) => (port(&items, own, &item.above, neighbour), top, own.y - own.height / 2.0),
            None => (item.x, top, bottom),
        };
        if is_down { [x, top, bottom] } else { [x, bottom, top] }
    };
    let route = |(link, chain): (&Link, &Vec<usize>)| {
        let mut route: Vec<_> = (0..chain.len())
            .map(|at| stretch(chain[at], chain[if at == 0 { 1 } else { at - 1 }], link.from < link.to))
            .collect();
        // A slight bend looks like a slip, and there is room to do without it.
        for at in 2..route.len().saturating_sub(1) {
            if (route[at][0] - route[at - 1][0]).abs() < GAP * 0.6 {
                route[at][0] = route[at - 1][0];
            }
        }
        route
    };
    Layout {
        labels: links.iter().zip(&chains).map(label).collect(),
        routes: links.iter().zip(&chains).map(route).collect(),
        width: items.iter().map(|item| item.x + item.right).fold(0.0, f64::max),
        height: top - LAYER_GAP,
        boxes,
    }
}

/// The boxes come first. Each link has a chain of items from its start to its end, whose second is its label.
fn items(boxes: &[Rect], links: &[Link]) -> (Vec<Item>, Vec<Vec<usize>>) {
    let item =
        |size: &Rect| Item { left: size.width / 2.0, right: size.width / 2.0, height: size.height, ..Item::default() };
    let mut items: Vec<_> = boxes.iter().map(|size| Item { is_box: true, ..item(size) }).collect();
    let ends = || links.iter().filter(|it| it.from != it.to).map(|it| (it.from.min(it.to), it.from.max(it.to)));
    for at in 1..boxes.len() {
        items[at].layer = ends().filter(|it| it.1 == at).map(|it| items[it.0].layer + 2).max().unwrap_or(2);
    }
    let loose: Vec<_> = (1..boxes.len()).filter(|at| ends().all(|it| it.0 != *at && it.1 != *at)).collect();
    let last = ends().map(|it| items[it.1].layer).max().unwrap_or(0);
    (0..).zip(loose).for_each(|(place, at)| items[at].layer = last + 1 + place / LOOSE_IN_A_ROW);

    let mut chains = Vec::new();
    for Link { from, to, label } in links {
        if from == to {
            items[*from].right += LOOP_REACH + label.width;
            items[*from].height = items[*from].height.max(label.height);
            chains.push(Vec::new());
            continue;
        }
        let (start, end, mut chain) = (items[*from].layer, items[*to].layer, vec![*from]);
        for step in 1..start.abs_diff(end) {
            let layer = if start < end { start + step } else { start - step };
            chain.push(items.len());
            items.push(Item { layer, ..if step == 1 { item(label) } else { Item::default() } });
        }
        chain.push(*to);
        for pair in chain.windows(2) {
            let (upper, lower) = if start < end { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
            items[upper].below.push(lower);
            items[lower].above.push(upper);
        }
        chains.push(chain);
    }
    (items, chains)
}

/// Sorts each layer by where its items' neighbours are, down and up, and keeps the order with the fewest crossings.
fn order(items: &[Item], layers: &mut Vec<Vec<usize>>) {
    let places = |layers: &[Vec<usize>]| {
        let mut places = vec![0.0; items.len()];
        layers.iter().flat_map(|layer| layer.iter().enumerate()).for_each(|(place, at)| places[*at] = place as f64);
        places
    };
    let crossings = |layers: &[Vec<usize>]| -> usize {
        let places = places(layers);
        let of_layer = |layer: &Vec<usize>| {
            let lines: Vec<_> =
                layer.iter().flat_map(|at| items[*at].below.iter().map(|it| (places[*at], places[*it]))).collect();
            lines
                .iter()
                .map(|one| lines.iter().filter(|other| one.0 < other.0 && one.1 > other.1).count())
                .sum::<usize>()
        };
        layers.iter().map(of_layer).sum()
    };
    let (depth, mut trial) = (layers.len(), layers.clone());
    for sweep in 0..SWEEPS {
        for layer in (0..depth).map(|at| if sweep % 2 == 0 { at } else { depth - 1 - at }) {
            let places = places(&trial);
            let neighbours = |at: usize| if sweep % 2 == 0 { &items[at].above } else { &items[at].below };
            let centre = |at: &usize| mean(neighbours(*at).iter().map(|it| places[*it])).unwrap_or(places[*at]);
            // Ties are broken the other way every few sweeps, which gets out of most dead ends.
            if sweep % 3 == 2 {
                trial[layer].reverse();
            }
            trial[layer].sort_by(|one, other| centre(one).total_cmp(&centre(other)));
        }
        if crossings(&trial) < crossings(layers) {
            layers.clone_from(&trial);
        }
    }
}

/// Where on a box the arrow to `neighbour` starts, among those to all `neighbours` on that side.
fn port(items: &[Item], own: &Rect, neighbours: &[usize], neighbour: usize) -> f64 {
    let mut sorted = neighbours.to_vec();
    sorted.sort_by(|one, other| items[*one].x.total_cmp(&items[*other].x));
    let reach = (own.width / 2.0 - 14.0).max(0.0);
    let gap = PORT_GAP.min(2.0 * reach / sorted.len() as f64);
    let wanted = |(place, at): (usize, &usize)| {
        let (before, after) = (place as f64 * gap, (sorted.len() - 1 - place) as f64 * gap);
        (items[*at].x.max(own.x - reach + before).min(own.x + reach - after), 1.0)
    };
    let places = spread(&Vec::from_iter(sorted.iter().enumerate().map(wanted)), &vec![gap; sorted.len() - 1]);
    places[sorted.iter().position(|at| *at == neighbour).unwrap_or_default()]
}

/// The places nearest to the wanted ones, each with a weight, that keep their order and these gaps: isotonic regression, by pooling.
fn spread(wanted: &[(f64, f64)], gaps: &[f64]) -> Vec<f64> {
    let offsets: Vec<_> =
        [0.0].iter().chain(gaps).scan(0.0, |sum, gap| Some(*sum + gap).inspect(|next| *sum = *next)).collect();
    // The weighted sum, the weight and the size of each.
    let mut pools: Vec<(f64, f64, usize)> = Vec::new();
    for ((x, weight), offset) in wanted.iter().zip(&offsets) {
        let mut pool = ((x - offset) * weight, *weight, 1);
        while let Some(last) = pools.pop_if(|last| last.0 / last.1 > pool.0 / pool.1) {
            pool = (last.0 + pool.0, last.1 + pool.1, last.2 + pool.2);
        }
        pools.push(pool);
    }
    let centres = pools.into_iter().flat_map(|(sum, weight, size)| std::iter::repeat_n(sum / weight, size));
    centres.zip(offsets).map(|(centre, offset)| centre + offset).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_overlaps_and_each_arrow_joins_its_boxes() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..60 {
            let count = random.usize(1..=12);
            let mut ends: Vec<_> =
                (0..random.usize(..30)).map(|_| (random.usize(..count), random.usize(..count))).collect();
            ends.sort_unstable();
            ends.dedup();
            let mut size =
                || Rect { width: f64::from(random.u8(40..)), height: f64::from(random.u8(20..90)), ..Rect::default() };
            let boxes: Vec<_> = (0..count).map(|_| size()).collect();
            let links: Vec<_> = ends.into_iter().map(|(from, to)| Link { from, to, label: size() }).collect();
            let layout = lay_out(&boxes, &links);

            let all = [&layout.boxes[..], &layout.labels].concat();
            let overlap = |one: &Rect, other: &Rect| {
                2.0 * (one.x - other.x).abs() < one.width + other.width
                    && 2.0 * (one.y - other.y).abs() < one.height + other.height
            };
            let whole =
                Rect { x: layout.width / 2.0, y: layout.height / 2.0, width: layout.width, height: layout.height };
            let holds = |rect: &Rect, x: f64, y: f64| {
                2.0 * (x - rect.x).abs() < rect.width + 0.1 && 2.0 * (y - rect.y).abs() < rect.height + 0.1
            };
            for (at, one) in all.iter().enumerate() {
                assert!(!all[..at].iter().any(|other| overlap(one, other)), "{links:?}");
                assert!([-0.5, 0.5].iter().all(|side| holds(
                    &whole,
                    one.x + side * one.width,
                    one.y + side * one.height
                )));
            }
            for (link, route) in links.iter().zip(&layout.routes).filter(|(link, _)| link.from != link.to) {
                let (first, last) = (route[0], route[route.len() - 1]);
                assert!(
                    holds(&layout.boxes[link.from], first[0], first[1])
                        && holds(&layout.boxes[link.to], last[0], last[2])
                );
            }
        }
    }
}
