//! Digests of all that a verdict depends on. They are stored in the history, and hold no path of this machine.

use std::fs;
use std::path::Path;

use firsthand_analysis::{Analysis, MethodId};
use firsthand_classfile::{ClassFile, access};
use firsthand_project::Project;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use crate::code::{Code, Field, closure};
use crate::roster::{Roster, Test};

/// Those of one project.
#[derive(Debug)]
pub struct Fingerprints {
    /// For each class of the application: itself, and the classes that it names, to which a mutant may lead.
    pub of_class: Vec<u64>,
    /// For each test: the classes that it ran, its own code, and its surroundings.
    pub of_test: Vec<u64>,
    /// For each trace, the sum of its tests'.
    of_trace: Vec<u64>,
}

pub fn mix(parts: &[u64]) -> u64 {
    xxh3_64(&Vec::from_iter(parts.iter().flat_map(|part| part.to_le_bytes())))
}

pub fn hex(digest: u64) -> String {
    format!("{digest:016x}")
}

pub fn of_text(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

/// The order of the parts does not matter.
pub fn sum(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, u64::wrapping_add)
}

/// What tells a test from all others.
pub fn identity(test: &Test) -> u64 {
    of_text(&test.selectors[0].identity())
}

impl Fingerprints {
    /// `files` are the bytes of [`Code::classes`].
    pub fn new(analysis: &Analysis<'_>, code: &Code<'_>, files: &[&[u8]], roster: &Roster<'_>, around: u64) -> Self {
        let own: Vec<_> = files.par_iter().map(|bytes| xxh3_64(bytes)).collect();
        let with_state = |class| sum(state_makers(code, class).into_iter().map(|class| own[class]));
        let deep: Vec<_> = (0..own.len()).into_par_iter().map(with_state).collect();
        let named = |class: usize| sum(code.names[class].iter().chain([&class]).map(|class| deep[*class]));

        let (mut ran, mut last) = (vec![0u64; analysis.traces.all.len()], vec![usize::MAX; analysis.traces.all.len()]);
        for (at, class) in analysis.classes.iter().enumerate() {
            for trace in class.methods.iter().flat_map(|method| &method.visits).map(|visit| visit.trace()) {
                if std::mem::replace(&mut last[trace], at) != at {
                    ran[trace] = ran[trace].wrapping_add(deep[at]);
                }
            }
        }
        // A test depends on a class of the application without running it only by reading a field.
        let read = |class: usize| sum(code.uses[class].iter().flat_map(|it| &it.reads).map(|(class, _)| deep[*class]));
        // What a framework finds by itself may matter to any test: glue, extensions, and interfaces that it implements.
        let entries = roster.tests.iter().flat_map(|test| [&test.selectors[0].class, &test.selectors[0].entry]);
        let mut is_led_to = vec![false; own.len()];
        code.test_code_from(entries.filter_map(|name| code.find(name))).into_iter().for_each(|it| is_led_to[it] = true);
        let is_found = |at: &usize| match analysis.classes.get(*at) {
            Some(class) => class.methods.is_empty() && is_annotated(code.classes[*at]),
            None => !is_led_to[*at],
        };
        let around = mix(&[around, sum((0..own.len()).filter(is_found).map(|class| own[class]))]);
        let mut of_code = FxHashMap::default();
        let of_test = |test: &Test| {
            let [near, far] = &test.selectors;
            let written = *of_code.entry((near.class.clone(), near.entry.clone())).or_insert_with(|| {
                let classes =
                    code.test_code_from([&near.class, &near.entry].into_iter().filter_map(|it| code.find(it)));
                let suite = code.find(&far.entry).map(|class| own[class]);
                sum(classes.into_iter().map(|class| mix(&[deep[class], read(class)])).chain(suite))
            });
            let ran = sum(test.traces.iter().map(|trace| ran[*trace]));
            mix(&[identity(test), test.outcome as u64, written, ran, around])
        };
        let of_test: Vec<_> = roster.tests.iter().map(of_test).collect();
        let of_trace = |trace| sum(roster.of_trace(trace).iter().map(|test| of_test[*test as usize]));
        let of_trace = (0..ran.len()).map(of_trace).collect();
        Self { of_class: (0..code.first_test).map(named).collect(), of_test, of_trace }
    }

    pub fn of_tests_entering(&self, analysis: &Analysis<'_>, method: MethodId) -> u64 {
        sum(analysis[method].visits.iter().map(|visit| self.of_trace[visit.trace()]))
    }
}

fn is_annotated(class: &ClassFile<'_>) -> bool {
    const NAME: &str = "RuntimeVisibleAnnotations";
    class.attribute(NAME).is_some() || class.methods.iter().any(|method| method.attribute(NAME).is_some())
}

/// The class, and those that may have computed what its static fields hold. A test that uses such state need not be
/// the one that ran them.
fn state_makers(code: &Code<'_>, class: usize) -> Vec<usize> {
    let is_state = |(owner, name): &Field<'_>| {
        let mut fields = code.classes[*owner].fields.iter().filter(|field| field.name() == *name);
        let is_container = |kind: &str| kind.len() > 1 && kind != "Ljava/lang/String;" && !kind.contains("Log");
        *owner == class && fields.any(|it| is_container(it.descriptor()) && !it.is(access::ENUM | access::SYNTHETIC))
    };
    let keepers =
        code.uses[class].iter().enumerate().filter(|(_, it)| !it.writes.is_empty() || it.reads.iter().any(is_state));
    let called =
        closure(keepers.map(|(method, _)| (class, method)), |(class, method)| code.uses[class][method].calls.clone());
    closure(called.into_iter().map(|(class, _)| class).chain([class]), |_| None)
}

/// The libraries, resources and settings that all of a project's tests run with.
pub fn surroundings(project: &Project, java_version: &str) -> u64 {
    let is_own = |entry: &&std::path::PathBuf| project.classes.contains(entry) || project.test_classes.contains(entry);
    let libraries = project.classpath.iter().chain(&project.module_path).filter(|entry| !is_own(entry));
    let library = |entry: &std::path::PathBuf| match entry.metadata().ok().filter(fs::Metadata::is_file) {
        Some(_) if entry.to_string_lossy().contains("SNAPSHOT") => xxh3_64(&fs::read(entry).unwrap_or_default()),
        Some(jar) => mix(&[of_text(&entry.file_name().unwrap_or_default().to_string_lossy()), jar.len()]),
        None => of_files(entry, |_| true),
    };
    let folders = project.classes.iter().chain(&project.test_classes).filter(|root| root.is_dir());
    let resources = folders.map(|root| of_files(root, |file| file.extension().is_none_or(|it| it != "class")));
    let settings = mix(&[project.settings_digest().into()]);
    let feature = java_version.trim_start_matches("1.").split(|it: char| !it.is_ascii_digit()).next();
    sum(libraries
        .map(library)
        .chain(resources)
        .chain([settings])
        .chain(feature.into_iter().chain([env!("CARGO_PKG_VERSION")]).map(of_text)))
}

fn of_files(root: &Path, wanted: impl Fn(&Path) -> bool) -> u64 {
    let files = WalkDir::new(root).into_iter().flatten().filter(|it| it.file_type().is_file() && wanted(it.path()));
    sum(files.map(|file| {
        let name = file.path().strip_prefix(root).unwrap_or(file.path()).to_string_lossy().replace('\\', "/");
        mix(&[of_text(&name), xxh3_64(&fs::read(file.path()).unwrap_or_default())])
    }))
}
