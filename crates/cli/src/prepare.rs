//! `firsthand prepare`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use firsthand_project::{Project, RunFolder};

use crate::failure::{Failure, Result};
use crate::output::absolute;
use crate::{hand_over, launch};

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
    /// The name of this run; other runs keep their data
    #[arg(long, value_name = "NAME", default_value = "test")]
    run: String,
    /// The folder that project paths are stored relative to [default: the current folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// The agent library [default: the one beside this program]
    #[arg(long, value_name = "PATH")]
    agent: Option<PathBuf>,
    #[command(flatten)]
    hand_over: hand_over::Options,
}

pub fn run(options: Options) -> Result<()> {
    let all = |paths: &[PathBuf]| paths.iter().map(|path| absolute(path)).collect::<Result<Vec<_>>>();
    let project = Project {
        root: absolute(options.root.as_deref().unwrap_or(".".as_ref()))?,
        classes: all(&options.classes)?,
        test_classes: all(&options.test_classes)?,
        sources: all(&options.sources)?,
        test_sources: all(&options.test_sources)?,
        classpath: all(&entries(&options.classpath))?,
        module_path: all(&entries(&options.module_path))?,
        launch: options.launch.into_launch(),
        working_dir: options.working_dir.as_deref().map(absolute).transpose()?,
        java: options.java.as_deref().map(find_java).transpose()?,
        release: options.release,
        encoding: options.encoding,
        ..Project::default()
    };
    if options.hand_over.keep_recording {
        return hand_over::run(&options.hand_over, &options.data, &options.run, &project);
    }
    let option = describe(&absolute(&options.data)?, &options.run, &project, options.agent.as_deref())?;
    let line = [option.as_encoded_bytes(), b"\n"].concat();
    io::stdout().write_all(&line).map_err(Failure::io("write to", "standard output".as_ref()))
}

/// Starts a run over, and returns the JVM option that records into it.
pub fn describe(data: &Path, run: &str, project: &Project, agent: Option<&Path>) -> Result<OsString> {
    let library = find_agent(agent)?;
    if let Some(both) = project.classes.iter().find(|path| project.test_classes.contains(path)) {
        return Err(Failure::Input(format!(
            "{} is given both as --classes and as --test-classes; compile tests and application into separate folders",
            both.display()
        )));
    }
    let folder = RunFolder::prepare(data, run, project)?;
    // The tests can be recorded and reported without it.
    if let Err(error) = folder.keep_launch(&project.launch) {
        eprintln!("firsthand: warning: {error}");
    }
    let library = without_equals_sign(library, folder.path())?;
    Ok(OsString::from_iter(["-agentpath:".as_ref(), library.as_os_str(), "=".as_ref(), folder.path().as_os_str()]))
}

fn entries(paths: &[OsString]) -> Vec<PathBuf> {
    paths.iter().flat_map(env::split_paths).filter(|entry| !entry.as_os_str().is_empty()).collect()
}

/// As a shell would find it.
fn find_java(given: &Path) -> Result<PathBuf> {
    if given.parent() != Some(Path::new("")) {
        return absolute(given);
    }
    let mut with_suffix = given.as_os_str().to_owned();
    with_suffix.push(EXE_SUFFIX);
    let folders = entries(&Vec::from_iter(env::var_os("PATH")));
    let mut places = folders.iter().flat_map(|folder| [folder.join(&with_suffix), folder.join(given)]);
    let missing = || Failure::Input(format!("there is no {} on the PATH; give --java its path", given.display()));
    absolute(&places.find(|place| place.is_file()).ok_or_else(missing)?)
}

fn library_name() -> String {
    format!("{DLL_PREFIX}firsthand_agent{DLL_SUFFIX}")
}

/// For the commands that record tests themselves.
#[derive(Debug, clap::Args)]
#[group(id = "agents")]
pub struct Agent {
    /// The agent library [default: the one beside this program]
    #[arg(long, value_name = "PATH")]
    agent: Option<PathBuf>,
}

/// The library to record with.
#[derive(Debug)]
pub struct Library {
    pub path: PathBuf,
    /// It may be a copy in here.
    _spare: tempfile::TempDir,
}

impl Agent {
    pub fn find(&self) -> Result<Library> {
        let spare = tempfile::tempdir().map_err(Failure::io("create a folder in", &env::temp_dir()))?;
        Ok(Library { path: without_equals_sign(find_agent(self.agent.as_deref())?, spare.path())?, _spare: spare })
    }
}

/// A JVM does not start at all with a library that is missing, so that is refused here.
fn find_agent(given: Option<&Path>) -> Result<PathBuf> {
    let library = match given {
        Some(path) => absolute(path)?,
        None => env::current_exe().map_err(Failure::io("locate", "firsthand".as_ref()))?.with_file_name(library_name()),
    };
    if library.is_file() {
        return Ok(library);
    }
    Err(Failure::Input(format!("there is no agent library at {}; name it with --agent", library.display())))
}

/// The JVM ends the library's path at the first `=`, so a library with one in its path is used from a copy.
fn without_equals_sign(library: PathBuf, run_folder: &Path) -> Result<PathBuf> {
    let usable = |path: &Path| !path.as_os_str().as_encoded_bytes().contains(&b'=');
    if usable(&library) {
        return Ok(library);
    }
    let temporary = absolute(&env::temp_dir())?;
    let folder = if usable(run_folder) {
        run_folder.to_owned()
    } else if usable(&temporary) {
        let created = tempfile::Builder::new().prefix("firsthand-agent-").tempdir_in(&temporary);
        created.map_err(Failure::io("create a folder in", &temporary))?.keep()
    } else {
        return Err(Failure::Input(format!(
            "a JVM cannot load {}, because the path contains '='; copy it elsewhere and name the copy with --agent",
            library.display()
        )));
    };
    // A JVM may still have the earlier copy mapped, so it is replaced, not overwritten.
    let (partial, copy) = (folder.join("agent.partial"), folder.join(library_name()));
    fs::copy(&library, &partial).and_then(|_| fs::rename(&partial, &copy)).map_err(Failure::io("write", &copy))?;
    Ok(copy)
}
