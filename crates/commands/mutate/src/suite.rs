//! All that is known about the tests of one project before any is run.

use firsthand_classfile::ClassFile;
use firsthand_project::Project;
use firsthand_worker::{Context, Suites};
use rustc_hash::FxHashMap;

use crate::class_graph::ClassGraph;
use crate::deleted_tests::DeletedTests;
use crate::fingerprint::{self, Fingerprints};
use crate::recorded_tests::{RecordedTests, TestId};

#[derive(Debug)]
pub struct Suite<'s> {
    pub project: &'s Project,
    pub graph: ClassGraph<'s>,
    /// The bytes of [`ClassGraph::classes`].
    pub files: Vec<&'s [u8]>,
    /// Those of them that are on this project's class path.
    pub own_classes: Vec<usize>,
    pub tests: RecordedTests<'s>,
    pub fingerprints: Fingerprints,
    /// The tests by their [`fingerprint::identity`].
    pub by_identity: FxHashMap<u64, TestId>,
}

impl<'s> Suite<'s> {
    /// For the context's current project. `application` has the analysis's classes, and `test_classes` those of the
    /// `test_files`.
    pub fn new(
        context: Context<'s>,
        application: &'s [ClassFile<'s>],
        test_files: &'s [Vec<u8>],
        test_classes: &'s [ClassFile<'s>],
    ) -> Self {
        let analysis = context.analysis;
        let project = context.project();
        let recorded_tests = || {
            let deleted = DeletedTests::new(project, test_classes);
            RecordedTests::new(analysis, |recording| context.is_own(recording), &Suites::new(test_classes), &deleted)
        };
        let (graph, mut tests) = rayon::join(|| ClassGraph::new(application, test_classes), recorded_tests);
        let mut with_context = FxHashMap::default();
        for test in &mut tests.tests {
            let class = &test.selector.class;
            test.has_context = *with_context.entry(class).or_insert_with(|| graph.asks_for_context(class));
        }
        let input_of = |class: usize| &context.classes[analysis.classes[class].input];
        let mut files: Vec<_> = (0..application.len()).map(|class| &input_of(class).bytes[..]).collect();
        files.extend(test_files.iter().map(Vec::as_slice));

        let is_on_class_path = |class: &usize| {
            graph.is_test_class(*class)
                || project.classes.iter().any(|root| root == context.roots[input_of(*class).root])
        };
        // A test class hides one of the application that has its name.
        let is_visible = |class: &usize| graph.find(graph.classes[*class].name()) == Some(*class);
        let own_classes = (0..files.len()).filter(is_on_class_path).filter(is_visible).collect();

        let recording = (0..context.project_of.len()).find(|recording| context.is_own(*recording));
        let java_version = recording.map_or("", |recording| &analysis.traces.recordings[recording].run.java_version);
        let environment = fingerprint::of_environment(project, java_version);
        let fingerprints = Fingerprints::new(analysis, &graph, &files, &tests, environment);
        let by_identity = tests.tests.iter().map(fingerprint::identity).zip(0..).collect();
        Self { project, graph, files, own_classes, tests, fingerprints, by_identity }
    }
}
