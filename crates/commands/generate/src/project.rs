//! What the searches in one project share, and is prepared once.

use std::path::PathBuf;

use firsthand_classfile::ClassFile;
use firsthand_mutants::Results;
use firsthand_testwriter::read::{Bytecode, TestClasses};
use firsthand_worker::{Context, Result, Supervisor};
use rayon::prelude::*;

use crate::cluster::ClassCache;
use crate::factory::TypeIndex;
use crate::instrument::with_limits;
use crate::invariants::{self, Invariant};
use crate::seeding::Seeds;

const JAVA_CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));

#[derive(Debug)]
pub struct PreparedProject<'p> {
    pub context: Context<'p>,
    /// What `mutate` has found.
    pub verdicts: Option<&'p Results>,
    /// All its JVMs are guarded.
    pub supervisor: Supervisor,
    /// Of the application.
    pub bytecode: Bytecode<'p>,
    pub test_classes: TestClasses,
    /// What comes before the project's class path: its classes with their limits, and ours.
    pub class_path_prefix: Vec<PathBuf>,
    pub type_index: TypeIndex,
    pub seeds: Seeds,
    pub invariants: Vec<Invariant>,
    pub class_cache: ClassCache,
}

impl<'p> PreparedProject<'p> {
    pub fn new(context: Context<'p>, verdicts: Option<&'p Results>, invariant_classes: &[String]) -> Result<Self> {
        let supervisor = Supervisor::asserting(context.project())?;
        let bytecode = Bytecode::new(context.classes);
        let application: Vec<&ClassFile<'_>> = bytecode.all().map(|(_, class)| class).collect();
        let test_files = context.project().read_test_classes()?;
        let tests: Vec<ClassFile<'_>> = test_files.iter().flat_map(|bytes| ClassFile::parse(bytes)).collect();

        let invariants = invariants::find(application.iter().copied().chain(&tests), invariant_classes)?;
        let (limited_classes, seeds) = rayon::join(|| all_with_limits(&application), || Seeds::of(&tests));
        let our_classes =
            supervisor.folder_with(JAVA_CLASSES.iter().chain(firsthand_mutate::RUNTIME_CLASSES).copied())?;
        let class_path_prefix =
            vec![supervisor.jar_with(limited_classes)?, our_classes, firsthand_sequences::runtime(&supervisor)?];
        Ok(Self {
            context,
            verdicts,
            supervisor,
            test_classes: TestClasses::read(context.project())?,
            class_path_prefix,
            type_index: TypeIndex::of_application(&bytecode),
            bytecode,
            seeds,
            invariants,
            class_cache: ClassCache::default(),
        })
    }
}

/// A class without room for them runs as it is.
fn all_with_limits(classes: &[&ClassFile<'_>]) -> Vec<(String, Vec<u8>)> {
    let real_classes = classes.par_iter().filter(|class| class.name() != "module-info");
    real_classes.filter_map(|class| with_limits(class).ok()).collect()
}
