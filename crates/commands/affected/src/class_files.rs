//! The class files of a project's application and tests, in memory.

use firsthand_changes::Classes;
use firsthand_project::{ClassRoots, Project};
use firsthand_worker::Result;
use rayon::prelude::*;

/// Each in the order of the project's roots.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ClassFiles {
    pub application: Vec<StoredClass>,
    pub tests: Vec<StoredClass>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct StoredClass {
    /// Inside its folder or jar.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl ClassFiles {
    pub fn read(project: &Project) -> Result<Self> {
        let read = |paths| -> Result<Vec<StoredClass>> {
            let roots = ClassRoots::open(paths)?;
            let entries = roots.list()?.into_par_iter();
            entries.map(|entry| Ok(StoredClass { bytes: entry.read()?, path: entry.file })).collect()
        };
        Ok(Self { application: read(&project.classes)?, tests: read(&project.test_classes)? })
    }

    /// Tests first, as on a class path.
    pub fn all(&self) -> impl Iterator<Item = &StoredClass> {
        self.tests.iter().chain(&self.application)
    }

    pub fn for_changes(&self) -> Classes<'_> {
        Classes {
            application: self.application.iter().map(|class| &class.bytes[..]).collect(),
            tests: self.tests.iter().map(|class| &class.bytes[..]).collect(),
        }
    }
}

impl StoredClass {
    /// Going by its path.
    pub fn internal_name(&self) -> &str {
        self.path.strip_suffix(".class").unwrap_or(&self.path)
    }
}

/// A path in a multi-release folder or jar.
pub struct Versioned<'p> {
    /// The `N` of `META-INF/versions/N/`.
    pub version: Option<&'p str>,
    /// What comes after that.
    pub name: &'p str,
}

pub fn split_version(path: &str) -> Versioned<'_> {
    match path.strip_prefix("META-INF/versions/").and_then(|rest| rest.split_once('/')) {
        Some((version, name)) => Versioned { version: Some(version), name },
        None => Versioned { version: None, name: path },
    }
}
