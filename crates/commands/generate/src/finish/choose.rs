//! Keeps the few cases that bring all the gains, shrinks them, and keeps the assertions that kill mutants.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_sequences::{Assertion, TestStatement};

use super::{Case, Examiner, simpler};
use crate::Result;
use crate::build::Kit;
use crate::sequence::{Step, cost};

const MAX_ROUNDS: usize = 10;
/// Of the simpler forms of one case in one round.
const MAX_FORMS: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gain {
    Goal(usize),
    Kill(usize),
}

/// Steps with their assertions.
#[derive(Debug, Clone)]
pub struct Check {
    pub steps: Vec<Step>,
    pub assertion: Vec<Option<Assertion>>,
    /// The step that it is about. Those after it observe.
    pub focus: usize,
    /// What no check before it has.
    pub gains: BTreeSet<Gain>,
}

impl Check {
    pub fn lines(&self) -> Vec<TestStatement> {
        self.steps
            .iter()
            .zip(&self.assertion)
            .map(|(step, it)| TestStatement { assertion: it.clone(), ..step.line() })
            .collect()
    }
}

/// Only a kill of a `wanted` mutant is a reason to keep a case, but any is one to keep an assertion.
pub fn choose(
    examiner: &Examiner<'_>,
    kit: &Kit<'_>,
    cases: Vec<Case>,
    [wanted, mutants]: [&BTreeSet<usize>; 2],
) -> Result<Vec<Check>> {
    let gains = |case: &Case| {
        let kills = case.kills.keys().filter(|it| wanted.contains(it)).map(|it| Gain::Kill(*it));
        BTreeSet::from_iter(case.goals.iter().map(|it| Gain::Goal(*it)).chain(kills))
    };
    let mut chosen = cover(cases, &gains);
    for (case, needed) in &mut chosen {
        let own =
            BTreeSet::from_iter(needed.iter().filter_map(|it| if let Gain::Kill(it) = it { Some(*it) } else { None }));
        let mut forms = vec![case.core().to_vec()];
        for _ in 0..MAX_ROUNDS {
            let mut tried = simpler(&forms[forms.len() - 1]);
            tried.truncate(MAX_FORMS);
            let results = examiner.examine(kit, &tried, &own, false)?.into_iter().flatten();
            let Some(better) = results.into_iter().find(|it| gains(it).is_superset(needed)) else { break };
            forms.push(better.core().to_vec());
        }
        let steady = examiner.examine(kit, &forms, mutants, true)?.into_iter().rev().flatten();
        steady.into_iter().find(|it| gains(it).is_superset(needed)).into_iter().for_each(|better| *case = better);
    }
    let chosen = cover(chosen.into_iter().map(|it| it.0).collect(), &gains);
    let mut killed = BTreeSet::new();
    Ok(chosen.into_iter().map(|(case, gains)| with_assertions(case, gains, &mut killed)).collect())
}

/// Greedily, by what each adds for its size. Each comes with the gains that it answers for.
fn cover(cases: Vec<Case>, gains: &dyn Fn(&Case) -> BTreeSet<Gain>) -> Vec<(Case, BTreeSet<Gain>)> {
    let mut open = Vec::from_iter(cases.into_iter().map(|case| (gains(&case), 25.0 + cost(case.core()) as f32, case)));
    let (mut chosen, mut holders) = (Vec::new(), BTreeMap::<Gain, usize>::new());
    loop {
        open.retain(|it| !it.0.is_empty());
        let worth = |at: &usize| open[*at].0.len() as f32 / open[*at].1;
        let Some(best) = (0..open.len()).rev().max_by(|one, other| worth(one).total_cmp(&worth(other))) else { break };
        let (new, _, case) = open.remove(best);
        open.iter_mut().for_each(|it| it.0.retain(|gain| !new.contains(gain)));
        gains(&case).into_iter().for_each(|gain| *holders.entry(gain).or_default() += 1);
        chosen.push(case);
    }
    // Later ones can have made an earlier one needless.
    chosen.retain(|case| {
        let is_needed = gains(case).iter().any(|gain| holders[gain] == 1);
        gains(case).into_iter().filter(|_| !is_needed).for_each(|gain| *holders.entry(gain).or_default() -= 1);
        is_needed
    });
    let own = |case: Case| {
        let own = gains(&case).into_iter().filter(|gain| holders.remove(gain).is_some()).collect();
        (case, own)
    };
    chosen.into_iter().map(own).collect()
}

fn with_assertions(case: Case, gains: BTreeSet<Gain>, killed: &mut BTreeSet<usize>) -> Check {
    let Case { steps, length, assertion, kills, .. } = case;
    let (focus, mut asserted) = (length - 1, BTreeSet::new());
    let is_telling = |at: &usize| assertion[*at].as_ref().is_some_and(|it| *it != Assertion::NotNull);
    // A call that only looks would else seem to be there for nothing.
    let is_idle =
        |at: &usize| steps[*at].operation.is_query() && !steps[..length].iter().any(|it| it.uses().any(|it| it == *at));
    asserted.extend((0..focus).filter(is_idle).chain([focus]).filter(is_telling));
    // A case answers for some kills, and takes what else nothing has killed yet.
    let mut open = Vec::from_iter(kills.iter().filter(|it| killed.insert(*it.0) | gains.contains(&Gain::Kill(*it.0))));

    loop {
        open.retain(|(_, steps)| !steps.is_empty() && !steps.iter().any(|at| asserted.contains(at)));
        let worth = |at: &usize| (open.iter().filter(|it| it.1.contains(at)).count(), is_telling(at), *at >= focus);
        let Some(best) = (0..steps.len()).rev().max_by_key(worth).filter(|_| !open.is_empty()) else { break };
        asserted.insert(best);
    }
    if asserted.range(focus..).next().is_none() {
        asserted.extend((length..steps.len()).find(is_telling).or(Some(focus).filter(|it| assertion[*it].is_some())));
    }
    let kept = (0..steps.len()).filter(|at| *at < length || asserted.contains(at));
    let (steps, assertion) =
        kept.map(|at| (steps[at].clone(), assertion[at].clone().filter(|_| asserted.contains(&at)))).unzip();
    Check { steps, assertion, focus, gains }
}
