//! Measures one suite: the health of its tests, their coverage and their kills.

use std::collections::{BTreeMap, HashMap};

use firsthand_analysis::Recording;
use firsthand_mutants::Verdict;
use firsthand_worker::{Code, Job, Recorder, Result};

use crate::evaluator::Evaluator;
use crate::health::{self, CheckedTest, Health};
use crate::metrics::{Metrics, SuiteMetrics};
use crate::mutation::{self, MutantId, Verdicts};
use crate::suite::{Suite, SuiteClassPath};
use firsthand_worker::discover::discover;

pub fn measure(evaluator: &Evaluator<'_>, mut suite: Suite) -> Result<SuiteResult> {
    let project = evaluator.supervisor.project();
    let compiling = (evaluator.context.stages)("Compiling the suite", None);
    let class_path = suite.compile(evaluator.compiler)?;
    let discovered = discover(class_path.classes.as_slice(), project)?;
    for file in &discovered.unreadable_files {
        suite.broken.insert(file.clone(), "it is no class file".to_owned());
    }
    drop(compiling);
    let tests = health::check(evaluator, &discovered, &class_path, suite.code(project))?;
    measure_tests(evaluator, suite, class_path, tests)
}

#[derive(Debug)]
pub struct SuiteResult {
    pub suite: Suite,
    pub tests: Vec<CheckedTest>,
    /// By the name of each top-level class. Only the sound tests count.
    pub classes: BTreeMap<String, Metrics>,
    pub total: Metrics,
    /// What could not be measured.
    pub notes: Vec<String>,
    /// By what they tried to do, how many mutants the guard has stopped. They count neither as killed nor as alive.
    pub refused_mutants: BTreeMap<String, usize>,
    pub(crate) class_path: SuiteClassPath,
    pub(crate) recordings: Vec<Recording>,
    /// The mutants that it detects, each with the position of a test that does.
    pub(crate) kills: BTreeMap<MutantId, Option<usize>>,
}

impl SuiteResult {
    pub fn count_tests(&self, with_health: impl Fn(&Health) -> bool) -> usize {
        self.tests.iter().filter(|checked| with_health(&checked.health)).count()
    }
}

/// Records the sound tests, and runs the mutants against them.
pub fn measure_tests(
    evaluator: &Evaluator<'_>,
    suite: Suite,
    class_path: SuiteClassPath,
    tests: Vec<CheckedTest>,
) -> Result<SuiteResult> {
    let code = suite.code(evaluator.supervisor.project());
    let recordings = record(evaluator, &tests, &class_path, code)?;
    let analysis = evaluator.analyse(&recordings);
    let verdicts = mutation::run(evaluator, &analysis, &class_path, code)?;
    let SuiteMetrics { classes, total } = SuiteMetrics::of(evaluator, &analysis, &verdicts, &tests);
    Ok(SuiteResult {
        classes,
        total,
        notes: notes_on(&verdicts),
        refused_mutants: refusals(&verdicts),
        kills: kills(&verdicts, &tests),
        suite,
        tests,
        class_path,
        recordings,
    })
}

fn record(
    evaluator: &Evaluator<'_>,
    tests: &[CheckedTest],
    class_path: &SuiteClassPath,
    code: Code,
) -> Result<Vec<Recording>> {
    let _recording = (evaluator.context.stages)("Recording the suite", None);
    let supervisor = evaluator.supervisor;
    let test_classes = class_path.classes.as_slice();
    let recorder = Recorder::new(supervisor.project(), evaluator.context.agent, test_classes, &supervisor.folder()?)?;
    supervisor.run(&Job {
        tests: tests.iter().filter(|checked| checked.is_sound()).map(|checked| checked.test.clone()).collect(),
        ahead: class_path.entries(),
        options: vec![recorder.option.clone()],
        code,
        // Recording slows a test down a little.
        timeout: 2 * evaluator.timeout,
        ..Job::default()
    })?;
    Ok(recorder.runs()?.into_iter().map(Recording::unnamed).collect())
}

/// By the names of its class and method, the position of each test.
pub fn positions_by_name(tests: &[CheckedTest]) -> HashMap<(&str, &str), usize> {
    let mut positions = HashMap::new();
    for (position, checked) in tests.iter().enumerate() {
        positions.insert((checked.test.class.as_str(), checked.method()), position);
    }
    positions
}

fn kills(verdicts: &Verdicts, tests: &[CheckedTest]) -> BTreeMap<MutantId, Option<usize>> {
    let positions = positions_by_name(tests);
    let mut kills = BTreeMap::new();
    for (mutant, verdict) in verdicts {
        if let Verdict::Killed { test, .. } | Verdict::TimedOut { test, .. } = verdict {
            kills.insert(mutant.clone(), positions.get(&(&*test.class, &*test.method)).copied());
        }
    }
    kills
}

fn refusals(verdicts: &Verdicts) -> BTreeMap<String, usize> {
    let mut refusals = BTreeMap::new();
    for verdict in verdicts.values() {
        if let Verdict::Refused { cause } = verdict {
            *refusals.entry(cause.clone()).or_default() += 1;
        }
    }
    refusals
}

fn notes_on(verdicts: &Verdicts) -> Vec<String> {
    match verdicts.values().filter(|verdict| matches!(verdict, Verdict::Unjudged { .. })).count() {
        0 => Vec::new(),
        unjudged => vec![format!("{unjudged} mutants do not count as killed: none of their tests can be run again")],
    }
}
