//! What a path is to the project, by where it lies.

use std::path::{Path, PathBuf};

use firsthand_project::Project;
use firsthand_project::paths::{absolute, real_path};
use rustc_hash::FxHashSet;

use crate::vm::Env;

/// They hold no files, but show the state of the machine.
const SYSTEM_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place<'p> {
    /// The JDK, a library's jar or a device. The first two are compared as a whole.
    Elsewhere,
    /// In a folder of the class path, with this path there.
    ClassFolder(&'p Path),
    /// One of [`Places::project_jars`].
    ProjectJar(usize),
    TemporaryFolder,
    /// Inside the temporary folder.
    Temporary,
    Other,
}

/// Each path is kept both as it was given and without links, as the JVM spells its class path.
#[derive(Debug)]
pub struct Places {
    roots: Vec<PathBuf>,
    jdk: Vec<PathBuf>,
    temporary: Vec<PathBuf>,
    class_folders: Vec<PathBuf>,
    pub project_jars: Vec<PathBuf>,
    libraries: FxHashSet<PathBuf>,
}

impl Places {
    pub fn new(env: &Env, project: &Project, resource_paths: &[PathBuf]) -> Self {
        let property = |name| env.vm_property(name).map(PathBuf::from);
        // In Java 8 the home is a folder inside the JDK.
        let home = property(c"java.home").map(|home| if home.ends_with("jre") { home.join("..") } else { home });
        let temporary = property(c"java.io.tmpdir").unwrap_or_else(std::env::temp_dir);
        // It also has what the build tool adds, such as a jar that only names the others.
        let launched = Vec::from_iter(std::env::split_paths(&env.vm_property(c"java.class.path").unwrap_or_default()));

        let (mut project_jars, class_folders): (Vec<_>, Vec<_>) =
            spellings(resource_paths).into_iter().partition(|path| path.is_file());
        let described = spellings(project.classpath.iter().chain(&project.module_path));
        // A module may be described by its folder, and be on the class path as the jar that was built beside that.
        let is_built_here = |jar: &&PathBuf| {
            let build_folder = jar.ancestors().nth(2);
            jar.is_file() && build_folder.is_some_and(|above| class_folders.iter().any(|own| own.starts_with(above)))
        };
        project_jars.extend(described.iter().filter(is_built_here).cloned());
        Self {
            roots: spellings([&project.root]),
            jdk: spellings(&home),
            temporary: spellings([&temporary]),
            libraries: described.into_iter().chain(spellings(&launched)).filter(|path| path.is_file()).collect(),
            class_folders,
            project_jars,
        }
    }

    /// `path` is absolute.
    pub fn of<'p>(&self, path: &'p Path) -> Place<'p> {
        if let Some(inside) = self.class_folders.iter().find_map(|folder| path.strip_prefix(folder).ok()) {
            return Place::ClassFolder(inside);
        }
        if let Some(position) = self.project_jars.iter().position(|jar| jar == path) {
            return Place::ProjectJar(position);
        }
        let is_system = !self.is_in_root(path) && SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
        if is_system || self.libraries.contains(path) || self.jdk.iter().any(|home| path.starts_with(home)) {
            return Place::Elsewhere;
        }
        match self.temporary.iter().find(|folder| path.starts_with(folder)) {
            // The whole project may lie in the temporary folder.
            Some(folder) if self.is_in_root(path) && !self.is_in_root(folder) => Place::Other,
            Some(folder) if folder == path => Place::TemporaryFolder,
            Some(_) => Place::Temporary,
            None => Place::Other,
        }
    }

    pub fn is_in_root(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }
}

fn spellings<'p>(paths: impl IntoIterator<Item = &'p PathBuf>) -> Vec<PathBuf> {
    let plain = paths.into_iter().filter_map(|path| absolute(path).ok());
    let mut all: Vec<PathBuf> = plain.flat_map(|path| [real_path(&path), path]).collect();
    all.dedup();
    all
}
