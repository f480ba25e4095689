//! A folder of tests, as sources or as classes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use firsthand_project::Project;
use firsthand_worker::{Code, Compiler};
use walkdir::WalkDir;

use crate::{Error, Result};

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
    pub files: usize,
    /// The files beside the sources, by their paths in the folder.
    pub resources: Vec<PathBuf>,
}

impl Suite {
    /// A folder counts as sources, unless those are only resources among its classes. `encoding` is theirs, unless a
    /// byte order mark says otherwise.
    pub fn read(path: &Path, encoding: Option<&str>) -> Result<Self> {
        let encoding = encoding.and_then(|it| Encoding::for_label(it.as_bytes())).unwrap_or(UTF_8);
        let (mut suite, mut classes, mut is_compiled_in_place) = (Self::empty(path), 0, false);
        for (seen, entry) in WalkDir::new(path).follow_links(true).into_iter().flatten().enumerate() {
            if seen > MAX_FILES {
                return Err(Error::Input(format!(
                    "{} holds more than 50,000 files, the limit for a suite; name the folder of its tests",
                    path.display()
                )));
            }
            let file = entry.path();
            let is_java =
                entry.file_type().is_file() && file.extension().is_some_and(|it| it.eq_ignore_ascii_case("java"));
            let is_class = file.extension().is_some_and(|it| it == "class");
            classes += usize::from(is_class);
            is_compiled_in_place |= is_java && file.with_extension("class").exists();
            let inside =
                file.strip_prefix(path).ok().filter(|_| entry.depth() > 0).unwrap_or(entry.file_name().as_ref());
            let is_hidden = inside.iter().any(|it| it.to_string_lossy().starts_with('.'));
            if entry.file_type().is_file() && !is_java && !is_class && !is_hidden {
                suite.resources.push(inside.to_owned());
            }
            if !is_java || file.file_stem().is_some_and(|it| it == "module-info" || it == "package-info") {
                continue;
            }
            let name =
                Vec::from_iter(inside.with_extension("").iter().map(|it| it.to_string_lossy().into_owned())).join("/");
            let is_large = entry.metadata().is_ok_and(|it| it.len() > MAX_SOURCE_BYTES);
            match if is_large {
                Err(std::io::Error::other("it is larger than 8 MB, the limit"))
            } else {
                fs::read(file)
            } {
                Ok(bytes) => suite.sources.insert(name, encoding.decode(&bytes).0.into_owned()),
                Err(cause) => suite.broken.insert(name, cause.to_string()),
            };
            suite.files += 1;
        }
        Ok(if classes > suite.files && !is_compiled_in_place { Self::empty(path) } else { suite })
    }

    /// The build runs the project's own tests anyway. Any other suite was written by a tool, as far as we know.
    pub(crate) fn code(&self, project: &Project) -> Code {
        let Ok(path) = self.path.canonicalize() else { return Code::MadeUp };
        let mut own_folders = project.test_sources.iter().chain(&project.test_classes).flat_map(fs::canonicalize);
        if own_folders.any(|folder| path.starts_with(folder)) { Code::ProjectTests } else { Code::MadeUp }
    }

    pub(crate) fn empty(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            sources: BTreeMap::new(),
            broken: BTreeMap::new(),
            files: 0,
            resources: Vec::new(),
        }
    }

    /// One that counts as a single file that does not compile.
    pub fn refused(path: &Path, why: &Error) -> Self {
        Self { broken: [(String::new(), why.to_string())].into(), files: 1, ..Self::empty(path) }
    }

    /// Forgets the sources with such a text, unless it has no others.
    pub fn without(mut self, is_unwanted: impl Fn(&str) -> bool) -> Self {
        if !self.sources.values().all(|text| is_unwanted(text)) {
            self.files -= self.sources.extract_if(.., |_, text| is_unwanted(text)).count();
        }
        self
    }

    pub fn has_sources(&self) -> bool {
        self.files > 0
    }

    /// The lines of its sources that are not blank, comments or imports.
    pub fn lines_of_code(&self) -> usize {
        let is_code = |line: &&str| {
            !line.is_empty() && !["//", "/*", "*", "import ", "package "].iter().any(|it| line.starts_with(it))
        };
        self.sources.values().flat_map(|text| text.lines().map(str::trim)).filter(is_code).count()
    }

    /// What a JVM needs ahead of the project's class path: its classes, and then its resources.
    pub(crate) fn compile(&mut self, compiler: &Compiler<'_>) -> Result<Vec<PathBuf>> {
        if self.sources.is_empty() {
            return Ok(Vec::from_iter((!self.has_sources()).then(|| self.path.clone())));
        }
        let names = Vec::from_iter(self.sources.keys().map(|it| (it.replace('/', "."), it.clone())));
        let compiled = compiler.compile(names.iter().map(|(name, path)| (&**name, &*self.sources[path])))?;
        for (error, path) in names.iter().filter_map(|(name, path)| Some((compiled.errors.get(name)?, path))) {
            self.sources.remove(path);
            self.broken.insert(path.clone(), error.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        Ok([compiled.folder].into_iter().chain(self.path.is_dir().then(|| self.path.clone())).collect())
    }
}
