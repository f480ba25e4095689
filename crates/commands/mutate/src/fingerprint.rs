//! Digests of all the code that a verdict depends on. They are stored in the history, and hold no path of this machine.

use std::fs;
use std::path::Path;

use firsthand_analysis::{Analysis, MethodId};
use firsthand_changes::reachable;
use firsthand_classfile::{ClassFile, Member, access};
use firsthand_project::Project;
use firsthand_project::digest::{mix, of_bytes, of_text, sum};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

use crate::class_graph::{ClassGraph, Field, MethodIndex};
use crate::recorded_tests::{RecordedTest, RecordedTests};

/// Those of one project.
#[derive(Debug)]
pub struct Fingerprints {
    /// For each class of the application: itself, and the classes that it names, to which a mutant may lead.
    pub of_class: Vec<u64>,
    /// For each test: the classes that it ran, its own code, and its environment.
    pub of_test: Vec<u64>,
    /// For each trace, the sum of its tests'.
    of_trace: Vec<u64>,
}

impl Fingerprints {
    /// `files` are the bytes of [`ClassGraph::classes`]. The `environment` is from [`of_environment`].
    pub fn new(
        analysis: &Analysis<'_>,
        graph: &ClassGraph<'_>,
        files: &[&[u8]],
        tests: &RecordedTests<'_>,
        environment: u64,
    ) -> Self {
        let classes = ClassDigests::new(graph, files);
        let run_by_trace = classes.run_by_trace(analysis);
        let environment = mix(&[environment, classes.found_by_frameworks(analysis, tests)]);

        let mut test_code_by_classes = FxHashMap::default();
        let mut of_test = Vec::new();
        for test in &tests.tests {
            let key = (&test.selector.class, &test.selector.entry);
            let test_code = *test_code_by_classes.entry(key).or_insert_with(|| classes.test_code_of(test));
            let run = sum(test.traces.iter().map(|trace| run_by_trace[*trace]));
            of_test.push(mix(&[identity(test), test.outcome as u64, test_code, run, environment]));
        }
        let of_trace = |trace| sum(tests.of_trace(trace).iter().map(|test| of_test[*test]));
        let of_trace = (0..run_by_trace.len()).map(of_trace).collect();
        let of_class = (0..graph.first_test_class).map(|class| classes.with_named(class)).collect();
        Self { of_class, of_test, of_trace }
    }

    pub fn of_tests_entering(&self, analysis: &Analysis<'_>, method: MethodId) -> u64 {
        sum(analysis[method].visits.iter().map(|visit| self.of_trace[visit.trace()]))
    }
}

/// What tells a test from all others.
pub fn identity(test: &RecordedTest) -> u64 {
    of_text(&test.selector.identity())
}

struct ClassDigests<'g> {
    graph: &'g ClassGraph<'g>,
    /// For each class, of its bytes.
    alone: Vec<u64>,
    /// For each class, of it and its [`static_state_producers`].
    with_state: Vec<u64>,
}

impl<'g> ClassDigests<'g> {
    fn new(graph: &'g ClassGraph<'g>, files: &[&[u8]]) -> Self {
        let alone: Vec<_> = files.par_iter().map(|bytes| of_bytes(bytes)).collect();
        let with_state = |class| sum(static_state_producers(graph, class).into_iter().map(|producer| alone[producer]));
        let with_state = (0..alone.len()).into_par_iter().map(with_state).collect();
        Self { graph, alone, with_state }
    }

    fn with_named(&self, class: usize) -> u64 {
        sum(self.graph.named[class].iter().chain([&class]).map(|named| self.with_state[*named]))
    }

    /// For each trace, of the classes that it entered.
    fn run_by_trace(&self, analysis: &Analysis<'_>) -> Vec<u64> {
        let mut digests = vec![0u64; analysis.traces.all.len()];
        let mut last_class_added = vec![None; digests.len()];
        for (position, class) in analysis.classes.iter().enumerate() {
            for visit in class.methods.iter().flat_map(|method| &method.visits) {
                let trace = visit.trace();
                if last_class_added[trace].replace(position) != Some(position) {
                    digests[trace] = digests[trace].wrapping_add(self.with_state[position]);
                }
            }
        }
        digests
    }

    /// What a framework finds by itself may matter to any test: glue, extensions, and interfaces that it implements.
    fn found_by_frameworks(&self, analysis: &Analysis<'_>, tests: &RecordedTests<'_>) -> u64 {
        let names = tests.tests.iter().flat_map(|test| [&test.selector.class, &test.selector.entry]);
        let named_by_tests =
            FxHashSet::from_iter(self.graph.test_code_from(names.filter_map(|name| self.graph.find(name))));
        let is_found = |class: &usize| match analysis.classes.get(*class) {
            Some(application_class) => application_class.methods.is_empty() && is_annotated(self.graph.classes[*class]),
            None => !named_by_tests.contains(class),
        };
        sum((0..self.alone.len()).filter(is_found).map(|class| self.alone[class]))
    }

    fn test_code_of(&self, test: &RecordedTest) -> u64 {
        let graph = self.graph;
        let start = [&test.selector.class, &test.selector.entry].into_iter().filter_map(|name| graph.find(name));
        let mut parts = Vec::new();
        for class in graph.test_code_from(start) {
            // A test depends on a class of the application without running it only by reading a field.
            let fields = graph.uses[class].iter().flat_map(|uses| &uses.static_reads);
            let read = sum(fields.map(|field| self.with_state[field.class]));
            parts.push(mix(&[self.with_state[class], read]));
        }
        if let Some(suite) = graph.find(&test.outermost_selector.entry) {
            parts.push(self.alone[suite]);
        }
        sum(parts)
    }
}

fn is_annotated(class: &ClassFile<'_>) -> bool {
    const NAME: &str = "RuntimeVisibleAnnotations";
    class.attribute(NAME).is_some() || class.methods.iter().any(|method| method.attribute(NAME).is_some())
}

/// The class, and those that may have computed what its static fields hold. A test that uses such state need not be
/// the one that ran them.
fn static_state_producers(graph: &ClassGraph<'_>, class: usize) -> FxHashSet<usize> {
    let is_own_container = |read: &Field<'_>| {
        let mut fields = graph.classes[class].fields.iter();
        read.class == class && fields.any(|field| field.name() == read.name && may_hold_state(field))
    };
    let touches_state = |method: &MethodIndex| {
        let uses = graph.uses_of(*method);
        !uses.static_writes.is_empty() || uses.static_reads.iter().any(is_own_container)
    };
    let called = reachable(graph.methods_of(class).filter(touches_state), |method| graph.uses_of(method).calls.clone());
    called.into_iter().map(|method| method.class).chain([class]).collect()
}

fn may_hold_state(field: &Member<'_>) -> bool {
    let descriptor = field.descriptor();
    let is_container = descriptor.len() > 1 && descriptor != "Ljava/lang/String;" && !descriptor.contains("Log");
    is_container && !field.is(access::ENUM | access::SYNTHETIC)
}

/// The libraries, resources and settings that all of a project's tests run with.
pub fn of_environment(project: &Project, java_version: &str) -> u64 {
    let mut parts = Vec::new();
    for entry in project.classpath.iter().chain(&project.module_path) {
        if !project.classes.contains(entry) && !project.test_classes.contains(entry) {
            parts.push(of_library(entry));
        }
    }
    for folder in project.classes.iter().chain(&project.test_classes).filter(|root| root.is_dir()) {
        let is_resource = |file: &Path| file.extension().is_none_or(|extension| extension != "class");
        parts.push(of_files(folder, is_resource));
    }
    parts.push(mix(&[project.settings_digest().into()]));
    let mut version_numbers = java_version.trim_start_matches("1.").split(|letter: char| !letter.is_ascii_digit());
    parts.push(of_text(version_numbers.next().unwrap_or_default()));
    parts.push(of_text(env!("CARGO_PKG_VERSION")));
    sum(parts)
}

/// A released jar does not change, so its name and size are enough.
fn of_library(entry: &Path) -> u64 {
    match entry.metadata().ok().filter(fs::Metadata::is_file) {
        Some(_) if entry.to_string_lossy().contains("SNAPSHOT") => of_bytes(&fs::read(entry).unwrap_or_default()),
        Some(jar) => mix(&[of_text(&entry.file_name().unwrap_or_default().to_string_lossy()), jar.len()]),
        None => of_files(entry, |_| true),
    }
}

fn of_files(root: &Path, wanted: impl Fn(&Path) -> bool) -> u64 {
    let mut parts = Vec::new();
    for entry in WalkDir::new(root).into_iter().flatten() {
        let file = entry.path();
        if entry.file_type().is_file() && wanted(file) {
            let name = file.strip_prefix(root).unwrap_or(file).to_string_lossy().replace('\\', "/");
            parts.push(mix(&[of_text(&name), of_bytes(&fs::read(file).unwrap_or_default())]));
        }
    }
    sum(parts)
}
