//! `firsthand compare`.

mod json;
mod tables;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::value_parser;
use firsthand_analysis::Globs;
use firsthand_compare::{Alone, Gauge, Kept, Measured, Suite};
use firsthand_project::Project;
use firsthand_project::paths;
use firsthand_testwriter::TestFile;
use firsthand_worker::Supervisor;

use crate::agent::Agent;
use crate::console::Console;
use crate::out_folder::OutFolder;
use crate::output;
use crate::study;
use firsthand_analyze::Study;
use firsthand_analyze::context::ContextParts;
use firsthand_analyze::inputs::{self, Inputs};
use firsthand_worker::Timeout;
use firsthand_worker::{Error, Result};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    /// A folder of test sources or classes, or a jar, under a name of your choice (repeatable)
    #[arg(long, value_name = "NAME=DIR", required = true, value_parser = suite)]
    suite: Vec<(String, PathBuf)>,
    /// Measure only these classes, by binary name with * and ? (repeatable)
    #[arg(long, value_name = "GLOB")]
    class: Vec<String>,
    /// Write the few tests of this suite that add coverage or kills to the others
    #[arg(long, value_name = "NAME")]
    keep: Option<String>,
    /// Where those go [default: kept-tests in the first --data]
    #[arg(long, value_name = "DIR", requires = "keep")]
    out: Option<PathBuf>,
    /// How often each test is run, to tell those that fail or flake
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u8).range(1..=100))]
    runs: u8,
    #[command(flatten)]
    timeout: Timeout,
    /// How many JVMs to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    agent: Agent,
    #[command(flatten)]
    study: firsthand_analyze::Options,
    /// How many entries of each list to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    console: Console,
    #[command(flatten, next_help_heading = "Reports")]
    files: output::Sheets,
}

/// A suite as it is shown.
#[derive(Debug)]
struct Column {
    name: String,
    measured: Measured,
    /// By class.
    alone: BTreeMap<String, Alone>,
}

#[derive(Debug)]
struct Comparison {
    suites: Vec<Column>,
    kept: Option<Subset>,
}

#[derive(Debug)]
struct Subset {
    /// The position of its suite.
    of: usize,
    /// What it has alone is what it adds to the other suites.
    column: Column,
    folder: PathBuf,
}

fn suite(text: &str) -> std::result::Result<(String, PathBuf), &'static str> {
    let parts = text
        .split_once('=')
        .map(|(name, path)| (name.trim(), path.trim()))
        .filter(|it| !it.0.is_empty() && !it.1.is_empty());
    parts.map(|(name, path)| (name.to_owned(), path.into())).ok_or("write it as NAME=DIR, such as manual=src/test/java")
}

pub fn run(options: Options) -> Result<()> {
    options.files.check(&options.inputs.jacoco)?;
    let keep = options.checked_names()?;
    let inputs = study::load_described(&options.inputs)?;
    let study = study::analyze(&inputs, &options.study, false, None, options.console)?;
    let is_named = study.classes_named(&options.class)?;
    let position = project_for(&inputs, &study, &is_named)?;
    let project = &inputs.projects[position];
    let suites = options.suite.iter().map(|(_, path)| {
        Suite::read(&paths::absolute(path)?, project.encoding.as_deref())
            .map(|it| it.without(firsthand_generate::is_meant_to_fail))
    });
    let suites = suites.collect::<Result<Vec<_>>>()?;
    let out = options.inputs.out_or(options.out.as_deref(), "kept-tests");
    let overlaps =
        |it: &Suite| paths::absolute(&out).is_ok_and(|out| out.starts_with(&it.path) || it.path.starts_with(out));
    if keep.is_some() && suites.iter().any(overlaps) {
        return Err(Error::Input(format!(
            "--out {} lies in a suite, or holds one; give a folder of its own",
            out.display()
        )));
    }
    let out = keep.map(|_| OutFolder::open(out, "compare", &inputs, options.console)).transpose()?;

    let named = study.analysis.classes.iter().zip(is_named).filter(|it| it.1 && it.0.is_reported());
    let own = named.filter(|it| project.classes.contains(&inputs.roots[inputs.classes[it.0.input].root].path));
    let include = Globs::new(&Vec::from_iter(own.map(|it| it.0.name.to_string())));
    let (supervisor, agent) = (Supervisor::asserting(project)?, options.agent.find()?);
    let parts = ContextParts::new(&inputs, &agent.path)?;
    let gauge = Gauge {
        context: parts.context(&study.analysis, &crate::progress::stage).for_project(position),
        supervisor: &supervisor,
        compiler: &supervisor.compiler()?,
        options: &firsthand_analysis::Options { include, ..options.study.settings(true) },
        runs: options.runs,
        shuffles: true,
        timeout: options.timeout.get(),
        samples_mutants: false,
        threads: firsthand_worker::thread_count(options.threads),
    };
    let measured = suites.into_iter().map(|suite| gauge.measure(suite)).collect::<Result<Vec<_>>>();
    let mut measured = measured?;
    let alone = Vec::from_iter((0..measured.len()).map(|at| against_others(&gauge, &mut measured, at, None)));
    let kept = keep
        .zip(out)
        .map(|(of, out)| subset(&gauge, &mut measured, (of, &options.suite[of].0), &out, &inputs))
        .transpose()?;
    let columns = options.suite.iter().zip(measured).zip(alone);
    let suites = columns.map(|(((name, _), measured), alone)| Column { name: name.clone(), measured, alone }).collect();
    let comparison = Comparison { suites, kept };

    options.files.write(
        &json::of(&comparison),
        &tables::by_class(&comparison, true),
        ("Test suites compared", &tables::page(&comparison)),
    )?;
    if options.files.prints() {
        options.console.print(|out| tables::summary(&comparison, &options, out))?;
    }
    Ok(())
}

impl Options {
    /// The position of the suite to keep tests of.
    fn checked_names(&self) -> Result<Option<usize>> {
        let position = |name: &str| self.suite.iter().position(|it| it.0.eq_ignore_ascii_case(name.trim()));
        for (at, (name, path)) in self.suite.iter().enumerate() {
            let fault = match () {
                _ if position(name) != Some(at) => "is named twice; give each suite a name of its own".to_owned(),
                _ if !path.exists() => {
                    format!("is in {}, which does not exist; name a folder of test sources or classes", path.display())
                }
                _ => continue,
            };
            return Err(Error::Input(format!("the suite {name} {fault}")));
        }
        let names = || Vec::from_iter(self.suite.iter().map(|it| &*it.0)).join(", ");
        let unknown = |name: &String| Error::Input(format!("--keep {name} names no suite; give one of {}", names()));
        self.keep.as_ref().map(|name| position(name).ok_or_else(|| unknown(name))).transpose()
    }
}

/// The position of the project whose class path the suites run on: the first that has all the classes.
fn project_for(inputs: &Inputs, study: &Study<'_>, is_named: &[bool]) -> Result<usize> {
    let named = study.analysis.classes.iter().zip(is_named).filter(|it| *it.1 && it.0.is_reported());
    let roots = Vec::from_iter(named.map(|it| &inputs.roots[inputs.classes[it.0.input].root].path));
    let has_all = |it: &Project| !it.test_classes.is_empty() && roots.iter().all(|root| it.classes.contains(root));
    let message =
        "those classes are on no one class path of tests; choose one module's with --class, or give only its --data";
    (0..inputs.projects.len())
        .filter(|at| has_all(&inputs.projects[*at]))
        .min_by_key(|at| inputs.projects[*at].classes.len())
        .ok_or_else(|| Error::Input(message.to_owned()))
}

/// What one suite, or another in its place, adds to all the others.
fn against_others(
    gauge: &Gauge<'_>,
    all: &mut [Measured],
    own: usize,
    instead: Option<&mut Measured>,
) -> BTreeMap<String, Alone> {
    let mut suites = Vec::from_iter(all);
    let own = suites.remove(own);
    suites.insert(0, instead.unwrap_or(own));
    gauge.alone(&mut suites)
}

fn subset(
    gauge: &Gauge<'_>,
    all: &mut [Measured],
    (of, name): (usize, &str),
    out: &OutFolder,
    inputs: &Inputs,
) -> Result<Subset> {
    let others = Vec::from_iter(all.iter().enumerate().filter(|it| it.0 != of).map(|it| it.1));
    let Kept { mut measured, files } = gauge.keep(&all[of], &others)?;
    let root = gauge.supervisor.project().test_sources.first().cloned().unwrap_or_default();
    let file = |(path, text): (String, String)| {
        let class = path.trim_end_matches(".java").replace('/', ".");
        TestFile { class, text, is_pinned: false, root: root.clone(), suite: None, may_be_missed: false }
    };
    let (suite, has_sources) = (&all[of].suite, measured.suite.has_sources());
    let resources = suite.resources.iter().filter(|_| has_sources && !measured.tests.is_empty()).map(|name| {
        let from = suite.path.join(name);
        Ok((name.into(), std::fs::read(&from).map_err(Error::io("read", &from))?))
    });
    let names = measured
        .tests
        .iter()
        .map(|(test, _)| format!("{}#{}\n", test.class, test.method.as_deref().unwrap_or_default()));
    let list = (!has_sources).then(|| (LIST.into(), names.collect::<String>().into_bytes()));
    let sources = files.into_iter().map(file).map(|file| (file.path(), file.bytes(&inputs.projects)));
    out.fill_with(sources.chain(list).map(Ok).chain(resources))?;
    let alone = against_others(gauge, all, of, Some(&mut measured));
    Ok(Subset {
        of,
        column: Column { name: format!("kept of {name}"), measured, alone },
        folder: Path::to_owned(out.path()),
    })
}

/// For a suite without sources, the tests to keep.
const LIST: &str = "kept-tests.txt";

impl Comparison {
    /// The suites, and then the subset.
    fn columns(&self) -> impl Iterator<Item = &Column> + Clone {
        self.suites.iter().chain(self.kept.iter().map(|it| &it.column))
    }

    /// What the suite adds to the others and its subset does not.
    fn lost(&self, subset: &Subset) -> Alone {
        let less =
            |(class, all): (&String, &Alone)| all.less(subset.column.alone.get(class).copied().unwrap_or_default());
        Alone::sum(&Vec::from_iter(self.suites[subset.of].alone.iter().map(less)))
    }
}
