//! Takes back the changes under which a class cannot even be loaded. They would leave it without any test.

use std::time::Duration;

use firsthand_worker::{Compiler, Job, Result, Starter, Status, Supervisor, Test};

use super::environment::Environment;
use super::values::Change;
use crate::syntax::make::quoted;

/// Loads and initialises some classes.
#[derive(Debug)]
pub struct LoadCheck<'s> {
    supervisor: &'s Supervisor,
    /// With a test for each class.
    job: Job,
}

impl<'s> LoadCheck<'s> {
    pub fn new(
        supervisor: &'s Supervisor,
        compiler: &Compiler<'_>,
        classes: &[&str],
        timeout: Duration,
    ) -> Result<Self> {
        let mut sources = Vec::new();
        let mut tests = Vec::new();
        // The first one shows whether the JVM starts at all.
        for (number, class) in ["java.lang.Object"].iter().chain(classes).enumerate() {
            let name = format!("FirsthandLoad{number}");
            let body =
                format!("public static void run() throws Exception {{ Class.forName({}); }}", quoted(class, '"'));
            sources.push(format!("public class {name} {{ {body} }}"));
            tests.push(Test { starter: Starter::Call, class: name.into(), method: Some("run".to_owned()) });
        }
        let compiled = compiler.compile(tests.iter().zip(&sources).map(|(test, text)| (&*test.class, &**text)))?;
        Ok(Self { supervisor, job: Job { tests, ahead: vec![compiled.folder], timeout, ..Job::default() } })
    }

    /// The environment, with as much of this machine as it takes to load each class that loads here.
    pub fn fitted(&self, mut environment: Environment) -> Result<Environment> {
        if self.loads_in(&environment)? {
            return Ok(environment);
        }
        let runs_here = self.supervisor.run(&self.job)?;
        let loading = self.job.tests.iter().zip(runs_here).filter(|(_, ran)| ran.status == Status::Passed);
        let tests = loading.map(|(test, _)| test.clone()).collect();
        let check = Self { supervisor: self.supervisor, job: Job { tests, ..self.job.clone() } };

        if !check.loads_in(&environment.with_own_values())? {
            environment.other_jdk = None;
            if !check.loads_in(&environment.with_own_values())? {
                // It needs this very machine, and its tests will be dropped for that.
                return Ok(environment);
            }
        }
        let changes = std::mem::take(&mut environment.values);
        check.add_harmless(&mut environment, &changes)?;
        Ok(environment)
    }

    /// Adds those of the changes under which the classes still load. Few do harm, so they are tried by halves.
    fn add_harmless(&self, environment: &mut Environment, changes: &[Change]) -> Result<()> {
        let before = environment.values.len();
        environment.values.extend_from_slice(changes);
        if changes.is_empty() || self.loads_in(environment)? {
            return Ok(());
        }
        environment.values.truncate(before);
        if changes.len() > 1 {
            let (first, second) = changes.split_at(changes.len() / 2);
            self.add_harmless(environment, first)?;
            self.add_harmless(environment, second)?;
        }
        Ok(())
    }

    fn loads_in(&self, environment: &Environment) -> Result<bool> {
        match self.supervisor.run(&environment.job(self.job.clone())) {
            Ok(results) => Ok(results.iter().all(|ran| ran.status == Status::Passed)),
            Err(error) if error.is_ours() => Err(error),
            // As when another JDK does not know an option of the build.
            Err(_) => Ok(false),
        }
    }
}
