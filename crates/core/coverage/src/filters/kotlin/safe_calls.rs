//! Chains such as `a?.b?.c ?: d`. All their null tests jump to one place, and a later link often cannot be null at all.
//! So the null branch of every test counts as taken once any null has arrived there.

use std::collections::BTreeMap;

use firsthand_classfile::op;

use crate::filters::pattern::Step::{Jump, Load, Op, Store};
use crate::filters::{Edge, FilterOutput, Method};

pub(super) fn join_chains(method: &Method<'_>, output: &mut FilterOutput) -> Option<()> {
    let mut chains = BTreeMap::<usize, Vec<usize>>::new();
    for test in 1..method.insns.len() {
        if let Some(on_null) = method.target(test, op::IFNULL)
            && is_link(method, test, on_null, chains.contains_key(&on_null))
        {
            chains.entry(on_null).or_default().push(test);
        }
    }
    for (on_null, tests) in chains {
        let elvis = on_null.checked_sub(1).filter(|at| method.op(*at) == Some(op::IFNONNULL));
        if tests.len() > 1 || elvis.is_some() {
            for not_null in tests.into_iter().map(Edge::fall_through).chain(elvis.map(Edge::jump)) {
                output.replace_branches(not_null.from, [(0, not_null), (1, Edge::fall_through(on_null))]);
            }
        }
    }
    Some(())
}

/// Optimised chains keep the value on the stack; the others pass it through a variable at each link.
fn is_link(method: &Method<'_>, test: usize, on_null: usize, follows_link: bool) -> bool {
    let landing = &method.insns[on_null];
    if landing.op == op::POP {
        return method.op(test - 1) == Some(op::DUP) && !method.has_label(test);
    }
    let Some(value) = method.slot(test - 1, op::ALOAD) else { return false };
    if landing.jump_target().is_some() || landing.switch().is_some() {
        false
    } else if follows_link {
        test >= 2 && method.fits(test - 2, &[Store(value)])
    } else {
        landing.op == op::ACONST_NULL || unoptimised_elvis_before(method, on_null).is_some()
    }
}

fn unoptimised_elvis_before(method: &Method<'_>, on_null: usize) -> Option<usize> {
    let start = on_null.checked_sub(5)?;
    let value = method.slot(start, op::ASTORE)?;
    method.fit(start + 1, &[Load(value), Jump(op::IFNULL, on_null), Load(value), Op(op::GOTO)])
}
