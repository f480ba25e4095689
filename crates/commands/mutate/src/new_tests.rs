//! Runs tests that have no recording, each in a new class loader: does it pass alone, and which mutants does it kill?

use std::path::Path;
use std::time::Duration;

use firsthand_classfile::{ClassFile, InternalName, MethodRef};
use firsthand_mutants::{Mutation, Selection};
use firsthand_worker::{Code, Deadline, Result, Selector, Supervisor, Test};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::class_files;
use crate::recorded_tests::TestId;
use crate::runner::{Limit, LoadedClass, Loader, RunnerSetup, StopKind, TestCall, TestRunner, unless_refused};
use crate::schemata::{MutantId, NO_MUTANT};

const MAX_STEPS: u64 = 250_000_000;

#[derive(Debug)]
pub struct NewTest {
    pub test: Test,
    /// The method that it aims at.
    pub target: MethodRef,
}

/// What a test does to the mutants of the method that it aims at.
#[derive(Debug, Clone, Default)]
pub struct Kills {
    pub killed: Vec<Mutation>,
    /// How many mutants the method has.
    pub of: usize,
}

/// One test's copy of a mutant.
struct TargetMutant<'t> {
    id: MutantId,
    test: TestId,
    class: &'t InternalName,
    mutation: Mutation,
}

/// `compiled` is the folder of the tests' classes. `None` for a test that does not pass in a class loader of ours.
pub fn kills(
    supervisor: &Supervisor,
    compiled: &Path,
    tests: &[NewTest],
    timeout: Duration,
) -> Result<Vec<Option<Kills>>> {
    let mutants = mutants_of_targets(supervisor, tests)?;
    let selectors: Vec<_> = tests.iter().map(|new| new.test.selector()).collect();
    let setup = runner_setup(supervisor, compiled, &selectors, &mutants)?;
    let mut runner = TestRunner::new(&setup, 0);
    let mut kills_by_test = Vec::new();
    for test in 0..tests.len() {
        let mut kills = Kills::default();
        for mutant in mutants.iter().filter(|mutant| mutant.test == test) {
            kills.of += 1;
            let stop = run_alone(&mut runner, mutant.id, test, timeout)?;
            if matches!(stop, Some(StopKind::Failed | StopKind::OutOfSteps | StopKind::OutOfTime)) {
                kills.killed.push(mutant.mutation.clone());
            }
        }
        if !kills.killed.is_empty() && run_alone(&mut runner, NO_MUTANT, test, timeout)?.is_some() {
            runner.restart();
            kills_by_test.push(None);
        } else {
            kills_by_test.push(Some(kills));
        }
    }
    Ok(kills_by_test)
}

/// For each test, whether it passes with all of the project's classes loaded anew.
pub fn pass_alone(supervisor: &Supervisor, compiled: &Path, tests: &[Test], timeout: Duration) -> Result<Vec<bool>> {
    let selectors: Vec<_> = tests.iter().map(Test::selector).collect();
    let setup = runner_setup(supervisor, compiled, &selectors, &[])?;
    let mut runner = TestRunner::new(&setup, 0);
    (0..tests.len()).map(|test| Ok(run_alone(&mut runner, NO_MUTANT, test, timeout)?.is_none())).collect()
}

fn mutants_of_targets<'t>(supervisor: &Supervisor, tests: &'t [NewTest]) -> Result<Vec<TargetMutant<'t>>> {
    let files = class_files::read(&supervisor.project().classes)?;
    let classes = class_files::parse(files.par_iter().map(Vec::as_slice));
    let mut mutants = Vec::new();
    for (test, new) in tests.iter().enumerate() {
        let target = &new.target;
        let Some(class) = classes.iter().find(|class| class.name() == target.class) else { continue };
        for mutation in firsthand_mutants::of_class(class, &Selection::default()).unwrap_or_default() {
            let method = &class.methods[mutation.member];
            if method.name() == target.name && method.descriptor() == target.descriptor {
                mutants.push(TargetMutant { id: mutants.len() as MutantId + 1, test, class: &target.class, mutation });
            }
        }
    }
    Ok(mutants)
}

fn runner_setup<'w>(
    supervisor: &'w Supervisor,
    compiled: &Path,
    tests: &[Selector],
    mutants: &[TargetMutant<'_>],
) -> Result<RunnerSetup<'w>> {
    let project = supervisor.project();
    let mut files = class_files::read(&[&[compiled.to_owned()], &project.test_classes[..]].concat())?;
    let test_class_count = files.len();
    files.extend(class_files::read(&project.classes)?);
    let parsed: Vec<ClassFile<'_>> = class_files::parse(files.par_iter().map(Vec::as_slice));

    let mut seen = FxHashSet::default();
    let mut classes = Vec::new();
    for (position, class) in parsed.iter().enumerate() {
        // A test class hides one of the application that has its name.
        if !seen.insert(class.name()) {
            continue;
        }
        let is_test = position < test_class_count;
        let own = mutants.iter().filter(|mutant| !is_test && mutant.class == class.name());
        let mutants = own.map(|mutant| (mutant.id, &mutant.mutation)).collect();
        classes.push(LoadedClass { class, bytes: &files[position], is_test, mutants });
    }
    let selectors = tests.iter().map(|selector| [selector, selector]);
    RunnerSetup::new(supervisor, &classes, mutants.len(), selectors, Code::MadeUp, Deadline::default())
}

fn run_alone(
    runner: &mut TestRunner<'_>,
    mutant: MutantId,
    test: TestId,
    timeout: Duration,
) -> Result<Option<StopKind>> {
    let call = TestCall { test, uses_outermost_suite: false };
    let report = runner.run_mutant(Loader::NewCold, mutant, &[call], |_| Limit {
        free_time: Limit::FREE_TIME,
        max_steps: MAX_STEPS,
        timeout,
    });
    Ok(match unless_refused(report)? {
        Some(report) => report.stop.map(|stop| stop.kind),
        None => Some(StopKind::Refused),
    })
}
