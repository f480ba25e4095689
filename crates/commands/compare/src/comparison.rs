//! Compares suites: what each covers and kills, what only it does, and which of its tests are worth keeping.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use firsthand_analysis::{Class, Globs};
use firsthand_classfile::ClassName;
use firsthand_load::Analysed;
use firsthand_project::{Project, paths};
use firsthand_testwriter::TestFile;
use firsthand_worker::{Context, Error, Result, Supervisor, thread_count};

use crate::evaluator::Evaluator;
use crate::measure::{SuiteResult, measure};
use crate::minimize::minimize;
use crate::options::Options;
use crate::suite::Suite;
use crate::unique::{Unique, unique_to};

/// For a suite without sources, the file that lists the tests to keep.
const KEPT_TESTS_LIST: &str = "kept-tests.txt";

/// `analysis_options` are those that the analysis was made with. `out` is where the caller will put the kept tests.
pub fn run(
    options: &Options,
    context: Context<'_>,
    analysed: &Analysed<'_>,
    analysis_options: &firsthand_load::Options,
    out: &Path,
) -> Result<Comparison> {
    let classes = classes_to_measure(options, analysed)?;
    let context = context.for_project(project_with(&classes, context)?);
    let suites = read_suites(options, context.project())?;

    let class_names: Vec<String> = classes.iter().map(|class| class.name.to_string()).collect();
    // Minimizing needs the lines of each test.
    let per_test = true;
    let supervisor = Supervisor::asserting(context.project())?;
    let evaluator = Evaluator {
        context,
        supervisor: &supervisor,
        compiler: &supervisor.compiler()?,
        analysis_options: &firsthand_analysis::Options {
            include: Globs::new(&class_names),
            ..analysis_options.settings(per_test)
        },
        runs: options.runs,
        shuffles: true,
        timeout: options.timeout.get(),
        samples_mutants: false,
        threads: thread_count(options.threads),
    };

    let mut compared = Vec::new();
    for (named, suite) in options.suite.iter().zip(suites) {
        let result = measure(&evaluator, suite)?;
        compared.push(ComparedSuite { name: named.name.clone(), result, unique: BTreeMap::new() });
    }
    for position in 0..compared.len() {
        let mut others = results_of(&mut compared);
        let own = others.remove(position);
        compared[position].unique = unique_to(&evaluator, own, others);
    }
    let kept = match options.suite_to_keep()? {
        Some(position) => Some(subset_of(&evaluator, &mut compared, position, out)?),
        None => None,
    };
    Ok(Comparison { suites: compared, kept })
}

#[derive(Debug)]
pub struct Comparison {
    pub(crate) suites: Vec<ComparedSuite>,
    /// With `--keep`.
    pub kept: Option<Subset>,
}

#[derive(Debug)]
pub struct ComparedSuite {
    pub name: String,
    pub result: SuiteResult,
    /// By class.
    pub unique: BTreeMap<String, Unique>,
}

/// The tests of one suite that are worth keeping.
#[derive(Debug)]
pub struct Subset {
    /// The position of the whole suite.
    pub(crate) of: usize,
    /// What is unique to it is what it adds to the other suites.
    pub(crate) suite: ComparedSuite,
    pub(crate) folder: PathBuf,
    sources: Vec<TestFile>,
    /// By their paths in `resource_folder`.
    resources: Vec<PathBuf>,
    resource_folder: PathBuf,
}

fn classes_to_measure<'s>(options: &Options, analysed: &'s Analysed<'_>) -> Result<Vec<&'s Class>> {
    let mut classes = Vec::new();
    for (class, is_named) in analysed.analysis.classes.iter().zip(analysed.classes_named(&options.class)?) {
        if is_named && class.is_reported() {
            classes.push(class);
        }
    }
    Ok(classes)
}

/// The position of the project whose class path the suites run on: the smallest that has all the classes.
fn project_with(classes: &[&Class], context: Context<'_>) -> Result<usize> {
    let roots: Vec<&Path> = classes.iter().map(|class| context.roots[context.classes[class.input].root]).collect();
    let has_root = |project: &Project, root: &Path| project.classes.iter().any(|folder| folder == root);
    let fits = |project: &Project| !project.test_classes.is_empty() && roots.iter().all(|root| has_root(project, root));

    let fitting = context.projects.iter().enumerate().filter(|(_, project)| fits(project));
    match fitting.min_by_key(|(_, project)| project.classes.len()) {
        Some((position, _)) => Ok(position),
        None => Err(Error::Input(
            "those classes are on no one class path of tests; choose one module's with --class, or give only its --data"
                .to_owned(),
        )),
    }
}

fn read_suites(options: &Options, project: &Project) -> Result<Vec<Suite>> {
    let mut suites = Vec::new();
    for named in &options.suite {
        let suite = Suite::read(&paths::absolute(&named.path)?, project.encoding.as_deref())?;
        suites.push(suite.without(firsthand_generate::is_meant_to_fail));
    }
    Ok(suites)
}

fn results_of(suites: &mut [ComparedSuite]) -> Vec<&mut SuiteResult> {
    suites.iter_mut().map(|suite| &mut suite.result).collect()
}

fn subset_of(evaluator: &Evaluator<'_>, suites: &mut [ComparedSuite], position: usize, out: &Path) -> Result<Subset> {
    let name = format!("kept of {}", suites[position].name);
    let mut others = results_of(suites);
    let whole = others.remove(position);
    let mut minimized = minimize(evaluator, whole, others.iter().map(|other| &**other))?;
    let unique = unique_to(evaluator, &mut minimized.result, others);

    let root = evaluator.supervisor.project().test_sources.first().cloned().unwrap_or_default();
    let mut sources = Vec::new();
    for (path, text) in minimized.sources {
        let class = ClassName::from_internal(&path);
        sources.push(TestFile { class, text, is_pinned: false, root: root.clone(), suite: None, may_be_missed: false });
    }
    let needs_resources = whole.suite.has_sources() && !minimized.result.tests.is_empty();
    Ok(Subset {
        of: position,
        suite: ComparedSuite { name, result: minimized.result, unique },
        folder: out.to_owned(),
        sources,
        resources: if needs_resources { whole.suite.resources.clone() } else { Vec::new() },
        resource_folder: whole.suite.path.clone(),
    })
}

impl Comparison {
    /// The suites, and then the subset.
    pub(crate) fn suites_and_subset(&self) -> Vec<&ComparedSuite> {
        let mut all: Vec<_> = self.suites.iter().collect();
        if let Some(subset) = &self.kept {
            all.push(&subset.suite);
        }
        all
    }

    /// What the whole suite adds to the others and its subset does not.
    pub(crate) fn lost_by(&self, subset: &Subset) -> Unique {
        let whole = &self.suites[subset.of];
        whole.unique.iter().map(|(class, unique)| unique.minus(subset.suite.unique_in(class))).sum()
    }
}

impl ComparedSuite {
    pub fn unique_in(&self, class: &str) -> Unique {
        self.unique.get(class).copied().unwrap_or_default()
    }

    pub fn total_unique(&self) -> Unique {
        self.unique.values().copied().sum()
    }
}

impl Subset {
    /// What belongs in `--out`, as paths below it with their contents. Each resource is read when its turn comes.
    pub fn files(&self, projects: &[Project]) -> impl Iterator<Item = Result<(PathBuf, Vec<u8>)>> {
        let mut files: Vec<_> = self.sources.iter().map(|source| (source.path(), source.bytes(projects))).collect();
        if !self.has_sources() {
            files.push((KEPT_TESTS_LIST.into(), self.test_list().into_bytes()));
        }
        let resources = self.resources.iter().map(|name| {
            let file = self.resource_folder.join(name);
            let bytes = fs::read(&file).map_err(Error::io("read", &file))?;
            Ok((name.clone(), bytes))
        });
        files.into_iter().map(Ok).chain(resources)
    }

    /// Where a reader finds the kept tests.
    pub(crate) fn location(&self) -> PathBuf {
        if self.has_sources() { self.folder.clone() } else { self.folder.join(KEPT_TESTS_LIST) }
    }

    fn has_sources(&self) -> bool {
        self.suite.result.suite.has_sources()
    }

    fn test_list(&self) -> String {
        let tests = &self.suite.result.tests;
        tests.iter().map(|checked| format!("{}#{}\n", checked.test.class, checked.method())).collect()
    }
}
