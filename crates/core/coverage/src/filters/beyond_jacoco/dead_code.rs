//! Code that nothing leads to, as Groovy leaves after each `return`, and the branches that other filters ruled out.

use crate::filters::{Edge, FilterOutput, Method};

pub(super) fn filter(method: &Method<'_>, output: &mut FilterOutput) -> Option<()> {
    let is_live = live_instructions(method, output)?;
    for at in Vec::from_iter(output.counted()) {
        // An instruction of a `finally` block stands for all its copies.
        if !output.copies(at).any(|copy| is_live[copy]) {
            output.ignore_one(at);
        } else if method.decides(at) && output.replacement(at).is_none() {
            let mut exits = method.exits(at);
            let all = exits.len();
            exits.retain(|exit| output.copies(at).any(|copy| is_live[copy] && !output.is_ruled_out(copy, exit.branch)));
            if exits.len() < all {
                output.replace_branches(at, exits.iter().map(|exit| (exit.branch, Edge::new(at, exit.branch))));
            }
        }
    }
    Some(())
}

fn live_instructions(method: &Method<'_>, output: &FilterOutput) -> Option<Vec<bool>> {
    let mut is_live = vec![false; method.insns.len()];
    let mut waiting = vec![0];
    while !waiting.is_empty() {
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut is_live[at], true) {
                let exits = method.exits(at).into_iter().filter(|exit| !output.is_ruled_out(at, exit.branch));
                waiting.extend(exits.map(|exit| exit.to));
            }
        }
        for row in &method.code.handlers {
            method.spend(1)?;
            if !is_live[row.handler] {
                let guarded = is_live.get(row.start..row.end)?;
                let first_live = guarded.iter().position(|is_live| *is_live);
                method.spend(first_live.unwrap_or(guarded.len()))?;
                waiting.extend(first_live.map(|_| row.handler));
            }
        }
    }
    Some(is_live)
}
