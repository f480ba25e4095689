//! `firsthand prepare`: describes a run of tests, and gives the JVM option that records it.

pub mod agent;
pub mod hand_over;
pub mod launch;

use std::env;
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use firsthand_affected::{Filter, Mode, Plan, Request};
use firsthand_project::paths::{absolute, all_absolute};
use firsthand_project::{DataFolder, Project, RunFolder, private_digest};
use firsthand_worker::{Error, Result};

use crate::agent::{find_agent, without_equals_sign};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The folder that keeps what the tests record
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// A folder or jar of application classes; it need not exist yet (repeatable)
    #[arg(long, value_name = "PATH", required_unless_present = "keep_recording")]
    classes: Vec<PathBuf>,
    /// A folder or jar of test classes (repeatable)
    #[arg(long, value_name = "PATH", required = true)]
    test_classes: Vec<PathBuf>,
    /// A root of application sources (repeatable)
    #[arg(long, value_name = "DIR")]
    sources: Vec<PathBuf>,
    /// A root of test sources (repeatable)
    #[arg(long, value_name = "DIR")]
    test_sources: Vec<PathBuf>,
    /// The tests' whole class path (repeatable)
    #[arg(long, value_name = "CP")]
    classpath: Vec<OsString>,
    /// The tests' module path (repeatable)
    #[arg(long, value_name = "MP")]
    module_path: Vec<OsString>,
    #[command(flatten)]
    launch: launch::Options,
    /// The folder that the tests run in
    #[arg(long, value_name = "DIR")]
    working_dir: Option<PathBuf>,
    /// The `java` that runs the tests; a bare name is looked up on the PATH
    #[arg(long, value_name = "PATH")]
    java: Option<PathBuf>,
    /// The Java release that the tests are compiled for
    #[arg(long, value_name = "N")]
    release: Option<u32>,
    /// The encoding of the sources
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// An annotation that makes a method a handler of requests or messages (repeatable)
    #[arg(long, value_name = "ANNOTATION")]
    handler: Vec<String>,
    /// The name of this run; other runs keep their data
    #[arg(long, value_name = "NAME", default_value = "test")]
    run: String,
    /// The folder that project paths are stored relative to [default: the current folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// The agent library [default: the one beside this program]
    #[arg(long, value_name = "PATH")]
    agent: Option<PathBuf>,
    /// Keep the results of the tests that no change can affect; `firsthand affected` then lists the others
    #[arg(long, group = "carries", conflicts_with = "keep_recording")]
    affected: bool,
    /// Like --affected, for a run of tests of your own choice, which may be single methods
    #[arg(long, group = "carries", conflicts_with = "keep_recording")]
    limited: bool,
    /// With --affected or --limited: a folder in which `firsthand finish` may have saved a recording (repeatable)
    #[arg(long, value_name = "DIR", requires = "carries")]
    history: Vec<PathBuf>,
    #[command(flatten)]
    hand_over: hand_over::Options,
}

#[derive(Debug)]
pub struct Prepared {
    /// It makes a JVM record into the run.
    pub jvm_option: OsString,
    /// Why the tests can be recorded, but not run again by a command.
    pub warning: Option<String>,
    /// Those of the [`Plan`].
    pub notes: Vec<String>,
}

/// `None` if the recording is kept, so that nothing is to be recorded.
pub fn run(options: Options) -> Result<Option<Prepared>> {
    let project = Project {
        root: absolute(options.root.as_deref().unwrap_or(".".as_ref()))?,
        classes: all_absolute(&options.classes)?,
        test_classes: all_absolute(&options.test_classes)?,
        sources: all_absolute(&options.sources)?,
        test_sources: all_absolute(&options.test_sources)?,
        classpath: all_absolute(&entries(&options.classpath))?,
        module_path: all_absolute(&entries(&options.module_path))?,
        launch: options.launch.into_launch(),
        working_dir: options.working_dir.as_deref().map(absolute).transpose()?,
        java: options.java.as_deref().map(find_java).transpose()?,
        release: options.release,
        encoding: options.encoding,
        handlers: options.handler,
        ..Project::default()
    };
    if options.hand_over.keep_recording {
        hand_over::run(&options.hand_over, &options.data, &options.run, &project)?;
        return Ok(None);
    }
    private_digest::provide_key(&project.root);
    let mode = match (options.affected, options.limited) {
        (true, _) => Mode::Affected,
        (_, true) => Mode::Limited,
        _ => Mode::All,
    };
    let plan = firsthand_affected::plan(&Request {
        data: &absolute(&options.data)?,
        run: &options.run,
        project: &project,
        mode,
        history: &options.history,
        set_aside: &[],
        filter: Filter::default(),
    })?;
    start(&plan, options.agent.as_deref()).map(Some)
}

/// Starts a run with what the plan carries forward, and a snapshot for the next one.
pub fn start(plan: &Plan, agent: Option<&Path>) -> Result<Prepared> {
    let prepared = describe(plan.data(), plan.run(), plan.project(), agent)?;
    plan.write(&DataFolder::at(plan.data().to_owned()).run(plan.run()))?;
    Ok(Prepared { notes: plan.notes().to_vec(), ..prepared })
}

/// Starts a run over, with no snapshot.
pub fn describe(data: &Path, run: &str, project: &Project, agent: Option<&Path>) -> Result<Prepared> {
    let library = find_agent(agent)?;
    if let Some(both) = project.classes.iter().find(|path| project.test_classes.contains(path)) {
        return Err(Error::Input(format!(
            "{} is given both as --classes and as --test-classes; compile tests and application into separate folders",
            both.display()
        )));
    }
    let folder = RunFolder::prepare(data, run, project)?;
    // The tests can be recorded and reported without it.
    let warning = folder.save_launch_in_state_folder(&project.launch).err().map(|error| error.to_string());
    let library = without_equals_sign(library, folder.path())?;
    let jvm_option =
        OsString::from_iter(["-agentpath:".as_ref(), library.as_os_str(), "=".as_ref(), folder.path().as_os_str()]);
    Ok(Prepared { jvm_option, warning, notes: Vec::new() })
}

fn entries(paths: &[OsString]) -> Vec<PathBuf> {
    paths.iter().flat_map(env::split_paths).filter(|entry| !entry.as_os_str().is_empty()).collect()
}

/// As a shell would find it.
fn find_java(given: &Path) -> Result<PathBuf> {
    if given.parent() != Some(Path::new("")) {
        return Ok(absolute(given)?);
    }
    let mut with_suffix = given.as_os_str().to_owned();
    with_suffix.push(EXE_SUFFIX);
    let folders = entries(&Vec::from_iter(env::var_os("PATH")));
    let mut places = folders.iter().flat_map(|folder| [folder.join(&with_suffix), folder.join(given)]);
    let missing = || Error::Input(format!("there is no {} on the PATH; give --java its path", given.display()));
    Ok(absolute(&places.find(|place| place.is_file()).ok_or_else(missing)?)?)
}
