//! A sample project, and one edit of it for each kind of change that selects tests.
//!
//! The project is a shop with tests for JUnit 5, which need `junit-jupiter-params` and run in the project's folder. No
//! two edits touch the same file, so any of them can be made together, and all tests pass after each.

mod table;

use std::fs;
use std::path::{Path, PathBuf};

pub use self::table::EDITS;
use crate::files;

#[derive(Debug)]
pub struct Edit {
    /// The kind of change, for messages.
    pub name: &'static str,
    pub place: Place,
    /// Below the place's folder.
    pub file: &'static str,
    pub change: Change,
    /// Other sources of the same place whose class files change with it.
    pub recompiles: &'static [&'static str],
    /// The test classes that have to run after it, without their package `shop`. No others do.
    pub selects: &'static [&'static str],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Main,
    Test,
    Resources,
    /// The folder that the tests run in.
    Root,
}

#[derive(Debug)]
pub enum Change {
    Replace { old: &'static str, new: &'static str },
    Create(&'static str),
    Delete,
}

/// Where a copy of the project has each [`Place`].
#[derive(Debug, Clone)]
pub struct Layout {
    pub main: PathBuf,
    pub test: PathBuf,
    pub resources: PathBuf,
    pub root: PathBuf,
}

/// The folder with `main`, `test` and `data`, for [`crate::ProjectBuilder::fixture`].
pub fn fixture() -> PathBuf {
    files::workspace().join("crates/dev/testkit/fixtures/edits")
}

/// The edit of this name.
pub fn named(name: &str) -> &'static Edit {
    EDITS.iter().find(|edit| edit.name == name).unwrap_or_else(|| panic!("there is no edit `{name}`"))
}

/// The binary names of the test classes of the project as it is before any edit, sorted.
pub fn test_classes() -> Vec<String> {
    let sources = files::with_extension(&fixture().join("test"), "java");
    let names = sources.iter().filter_map(|source| source.file_stem()?.to_str());
    let runnable = names.filter(|name| name.ends_with("Test") && !name.starts_with("Abstract"));
    runnable.map(|name| format!("shop.{name}")).collect()
}

impl Layout {
    /// That of Maven and Gradle.
    pub fn standard(module: &Path) -> Self {
        Self {
            main: module.join("src/main/java"),
            test: module.join("src/test/java"),
            resources: module.join("src/main/resources"),
            root: module.to_owned(),
        }
    }

    /// Writes the project as it is before any edit.
    pub fn write_project(&self) {
        let is_source = |file: &Path| file.extension().is_some_and(|extension| extension == "java");
        files::copy_tree(&fixture().join("main"), &self.main, is_source);
        files::copy_tree(&fixture().join("main"), &self.resources, |file| !is_source(file));
        files::copy_tree(&fixture().join("test"), &self.test, |_| true);
        files::copy_tree(&fixture().join("data"), &self.root.join("data"), |_| true);
    }

    fn folder(&self, place: Place) -> &Path {
        match place {
            Place::Main => &self.main,
            Place::Test => &self.test,
            Place::Resources => &self.resources,
            Place::Root => &self.root,
        }
    }
}

impl Edit {
    pub fn apply(&self, layout: &Layout) {
        let file = layout.folder(self.place).join(self.file);
        match self.change {
            Change::Replace { old, new } => {
                let text = files::read(&file);
                assert_eq!(text.matches(old).count(), 1, "{} must have `{old}` once", file.display());
                files::write(&file, text.replace(old, new));
            }
            Change::Create(text) => files::write(&file, text),
            Change::Delete => files::checked(fs::remove_file(&file), "remove", &file),
        }
    }

    /// The binary names of [`Self::selects`], sorted.
    pub fn selected_classes(&self) -> Vec<String> {
        let mut classes: Vec<_> = self.selects.iter().map(|name| format!("shop.{name}")).collect();
        classes.sort();
        classes
    }
}
