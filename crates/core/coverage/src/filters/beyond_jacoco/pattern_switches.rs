//! A `switch` on patterns has one branch for each case, taken when that case's pattern matches.
//!
//! The compilers test the components of record patterns, and the alternatives of `case A _, B _`, with further switches
//! and `instanceof`s. After a mismatch they start the first switch again. Many of those mismatches cannot happen, and
//! the source does not ask for any of them. Guards are written in the source, and keep their own branches.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_classfile::op;

use super::constant_conditions::always_jumps;
use super::impossible_throws::no_case_matched;
use crate::filters::pattern::Step::Type;
use crate::filters::{Edge, FilterOutput, Method};

/// A way out of one of the compiler's tests.
struct Outcome {
    edge: Edge,
    to: usize,
    /// If it is within `case A _, B _`, where that case starts.
    alternatives: Option<usize>,
}

/// An outcome after which a case has matched, with the instructions from there to the first that is plainly the source's.
struct Match {
    edge: Edge,
    path: Vec<usize>,
}

pub(super) fn one_branch_for_each_case(method: &Method<'_>, switch: usize, output: &mut FilterOutput) -> Option<()> {
    // A switch on a component has been dealt with as part of the one around it.
    if !switches_on_pattern(method, switch) || output.is_ignored(switch) {
        return None;
    }
    let rows = method.switch(switch)?;
    let mut outcomes = Vec::new();
    for exit in method.exits(switch) {
        let labels = rows.cases.iter().filter(|(_, to)| *to == exit.to).count();
        let alternatives = (labels > 1 && exit.to != rows.default).then_some(exit.to);
        outcomes.push(Outcome { edge: Edge::new(switch, exit.branch), to: exit.to, alternatives });
    }

    let mut tests = BTreeSet::from([switch]);
    let mut dispatch = Vec::new();
    let mut cases = BTreeMap::<usize, Vec<Match>>::new();
    while let Some(Outcome { edge, to, alternatives }) = outcomes.pop() {
        let (path, end) = follow(method, to)?;
        if is_test(method, end, &path) {
            dispatch.extend(path);
            if tests.insert(end) {
                dispatch.push(end);
                let exits = method.exits(end).into_iter();
                outcomes.extend(exits.map(|exit| Outcome {
                    edge: Edge::new(end, exit.branch),
                    to: exit.to,
                    alternatives,
                }));
            }
        } else if no_case_matched(method, end).is_none() {
            cases.entry(alternatives.unwrap_or(to)).or_default().push(Match { edge, path });
        }
    }

    // A restart passes the start of the first switch, which always runs.
    for at in dispatch.into_iter().filter(|at| *at > switch) {
        output.ignore_one(at);
    }
    for matches in cases.values() {
        // One alternative is enough for its case.
        let is_shared = |at: &usize| matches.iter().all(|other| other.path.contains(at));
        for &at in matches.iter().flat_map(|matched| &matched.path).filter(|at| !is_shared(at)) {
            output.ignore_one(at);
        }
    }
    let edges = cases.iter().flat_map(|(case, matches)| matches.iter().map(|matched| (*case, matched.edge)));
    output.replace_branches(switch, edges);
    Some(())
}

fn switches_on_pattern(method: &Method<'_>, at: usize) -> bool {
    method.switch(at).is_some() && at > 0 && selects_case(method, at - 1)
}

fn selects_case(method: &Method<'_>, at: usize) -> bool {
    let site =
        method.insn(at, op::INVOKEDYNAMIC).and_then(|insn| method.class.file.pool.call_site(insn.constant()?).ok());
    site.is_some_and(|site| ["typeSwitch", "enumSwitch"].contains(&site.name))
}

/// Whether `path` led to another test by the compiler. One by the source would have loaded a variable with a name.
fn is_test(method: &Method<'_>, at: usize, path: &[usize]) -> bool {
    let after_instanceof = path.last().is_some_and(|last| method.op(*last) == Some(op::INSTANCEOF));
    (after_instanceof && method.decides(at)) || switches_on_pattern(method, at)
}

/// The instructions from `start` on that only move values about or take records apart, and the first other one.
fn follow(method: &Method<'_>, start: usize) -> Option<(Vec<usize>, usize)> {
    let mut path = Vec::new();
    let mut at = start;
    loop {
        method.spend(1)?;
        let insn = method.insns.get(at)?;
        let next = match insn.op {
            op::GOTO => insn.jump_target(),
            op::ICONST_M1..=op::ICONST_5 | op::BIPUSH | op::SIPUSH => Some(at + 1),
            op::ISTORE..=op::ASTORE | op::POP..=op::SWAP | op::CHECKCAST | op::INSTANCEOF => Some(at + 1),
            op::ILOAD..=op::ALOAD if method.variable_name(at).is_none() => Some(at + 1),
            op::INVOKEDYNAMIC if selects_case(method, at) => Some(at + 1),
            // javac 21 boxes a primitive component to switch on it.
            op::INVOKESTATIC if method.calls(at, "valueOf") && selects_case(method, at + 2) => Some(at + 1),
            op::INVOKEVIRTUAL if reads_component(method, at) => Some(at + 1),
            _ => always_jumps(method, at).and_then(|jumps| if jumps { insn.jump_target() } else { Some(at + 1) }),
        };
        let Some(next) = next else { return Some((path, at)) };
        path.push(at);
        at = next;
    }
}

/// An exception from a record's accessor is wrapped in a `MatchException`.
fn reads_component(method: &Method<'_>, at: usize) -> bool {
    let wraps = |at: usize| method.fits(at, &[Type(op::NEW, "java/lang/MatchException")]);
    let mut rows = method.code.handlers.iter().take_while(|_| method.spend(1).is_some());
    rows.any(|row| (row.start..row.end).contains(&at) && (wraps(row.handler) || wraps(row.handler + 1)))
}
