//! Decides which class files are reported, and which recorded classes belong to each.

use firsthand_classfile::ClassName;
use firsthand_rundata::RecordedClass;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::header::Header;
use crate::model::MAX_NESTING;
use crate::{ClassBytes, Exclusion, ExclusionReason, Excuse, Input, Options, Warning, binary_name};

pub(crate) struct Catalog<'r> {
    /// By name.
    pub entries: Vec<Entry<'r>>,
    pub excluded: Vec<Exclusion>,
    pub warnings: Vec<Warning>,
}

/// A class file to measure.
pub(crate) struct Entry<'r> {
    pub file: &'r ClassBytes,
    pub header: Header,
    /// It is measured only for the sake of other classes.
    pub excluded: bool,
    /// Whether it and all the classes around it are public.
    pub public: bool,
    pub hidden: Option<Excuse>,
    /// The recorded classes with its id, and those of its name that match no class file.
    pub records: Vec<Record<'r>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Record<'r> {
    pub recording: usize,
    pub position: usize,
    pub class: &'r RecordedClass,
}

/// One of the distinct class files of one name.
struct Version<'h, 'r> {
    header: &'h Header,
    /// `None` if another version is reported in its place.
    records: Option<Vec<Record<'r>>>,
}

impl<'r> Catalog<'r> {
    pub fn new(input: &Input<'r>, options: &Options) -> Self {
        let mut catalog = Self { entries: Vec::new(), excluded: Vec::new(), warnings: Vec::new() };
        let mut headers = catalog.read_headers(input, options);
        let mut exports_of_root = FxHashMap::default();
        headers.retain_mut(|header| {
            let Some(packages) = header.exports.take() else { return true };
            exports_of_root.insert(input.classes[header.input].root, packages);
            false
        });
        let precedence = |header: &Header| (input.classes[header.input].versioned, header.input);
        headers.sort_by(|a, b| a.name.cmp(&b.name).then_with(|| precedence(a).cmp(&precedence(b))));
        let by_name: FxHashMap<&str, &Header> = headers.iter().rev().map(|header| (&*header.name, header)).collect();

        let mut records = records_by_name(input);
        for namesakes in headers.chunk_by(|a, b| a.name == b.name) {
            let records = records.remove(&namesakes[0].name).unwrap_or_default();
            for version in choose_versions(namesakes, &records) {
                let file = &input.classes[version.header.input];
                let nest = with_outer_classes(version.header, &by_name);
                catalog.add(version, file, &nest, exports_of_root.get(&file.root), options);
            }
        }
        catalog.warn_of_vanished(records.into_keys().collect(), options);
        catalog
    }

    fn read_headers(&mut self, input: &Input<'_>, options: &Options) -> Vec<Header> {
        let files = input.classes.par_iter().enumerate();
        let results: Vec<_> = files.map(|(position, file)| Header::read(position, &file.bytes)).collect();
        let mut headers = Vec::with_capacity(results.len());
        for (result, file) in results.into_iter().zip(input.classes) {
            match result {
                Ok(header) => headers.push(header),
                Err(_) if by_globs(&file.name, options).is_some() => {}
                Err(cause) => self.warnings.push(unreadable(file, &cause)),
            }
        }
        headers
    }

    /// `nest` is the class and those around it; `exports` are the packages that its module exports, if it is in one.
    fn add(
        &mut self,
        Version { header, records }: Version<'_, 'r>,
        file: &'r ClassBytes,
        nest: &[&Header],
        exports: Option<&FxHashSet<String>>,
        options: &Options,
    ) {
        let reason = exclusion(header, options).or_else(|| file.left_out.clone());
        let reason = reason.or(records.is_none().then_some(ExclusionReason::OtherCopy));
        let excluded = reason.is_some();
        if let Some(reason) = reason {
            self.excluded.push(Exclusion { class: header.name.clone(), file: file.location.clone(), reason });
        }
        let Some(records) = records else { return };
        let package = header.name.package();
        let hidden = if nest.iter().any(|class| class.kotlin_internal) {
            Some(Excuse::KotlinInternal)
        } else if exports.is_some_and(|exported| !exported.contains(package)) {
            Some(Excuse::Unexported)
        } else {
            package.split('.').any(|part| part == "internal").then_some(Excuse::InternalPackage)
        };
        let public = nest.len() < MAX_NESTING && nest.iter().all(|class| class.public);
        self.entries.push(Entry { file, header: header.clone(), excluded, public, hidden, records });
    }

    /// For the classes that ran, and match no class file that could be read.
    fn warn_of_vanished(&mut self, mut classes: Vec<ClassName>, options: &Options) {
        // A file that is there but corrupt has its own warning.
        let mut corrupt_paths = Vec::new();
        for warning in &self.warnings {
            if let Warning::UnreadableClass { file, .. } = warning {
                corrupt_paths.push(binary_name(file));
            }
        }
        classes.retain(|class| {
            let ending = format!(".{class}.class");
            by_globs(class, options).is_none() && !corrupt_paths.iter().any(|path| path.ends_with(&ending))
        });
        classes.sort_unstable();
        self.warnings.extend(classes.into_iter().map(|class| Warning::Vanished { class }));
    }
}

/// From the class outwards.
fn with_outer_classes<'h>(class: &'h Header, by_name: &FxHashMap<&str, &'h Header>) -> Vec<&'h Header> {
    let outer = |inner: &&Header| by_name.get(inner.nesting.as_ref()?.outer.as_str()).copied();
    std::iter::successors(Some(class), outer).take(MAX_NESTING).collect()
}

pub(crate) fn unreadable(file: &ClassBytes, cause: &firsthand_classfile::Error) -> Warning {
    Warning::UnreadableClass { file: file.location.clone(), cause: cause.to_string() }
}

fn records_by_name<'r>(input: &Input<'r>) -> FxHashMap<ClassName, Vec<Record<'r>>> {
    let mut records = FxHashMap::<_, Vec<_>>::default();
    for (recording, recorded) in input.recordings.iter().enumerate() {
        for (position, class) in recorded.run.classes.iter().enumerate() {
            records.entry(class.name.to_binary()).or_default().push(Record { recording, position, class });
        }
    }
    records
}

/// Gives each distinct version of a class its records. Reported are the versions that were loaded, or else the first.
fn choose_versions<'h, 'r>(namesakes: &'h [Header], records: &[Record<'r>]) -> Vec<Version<'h, 'r>> {
    let mut ids = FxHashSet::default();
    let distinct = namesakes.iter().filter(|header| ids.insert(header.id));
    let mut versions: Vec<_> = distinct.map(|header| Version { header, records: None }).collect();
    let mut unmatched = Vec::new();
    for record in records {
        match versions.iter_mut().find(|version| record.class.id == Some(version.header.id)) {
            Some(version) => version.records.get_or_insert_default().push(*record),
            None => unmatched.push(*record),
        }
    }
    let first_loaded = versions.iter().position(|version| version.records.is_some()).unwrap_or(0);
    versions[first_loaded].records.get_or_insert_default().extend(unmatched);
    versions
}

fn exclusion(header: &Header, options: &Options) -> Option<ExclusionReason> {
    by_globs(&header.name, options).or(header.generated.then_some(ExclusionReason::Generated))
}

fn by_globs(class: &str, options: &Options) -> Option<ExclusionReason> {
    if let Some(glob) = options.exclude.find_class(class) {
        return Some(ExclusionReason::Excluded(glob.to_owned()));
    }
    (!options.include.is_empty() && options.include.find_class(class).is_none()).then_some(ExclusionReason::NotIncluded)
}
