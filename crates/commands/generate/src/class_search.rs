//! All the work for one target, up to tests that are not proven yet.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use firsthand_mutants::Mutant;
use firsthand_sequences::{Value, class_chain, stub_option};
use firsthand_testwriter::environments::{OtherEnvironments, Overrides};
use firsthand_testwriter::read::Types;
use firsthand_worker::{Compiler, Error, Result, WorkerSpec};

use crate::cluster::TestCluster;
use crate::defects::DraftDefect;
use crate::evaluation::Evaluator;
use crate::execution::JvmExecutor;
use crate::factory::{Components, EntryPoints, Producers, StubClasses};
use crate::goals::GoalKind;
use crate::instrument::InstrumentedTarget;
use crate::options::Options;
use crate::project::PreparedProject;
use crate::results::Obstacle;
use crate::search::{BudgetTracker, CoverageSearch, GuardNotes, MutantSearch, Strategy};
use crate::seeding::{Constants, Seeds};
use crate::suite::{DraftTest, draft_tests, select};
use crate::target::{self, Target};

/// The share of the budget for lines and branches. The rest, and what they leave, is for mutants.
const COVERAGE_SHARE: f64 = 0.65;
/// So many steps without progress end a phase.
const STAGNATION_OF_WHOLE_CLASS: u64 = 150_000;
const STAGNATION_OF_SOME_METHODS: u64 = 12_000;
const MAX_SEEDS: usize = 1500;

pub struct ClassSearch<'s> {
    pub project: &'s PreparedProject<'s>,
    pub compiler: &'s Compiler<'s>,
    pub environments: &'s OtherEnvironments,
    pub options: &'s Options,
    pub target: &'s Target,
}

#[derive(Debug)]
pub struct SearchResult {
    pub target: Target,
    pub tests: Vec<DraftTest>,
    pub defects: Vec<DraftDefect>,
    /// The number of each is its position plus 1.
    pub mutants: Vec<Mutant>,
    /// What there was to gain.
    pub open_probes: usize,
    pub live_mutants: usize,
    pub steps: u64,
    pub guard_notes: GuardNotes,
    pub obstacle: Option<Obstacle>,
}

/// A target with the JVMs that run its sequences.
struct Setup {
    instrumented: InstrumentedTarget,
    /// Sorted, so the outermost comes first.
    classes_under_test: Vec<String>,
    live_mutants: BTreeSet<usize>,
    stub_folder: PathBuf,
    with_probes: JvmExecutor,
    with_mutants: JvmExecutor,
    in_altered_environment: JvmExecutor,
}

impl ClassSearch<'_> {
    pub fn run(&self) -> Result<SearchResult> {
        match self.try_run() {
            // The compiler's JVM has started, so the class is to blame.
            Err(Error::NotStarted(_)) => {
                let cause = "its static initializer hangs, or ends the JVM".to_owned();
                Ok(self.nothing_found(Some(Obstacle::DoesNotLoad(cause))))
            }
            Err(error @ Error::Rewrite { .. }) => Ok(self.nothing_found(Some(Obstacle::Other(error.to_string())))),
            result => result,
        }
    }

    fn try_run(&self) -> Result<SearchResult> {
        let PreparedProject { supervisor, bytecode, class_cache, .. } = self.project;
        let setup = self.set_up()?;
        let mut result = SearchResult {
            mutants: setup.instrumented.mutants.clone(),
            open_probes: setup.instrumented.goals.count_of(GoalKind::Probe),
            live_mutants: setup.live_mutants.len(),
            ..self.nothing_found(None)
        };

        let types = Types::new(self.compiler, bytecode);
        let members_of: &dyn Fn(&str) -> _ = &|class| types.members(class);
        let older_jdk = (supervisor.release() < supervisor.jdk()).then_some(members_of);
        let cluster = TestCluster::new(&setup.with_probes, class_cache, bytecode, older_jdk, self.package());
        if let Err(obstacle) = cluster.load(&self.target.class)? {
            self.note_not_loaded(obstacle, &mut result);
            return Ok(result);
        }
        let entry_points = EntryPoints::new(&cluster, bytecode, &setup.classes_under_test);
        cluster.check()?;
        if entry_points.is_empty() {
            result.obstacle = Some(Obstacle::Other("a test can call nothing of it".to_owned()));
            return Ok(result);
        }
        self.search(&setup, &cluster, entry_points, &mut result)?;
        cluster.check()?;
        Ok(result)
    }

    fn search(
        &self,
        setup: &Setup,
        cluster: &TestCluster<'_>,
        entry_points: EntryPoints,
        result: &mut SearchResult,
    ) -> Result<()> {
        let PreparedProject { supervisor, bytecode, .. } = self.project;
        let no_seeds = Seeds::default();
        let seeds = if self.options.random { &no_seeds } else { &self.project.seeds };
        let producers = Producers {
            cluster,
            index: &self.project.type_index,
            libraries: &supervisor.project().classpath,
            seeds,
            constants: &self.constants(&setup.classes_under_test),
            classes_under_test: &setup.classes_under_test,
            cache: Default::default(),
        };
        let components = Components::new(entry_points, producers, StubClasses::new(setup.stub_folder.clone()));
        let goals = &setup.instrumented.goals;
        let mut search =
            CoverageSearch::new(components, self.strategy(), &setup.with_probes, goals, bytecode, supervisor.secrets());

        let own_seeds: Vec<&Value> =
            seeds.of_members(|member| self.target.holds(&member.owner)).take(MAX_SEEDS).collect();
        search.run(&own_seeds, COVERAGE_SHARE)?;
        if !self.options.skips_defects {
            search.minimize_defects()?;
            let witnesses = search.defects.witnesses();
            result.defects = witnesses.map(|witness| DraftDefect::of(witness, &self.project.invariants)).collect();
        }
        result.tests = self.tests_from(&mut search, setup)?;
        result.steps = search.strategy.budget.steps();
        result.guard_notes = search.guard_notes;
        result.guard_notes.retain_environment_uses(&search.archive.uncovered_method_names());
        for what in result.guard_notes.refusals.values_mut() {
            *what = supervisor.presentable(what);
        }
        Ok(())
    }

    /// Searches on for kills, and makes tests of the best that both phases have found.
    fn tests_from(&self, search: &mut CoverageSearch<'_>, setup: &Setup) -> Result<Vec<DraftTest>> {
        let evaluator = Evaluator {
            with_probes: &setup.with_probes,
            with_mutants: &setup.with_mutants,
            in_altered_environment: &setup.in_altered_environment,
            components: &search.components,
            goals: &setup.instrumented.goals,
            bytecode: &self.project.bytecode,
            secrets: self.project.supervisor.secrets(),
        };
        let candidates =
            MutantSearch::new(&evaluator, &mut search.strategy, &setup.live_mutants).run(&search.archive)?;
        let all_mutants = (1..=setup.instrumented.mutants.len()).collect();
        let scenarios = select(&evaluator, candidates, &setup.live_mutants, &all_mutants)?;
        draft_tests(&evaluator, scenarios, self.options.max_tests)
    }

    fn set_up(&self) -> Result<Setup> {
        let PreparedProject { context, supervisor, bytecode, verdicts, .. } = self.project;
        let instrumented = InstrumentedTarget::new(self.target, *context, supervisor)?;
        let all_classes = bytecode.all().map(|(name, _)| name);
        let mut classes_under_test: Vec<String> = all_classes.filter(|name| self.target.holds(name)).cloned().collect();
        classes_under_test.sort();
        let mut live_mutants = BTreeSet::new();
        for (number, mutant) in (1..).zip(&instrumented.mutants) {
            if target::is_alive(mutant, context.analysis, *verdicts) {
                live_mutants.insert(number);
            }
        }

        let stub_folder = supervisor.folder()?;
        let executor = |jar: &Path, overrides| {
            let class_path = vec![jar.to_owned(), stub_folder.clone()];
            self.executor(class_path, &instrumented, &classes_under_test, overrides)
        };
        let with_probes = executor(&instrumented.jar_with_probes, Overrides::default());
        let with_mutants = executor(&instrumented.jar_with_mutants, self.environments.minimal.overrides());
        let in_altered_environment = executor(&instrumented.jar_with_mutants, self.environments.altered.overrides());
        Ok(Setup {
            instrumented,
            classes_under_test,
            live_mutants,
            stub_folder,
            with_probes,
            with_mutants,
            in_altered_environment,
        })
    }

    /// `class_path` comes before all else.
    fn executor(
        &self,
        mut class_path: Vec<PathBuf>,
        instrumented: &InstrumentedTarget,
        classes_under_test: &[String],
        overrides: Overrides,
    ) -> JvmExecutor {
        let PreparedProject { supervisor, class_path_prefix, invariants, .. } = self.project;
        let Overrides { options, env, unset_env, properties, jdk } = overrides;
        let mut jvm_options = vec![
            format!("-Dfirsthand.subject={}", self.target.class),
            format!("-Dfirsthand.goals={}", instrumented.goals.all.len()),
            format!("-Dfirsthand.mutants={}", instrumented.mutants.len()),
            format!("-Dfirsthand.clock={}", firsthand_guard::CLOCK),
            stub_option(self.package()),
        ];
        jvm_options.extend(options);
        class_path.extend_from_slice(class_path_prefix);
        let spec = JvmExecutor::spec(supervisor, class_path, jvm_options, invariants, classes_under_test);
        JvmExecutor::new(supervisor.worker(WorkerSpec { env, unset_env, properties, jdk, ..spec }))
    }

    /// Of the classes and their direct superclasses.
    fn constants(&self, classes_under_test: &[String]) -> Constants {
        let mut constants = Constants::default();
        for name in classes_under_test {
            for class in class_chain(&self.project.bytecode, name).take(2) {
                constants.add_class(class);
            }
        }
        constants
    }

    fn strategy(&self) -> Strategy {
        let stagnation = if self.target.is_whole { STAGNATION_OF_WHOLE_CLASS } else { STAGNATION_OF_SOME_METHODS };
        Strategy {
            rng: Rng::with_seed(self.options.seed),
            budget: BudgetTracker::start(self.options.budget_of_class(), stagnation),
            is_guided: !self.options.random,
        }
    }

    fn note_not_loaded(&self, mut obstacle: Obstacle, result: &mut SearchResult) {
        if let Obstacle::Refused(text) | Obstacle::DoesNotLoad(text) = &mut obstacle {
            *text = self.project.supervisor.presentable(text);
        }
        if let Obstacle::Refused(what) = &obstacle {
            result.guard_notes.note_refusal("<clinit>", what.clone());
        }
        result.obstacle = Some(obstacle);
    }

    fn nothing_found(&self, obstacle: Option<Obstacle>) -> SearchResult {
        SearchResult {
            target: self.target.clone(),
            tests: Vec::new(),
            defects: Vec::new(),
            mutants: Vec::new(),
            open_probes: 0,
            live_mutants: 0,
            steps: 0,
            guard_notes: GuardNotes::default(),
            obstacle,
        }
    }

    /// Of the target, and so of its tests.
    fn package(&self) -> &str {
        self.target.class.package()
    }
}
