//! What the class path has besides the project's own code, by content.
//!
//! A jar's directory has the checksum of each entry. So nothing is unpacked, and times and order do not count.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use firsthand_project::paths::relative;
use firsthand_project::{ClassRoots, Project, digest};
use firsthand_rundata::AccessKind;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::class_files::{ClassFiles, split_version};

const SERVICES: &str = "META-INF/services";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Library {
    /// Of its file, for messages.
    pub name: String,
    pub digest: u64,
}

/// What to make of a jar of the project's own classes that differs from their folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OwnJars {
    /// The tests are about to load it, so the difference counts as a library.
    AreCurrent,
    /// No tests start now, and a build would first make it again.
    MayBeStale,
}

/// The libraries of a project.
#[derive(Debug)]
pub struct ClassPath {
    entries: Vec<Scanned>,
    /// Of the project, and any others on the class path.
    folders: Vec<PathBuf>,
}

#[derive(Debug)]
struct Scanned {
    path: PathBuf,
    digest: u64,
    /// The digests of its files' names.
    names: HashSet<u64>,
    opened: OnceLock<Option<ClassRoots>>,
}

/// A file in a jar or folder.
#[derive(Debug)]
struct Entry {
    name: String,
    checksum: u32,
    size: u64,
}

/// The project's class files, and the resources that each test's footprint covers, by their names. That of a class is
/// without any `META-INF/versions/N/`, which a jar may add and a class path may lead into.
struct OwnFiles<'o> {
    classes: HashMap<&'o str, Vec<&'o [u8]>>,
    resources: HashMap<String, Vec<PathBuf>>,
    /// Each `N` that the project's own folders have.
    versions: HashSet<&'o str>,
}

impl ClassPath {
    pub fn scan(project: &Project, classes: &ClassFiles, own_jars: OwnJars) -> Self {
        let mut seen: HashSet<PathBuf> = project.classes.iter().chain(&project.test_classes).cloned().collect();
        let mut paths: Vec<_> =
            project.module_path.iter().chain(&project.classpath).flat_map(|path| expand(path)).collect();
        paths.retain(|path| path.exists() && seen.insert(path.clone()));
        let own = OwnFiles::of(project, classes);
        Self {
            entries: paths.into_par_iter().filter_map(|path| scan(path, &own, own_jars)).collect(),
            folders: folders_of(project).into_iter().cloned().collect(),
        }
    }

    pub fn libraries(&self) -> Vec<Library> {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.entries.iter().map(|entry| Library { name: name(&entry.path), digest: entry.digest }).collect()
    }

    pub fn has_class(&self, internal_name: &str) -> bool {
        self.first_with(internal_name).is_some()
    }

    /// The binary names of the classes that are registered for a service.
    pub fn providers_of(&self, service: &str) -> Vec<String> {
        let name = digest::of_text(&format!("{SERVICES}/{service}"));
        let jars = self.entries.iter().filter(|entry| entry.names.contains(&name)).map(|entry| &entry.path);
        let mut providers = Vec::new();
        for roots in jars.chain(&self.folders).flat_map(|path| ClassRoots::open(std::slice::from_ref(path))) {
            for file in roots.read_resources(SERVICES, |name| name == service) {
                let text = String::from_utf8_lossy(&file);
                let names = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
                providers.extend(names.filter(|name| !name.is_empty()).map(str::to_owned));
            }
        }
        providers
    }

    fn first_with(&self, internal_name: &str) -> Option<&Scanned> {
        let name = digest::of_text(&format!("{internal_name}.class"));
        self.entries.iter().find(|entry| entry.names.contains(&name))
    }

    /// Opens only a library that has it.
    pub fn find_class(&self, internal_name: &str) -> Option<Vec<u8>> {
        let library = self.first_with(internal_name)?;
        let roots = library.opened.get_or_init(|| ClassRoots::open(std::slice::from_ref(&library.path)).ok());
        roots.as_ref()?.read_all(internal_name).into_iter().next()
    }
}

pub fn digest_of_jar(jar: &Path) -> u64 {
    entries_of_jar(jar).map_or_else(|_| digest::of_file(jar, AccessKind::Read), |entries| digest_of(&entries))
}

/// `lib/*` stands for the jars in that folder.
fn expand(path: &Path) -> Vec<PathBuf> {
    let Some(folder) = path.parent().filter(|_| path.ends_with("*")) else { return vec![path.to_owned()] };
    let mut jars: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    jars.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jar")));
    jars.sort();
    jars
}

/// `None` if it has nothing but the project's own files.
fn scan(path: PathBuf, own: &OwnFiles<'_>, own_jars: OwnJars) -> Option<Scanned> {
    let listed = if path.is_dir() { Ok(classes_in_folder(&path)) } else { entries_of_jar(&path) };
    let Ok(mut entries) = listed else {
        let digest = digest::of_file(&path, AccessKind::Read);
        return Some(Scanned { path, digest, names: HashSet::new(), opened: OnceLock::new() });
    };
    if own.are_most_of(&entries) {
        let versions = own.versions_in(&path, &entries);
        entries.retain(|entry| match own_jars {
            _ if is_added_by_packaging(&entry.name) => false,
            OwnJars::AreCurrent => !own.has_same(entry),
            OwnJars::MayBeStale => !own.has_name(&entry.name),
        });
        entries.extend(versions.into_iter().map(|name| Entry { name, checksum: 0, size: 0 }));
    }
    let names = entries.iter().map(|entry| digest::of_text(&entry.name)).collect();
    (!entries.is_empty()).then(|| Scanned { path, digest: digest_of(&entries), names, opened: OnceLock::new() })
}

fn digest_of(entries: &[Entry]) -> u64 {
    let of_entry = |entry: &Entry| digest::mix(&[digest::of_text(&entry.name), entry.checksum.into(), entry.size]);
    digest::sum(entries.iter().map(of_entry))
}

fn entries_of_jar(jar: &Path) -> Result<Vec<Entry>, rawzip::Error> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive = rawzip::ZipArchive::from_file(File::open(jar)?, &mut buffer)?;
    let mut records = archive.entries(&mut buffer);
    let mut entries = Vec::new();
    while let Some(record) = records.next_entry()? {
        let name = String::from_utf8_lossy(record.file_path().as_bytes()).into_owned();
        // Maven writes the time of the build into that file.
        let has_time = name.starts_with("META-INF/maven/") && name.ends_with("/pom.properties");
        if !record.is_dir() && !has_time {
            entries.push(Entry { name, checksum: record.crc32(), size: record.uncompressed_size_hint() });
        }
    }
    Ok(entries)
}

fn classes_in_folder(folder: &Path) -> Vec<Entry> {
    let entry = |file: PathBuf| {
        let bytes = fs::read(&file).unwrap_or_default();
        Entry { name: relative(&file, folder), checksum: crc32fast::hash(&bytes), size: bytes.len() as u64 }
    };
    files_in(folder).filter(|file| is_class(file)).map(entry).collect()
}

fn folders_of(project: &Project) -> HashSet<&PathBuf> {
    let roots = [&project.classes, &project.test_classes, &project.classpath, &project.module_path];
    roots.into_iter().flatten().filter(|root| root.is_dir()).collect()
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).follow_links(true).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn is_class(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "class")
}

/// A module has these as a jar, and not as a folder.
fn is_added_by_packaging(name: &str) -> bool {
    name == "META-INF/MANIFEST.MF" || name == "META-INF/INDEX.LIST" || name.starts_with("META-INF/maven/")
}

impl<'o> OwnFiles<'o> {
    fn of(project: &Project, classes: &'o ClassFiles) -> Self {
        let mut own = Self { classes: HashMap::new(), resources: HashMap::new(), versions: HashSet::new() };
        for class in classes.all() {
            own.classes.entry(split_version(&class.path).name).or_default().push(&class.bytes);
            own.versions.extend(split_version(&class.path).version);
        }
        for folder in folders_of(project) {
            for file in files_in(folder).filter(|file| !is_class(file)) {
                own.resources.entry(relative(&file, folder)).or_default().push(file);
            }
        }
        own
    }

    /// Then they are of a module's jar. A library may have a few files that the project hides with its own.
    fn are_most_of(&self, entries: &[Entry]) -> bool {
        let has_classes = entries.iter().any(|entry| is_class(entry.name.as_ref()));
        let tells = |name: &&str| if has_classes { is_class(name.as_ref()) } else { !is_added_by_packaging(name) };
        let names = || entries.iter().map(|entry| entry.name.as_str()).filter(tells);
        names().filter(|name| self.has_name(name)).count() * 2 >= names().count()
    }

    /// The versions that a folder or jar of the project's own classes gives them, and that their roots do not show. Their
    /// code is compared as any other, but which of it the JVM takes is a matter of the class path.
    fn versions_in(&self, path: &Path, entries: &[Entry]) -> BTreeSet<String> {
        if path.parent().is_some_and(|parent| parent.ends_with("META-INF/versions")) {
            return path.file_name().map(|version| version.to_string_lossy().into_owned()).into_iter().collect();
        }
        let classes = entries.iter().filter(|entry| is_class(entry.name.as_ref()));
        let versions = classes.filter_map(|entry| split_version(&entry.name).version);
        versions.filter(|version| !self.versions.contains(version)).map(str::to_owned).collect()
    }

    fn has_name(&self, name: &str) -> bool {
        self.classes.contains_key(split_version(name).name) || self.resources.contains_key(name)
    }

    fn has_same(&self, entry: &Entry) -> bool {
        let is_same = |bytes: &[u8]| bytes.len() as u64 == entry.size && crc32fast::hash(bytes) == entry.checksum;
        let mut classes = self.classes.get(split_version(&entry.name).name).into_iter().flatten();
        let mut resources = self.resources.get(&entry.name).into_iter().flatten();
        classes.any(|bytes| is_same(bytes)) || resources.any(|file| fs::read(file).is_ok_and(|bytes| is_same(&bytes)))
    }
}
