//! A JDK that runs the project's tests, and the classes that we add to each of its JVMs.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::env::{self};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use firsthand_project::{Project, io_error};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::confinement::Confinement;
use crate::error::{Error, Result};
use crate::folders::Folders;
use crate::jvm::Jvm;
use crate::protocol::{Envelope, Job, Mode, Start};

const CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));
const TIMEOUT: Duration = Duration::from_secs(60);

/// Our own Java code.
#[derive(Debug)]
pub struct Runtime {
    /// Class folders.
    pub worker: PathBuf,
    pub guard: PathBuf,
    /// The jar that installs the guard.
    pub agent: PathBuf,
}

#[derive(Debug)]
pub struct Jdk {
    pub java: PathBuf,
    pub home: PathBuf,
    /// 8, 11, 17…
    pub feature: u32,
    /// For each package on the project's module path, its module.
    pub modules: BTreeMap<String, String>,
    /// The folder of its classes as the guard has rewritten them.
    pub guarded_classes: PathBuf,
}

/// What `JdkFacts.java` is asked.
#[derive(Debug, Serialize)]
struct FactsRequest<'q> {
    classes: &'q [&'q str],
    folder: &'q Path,
    module_path: &'q [PathBuf],
}

#[derive(Debug, Deserialize)]
pub struct Facts {
    feature: u32,
    home: PathBuf,
    modules: BTreeMap<String, String>,
    /// By internal name, those that it has.
    #[serde(skip)]
    pub classes: BTreeMap<String, Vec<u8>>,
}

impl Runtime {
    pub fn write(folders: &Folders) -> Result<Self> {
        Ok(Self {
            worker: folders.folder_with(CLASSES.iter().copied())?,
            guard: folders.folder_with(firsthand_guard::RUNTIME.iter().copied())?,
            agent: folders.jar_with([("META-INF/MANIFEST.MF".to_owned(), firsthand_guard::MANIFEST.into())])?,
        })
    }
}

/// The project's `java`, else that of `JAVA_HOME`, else the one on the `PATH`.
pub fn java_of(project: &Project) -> PathBuf {
    let of_home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join(format!("bin/java{EXE_SUFFIX}")));
    project.java.clone().or(of_home.filter(|java| java.is_file())).unwrap_or_else(|| "java".into())
}

impl Jdk {
    pub fn new(java: &Path, project: &Project, runtime: &Runtime, folders: &Folders) -> Result<Self> {
        let facts = Facts::of(java, &firsthand_guard::hooked_classes(), &project.module_path, runtime, folders)?;
        let guarded_classes = folders.folder_with(firsthand_guard::rewritten(&facts.classes)?)?;
        Ok(Self {
            java: java.to_owned(),
            home: facts.home,
            feature: facts.feature,
            modules: facts.modules,
            guarded_classes,
        })
    }

    /// `folder` takes a class path that may be too long for a command line.
    pub fn command(&self, class_path: &[PathBuf], runtime: &Runtime, folder: &Path) -> Result<Command> {
        let mut java = quick_jvm(&self.java, runtime);
        let joined = joined(class_path)?;
        if self.feature < 9 || !joined.is_ascii() {
            java.arg("-cp").arg(joined);
            return Ok(java);
        }
        let file = folder.join("arguments");
        let quoted = joined.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        fs::write(&file, format!("-cp \"{quoted}\"")).map_err(io_error("write", &file))?;
        let mut argument = std::ffi::OsString::from("@");
        argument.push(file);
        java.arg(argument);
        Ok(java)
    }
}

impl Facts {
    pub fn of(
        java: &Path,
        classes: &[&str],
        module_path: &[PathBuf],
        runtime: &Runtime,
        folders: &Folders,
    ) -> Result<Self> {
        let no_java = |cause: String| Error::NoJava { java: java.to_owned(), cause };
        let mut command = quick_jvm(java, runtime);
        command.arg("-cp").arg(&runtime.worker);
        let jvm = Jvm::start(&mut command, &Confinement::None, folders.folder()?, None);
        let mut jvm = jvm.map_err(|error| no_java(error.to_string()))?;

        let start = Start::of("dev.firsthand.worker.JdkFacts", &serde_json::Value::Null);
        let _: Envelope<IgnoredAny> = jvm.exchange(&unguarded(&start), TIMEOUT, &mut |_: IgnoredAny| ())?;
        let folder = &folders.folder()?;
        let request = FactsRequest { classes, folder, module_path };
        let reply: Envelope<Self> = jvm.exchange(&unguarded(&request), TIMEOUT, &mut |_: IgnoredAny| ())?;
        let mut facts = reply.result.ok_or_else(|| no_java(reply.failure.unwrap_or_else(|| jvm.log_tail())))?;
        for (position, name) in classes.iter().enumerate() {
            if let Ok(bytes) = fs::read(folder.join(position.to_string())) {
                facts.classes.insert((*name).to_owned(), bytes);
            }
        }
        Ok(facts)
    }
}

fn unguarded<Request>(request: &Request) -> Job<'_, Request> {
    Job { request, mode: Mode::MadeUp, allowed: Vec::new(), allowed_bytes: 0 }
}

/// One that starts quickly, and leaves no file in the temporary folder.
fn quick_jvm(java: &Path, runtime: &Runtime) -> Command {
    let mut command = Command::new(java);
    command.args(["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]);
    command.arg(format!("-Xbootclasspath/a:{}", runtime.guard.display()));
    command
}

pub fn joined(class_path: &[PathBuf]) -> Result<String> {
    let joined = env::join_paths(class_path).map_err(std::io::Error::other);
    Ok(joined.map_err(io_error("build", "the class path".as_ref()))?.to_string_lossy().into_owned())
}
