//! Decides which class files are reported, and which recorded classes belong to each.

use firsthand_classfile::{ClassFile, ClassName, access};
use firsthand_probes::class_id;
use firsthand_rundata::RecordedClass;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Nesting;
use crate::{ClassBytes, Exclusion, ExclusionReason, Excuse, Input, Options, Warning, binary_name, kotlin, names};

/// Classes that claim to be nested deeper than this, as a cycle would, are not accessible.
pub(crate) const MAX_NESTING: usize = 64;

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

#[derive(Clone)]
pub(crate) struct Header {
    pub input: usize,
    pub name: ClassName,
    pub id: u64,
    pub nesting: Option<Nesting>,
    pub is_kotlin: bool,
    /// How many, if it is an enum.
    pub constants: usize,
    public: bool,
    kotlin_internal: bool,
    generated: bool,
    /// The exported packages, if this is a module's declaration.
    exports: Option<FxHashSet<String>>,
}

impl<'r> Catalog<'r> {
    pub fn new(input: &Input<'r>, options: &Options) -> Self {
        let mut catalog = Self { entries: Vec::new(), excluded: Vec::new(), warnings: Vec::new() };
        let read: Vec<_> =
            input.classes.par_iter().enumerate().map(|(at, file)| Header::read(at, &file.bytes)).collect();
        let (mut headers, mut exports) = (Vec::with_capacity(read.len()), FxHashMap::default());
        for (header, file) in read.into_iter().zip(input.classes) {
            match header {
                Ok(Header { exports: Some(packages), .. }) => drop(exports.insert(file.root, packages)),
                Ok(header) => headers.push(header),
                Err(_) if by_globs(&file.name, options).is_some() => {}
                Err(cause) => catalog.warnings.push(unreadable(file, &cause)),
            }
        }
        headers.sort_by(|a, b| {
            let place = |header: &Header| (input.classes[header.input].versioned, header.input);
            a.name.cmp(&b.name).then_with(|| place(a).cmp(&place(b)))
        });
        let by_name: FxHashMap<&str, &Header> = headers.iter().rev().map(|header| (&*header.name, header)).collect();

        let mut records = records_by_name(input);
        for copies in headers.chunk_by(|a, b| a.name == b.name) {
            let records = records.remove(&copies[0].name).unwrap_or_default();
            for (header, records) in choose(copies, &records) {
                let file = &input.classes[header.input];
                let reason = exclusion(header, options).or_else(|| file.left_out.clone());
                let reason = reason.or(records.is_none().then_some(ExclusionReason::OtherCopy));
                let excluded = reason.is_some();
                let (class, location) = (header.name.clone(), file.location.clone());
                catalog.excluded.extend(reason.map(|reason| Exclusion { class, file: location, reason }));
                let Some(records) = records else { continue };
                let outer = |inner: &&Header| by_name.get(&*inner.nesting.as_ref()?.outer).copied();
                let nest: Vec<_> = std::iter::successors(Some(header), outer).take(MAX_NESTING).collect();
                let package = names::split(&header.name).0;
                let hidden = if nest.iter().any(|class| class.kotlin_internal) {
                    Some(Excuse::KotlinInternal)
                } else if exports.get(&file.root).is_some_and(|exported| !exported.contains(package)) {
                    Some(Excuse::Unexported)
                } else {
                    package.split('.').any(|part| part == "internal").then_some(Excuse::InternalPackage)
                };
                let public = nest.len() < MAX_NESTING && nest.iter().all(|class| class.public);
                catalog.entries.push(Entry { file, header: header.clone(), excluded, public, hidden, records });
            }
        }
        let mut vanished: Vec<_> = records.into_keys().filter(|name| by_globs(name, options).is_none()).collect();
        // A file that is there but corrupt has its own warning.
        let corrupt: Vec<_> = (catalog.warnings.iter())
            .filter_map(
                |it| if let Warning::UnreadableClass { file, .. } = it { Some(binary_name(file)) } else { None },
            )
            .collect();
        vanished.retain(|class| {
            let file = format!(".{class}.class");
            !corrupt.iter().any(|path| path.ends_with(&file))
        });
        vanished.sort_unstable();
        catalog.warnings.extend(vanished.into_iter().map(|class| Warning::Vanished { class }));
        catalog
    }
}

pub(crate) fn unreadable(file: &ClassBytes, cause: &firsthand_classfile::Error) -> Warning {
    Warning::UnreadableClass { file: file.location.clone(), cause: cause.to_string() }
}

impl Header {
    fn read(input: usize, bytes: &[u8]) -> firsthand_classfile::Result<Self> {
        let class = ClassFile::parse(bytes)?;
        let row = class.inner_classes()?.into_iter().find(|row| row.name == class.name());
        let nesting = row.and_then(|row| {
            let (outer, method) = row.outer.map(|outer| (outer, None)).or_else(|| class.enclosing_method())?;
            Some(Nesting {
                outer: binary_name(outer),
                simple_name: row.simple_name.map(str::to_owned),
                in_method: method.map(|(name, _)| name.to_owned()),
            })
        });
        let generated =
            |annotation: &&str| annotation.rsplit(['/', '$']).next().is_some_and(|it| it.contains("Generated"));
        Ok(Self {
            input,
            name: ClassName::from_internal(class.name()),
            id: class_id(bytes),
            nesting,
            // No source can name a local or anonymous class, whatever flags its compiler gave it.
            public: row.map_or(class.is(access::PUBLIC), |row| row.outer.is_some() && row.access & access::PUBLIC != 0),
            constants: class.fields.iter().filter(|field| field.is(access::ENUM)).count(),
            is_kotlin: class.annotations()?.contains(&"Lkotlin/Metadata;"),
            kotlin_internal: kotlin::Internals::of(&class).class,
            generated: class.annotations()?.iter().any(generated),
            exports: class.module()?.map(|module| module.exports.into_iter().map(binary_name).collect()),
        })
    }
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

/// Gives each distinct copy of a class its records, or `None` if it is not reported. Reported are the copies that were
/// loaded, or else the first.
fn choose<'h, 'r>(copies: &'h [Header], records: &[Record<'r>]) -> Vec<(&'h Header, Option<Vec<Record<'r>>>)> {
    let mut ids = FxHashSet::default();
    let mut chosen: Vec<_> = copies.iter().filter(|copy| ids.insert(copy.id)).map(|copy| (copy, None)).collect();
    let mut unmatched = Vec::new();
    for record in records {
        match chosen.iter_mut().find(|(copy, _)| record.class.id == Some(copy.id)) {
            Some((_, records)) => Option::<Vec<_>>::get_or_insert_default(records).push(*record),
            None => unmatched.push(*record),
        }
    }
    let first = chosen.iter().position(|(_, records)| records.is_some()).unwrap_or(0);
    chosen[first].1.get_or_insert_default().extend(unmatched);
    chosen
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
