//! Puts the scenarios of one method into one test, and while there are too many tests, those of several.

use std::collections::BTreeSet;

use firsthand_sequences::{Assertion, TestCase, TestStatement};
use firsthand_testwriter::syntax::words;
use firsthand_worker::Result;

use super::names::{CONSTRUCTOR, method_name};
use super::scenario::{Objective, Scenario};
use crate::evaluation::Evaluator;
use crate::execution::Observation;
use crate::sequence::{self, Sequence, Statement};

const MAX_STATEMENTS: usize = 10;
/// Where nothing else brings the number of tests down.
const MAX_STATEMENTS_IF_CROWDED: usize = 20;
/// The order in a table of 16 buckets can hang on an identity hash and yet be the same 15 times in 16.
const FLAKINESS_RUNS: usize = 64;

/// The scenarios of one test.
#[derive(Debug, Clone, Default)]
pub struct MergedTest {
    pub scenarios: Vec<Scenario>,
    /// The statements of all, to be run.
    sequence: Sequence,
    /// The same, to be written.
    pub statements: Vec<TestStatement>,
}

/// Two tests, by their positions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    earlier: usize,
    later: usize,
}

/// Flaky scenarios are left out.
pub fn merge(evaluator: &Evaluator<'_>, scenarios: Vec<Scenario>, max_tests: usize) -> Result<Vec<MergedTest>> {
    let mut tests = merge_by_method(evaluator, scenarios)?;
    let mut incompatible = BTreeSet::new();
    while tests.len() > max_tests {
        let Some(pair) = best_pair(&tests, max_tests, &incompatible) else { break };
        if let Some(joined) = join(evaluator, &tests[pair.earlier], &tests[pair.later])? {
            tests[pair.earlier] = joined;
            tests.remove(pair.later);
            incompatible.clear();
        } else {
            incompatible.insert(pair);
        }
    }
    Ok(tests)
}

fn merge_by_method(evaluator: &Evaluator<'_>, mut scenarios: Vec<Scenario>) -> Result<Vec<MergedTest>> {
    scenarios.sort_by_cached_key(|scenario| {
        let method = method_name(scenario);
        let throws = matches!(scenario.focal_assertion(), Some(Assertion::Throws(_)));
        (method != CONSTRUCTOR, method, throws, scenario.sequence.len())
    });
    let mut tests: Vec<MergedTest> = Vec::new();
    for scenario in scenarios {
        let alone = MergedTest::of(scenario);
        if !alone.passes(evaluator)? || alone.is_flaky(evaluator)? {
            continue;
        }
        if let Some(last) = tests.last_mut()
            && last.method_name() == alone.method_name()
            && let Some(joined) = join(evaluator, last, &alone)?
            && joined.size() <= MAX_STATEMENTS
        {
            *last = joined;
        } else {
            tests.push(alone);
        }
    }
    Ok(tests)
}

/// Best are two that stay short, are about the same method or at least the same verb, and are small.
fn best_pair(tests: &[MergedTest], max_tests: usize, incompatible: &BTreeSet<Pair>) -> Option<Pair> {
    let sizes: Vec<usize> = tests.iter().map(MergedTest::size).collect();
    let methods: Vec<String> = tests.iter().map(MergedTest::method_name).collect();
    let verbs: Vec<Option<String>> = methods.iter().map(|method| words(method).into_iter().next()).collect();
    // Most tests stay short, whatever their number.
    let long_tests = sizes.iter().filter(|size| **size > MAX_STATEMENTS).count();
    let allows_long_test = 2 * (long_tests + 2) < tests.len().min(max_tests);
    let max_size = if allows_long_test { MAX_STATEMENTS_IF_CROWDED } else { MAX_STATEMENTS };

    let mut pairs = Vec::new();
    for later in 0..tests.len() {
        for earlier in 0..later {
            let pair = Pair { earlier, later };
            if sizes[earlier] + sizes[later] <= max_size && !incompatible.contains(&pair) {
                pairs.push(pair);
            }
        }
    }
    pairs.into_iter().min_by_key(|&Pair { earlier, later }| {
        let size = sizes[earlier] + sizes[later];
        (size > MAX_STATEMENTS, methods[earlier] != methods[later], verbs[earlier] != verbs[later], size)
    })
}

/// With shared objects if that is shorter and safe, else one after the other. `None` if the two disturb each other.
fn join(evaluator: &Evaluator<'_>, first: &MergedTest, second: &MergedTest) -> Result<Option<MergedTest>> {
    let mut sharing = first.clone();
    for scenario in &second.scenarios {
        sharing.add_sharing_objects(scenario);
    }
    let separate = first.followed_by(second);
    // An object that has been through another scenario may no longer tell a mutant from the original.
    let changes_object = |statement: &Statement| statement.receiver().is_some() && statement.operation.is_command();
    let changes_objects = sharing.scenarios.iter().flat_map(|scenario| &scenario.sequence).any(changes_object);
    if sharing.size() < separate.size() && !changes_objects && sharing.passes(evaluator)? {
        return Ok(Some(sharing));
    }
    Ok(separate.passes(evaluator)?.then_some(separate))
}

impl MergedTest {
    fn of(scenario: Scenario) -> Self {
        Self { sequence: scenario.sequence.clone(), statements: scenario.test_statements(), scenarios: vec![scenario] }
    }

    /// In statements of Java.
    fn size(&self) -> usize {
        TestCase::count_statements(&self.statements)
    }

    fn method_name(&self) -> String {
        method_name(&self.scenarios[0])
    }

    fn followed_by(&self, other: &Self) -> Self {
        let mut joined = self.clone();
        let start = sequence::append(&mut joined.sequence, &other.sequence);
        for (written, renumbered) in other.statements.iter().zip(&joined.sequence[start..]) {
            joined.statements.push(TestStatement { call: renumbered.call.clone(), ..written.clone() });
        }
        let are_one_liners = self.size() <= self.scenarios.len() && other.size() <= other.scenarios.len();
        joined.statements[start].stands_apart = !are_one_liners;
        joined.scenarios.extend_from_slice(&other.scenarios);
        joined
    }

    /// The scenario uses the objects that are there already, where it would make them in the same way.
    fn add_sharing_objects(&mut self, scenario: &Scenario) {
        let old_length = self.sequence.len();
        let is_needed = sequence::slice(&scenario.sequence, |position| position >= scenario.focus);
        let mut new_positions: Vec<usize> = Vec::new();
        for (position, written) in scenario.test_statements().into_iter().enumerate() {
            let mut statement = scenario.sequence[position].clone();
            statement.renumber(|old| new_positions[old]);
            let is_set_up = position < scenario.focus && is_needed[position] && written.assertion.is_none();
            let can_stand_in = |earlier: &usize| !new_positions.contains(earlier) && self.repeats(*earlier, &statement);
            match (0..old_length).find(can_stand_in) {
                Some(earlier) if is_set_up && statement.gives_object() => new_positions.push(earlier),
                _ => {
                    new_positions.push(self.sequence.len());
                    self.statements.push(TestStatement { call: statement.call.clone(), ..written });
                    self.sequence.push(statement);
                }
            }
        }
        self.scenarios.push(scenario.clone());
    }

    /// Whether the statement at a position is the same call, and returns.
    fn repeats(&self, position: usize, statement: &Statement) -> bool {
        let own = &self.sequence[position];
        own.call == statement.call && own.types == statement.types && !self.statements[position].expects_exception()
    }

    /// Whether, with just these statements, all assertions hold and all goals are covered.
    fn passes(&self, evaluator: &Evaluator<'_>) -> Result<bool> {
        let Some(run) = evaluator.with_probes.observe(&[&self.sequence])?.pop().flatten() else { return Ok(false) };
        let covered: BTreeSet<&usize> = run.iter().flat_map(|observation| &observation.goals).collect();
        let mut objectives = self.scenarios.iter().flat_map(|scenario| &scenario.objectives);
        let misses_goal =
            objectives.any(|objective| matches!(objective, Objective::Cover(goal) if !covered.contains(goal)));
        Ok(self.assertions_hold(evaluator, &run) && !misses_goal)
    }

    /// Runs it again and again, each time with new objects.
    fn is_flaky(&self, evaluator: &Evaluator<'_>) -> Result<bool> {
        let runs = evaluator.with_probes.observe(&[&self.sequence[..]; FLAKINESS_RUNS])?;
        Ok(runs.iter().any(|run| run.as_ref().is_none_or(|run| !self.assertions_hold(evaluator, run))))
    }

    fn assertions_hold(&self, evaluator: &Evaluator<'_>, run: &[Observation]) -> bool {
        run.iter().enumerate().all(|(position, observation)| {
            let strongest = evaluator.strongest_assertion(&self.sequence[position], observation);
            follows_from(self.statements[position].assertion.as_ref(), strongest.as_ref())
        })
    }
}

/// Whether a statement with this assertion passes in a run of which `strongest` can be asserted.
fn follows_from(assertion: Option<&Assertion>, strongest: Option<&Assertion>) -> bool {
    match (assertion, strongest) {
        (None | Some(Assertion::NotNull), Some(Assertion::Throws(_))) => false,
        (None, _) => true,
        (Some(Assertion::NotNull), Some(Assertion::Observed(value))) => value.class.is_some(),
        (Some(Assertion::NotNull), _) => strongest.is_some(),
        _ => assertion == strongest,
    }
}
