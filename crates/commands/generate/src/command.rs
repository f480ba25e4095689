//! The command as a whole: its targets, and a [`Generator`] for each project that has some.

use firsthand_classfile::ClassFile;
use firsthand_load::Analysed;
use firsthand_load::inputs::Inputs;
use firsthand_mutants::Results;
use firsthand_report::{Notice, Severity, count};
use firsthand_worker::{Context, Error, Result};

use crate::generator::Generator;
use crate::invariants;
use crate::options::Options;
use crate::results::Generation;
use crate::target::Target;

/// `verdicts` are those of `mutate`. `is_taken` says whether a new test class may not have a binary name. `warn` is told
/// at once of each module that gets no tests, since a later one may fail.
pub fn run(
    options: &Options,
    context: Context<'_>,
    targets: &Targets,
    verdicts: Option<&Results>,
    is_taken: &dyn Fn(&str) -> bool,
    warn: &dyn Fn(Notice),
) -> Result<Generation> {
    check_invariant_classes(&options.invariants, context)?;
    let mut generation = Generation::default();
    for (project, own_targets) in targets.by_project.iter().enumerate() {
        let Some(first) = own_targets.first() else { continue };
        let generator = Generator::new(context.for_project(project), verdicts, &options.invariants)?;
        let results =
            generator.compiler().and_then(|compiler| generator.generate(&compiler, own_targets, options, is_taken));
        match results {
            Ok(classes) => generation.classes.extend(classes),
            Err(error @ Error::NoFramework) if context.projects.len() > 1 => {
                let message = format!("no tests for the module of {}: {error}", first.class);
                warn(Notice::new(Severity::Warning, "no_framework", message));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(generation)
}

/// What a run aims at.
#[derive(Debug)]
pub struct Targets {
    /// For each project, those that its tests can use.
    by_project: Vec<Vec<Target>>,
    /// How many no project's tests can use.
    left_out: usize,
}

impl Targets {
    /// The classes that `--class` names, or else the gaps that the analysis has found.
    pub fn choose(options: &Options, inputs: &Inputs, analysed: &Analysed<'_>) -> Result<Self> {
        let all = if options.class.is_empty() {
            Target::gaps(&analysed.analysis, analysed.mutants.as_ref())
        } else {
            Target::classes(&analysed.analysis, &analysed.classes_named(&options.class)?)
        };
        let mut targets = Self { by_project: vec![Vec::new(); inputs.projects.len()], left_out: 0 };
        for target in all {
            let mut files = inputs.classes.iter().filter(|file| file.name == target.class);
            match files.find_map(|file| inputs.home_of(file)) {
                Some(project) => targets.by_project[project].push(target),
                None => targets.left_out += 1,
            }
        }
        Ok(targets)
    }

    /// Of those that were left out.
    pub fn warning(&self) -> Option<Notice> {
        if self.left_out == 0 {
            return None;
        }
        let classes = count(self.left_out, "class");
        let message = format!("{classes} lie in modules without a test class path, and are left out");
        Some(Notice::new(Severity::Warning, "no_test_class_path", message))
    }
}

/// Fails unless each of these classes has invariants, in the application or the tests of some project.
fn check_invariant_classes(names: &[String], context: Context<'_>) -> Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    let mut test_files = Vec::new();
    for project in context.projects {
        test_files.extend(project.read_test_classes()?);
    }
    let application_files = context.classes.iter().map(|class| &class.bytes[..]);
    let all_files = application_files.chain(test_files.iter().map(Vec::as_slice));
    let classes: Vec<ClassFile<'_>> = all_files.flat_map(ClassFile::parse).collect();
    invariants::check_names(&invariants::find(classes.iter(), names)?, names)
}
