//! Tries many small classes at once, which costs far less than proving them.

use std::path::Path;
use std::rc::Rc;

use firsthand_classfile::ClassName;
use firsthand_worker::{Job, Result, Starter, Status, Test, TestResult};
use rustc_hash::FxHashMap;

use super::harness::Harness;
use super::portability::Portability;
use super::trace::{TestTrace, TestTraces, Tracer};

/// So many classes share a compilation and a JVM.
const BATCH: usize = 800;
/// The simple name of each class, until it gets a number in its batch.
const NAME: &str = "FirsthandTrial";

/// One class to try.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TrialSource {
    class: ClassName,
    text: String,
    starter: Starter,
}

#[derive(Debug)]
pub enum TrialResult {
    DoesNotCompile(String),
    Ran { here: TestResult, portability: Portability, trace: TestTrace },
}

impl Harness<'_> {
    /// One result for each source; equal ones are tried once.
    pub fn run_trials(&self, label: &'static str, sources: &[TrialSource]) -> Result<Vec<Rc<TrialResult>>> {
        let mut distinct = Vec::new();
        let mut positions = FxHashMap::default();
        for source in sources {
            positions.entry(source).or_insert_with(|| {
                distinct.push(source);
                distinct.len() - 1
            });
        }
        let tick = (self.context.stages)(label, Some(distinct.len()));
        let mut results = Vec::new();
        for batch in distinct.chunks(BATCH) {
            for result in self.compile_and_run(batch)? {
                results.push(Rc::new(result));
                tick();
            }
        }
        Ok(sources.iter().map(|source| results[positions[source]].clone()).collect())
    }

    fn compile_and_run(&self, batch: &[&TrialSource]) -> Result<Vec<TrialResult>> {
        let sources: Vec<_> = batch.iter().enumerate().map(|(number, source)| source.numbered(number)).collect();
        let compiled = self.compiler.compile(sources.iter().map(|source| (&*source.class, &*source.text)))?;
        let compiling = sources.iter().filter(|source| !compiled.errors.contains_key(source.class.as_str()));
        let mut runs = self.run_compiled(compiling.map(TrialSource::test).collect(), &compiled.folder)?.into_iter();
        let result_of = |source: &TrialSource| match compiled.errors.get(source.class.as_str()) {
            Some(error) => TrialResult::DoesNotCompile(self.supervisor.presentable(error)),
            None => runs.next().expect("a job has a result for each test"),
        };
        Ok(sources.iter().map(result_of).collect())
    }

    /// Runs each test here under our agent, and at the same time in the altered environment.
    fn run_compiled(&self, tests: Vec<Test>, classes: &Path) -> Result<Vec<TrialResult>> {
        let has_real_tests = tests.iter().any(|test| test.starter != Starter::Call);
        let tracer = if has_real_tests { Some(Tracer::new(self, classes)?) } else { None };
        let job = self.job(tests, classes);
        let traced = match &tracer {
            Some(tracer) => tracer.job(job.clone()),
            None => job.clone(),
        };
        // In the other order, so that what one trial leaves behind for the next shows as a difference.
        let backwards = Job { tests: job.tests.iter().rev().cloned().collect(), seed: 1, ..job.clone() };
        let altered = self.environments.altered.job(backwards);
        let supervisor = self.supervisor;
        let (runs_here, runs_there) = rayon::join(|| supervisor.run(&traced), || supervisor.run(&altered));
        let runs_here = runs_here?;
        let mut runs_there = runs_there?;
        runs_there.reverse();

        let portabilities = self.portabilities(&job, &runs_here, &runs_there)?;
        let traces = match tracer {
            Some(tracer) => tracer.traces(self)?,
            None => TestTraces::default(),
        };
        let mut results = Vec::new();
        for ((test, here), portability) in job.tests.iter().zip(runs_here).zip(portabilities) {
            results.push(TrialResult::Ran { here, portability, trace: traces.of(test) });
        }
        Ok(results)
    }

    /// For each test of the job. One that differs there runs there again, with the values that the build has here.
    fn portabilities(&self, job: &Job, here: &[TestResult], there: &[TestResult]) -> Result<Vec<Portability>> {
        let mut all: Vec<_> = here.iter().zip(there).map(|(here, there)| Portability::between(here, there)).collect();
        let differs = |at: &usize| here[*at].status == Status::Passed && all[*at] == Portability::Differs;
        let differing: Vec<usize> = (0..all.len()).rev().filter(differs).collect();
        let tests = differing.iter().map(|at| job.tests[*at].clone()).collect();
        let again = self.environments.altered.with_own_values().job(Job { tests, seed: 1, ..job.clone() });
        for (at, ran) in differing.into_iter().zip(self.supervisor.run(&again)?) {
            if Portability::between(&here[at], &ran) != Portability::Differs {
                all[at] = Portability::needing_values(&here[at], &there[at]);
            }
        }
        Ok(all)
    }
}

impl TrialSource {
    /// `text` is given the binary name of the class.
    pub fn new(package: &str, starter: Starter, text: impl FnOnce(&str) -> String) -> Self {
        let class = if package.is_empty() { NAME.to_owned() } else { format!("{package}.{NAME}") };
        Self { text: text(&class), class: class.into(), starter }
    }

    fn numbered(&self, number: usize) -> Self {
        let text = self.text.replace(NAME, &format!("{NAME}{number}"));
        Self { class: format!("{}{number}", self.class).into(), text, starter: self.starter }
    }

    fn test(&self) -> Test {
        let method = (self.starter == Starter::Call).then(|| "run".to_owned());
        Test { starter: self.starter, class: self.class.clone(), method }
    }
}
