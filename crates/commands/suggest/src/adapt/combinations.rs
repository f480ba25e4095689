//! Orders in which to try lists of expressions.

use firsthand_testwriter::syntax::{Kind, Node};

/// Up to `count` ways to take one from each list, those with the earliest choices first.
pub fn combinations(lists: &[Vec<Node>], count: usize) -> Vec<Vec<Node>> {
    // Each has a position for each list so far.
    let mut picks: Vec<Vec<usize>> = vec![Vec::new()];
    for list in lists {
        let mut longer = Vec::new();
        for pick in &picks {
            longer.extend((0..list.len()).map(|position| [&pick[..], &[position]].concat()));
        }
        longer.sort_by_key(|pick| cost(pick, lists));
        longer.truncate(count);
        picks = longer;
    }
    picks.iter().map(|pick| picked(pick, lists).cloned().collect()).collect()
}

fn cost(pick: &[usize], lists: &[Vec<Node>]) -> usize {
    // Optional parameters are often all null at once, so that comes right after the first choices.
    let is_rest_null = pick.len() > 1 && picked(pick, lists).skip(1).all(|node| node.kind == Kind::Null);
    if pick[0] == 0 && is_rest_null { 1 } else { 2 * pick.iter().sum::<usize>() }
}

fn picked<'l>(pick: &[usize], lists: &'l [Vec<Node>]) -> impl Iterator<Item = &'l Node> {
    pick.iter().zip(lists).map(|(position, list)| &list[*position])
}

/// The first of each list, then the second of each…
pub fn interleaved(lists: Vec<Vec<Node>>) -> impl Iterator<Item = Node> {
    let mut with_positions: Vec<_> = lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    with_positions.sort_by_key(|(position, _)| *position);
    with_positions.into_iter().map(|(_, node)| node)
}

#[cfg(test)]
mod tests {
    use firsthand_testwriter::syntax::{make, text_of};

    use super::*;

    fn literals(texts: &[&str]) -> Vec<Node> {
        texts.iter().map(|text| make::literal("", text)).collect()
    }

    #[test]
    fn nulls_for_all_optional_parameters_come_second() {
        let lists = [literals(&["a", "b"]), literals(&["c", "d", "null"]), literals(&["e", "null"])];
        let texts: Vec<String> =
            combinations(&lists, 3).iter().map(|arguments| arguments.iter().map(text_of).collect()).collect();
        assert_eq!(texts, ["ace", "anullnull", "acnull"]);
    }
}
