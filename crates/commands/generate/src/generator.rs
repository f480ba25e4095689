//! Generates the tests of one project: a search for each target, and then one proof for all.

use firsthand_mutants::Results;
use firsthand_testwriter::environments::OtherEnvironments;
use firsthand_testwriter::prove::Harness;
use firsthand_testwriter::read::Types;
use firsthand_testwriter::write::Conventions;
use firsthand_worker::{Compiler, Context, Result, thread_count};

use crate::class_search::{ClassSearch, SearchResult};
use crate::options::Options;
use crate::project::PreparedProject;
use crate::proof;
use crate::results::ClassResult;
use crate::target::Target;

#[derive(Debug)]
pub struct Generator<'g> {
    project: PreparedProject<'g>,
}

impl<'g> Generator<'g> {
    /// For the context's project. `verdicts` are those of `mutate`.
    pub fn new(context: Context<'g>, verdicts: Option<&'g Results>, invariant_classes: &[String]) -> Result<Self> {
        let _stage = (context.stages)("Reading the tests", None);
        Ok(Self { project: PreparedProject::new(context, verdicts, invariant_classes)? })
    }

    /// It is warm, and has seen that there is a framework to write tests for.
    pub fn compiler(&self) -> Result<Compiler<'_>> {
        let compiler = self.project.supervisor.compiler()?;
        Conventions::of(None, &compiler, &self.project.test_classes, &Types::new(&compiler, &self.project.bytecode))?;
        Ok(compiler)
    }

    /// One result for each target. `is_taken` says whether a new test class may not have a binary name.
    pub fn generate(
        &self,
        compiler: &Compiler<'_>,
        targets: &[Target],
        options: &Options,
        is_taken: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<ClassResult>> {
        let environments = self.other_environments(compiler, targets, options)?;
        let searches = self.search_each(compiler, &environments, targets, options)?;
        let harness = Harness {
            context: self.project.context,
            supervisor: &self.project.supervisor,
            compiler,
            bytecode: &self.project.bytecode,
            environments: &environments,
            timeout: options.timeout.get(),
        };
        proof::prove_all(&harness, &self.project.test_classes, &searches, is_taken)
    }

    /// The classes for which a search finds any test. Those are not proven.
    pub fn testable(&self, targets: &[Target], options: &Options) -> Result<Vec<String>> {
        let compiler = self.compiler()?;
        let environments = self.other_environments(&compiler, targets, options)?;
        let mut searches = self.search_each(&compiler, &environments, targets, options)?;
        searches.retain(|search| !search.tests.is_empty());
        Ok(searches.iter().map(|search| search.target.class.to_string()).collect())
    }

    fn other_environments(
        &self,
        compiler: &Compiler<'_>,
        targets: &[Target],
        options: &Options,
    ) -> Result<OtherEnvironments> {
        let PreparedProject { context, supervisor, bytecode, .. } = &self.project;
        let _stage = (context.stages)("Setting up other machines", None);
        let classes: Vec<&str> = targets.iter().map(|target| target.class.as_str()).collect();
        OtherEnvironments::new(supervisor, compiler, bytecode, &classes, options.timeout.get())
    }

    fn search_each(
        &self,
        compiler: &Compiler<'_>,
        environments: &OtherEnvironments,
        targets: &[Target],
        options: &Options,
    ) -> Result<Vec<SearchResult>> {
        let tick = (self.project.context.stages)("Searching classes", Some(targets.len()));
        firsthand_worker::each(targets, thread_count(options.threads), |target| {
            let result = ClassSearch { project: &self.project, compiler, environments, options, target }.run()?;
            tick();
            Ok(result)
        })
    }
}
