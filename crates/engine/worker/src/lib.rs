//! Compiles sources and runs chosen tests in child JVMs, as the project's build would.
//!
//! A [`Supervisor`] belongs to one project. Its JVMs work in scratch copies of the project's folder, have time limits,
//! and end, with all that they started, when this process does. It knows nothing of why a test is run.

mod compiler;
mod copy;
mod error;
mod jdk;
mod launcher;
mod process;
mod program;
mod recorder;
mod runner;
mod selector;
mod session;
mod syntax;
mod threads;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use firsthand_project::Project;
use firsthand_project::io_error;
use firsthand_project::lock;

pub use compiler::{Compiled, Compiler};
pub use error::{Error, Result};
pub use process::{Scratch, end_workers_and_exit};
pub use program::Program;
pub use recorder::Recorder;
pub use runner::{Job, Part, Ran, Seen, Starter, Status, Test, Value};
pub use selector::{Selector, Suites, containers};
pub use session::{Launch, Session, Silence};
pub use syntax::{ClassInfo, FlatNode, Parsed, Role, Symbol, SymbolKind, Unit};
pub use threads::{Stages, each};

use crate::copy::WorkingCopy;
use crate::jdk::Jdk;

/// The class that a test calls to report a [`Seen`].
pub const OBSERVE: &str = "dev.firsthand.worker.Observe";

const CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));

#[derive(Debug)]
pub struct Supervisor {
    project: Project,
    jdk: Jdk,
    /// The tests' class path, and last our own classes.
    class_path: Vec<PathBuf>,
    /// The copies that no JVM is working in.
    idle: Arc<Mutex<Vec<WorkingCopy>>>,
    folders: AtomicUsize,
    scratch: Scratch,
}

impl Supervisor {
    pub fn open(project: &Project) -> Result<Self> {
        let (jdk, scratch) = (Jdk::of(project)?, Scratch::new()?);
        let own = scratch.path().join("worker");
        write_files(&own, CLASSES.iter().copied())?;
        let mut class_path: Vec<PathBuf> = Vec::new();
        for entry in
            [&project.classpath, &project.module_path, &project.test_classes, &project.classes].into_iter().flatten()
        {
            if !class_path.contains(entry) {
                class_path.push(entry.clone());
            }
        }
        class_path.extend(launcher::missing_from(&class_path));
        class_path.push(own);
        let (idle, folders) = Default::default();
        Ok(Self { project: project.clone(), jdk, class_path, idle, folders, scratch })
    }

    /// Its JVMs check `assert` statements, as those of Surefire and Gradle do without being told.
    pub fn asserting(project: &Project) -> Result<Self> {
        let mut project = project.clone();
        project.launch.jvm_options.insert(0, "-enableassertions".to_owned());
        Self::open(&project)
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The feature version of the JDK that runs the tests.
    pub fn jdk(&self) -> u32 {
        self.jdk.feature
    }

    /// The language level of the tests.
    pub fn release(&self) -> u32 {
        self.project.release.unwrap_or(self.jdk.feature)
    }

    /// All that the project and the environment tell a JVM, with spaces between.
    pub fn given_options(&self) -> String {
        let inherited = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"].into_iter().flat_map(std::env::var);
        let firsthand_project::Launch { jvm_options, env, .. } = &self.project.launch;
        Vec::from_iter(jvm_options.iter().chain(env.values()).cloned().chain(inherited)).join(" ")
    }

    /// The option for the collector that costs a worker least, unless one is given: a JVM refuses two.
    pub fn small_collector(&self) -> Vec<String> {
        let is_given =
            self.given_options().split_whitespace().any(|it| it.starts_with("-XX:+Use") && it.ends_with("GC"));
        Vec::from_iter((!is_given).then(|| "-XX:+UseSerialGC".to_owned()))
    }

    /// Gives every later JVM that runs the project's code these options too.
    pub fn add_options(&mut self, options: Vec<String>) {
        self.project.launch.jvm_options.extend(options);
    }

    /// A new empty folder that lasts as long as the supervisor.
    pub fn folder(&self) -> Result<PathBuf> {
        let folder = self.scratch.path().join(self.folders.fetch_add(1, Ordering::Relaxed).to_string());
        fs::create_dir(&folder).map_err(io_error("create", &folder))?;
        Ok(folder)
    }

    /// A new [`Self::folder`] that holds these files, which are named by relative paths.
    pub fn folder_with<N: AsRef<Path>, B: AsRef<[u8]>>(
        &self,
        files: impl IntoIterator<Item = (N, B)>,
    ) -> Result<PathBuf> {
        let folder = self.folder()?;
        write_files(&folder, files).map(|()| folder)
    }

    /// A new jar of these files. Unlike a folder, it never answers a test that looks for the folder of its resources.
    pub fn jar_with(&self, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<PathBuf> {
        let path = self.folder()?.join("classes.jar");
        let written = || -> io::Result<()> {
            let mut jar = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
            let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
            for (name, bytes) in files {
                jar.start_file(name, stored)?;
                jar.write_all(&bytes)?;
            }
            fs::write(&path, jar.finish()?.into_inner())
        };
        written().map_err(io_error("write", &path))?;
        Ok(path)
    }

    /// What is copied: the working folder, or the module around it, whose files tests reach through `basedir`.
    fn module_dir(&self) -> &Path {
        let Project { root, test_sources, .. } = &self.project;
        let holds_tests = |folder: &&Path| test_sources.first().is_none_or(|sources| sources.starts_with(folder));
        self.working_dir().ancestors().find(holds_tests).filter(|it| it.starts_with(root)).unwrap_or(self.working_dir())
    }

    fn working_dir(&self) -> &Path {
        self.project.working_dir.as_deref().unwrap_or(&self.project.root)
    }
}

fn write_files<N: AsRef<Path>, B: AsRef<[u8]>>(folder: &Path, files: impl IntoIterator<Item = (N, B)>) -> Result<()> {
    Ok(files.into_iter().try_for_each(|(name, bytes)| {
        let file = folder.join(name);
        let written = fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| fs::write(&file, bytes));
        written.map_err(io_error("write", &file))
    })?)
}
