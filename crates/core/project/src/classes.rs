//! Finds class files and resources in folders and jars.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use firsthand_rundata::AccessKind;
use rustc_hash::{FxHashMap, FxHashSet};
use zip::ZipArchive;

use crate::data::children;
use crate::digest::{self, mix, of_text, sum};
use crate::error::io_error;
use crate::{Error, Project, Result, lock};

/// Larger files are refused.
pub const MAX_CLASS_BYTES: u64 = 64 << 20;
const VERSIONS: &str = "META-INF/versions/";

/// The folders and jars that hold one kind of code.
#[derive(Debug)]
pub struct ClassRoots {
    roots: Vec<Root>,
    /// For each package asked about: the roots, and the version prefixes in them, that may hold its classes.
    packages: Mutex<FxHashMap<String, Vec<(usize, usize)>>>,
}

#[derive(Debug)]
struct Root {
    path: PathBuf,
    jar: Option<Mutex<ZipArchive<BufReader<File>>>>,
    /// The empty prefix, then `META-INF/versions/N/` for each version of a multi-release root.
    prefixes: Vec<String>,
}

/// One class file.
#[derive(Debug, Clone)]
pub struct ClassEntry<'r> {
    root: &'r Root,
    /// The path inside the root, with `/`.
    pub file: String,
}

impl ClassRoots {
    /// A path that does not exist counts as an empty folder: a module may have no classes.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut seen = FxHashSet::default();
        let roots =
            paths.iter().filter(|path| seen.insert(*path)).map(|path| Root::open(path)).collect::<Result<_>>()?;
        Ok(Self { roots, packages: Mutex::default() })
    }

    /// Every class file, in the order of the roots and then by path. Includes `module-info` and versioned classes.
    pub fn list(&self) -> Result<Vec<ClassEntry<'_>>> {
        let mut entries = Vec::new();
        for root in &self.roots {
            let mut files = root.files()?;
            files.retain(|file| file.ends_with(".class"));
            files.sort_unstable();
            entries.extend(files.into_iter().map(|file| ClassEntry { root, file }));
        }
        Ok(entries)
    }

    /// The bytes of each readable class file with this internal name. A library's class costs one look-up in memory.
    pub fn read_all(&self, name: &str) -> Vec<Vec<u8>> {
        let package = name.rsplit_once('/').map_or("", |(package, _)| package);
        let mut packages = lock(&self.packages);
        if !packages.contains_key(package) {
            packages.insert(package.to_owned(), self.places_of(package));
        }
        let places = packages[package].clone();
        drop(packages);
        let entries = places.into_iter().map(|(root, prefix)| {
            let root = &self.roots[root];
            ClassEntry { root, file: format!("{}{name}.class", root.prefixes[prefix]) }
        });
        entries.filter_map(|entry| entry.read().ok()).collect()
    }

    /// Of every file or folder that has this name in a root; `None` if there is none.
    pub(crate) fn digest_of_resource(&self, name: &str) -> Option<u64> {
        let name = name.trim_start_matches('/');
        let found: Vec<u64> = self.roots.iter().filter_map(|root| root.digest_of(name)).collect();
        (!found.is_empty()).then(|| mix(&found))
    }

    /// Of the files of a resource bundle such as `shop/messages`, in all locales.
    pub(crate) fn digest_of_bundle(&self, base: &str) -> u64 {
        let folder = base.rsplit_once('/').map_or("", |(folder, _)| folder);
        let mut names: Vec<String> = self.roots.iter().flat_map(|root| root.names_near(folder)).collect();
        names.retain(|name| name.strip_prefix(base).is_some_and(|rest| rest.starts_with(['.', '_'])));
        sum(names.iter().map(|name| mix(&[of_text(name), self.digest_of_resource(name).unwrap_or_default()])))
    }

    /// Those of the files and folders directly in each root, and of all entries of a jar.
    pub(crate) fn names(&self) -> Vec<String> {
        self.roots.iter().flat_map(|root| root.names_near("")).collect()
    }

    /// The path of every file and folder in any root.
    pub(crate) fn all_names(&self) -> FxHashSet<String> {
        let mut names = FxHashSet::default();
        for file in self.roots.iter().flat_map(Root::files).flatten() {
            names.extend(file.match_indices('/').map(|(end, _)| file[..end].to_owned()));
            names.insert(file.trim_end_matches('/').to_owned());
        }
        names
    }

    /// The bytes of each file with a wanted name that lies directly in this folder of a root.
    pub fn read_resources(&self, folder: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Vec<u8>> {
        let mut contents = Vec::new();
        for root in &self.roots {
            for file in root.names_near(folder) {
                let (parent, name) = file.rsplit_once('/').unwrap_or(("", &file));
                if parent == folder && is_wanted(name) {
                    contents.extend(ClassEntry { root, file }.read().ok());
                }
            }
        }
        contents
    }

    fn places_of(&self, package: &str) -> Vec<(usize, usize)> {
        let all = self
            .roots
            .iter()
            .enumerate()
            .flat_map(|(number, root)| (0..root.prefixes.len()).map(move |prefix| (number, prefix)));
        all.filter(|(number, prefix)| {
            let root = &self.roots[*number];
            root.jar.is_some() || root.path.join(&root.prefixes[*prefix]).join(package).is_dir()
        })
        .collect()
    }
}

impl Project {
    /// The bytes of each class file of its tests that can be read.
    pub fn read_test_classes(&self) -> Result<Vec<Vec<u8>>> {
        Ok(ClassRoots::open(&self.test_classes)?.list()?.iter().flat_map(ClassEntry::read).collect())
    }
}

impl Root {
    fn open(path: &Path) -> Result<Self> {
        let mut versions = std::collections::BTreeSet::new();
        let jar = if path.is_file() {
            let file = File::open(path).map_err(io_error("open", path))?;
            let jar = ZipArchive::new(BufReader::new(file))
                .map_err(|cause| Error::BadJar { path: path.to_owned(), cause })?;
            let named =
                jar.file_names().filter_map(|file| file.strip_prefix(VERSIONS)?.split('/').next()?.parse::<u32>().ok());
            versions.extend(named);
            Some(Mutex::new(jar))
        } else {
            let folders = children(&path.join(VERSIONS))?;
            versions.extend(folders.iter().filter_map(|folder| folder.file_name()?.to_str()?.parse::<u32>().ok()));
            None
        };
        let prefixes =
            [String::new()].into_iter().chain(versions.iter().map(|version| format!("{VERSIONS}{version}/")));
        Ok(Self { path: path.to_owned(), jar, prefixes: prefixes.collect() })
    }

    fn files(&self) -> Result<Vec<String>> {
        match &self.jar {
            Some(jar) => Ok(lock(jar).file_names().map(str::to_owned).collect()),
            None => files_under(&self.path),
        }
    }

    fn digest_of(&self, name: &str) -> Option<u64> {
        let Some(jar) = &self.jar else {
            let digest = digest::of_file(&self.path.join(name), AccessKind::Read);
            return (digest != digest::ABSENT).then_some(digest);
        };
        let mut jar = lock(jar);
        let position = jar.index_for_name(name).or_else(|| jar.index_for_name(&format!("{name}/")))?;
        jar.by_index_raw(position).ok().map(|entry| mix(&[entry.size(), entry.crc32().into()]))
    }

    /// The paths of what lies in this folder, and in a jar of all else too.
    fn names_near(&self, folder: &str) -> Vec<String> {
        if let Some(jar) = &self.jar {
            return lock(jar).file_names().map(str::to_owned).collect();
        }
        let files = children(&self.path.join(folder)).unwrap_or_default();
        files.iter().map(|file| crate::paths::relative(file, &self.path)).collect()
    }
}

impl ClassEntry<'_> {
    /// The folder or jar that holds the file.
    pub fn root(&self) -> &Path {
        &self.root.path
    }

    /// Where the file is, for messages.
    pub fn location(&self) -> PathBuf {
        match self.root.jar {
            Some(_) => format!("{}!/{}", self.root.path.display(), self.file).into(),
            None => self.root.path.join(&self.file),
        }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        let read = match &self.root.jar {
            Some(jar) => {
                lock(jar).by_name(&self.file).map_err(io::Error::from).and_then(|file| read_limited(file.size(), file))
            }
            None => File::open(self.location()).and_then(|file| read_limited(file.metadata()?.len(), file)),
        };
        read.map_err(|cause| io_error("read", &self.location())(cause))
    }
}

fn read_limited(size: u64, file: impl Read) -> io::Result<Vec<u8>> {
    if size > MAX_CLASS_BYTES {
        return Err(io::Error::other("it is larger than 64 MB, the limit for a class file"));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // A jar checks the checksum of an entry only when it is read past its end.
    file.take(size + 1).read_to_end(&mut bytes).map(|_| bytes)
}

fn files_under(folder: &Path) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy();
                files.push(relative.replace(std::path::MAIN_SEPARATOR, "/"));
            }
            Ok(_) => {}
            // A missing root, a dangling link and a link that loops all hold no further classes.
            Err(error) if error.io_error().is_none_or(|cause| cause.kind() == io::ErrorKind::NotFound) => {}
            Err(error) => return Err(io_error("list", folder)(error.into())),
        }
    }
    Ok(files)
}
