//! Finds a class file among the libraries, and opens as few of them as it can.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::OnceLock;

use firsthand_project::{ClassRoots, Project};

#[derive(Debug)]
pub struct Libraries(Vec<Library>);

#[derive(Debug)]
struct Library {
    path: PathBuf,
    /// `None` if it is no jar or folder.
    opened: OnceLock<Option<ClassRoots>>,
}

impl Libraries {
    pub fn of(project: &Project) -> Self {
        let paths = project.module_path.iter().chain(&project.classpath);
        let libraries = paths.filter(|path| !project.classes.contains(path) && !project.test_classes.contains(path));
        Self(libraries.map(|path| Library { path: path.clone(), opened: OnceLock::new() }).collect())
    }

    /// A jar's path has its group and name, which mostly share words with its packages. The likeliest is tried first.
    pub fn read(&self, class: &str) -> Option<Vec<u8>> {
        let mut libraries: Vec<_> = self.0.iter().collect();
        libraries.sort_by_cached_key(|library| {
            let path = library.path.to_string_lossy();
            Reverse(class.split('/').filter(|word| path.contains(word)).count())
        });
        libraries.into_iter().find_map(|library| {
            let opened = library.opened.get_or_init(|| ClassRoots::open(std::slice::from_ref(&library.path)).ok());
            opened.as_ref()?.read_all(class).into_iter().next()
        })
    }
}
