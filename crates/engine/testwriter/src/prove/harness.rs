//! What it takes to compile and run new tests for one project.

use std::path::Path;
use std::time::Duration;

use firsthand_worker::{Compiler, Context, Job, Supervisor, Test};

use crate::environments::OtherEnvironments;
use crate::read::Bytecode;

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

impl Harness<'_> {
    /// Runs the tests as the build would. `classes` is the folder that they are compiled to.
    pub fn job(&self, tests: Vec<Test>, classes: &Path) -> Job {
        Job { tests, ahead: vec![classes.to_owned()], timeout: self.timeout, ..Job::default() }
    }
}
