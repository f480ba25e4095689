//! Puts the checks of one method into one test, and while there are too many tests, those of several.

use std::collections::BTreeSet;

use firsthand_sequences::{Assertion, TestCase, TestStatement};
use firsthand_testwriter::syntax::words;

use super::choose::{Check, Gain};
use super::{Examiner, names};
use crate::Result;
use crate::catalog::Catalog;
use crate::code::GoalKind;
use crate::sequence::{Step, append, needed};
use crate::trials::Seen;

const MAX_STATEMENTS: usize = 10;
/// Where nothing else brings the number of tests down.
const MAX_CROWDED: usize = 20;
/// The order in a table of 16 buckets can hang on an identity hash and yet be the same 15 times in 16.
const REPEATS: usize = 64;

/// A test that is not proven yet.
#[derive(Debug, Clone)]
pub struct Draft {
    pub test_case: TestCase,
    /// What it adds: the lines of which it covers more, probes, methods that it calls, and kills by their numbers.
    pub lines: BTreeSet<u32>,
    pub probes: usize,
    pub calls: Vec<[String; 3]>,
    pub kills: Vec<usize>,
}

#[derive(Debug, Clone, Default)]
struct Bundle {
    checks: Vec<Check>,
    steps: Vec<Step>,
    lines: Vec<TestStatement>,
}

struct Packer<'p> {
    examiner: &'p Examiner<'p>,
    catalog: &'p Catalog<'p>,
}

pub fn pack(examiner: &Examiner<'_>, catalog: &Catalog<'_>, mut checks: Vec<Check>, most: usize) -> Result<Vec<Draft>> {
    let packer = Packer { examiner, catalog };
    let throws = |check: &Check| matches!(check.assertion[check.focus], Some(Assertion::Throws(_)));
    checks.sort_by_cached_key(|it| (names::topic(it) != "constructor", names::topic(it), throws(it), it.steps.len()));
    let mut bundles: Vec<Bundle> = Vec::new();
    for check in checks {
        let alone = Bundle::default().and(&check, false);
        if packer.holds(&alone)? && packer.is_steady(&alone)? {
            let last = bundles.last().filter(|it| names::topic(&it.checks[0]) == names::topic(&check));
            let joined = last.map(|last| packer.joined(last, &alone)).transpose()?.flatten();
            let joined = joined.filter(|it| it.size() <= MAX_STATEMENTS);
            bundles.truncate(bundles.len() - usize::from(joined.is_some()));
            bundles.push(joined.unwrap_or(alone));
        }
    }
    let mut refused = BTreeSet::new();
    while bundles.len() > most {
        let sizes = Vec::from_iter(bundles.iter().map(Bundle::size));
        let topics = Vec::from_iter(bundles.iter().map(|it| names::topic(&it.checks[0])));
        // Most tests stay short, whatever their number.
        let crowded = sizes.iter().filter(|it| **it > MAX_STATEMENTS).count();
        let limit = if 2 * (crowded + 2) < bundles.len().min(most) { MAX_CROWDED } else { MAX_STATEMENTS };
        let pairs = (0..bundles.len()).flat_map(|other| (0..other).map(move |one| (one, other)));
        let awkwardness = |(one, other): &(usize, usize)| {
            let (size, is_kin) =
                (sizes[*one] + sizes[*other], words(&topics[*one]).first() == words(&topics[*other]).first());
            (size > MAX_STATEMENTS, topics[*one] != topics[*other], !is_kin, size)
        };
        let open = pairs.filter(|it| sizes[it.0] + sizes[it.1] <= limit && !refused.contains(it));
        let Some((one, other)) = open.min_by_key(awkwardness) else { break };
        match packer.joined(&bundles[one], &bundles[other])? {
            Some(joined) => {
                bundles[one] = joined;
                bundles.remove(other);
                refused.clear();
            }
            None => drop(refused.insert((one, other))),
        }
    }
    let (mut drafts, mut taken) =
        (Vec::from_iter(bundles.into_iter().filter_map(|it| packer.draft(it))), BTreeSet::new());
    for Draft { test_case, .. } in &mut drafts {
        test_case.name = firsthand_testwriter::write::numbered(&test_case.name, |name| taken.insert(name.to_owned()));
    }
    Ok(drafts)
}

impl Bundle {
    fn size(&self) -> usize {
        TestCase::count_statements(&self.lines)
    }

    /// With `shares`, the check uses the objects that are there already, where it would make them in the same way.
    fn and(mut self, check: &Check, shares: bool) -> Self {
        let (first, mut places) = (self.steps.len(), Vec::<usize>::new());
        let is_set_up = needed(&check.steps, |at| at >= check.focus);
        for (at, (step, line)) in check.steps.iter().zip(check.lines()).enumerate() {
            let mut step = step.clone();
            step.renumber(|old| places[old]);
            let is_made = step.is_object() && at < check.focus && line.assertion.is_none() && is_set_up[at];
            let is_alike = |it: &usize| {
                !places.contains(it)
                    && self.steps[*it].call == step.call
                    && self.steps[*it].typing == step.typing
                    && !matches!(self.lines[*it].assertion, Some(Assertion::Throws(_)))
            };
            let known = (0..first).find(is_alike).filter(|_| shares && is_made);
            places.push(known.unwrap_or(self.steps.len()));
            if known.is_none() {
                self.lines.push(TestStatement { call: step.call.clone(), ..line });
                self.steps.push(step);
            }
        }
        let is_long = TestCase::count_statements(&check.lines()) > 1 && !shares;
        self.lines.iter_mut().skip(first).take(1).for_each(|line| line.stands_apart = first > 0 && is_long);
        self.checks.push(check.clone());
        self
    }
}

impl Packer<'_> {
    fn joined(&self, one: &Bundle, other: &Bundle) -> Result<Option<Bundle>> {
        let shared = other.checks.iter().fold(one.clone(), |all, check| all.and(check, true));
        let mut apart = one.clone();
        let start = append(&mut apart.steps, &other.steps);
        let moved = other
            .lines
            .iter()
            .zip(&apart.steps[start..])
            .map(|(line, step)| TestStatement { call: step.call.clone(), ..line.clone() });
        apart.lines.extend(moved);
        apart.lines[start].stands_apart = one.size() > one.checks.len() || other.size() > other.checks.len();
        apart.checks.extend(other.checks.iter().cloned());
        // An object that has been through another check may no longer tell a mutant from the original.
        let only_looks =
            |check: &Check| check.steps.iter().all(|it| it.receiver().is_none() || !it.operation.is_command());
        if shared.size() < apart.size() && shared.checks.iter().all(only_looks) && self.holds(&shared)? {
            return Ok(Some(shared));
        }
        Ok(self.holds(&apart)?.then_some(apart))
    }

    /// Whether, with just these steps, all that is expected is seen and all goals are met.
    fn holds(&self, bundle: &Bundle) -> Result<bool> {
        let Some(seen) = self.examiner.home.observe(&[&bundle.steps])?.pop().flatten() else { return Ok(false) };
        let met = BTreeSet::from_iter(seen.iter().flat_map(|it| &it.goals));
        let is_met = |gain: &Gain| !matches!(gain, Gain::Goal(goal) if !met.contains(goal));
        Ok(self.agrees(bundle, &seen) && bundle.checks.iter().flat_map(|it| &it.gains).all(is_met))
    }

    /// Whether all that is expected is seen again and again, each time with new objects.
    fn is_steady(&self, bundle: &Bundle) -> Result<bool> {
        let sights = self.examiner.home.observe(&[&bundle.steps[..]; REPEATS])?;
        Ok(sights.iter().all(|seen| seen.as_ref().is_some_and(|seen| self.agrees(bundle, seen))))
    }

    fn agrees(&self, bundle: &Bundle, seen: &[Seen]) -> bool {
        bundle.steps.iter().zip(&bundle.lines).zip(seen).all(|((step, line), seen)| {
            match (&line.assertion, self.examiner.expectation(self.catalog, step, seen)) {
                (None | Some(Assertion::NotNull), Some(Assertion::Throws(_))) => false,
                (None, _) => true,
                (Some(Assertion::NotNull), Some(Assertion::Observed(value))) => value.class.is_some(),
                (Some(Assertion::NotNull), actual) => actual.is_some(),
                (assertion, actual) => *assertion == actual,
            }
        })
    }

    /// `None` for a test that no fault could fail.
    fn draft(&self, Bundle { checks, lines, .. }: Bundle) -> Option<Draft> {
        let goals = self.examiner.goals;
        let mut draft = Draft {
            test_case: TestCase::default(),
            lines: BTreeSet::new(),
            probes: 0,
            calls: Vec::new(),
            kills: Vec::new(),
        };
        for gain in checks.iter().flat_map(|it| &it.gains) {
            match *gain {
                Gain::Kill(mutant) => draft.kills.push(mutant),
                Gain::Goal(goal) if goals.all[goal].kind == GoalKind::Call => {
                    draft.calls.push(goals.methods[goals.all[goal].method].clone())
                }
                Gain::Goal(goal) => {
                    draft.lines.extend(&goals.all[goal].lines);
                    draft.probes += 1;
                }
            }
        }
        let comment = names::comment(&draft.lines, draft.calls.len(), draft.kills.len());
        let checks_something = !draft.kills.is_empty() || lines.iter().any(|it| it.assertion.is_some());
        draft.test_case = TestCase { name: names::name(&checks), comment, statements: lines, is_raw: false };
        checks_something.then_some(draft)
    }
}
