//! A folder of tests, as sources or as classes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use firsthand_project::{Project, java_encoding};
use firsthand_worker::{Code, Compiler, Error, Result};
use walkdir::{DirEntry, WalkDir};

const MAX_FILES: usize = 50_000;
const MAX_SOURCE_BYTES: u64 = 8 << 20;

#[derive(Debug, Clone)]
pub struct Suite {
    /// A folder, or a jar of classes.
    pub path: PathBuf,
    /// By their paths in the folder, with `/` and without `.java`.
    pub(crate) sources: BTreeMap<String, String>,
    /// The sources that cannot be read or compiled, each with its first error.
    pub broken: BTreeMap<String, String>,
    /// How many sources there are in all.
    pub source_count: usize,
    /// The files beside the sources, by their paths in the folder.
    pub resources: Vec<PathBuf>,
}

/// What a JVM needs of a suite, ahead of the project's class path.
#[derive(Debug, Clone, Default)]
pub struct SuiteClassPath {
    /// The folder or jar of its tests, unless none could be read.
    pub classes: Option<PathBuf>,
    resources: Option<PathBuf>,
}

impl SuiteClassPath {
    pub fn entries(&self) -> Vec<PathBuf> {
        [self.classes.as_slice(), self.resources.as_slice()].concat()
    }
}

impl Suite {
    /// A folder counts as sources, unless those are only resources among its classes. `encoding` is theirs, unless a
    /// byte order mark says otherwise.
    pub fn read(path: &Path, encoding: Option<&str>) -> Result<Self> {
        let encoding = encoding.and_then(java_encoding).unwrap_or(UTF_8);
        let mut suite = Self::empty(path);
        let mut class_count = 0;
        let mut is_compiled_in_place = false;
        for (files_seen, entry) in WalkDir::new(path).follow_links(true).into_iter().flatten().enumerate() {
            if files_seen > MAX_FILES {
                return Err(Error::Input(format!(
                    "{} holds more than 50,000 files, the limit for a suite; name the folder of its tests",
                    path.display()
                )));
            }
            let extension = entry.path().extension().unwrap_or_default();
            let is_file = entry.file_type().is_file();
            let relative = relative_path(&entry, path);
            if extension == "class" {
                class_count += 1;
            } else if is_file && extension.eq_ignore_ascii_case("java") {
                is_compiled_in_place |= entry.path().with_extension("class").exists();
                suite.add_source(&entry, relative, encoding);
            } else if is_file && !is_hidden(relative) {
                suite.resources.push(relative.to_owned());
            }
        }
        let is_folder_of_classes = class_count > suite.source_count && !is_compiled_in_place;
        Ok(if is_folder_of_classes { Self::empty(path) } else { suite })
    }

    /// One that counts as a single file that does not compile.
    pub fn unreadable(path: &Path, why: &Error) -> Self {
        Self { broken: [(String::new(), why.to_string())].into(), source_count: 1, ..Self::empty(path) }
    }

    pub(crate) fn empty(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            sources: BTreeMap::new(),
            broken: BTreeMap::new(),
            source_count: 0,
            resources: Vec::new(),
        }
    }

    fn add_source(&mut self, entry: &DirEntry, relative: &Path, encoding: &'static Encoding) {
        let stem = entry.path().file_stem().unwrap_or_default();
        if stem == "module-info" || stem == "package-info" {
            return;
        }
        self.source_count += 1;
        let without_extension = relative.with_extension("");
        let parts: Vec<_> = without_extension.iter().map(|part| part.to_string_lossy()).collect();
        let name = parts.join("/");
        if entry.metadata().is_ok_and(|metadata| metadata.len() > MAX_SOURCE_BYTES) {
            self.broken.insert(name, "it is larger than 8 MB, the limit".to_owned());
            return;
        }
        match fs::read(entry.path()) {
            Ok(bytes) => {
                let (text, ..) = encoding.decode(&bytes);
                self.sources.insert(name, text.into_owned())
            }
            Err(cause) => self.broken.insert(name, cause.to_string()),
        };
    }

    /// The build runs the project's own tests anyway. Any other suite was written by a tool, as far as we know.
    pub(crate) fn code(&self, project: &Project) -> Code {
        let Ok(path) = self.path.canonicalize() else { return Code::MadeUp };
        let mut own_folders = project.test_sources.iter().chain(&project.test_classes).flat_map(fs::canonicalize);
        if own_folders.any(|folder| path.starts_with(folder)) { Code::ProjectTests } else { Code::MadeUp }
    }

    /// Forgets the sources with such a text, unless it has no others.
    pub(crate) fn without(mut self, is_unwanted: impl Fn(&str) -> bool) -> Self {
        if !self.sources.values().all(|text| is_unwanted(text)) {
            self.source_count -= self.sources.extract_if(.., |_, text| is_unwanted(text)).count();
        }
        self
    }

    pub(crate) fn has_sources(&self) -> bool {
        self.source_count > 0
    }

    /// The lines of its sources that are not blank, comments or imports.
    pub fn lines_of_code(&self) -> usize {
        self.sources.values().flat_map(|text| text.lines()).filter(|line| is_code(line.trim())).count()
    }

    /// The sources that do not compile become `broken`.
    pub(crate) fn compile(&mut self, compiler: &Compiler<'_>) -> Result<SuiteClassPath> {
        if !self.has_sources() {
            return Ok(SuiteClassPath { classes: Some(self.path.clone()), resources: None });
        }
        if self.sources.is_empty() {
            return Ok(SuiteClassPath::default());
        }
        let paths: Vec<String> = self.sources.keys().cloned().collect();
        let classes: Vec<String> = paths.iter().map(|path| path.replace('/', ".")).collect();
        let texts = self.sources.values().map(String::as_str);
        let compiled = compiler.compile(classes.iter().map(String::as_str).zip(texts))?;
        for (path, class) in paths.into_iter().zip(&classes) {
            if let Some(error) = compiled.errors.get(class) {
                self.sources.remove(&path);
                self.broken.insert(path, error.split_whitespace().collect::<Vec<_>>().join(" "));
            }
        }
        Ok(SuiteClassPath { classes: Some(compiled.folder), resources: self.path.is_dir().then(|| self.path.clone()) })
    }
}

/// A suite may be a single file, which then goes by its name.
fn relative_path<'e>(entry: &'e DirEntry, suite: &Path) -> &'e Path {
    match entry.path().strip_prefix(suite) {
        Ok(relative) if entry.depth() > 0 => relative,
        _ => Path::new(entry.file_name()),
    }
}

fn is_hidden(path: &Path) -> bool {
    path.iter().any(|part| part.to_string_lossy().starts_with('.'))
}

fn is_code(line: &str) -> bool {
    !line.is_empty() && !["//", "/*", "*", "import ", "package "].iter().any(|start| line.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_are_read_in_an_encoding_that_only_java_knows_by_that_name() {
        let folder = tempfile::tempdir().unwrap();
        let source = "class CartTest { String name = \"한글\"; }";
        let (bytes, ..) = encoding_rs::EUC_KR.encode(source);
        fs::write(folder.path().join("CartTest.java"), bytes).unwrap();
        assert_eq!(Suite::read(folder.path(), Some("MS949")).unwrap().sources["CartTest"], source);
    }
}
