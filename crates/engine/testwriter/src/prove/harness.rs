//! Tries many small classes at once.

use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use firsthand_worker::{Compiler, Context, Job, Ran, Starter, Status, Supervisor, Test};
use rustc_hash::FxHashMap;

use super::portability::Portability;
use super::trace::{TestTrace, TestTraces, Tracer};
use crate::Result;
use crate::environments::OtherEnvironments;
use crate::read::Bytecode;

/// So many classes share a compilation and a JVM.
const BATCH: usize = 800;
const NAME: &str = "FirsthandTrial";

/// What it takes to compile and run new tests for one project.
#[derive(Debug)]
pub struct Harness<'a> {
    pub context: Context<'a>,
    pub supervisor: &'a Supervisor,
    pub compiler: &'a Compiler<'a>,
    pub bytecode: &'a Bytecode<'a>,
    pub environments: &'a OtherEnvironments,
    /// For each test.
    pub timeout: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TrialSource {
    class: String,
    text: String,
    starter: Starter,
}

#[derive(Debug)]
pub enum TrialResult {
    DoesNotCompile(String),
    Ran { here: Ran, portability: Portability, trace: TestTrace },
}

impl TrialSource {
    /// `text` is given the binary name of the class.
    pub fn new(package: &str, starter: Starter, text: impl FnOnce(&str) -> String) -> Self {
        let class = if package.is_empty() { NAME.to_owned() } else { format!("{package}.{NAME}") };
        Self { text: text(&class), class, starter }
    }
}

impl Harness<'_> {
    pub fn job(&self, tests: Vec<Test>, classes: &Path) -> Job {
        Job { tests, ahead: vec![classes.to_owned()], timeout: self.timeout, ..Job::default() }
    }

    /// One result for each source; equal ones are tried once.
    pub fn run_trials(&self, label: &'static str, sources: &[TrialSource]) -> Result<Vec<Rc<TrialResult>>> {
        let (mut distinct, mut numbers) = (Vec::new(), FxHashMap::default());
        for source in sources {
            numbers.entry(source).or_insert_with(|| {
                distinct.push(source);
                distinct.len() - 1
            });
        }
        let (tick, mut results) = ((self.context.stages)(label, Some(distinct.len())), Vec::new());
        for batch in distinct.chunks(BATCH) {
            results.extend(self.try_batch(batch)?.into_iter().map(Rc::new));
            batch.iter().for_each(|_| tick());
        }
        Ok(sources.iter().map(|source| results[numbers[source]].clone()).collect())
    }

    fn try_batch(&self, batch: &[&TrialSource]) -> Result<Vec<TrialResult>> {
        let numbered = |(number, it): (usize, &&TrialSource)| {
            (format!("{}{number}", it.class), it.text.replace(NAME, &format!("{NAME}{number}")))
        };
        let named: Vec<_> = batch.iter().enumerate().map(numbered).collect();
        let compiled = self.compiler.compile(named.iter().map(|(class, text)| (&**class, &**text)))?;
        let test = |((class, _), source): (&(String, String), &&TrialSource)| {
            let method = (source.starter == Starter::Call).then(|| "run".to_owned());
            Test { starter: source.starter, class: class.clone(), method }
        };
        let all: Vec<_> = named.iter().zip(batch).map(test).collect();
        let tests: Vec<_> = all.iter().filter(|test| !compiled.errors.contains_key(&test.class)).cloned().collect();
        let tracer = tests
            .iter()
            .any(|test| test.starter != Starter::Call)
            .then(|| Tracer::new(self, &compiled.folder))
            .transpose()?;
        let job = self.job(tests, &compiled.folder);
        let watched = Job { options: tracer.iter().map(|tracer| tracer.option.clone()).collect(), ..job.clone() };
        // In the other order, so that what one trial leaves behind for the next shows as a difference.
        let backwards = Job { tests: job.tests.iter().rev().cloned().collect(), seed: 1, ..job.clone() };
        let (supervisor, altered) = (self.supervisor, &self.environments.altered);
        let (here, there) = rayon::join(|| supervisor.run(&watched), || supervisor.run(&altered.job(backwards)));
        let (here, mut there) = (here?, there?);
        there.reverse();
        let portabilities = self.portabilities(&job, &here, &there)?;

        let traces = tracer.map_or(Ok(TestTraces::default()), |tracer| tracer.traces(self))?;
        let mut runs = here.into_iter().zip(portabilities);
        let tried = all.iter().map(|test| match compiled.errors.get(&test.class) {
            Some(error) => TrialResult::DoesNotCompile(self.supervisor.presentable(error)),
            None => {
                let (here, portability) = runs.next().expect("a job has a result for each test");
                TrialResult::Ran { here, portability, trace: traces.of(test) }
            }
        });
        Ok(tried.collect())
    }

    /// For each test of the job. One that differs there runs there again, with the values that the build has here.
    fn portabilities(&self, job: &Job, here: &[Ran], there: &[Ran]) -> Result<Vec<Portability>> {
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
