//! Searches for defects, and for the few tests that add something. `docs/generate.md` describes the method.
//!
//! For each class, `build` makes sequences of calls from what the `catalog` knows of types and what is read from the
//! `code`. The `search` has guarded JVMs try them, and keeps those that come near a goal or show one of the `defects`.
//! `finish` turns the best into tests, and `offer` proves them. Nothing here writes outside a scratch folder.

mod aim;
mod build;
mod catalog;
mod code;
mod defects;
mod finish;
mod offer;
mod outcome;
mod search;
mod sequence;
mod subject;
mod trials;

use std::path::PathBuf;
use std::time::Duration;

use firsthand_analysis::ClassBytes;
use firsthand_classfile::ClassFile;
use firsthand_mutants::Results;
use firsthand_project::{ClassRoots, Project};
use firsthand_testwriter::environments::OtherEnvironments;
use firsthand_testwriter::read::{Bytecode, TestClasses, Types};
use firsthand_testwriter::write::Conventions;
use firsthand_worker::{Compiler, Context, Supervisor};
use firsthand_worker::{Error, Result};
use rayon::prelude::*;

pub use crate::aim::Target;
use crate::build::Index;
use crate::catalog::Descriptions;
use crate::code::Seeds;
use crate::defects::Invariant;
pub use crate::offer::is_meant_to_fail;
pub use crate::outcome::{Defect, DefectKind, Generated, Obstacle, Offer};

const CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));

/// For each class.
#[derive(Debug, Clone, Copy)]
pub enum Budget {
    Time(Duration),
    /// Sequences, so that the same seed gives the same tests.
    Steps(u64),
}

#[derive(Debug, Clone)]
pub struct Wishes {
    pub budget: Budget,
    pub seed: u64,
    /// Else the search is plainly random.
    pub is_guided: bool,
    /// Checks of different methods share a test while a class has more.
    pub max_tests: usize,

    /// For each test.
    pub timeout: Duration,
    /// How many classes are searched at once.
    pub threads: usize,
    /// Whether defects get their failing tests. Else none is reported.
    pub shows_defects: bool,
}

/// What the searches in one project share. All its JVMs are guarded.
#[derive(Debug)]
pub struct Generator<'a> {
    context: Context<'a>,
    /// What `mutate` has found.
    verdicts: Option<&'a Results>,
    supervisor: Supervisor,
    bytecode: Bytecode<'a>,
    test_classes: TestClasses,
    /// The application's tamed classes, and ours.
    ahead: Vec<PathBuf>,
    index: Index,
    seeds: Seeds,
    invariants: Vec<Invariant>,
    descriptions: Descriptions,
}

impl<'a> Generator<'a> {
    /// For the context's project. `verdicts` are those of `mutate`, and `invariants` has the names of classes.
    pub fn new(context: Context<'a>, verdicts: Option<&'a Results>, invariants: &[String]) -> Result<Self> {
        let _preparing = (context.stages)("Reading the tests", None);
        let (supervisor, bytecode) = (Supervisor::asserting(context.project())?, Bytecode::new(context.classes));
        let files = test_files(context.project())?;
        let tests = Vec::from_iter(files.iter().flat_map(|bytes| ClassFile::parse(bytes)));
        let invariants = Invariant::find(bytecode.all().map(|it| it.1).chain(&tests), invariants)?.0;
        let own = Vec::from_iter(bytecode.all().map(|it| it.1).filter(|it| it.name() != "module-info"));
        // A class without room for that runs as it is.
        let tame = || own.par_iter().filter_map(|class| code::tamed(class).ok()).collect::<Vec<_>>();
        let (tamed, seeds) = rayon::join(tame, || Seeds::of(&tests));
        let ours = supervisor.folder_with(CLASSES.iter().chain(firsthand_mutate::RUNTIME_CLASSES).copied())?;
        let ahead = vec![supervisor.jar_with(tamed)?, ours, firsthand_sequences::runtime(&supervisor)?];
        let (test_classes, index, descriptions) =
            (TestClasses::read(context.project())?, Index::of(&bytecode), Descriptions::default());
        Ok(Self {
            context,
            verdicts,
            supervisor,
            bytecode,
            test_classes,
            ahead,
            index,
            seeds,
            invariants,
            descriptions,
        })
    }

    /// It is warm, and has seen that there is a framework to write tests for.
    pub fn compiler(&self) -> Result<Compiler<'_>> {
        let compiler = self.supervisor.compiler()?;
        Conventions::of(None, &compiler, &self.test_classes, &Types::new(&compiler, &self.bytecode))?;
        Ok(compiler)
    }

    /// The classes for which a search finds any test. Those are not proven.
    pub fn testable(&self, targets: &[Target], wishes: &Wishes) -> Result<Vec<String>> {
        let compiler = self.compiler()?;
        let drafts = self.search(&compiler, &self.environments(&compiler, targets, wishes)?, targets, wishes)?;
        Ok(targets.iter().zip(drafts).filter(|it| !it.1.tests.is_empty()).map(|it| it.0.class.clone()).collect())
    }

    fn environments(&self, compiler: &Compiler<'_>, targets: &[Target], wishes: &Wishes) -> Result<OtherEnvironments> {
        let _preparing = (self.context.stages)("Setting up other machines", None);
        let subjects: Vec<&str> = targets.iter().map(|target| target.class.as_str()).collect();
        OtherEnvironments::new(&self.supervisor, compiler, &self.bytecode, &subjects, wishes.timeout)
    }

    fn search(
        &self,
        compiler: &Compiler<'_>,
        environments: &OtherEnvironments,
        targets: &[Target],
        wishes: &Wishes,
    ) -> Result<Vec<subject::Drafts>> {
        let tick = (self.context.stages)("Searching classes", Some(targets.len()));
        firsthand_worker::each(targets, wishes.threads, |target| {
            let obstacle = |why: Obstacle| Ok(subject::Drafts { obstacle: Some(why), ..Default::default() });
            // The compiler's JVM has started, so the class is to blame.
            let drafts = match self.drafts(compiler, environments, target, wishes) {
                Err(Error::NotStarted(_)) => {
                    obstacle(Obstacle::DoesNotLoad("its static initializer hangs, or ends the JVM".to_owned()))
                }
                Err(error @ Error::Rewrite { .. }) => obstacle(Obstacle::Other(error.to_string())),
                other => other,
            };
            drafts.inspect(|_| tick())
        })
    }

    /// One result for each target. `is_taken` says whether a new test class may not have a binary name.
    pub fn generate(
        &self,
        compiler: &Compiler<'_>,
        targets: &[Target],
        wishes: &Wishes,
        is_taken: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Generated>> {
        let environments = &self.environments(compiler, targets, wishes)?;
        let drafts = self.search(compiler, environments, targets, wishes)?;
        self.offer(compiler, environments, targets, drafts, wishes.timeout, is_taken)
    }
}

/// Fails unless each of these classes has invariants, in the application or the tests of some project.
pub fn check_invariants(names: &[String], classes: &[ClassBytes], projects: &[Project]) -> Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    let tests = projects.iter().map(test_files).collect::<Result<Vec<_>>>()?;
    let files = classes.iter().map(|it| &it.bytes[..]).chain(tests.iter().flatten().map(Vec::as_slice));
    let (_, unused) = Invariant::find(Vec::from_iter(files.flat_map(ClassFile::parse)).iter(), names)?;
    unused.into_iter().next().map_or(Ok(()), |name| Err(Error::Input(format!("--invariants {name} names no compiled class with a static boolean or void method of one parameter; compile it with the tests"))))
}

fn test_files(project: &Project) -> Result<Vec<Vec<u8>>> {
    Ok(ClassRoots::open(&project.test_classes)?.list()?.iter().flat_map(|entry| entry.read()).collect())
}
