//! Test suite minimization: the few tests of one suite that bring all that it adds to others.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{Analysis, MethodId, Reach, binary_name};
use firsthand_rundata::{Meaning, Run, ScopeKind};
use firsthand_worker::{Result, Test, containers};

use crate::evaluator::Evaluator;
use crate::health::{CheckedTest, Health};
use crate::measure::{SuiteResult, measure, measure_tests, positions_by_name};
use crate::mutation::MutantId;
use crate::suite::Suite;
use crate::trim;

/// The evaluator's analysis must keep the lines of each test.
pub fn minimize<'o>(
    evaluator: &Evaluator<'_>,
    whole: &SuiteResult,
    others: impl Iterator<Item = &'o SuiteResult>,
) -> Result<Minimized> {
    let mut goals = goals_by_test(evaluator, whole);
    for other in others {
        for covered in goals_by_test(evaluator, other).values() {
            remove_goals(&mut goals, covered);
        }
    }
    let kept: Vec<Test> = greedy_cover(goals).into_iter().map(|position| whole.tests[position].test.clone()).collect();

    if !whole.suite.has_sources() {
        let tests = kept.into_iter().map(|test| CheckedTest { test, health: Health::Sound }).collect();
        let result = measure_tests(evaluator, whole.suite.clone(), whole.class_path.clone(), tests)?;
        return Ok(Minimized { result, sources: BTreeMap::new() });
    }
    let all: Vec<Test> = whole.tests.iter().map(|checked| checked.test.clone()).collect();
    let sources = trim::sources(evaluator, &whole.suite, &kept, &all)?;
    // With no source at all, it would pass for a suite of classes.
    let source_count = sources.len().max(1);
    let suite = Suite { sources: sources.clone(), source_count, ..Suite::empty(&whole.suite.path) };
    Ok(Minimized { result: measure(evaluator, suite)?, sources })
}

#[derive(Debug)]
pub struct Minimized {
    /// Of the subset as it is written.
    pub result: SuiteResult,
    /// By their paths, with `/` and without `.java`; none for a suite of classes.
    pub sources: BTreeMap<String, String>,
}

/// Something that a test can cover.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    /// Probes prove lines and branches.
    Probe {
        class: String,
        probe: usize,
    },
    DirectLine {
        method: MethodId,
        line: u32,
    },
    Kill(MutantId),
}

/// By the position of a test, or `None` for what no single test answers for.
type GoalsByTest = BTreeMap<Option<usize>, BTreeSet<Goal>>;

/// Takes the test with the most open goals until none is left. Of equal ones it takes the first.
fn greedy_cover(mut open: GoalsByTest) -> BTreeSet<usize> {
    open.remove(&None);
    let mut chosen = BTreeSet::new();
    while let Some((&Some(test), goals)) = open.iter().rev().max_by_key(|(_, goals)| goals.len())
        && !goals.is_empty()
    {
        let covered = goals.clone();
        remove_goals(&mut open, &covered);
        chosen.insert(test);
    }
    chosen
}

fn remove_goals(open: &mut GoalsByTest, covered: &BTreeSet<Goal>) {
    for goals in open.values_mut() {
        goals.retain(|goal| !covered.contains(goal));
    }
}

fn goals_by_test(evaluator: &Evaluator<'_>, suite: &SuiteResult) -> GoalsByTest {
    let analysis = evaluator.analyse(&suite.recordings);
    let positions = positions_by_name(&suite.tests);
    let direct_lines = direct_lines_by_trace(&analysis);
    let mut all_scopes = analysis.traces.scopes();
    let mut goals = GoalsByTest::new();
    for recording in &suite.recordings {
        let run = &recording.run;
        let mut goals_by_scope = probes_by_scope(run, &analysis);
        for (of_scope, (_, _, traces)) in goals_by_scope.iter_mut().zip(all_scopes.by_ref()) {
            of_scope.extend(traces.iter().flat_map(|trace| &direct_lines[*trace]).cloned());
        }
        for (test, _) in run.scopes.iter().filter(|(scope, _)| scope.kind == ScopeKind::Test) {
            let of_test = goals.entry(positions.get(&(&*test.class, &*test.method)).copied()).or_default();
            // Each test has run by itself, so the set-up around it is its own.
            for scope in [test].into_iter().chain(containers(run, test)) {
                if let Some(position) = run.position(scope.id) {
                    of_test.extend(goals_by_scope[position].iter().cloned());
                }
            }
        }
    }
    for (mutant, killer) in &suite.kills {
        goals.entry(*killer).or_default().insert(Goal::Kill(mutant.clone()));
    }
    goals
}

fn direct_lines_by_trace(analysis: &Analysis<'_>) -> Vec<BTreeSet<Goal>> {
    let mut by_trace = vec![BTreeSet::new(); analysis.traces.all.len()];
    for method in analysis.methods() {
        if !analysis[method].is_api() || analysis[method].reach() != Reach::Direct {
            continue;
        }
        for (visit, lines) in analysis[method].passes().filter(|(visit, _)| visit.is_direct()) {
            by_trace[visit.trace()].extend(lines.iter().map(|ran| Goal::DirectLine { method, line: ran.line }));
        }
    }
    by_trace
}

/// For each scope of the run, the probes that it has hit in the measured classes.
fn probes_by_scope(run: &Run, analysis: &Analysis<'_>) -> Vec<BTreeSet<Goal>> {
    let reported = analysis.classes.iter().filter(|class| class.is_reported());
    let measured: BTreeSet<&str> = reported.map(|class| &*class.name).collect();
    let class_names: Vec<String> = run.classes.iter().map(|class| binary_name(&class.name)).collect();
    let meanings = run.meanings();

    let mut by_scope = Vec::new();
    for (_, hit_sets) in &run.scopes {
        let mut probes = BTreeSet::new();
        for hit in hit_sets.iter().flat_map(|set| &run.hit_sets[*set]) {
            if let Some(Meaning::Planned { class, probe }) = meanings.of(*hit)
                && measured.contains(class_names[class].as_str())
            {
                probes.insert(Goal::Probe { class: class_names[class].clone(), probe });
            }
        }
        by_scope.push(probes);
    }
    by_scope
}
