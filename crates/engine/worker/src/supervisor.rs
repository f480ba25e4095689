//! What all workers of one project share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use firsthand_guard::{AccessKind, Refusal};
use firsthand_project::{Project, Secrets, lock};

use crate::confinement::Confinement;
use crate::copy::Copies;
use crate::copy_plan::Plan;
use crate::error::Result;
use crate::folders::Folders;
use crate::jdk::{self, Facts, Jdk, Runtime};
use crate::launcher;
use crate::secrets::secrets_of;
use crate::spec::{Code, Permit};

/// A clone is the same supervisor.
#[derive(Debug, Clone)]
pub struct Supervisor {
    pub(crate) project: Arc<Project>,
    /// It takes all class files to know them, and most runs never ask.
    secrets: Arc<OnceLock<Secrets>>,
    pub(crate) jdk: Arc<Jdk>,
    other_jdks: Arc<Mutex<Vec<Arc<Jdk>>>>,
    pub(crate) runtime: Arc<Runtime>,
    /// The tests' class path with their module path, and last our own classes.
    pub(crate) class_path: Arc<Vec<PathBuf>>,
    pub(crate) copies: Arc<Copies>,
    folders: Arc<Folders>,
}

impl Supervisor {
    pub fn open(project: &Project) -> Result<Self> {
        project.require_launch()?;
        let folders = Folders::new()?;
        let runtime = Runtime::write(&folders)?;
        let jdk = Jdk::new(&jdk::java_of(project), project, &runtime, &folders)?;
        let mut class_path: Vec<PathBuf> = Vec::new();
        for entry in
            [&project.classpath, &project.module_path, &project.test_classes, &project.classes].into_iter().flatten()
        {
            if !class_path.contains(entry) {
                class_path.push(entry.clone());
            }
        }
        class_path.extend(launcher::missing_from(&class_path));
        class_path.push(runtime.worker.clone());
        Ok(Self {
            project: Arc::new(project.clone()),
            secrets: Arc::default(),
            jdk: Arc::new(jdk),
            other_jdks: Arc::default(),
            runtime: Arc::new(runtime),
            class_path: Arc::new(class_path),
            copies: Copies::new(Plan::of(project)?),
            folders: Arc::new(folders),
        })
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

    pub fn secrets(&self) -> &Secrets {
        self.secrets.get_or_init(|| {
            // Without the project's literals there is only more to mask.
            let secrets = secrets_of(&self.project).unwrap_or_else(|_| Secrets::of(&self.project.launch));
            secrets.with_copies(&self.project.root, self.folders.root())
        })
    }

    /// The feature version of the JDK that runs the tests.
    pub fn jdk(&self) -> u32 {
        self.jdk.feature
    }

    /// The class files of the project's JDK, or of another `java`, by their internal names. It may lack some.
    pub fn jdk_classes(&self, java: Option<&Path>, names: &[&str]) -> Result<BTreeMap<String, Vec<u8>>> {
        Ok(Facts::of(java.unwrap_or(&self.jdk.java), names, &[], &self.runtime, &self.folders)?.classes)
    }

    /// The language level of the tests.
    pub fn release(&self) -> u32 {
        self.project.release.unwrap_or(self.jdk.feature)
    }

    /// All that the project and the environment tell a JVM, with spaces between.
    pub fn given_options(&self) -> String {
        let inherited = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"].into_iter().flat_map(std::env::var);
        let launch = &self.project.launch;
        Vec::from_iter(launch.jvm_options.iter().chain(launch.env.values()).cloned().chain(inherited)).join(" ")
    }

    /// The option for the collector that costs a worker least, unless one is given: a JVM refuses two.
    pub fn small_collector(&self) -> Vec<String> {
        let is_collector = |option: &str| option.starts_with("-XX:+Use") && option.ends_with("GC");
        let is_given = self.given_options().split_whitespace().any(is_collector);
        if is_given { Vec::new() } else { vec!["-XX:+UseSerialGC".to_owned()] }
    }

    /// A new empty folder that lasts as long as the supervisor.
    pub fn folder(&self) -> Result<PathBuf> {
        self.folders.folder()
    }

    /// A new [`Self::folder`] that holds these files, which are named by relative paths.
    pub fn folder_with<N: AsRef<Path>, B: AsRef<[u8]>>(
        &self,
        files: impl IntoIterator<Item = (N, B)>,
    ) -> Result<PathBuf> {
        self.folders.folder_with(files)
    }

    /// A new jar of these files. Unlike a folder, it never answers a test that looks for the folder of its resources.
    pub fn jar_with(&self, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<PathBuf> {
        self.folders.jar_with(files)
    }

    /// A text from a worker as a user may see it: with originals for scratch copies, and without secrets.
    pub fn presentable(&self, text: &str) -> String {
        let scratch = format!("{}{}", self.folders.root().display(), std::path::MAIN_SEPARATOR);
        let mut pieces = text.split(&scratch);
        let mut without_scratch = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            // A copy's numbered folder holds the whole path of the original.
            without_scratch.push_str(piece.trim_start_matches(|letter: char| letter.is_ascii_digit()));
        }
        self.secrets().mask(&without_scratch)
    }

    /// The refusal as a user may see it.
    pub fn shown(&self, refusal: Refusal) -> Refusal {
        Refusal { target: self.presentable(&refusal.target), ..refusal }
    }

    pub(crate) fn jdk_of(&self, java: Option<&Path>) -> Result<Arc<Jdk>> {
        let Some(java) = java else { return Ok(self.jdk.clone()) };
        let mut others = lock(&self.other_jdks);
        if let Some(known) = others.iter().find(|jdk| jdk.java == java) {
            return Ok(known.clone());
        }
        let jdk = Arc::new(Jdk::new(java, &self.project, &self.runtime, &self.folders)?);
        others.push(jdk.clone());
        Ok(jdk)
    }

    /// The class path of a JVM that has the module path too.
    pub(crate) fn class_path_beside_modules(&self) -> Vec<PathBuf> {
        self.class_path.iter().filter(|entry| !self.project.module_path.contains(entry)).cloned().collect()
    }

    pub(crate) fn confinement(&self, code: Code, permit: Permit<'_>) -> Confinement {
        let scratch = self.folders.root();
        match permit {
            _ if code == Code::Ours => Confinement::None,
            Permit::Watch => Confinement::None,
            Permit::Only(footprint) if footprint.has(AccessKind::Native) => {
                Confinement::Outside { checkout: self.copies.plan().checkout.clone(), scratch: scratch.to_owned() }
            }
            Permit::Only(footprint) => Confinement::to(scratch, footprint, code == Code::ProjectTests),
        }
    }
}
