//! What it takes to measure the suites of one project.

use std::sync::LazyLock;
use std::time::Duration;

use firsthand_analysis::{Analysis, Exec, Input, Recording, analyse};
use firsthand_worker::{Compiler, Context, Supervisor};

/// `compare` and `bench` each fill it in by their own rules.
#[derive(Debug)]
pub struct Evaluator<'a> {
    pub context: Context<'a>,
    pub supervisor: &'a Supervisor,
    pub compiler: &'a Compiler<'a>,
    /// Which of the application's classes are measured.
    pub analysis_options: &'a firsthand_analysis::Options,
    /// How often each test is run to see whether it is sound.
    pub runs: u8,
    /// Whether the runs differ in their order.
    pub shuffles: bool,
    /// For each test.
    pub timeout: Duration,
    /// Whether a class with many mutants gets only some of them.
    pub samples_mutants: bool,
    pub threads: usize,
}

impl Evaluator<'_> {
    /// What these recordings cover of the measured classes.
    pub(crate) fn analyse<'r>(&'r self, recordings: &'r [Recording]) -> Analysis<'r> {
        static NO_EXEC: LazyLock<Exec> = LazyLock::new(Exec::default);
        let input = Input { classes: self.context.classes, recordings, exec: &NO_EXEC, xml: &[] };
        analyse(&input, self.analysis_options)
    }
}

/// The class that a source file of the analysis is named for.
pub fn top_level_class(analysis: &Analysis<'_>, file: usize) -> String {
    let path = analysis.files[file].name.as_str();
    let stem = path.rsplit_once('.').map_or(path, |(stem, _extension)| stem);
    stem.replace('/', ".")
}
