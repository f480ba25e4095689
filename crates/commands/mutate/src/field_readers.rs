//! Which tests may notice a change in a field.

use firsthand_analysis::{Analysis, MethodId};
use firsthand_changes::reachable;
use firsthand_classfile::access;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::class_graph::{ClassGraph, Field, MethodIndex};
use crate::recorded_tests::{RecordedTests, TestId};

#[derive(Debug)]
pub struct FieldReaders<'c> {
    analysis: &'c Analysis<'c>,
    graph: &'c ClassGraph<'c>,
    tests: &'c RecordedTests<'c>,
    reading_methods: FxHashMap<Field<'c>, Vec<MethodIndex>>,
    /// The test classes that may read a field before any of their tests has started.
    early_readers: FxHashMap<Field<'c>, Vec<usize>>,
    /// For each test class, the tests whose code leads to it.
    users_of_test_class: FxHashMap<usize, Vec<TestId>>,
    /// The tests that may read fields by reflection, themselves or in what they run.
    reflecting_tests: FxHashSet<TestId>,
}

impl<'c> FieldReaders<'c> {
    pub fn new(analysis: &'c Analysis<'c>, graph: &'c ClassGraph<'c>, tests: &'c RecordedTests<'c>) -> Self {
        let mut readers = Self {
            analysis,
            graph,
            tests,
            reading_methods: FxHashMap::default(),
            early_readers: FxHashMap::default(),
            users_of_test_class: users_of_test_classes(graph, tests),
            reflecting_tests: FxHashSet::default(),
        };
        for method in graph.methods() {
            for field in graph.uses_of(method).reads() {
                readers.reading_methods.entry(field).or_default().push(method);
            }
        }
        for class in graph.first_test_class..graph.classes.len() {
            for field in readers.fields_read_early_by(class) {
                readers.early_readers.entry(field).or_default().push(class);
            }
        }
        let reflecting = graph.methods().filter(|method| graph.uses_of(*method).reflects);
        readers.reflecting_tests = readers.tests_running(reflecting).into_iter().collect();
        readers
    }

    /// Ascending. Each field is a binary class name, a space, and its own name.
    pub fn of(&self, fields: &[String]) -> Vec<TestId> {
        let methods_reading = |field: Field<'c>| self.reading_methods.get(&field).into_iter().flatten().copied();
        // What is read may be copied into another field, by a class that is initialised later.
        let copies =
            |field| methods_reading(field).flat_map(|method| &self.graph.uses_of(method).static_writes).copied();
        let fields = reachable(fields.iter().filter_map(|name| self.parse_field(name)), copies);

        let methods: FxHashSet<_> = fields.iter().flat_map(|field| methods_reading(*field)).collect();
        let mut tests = self.tests_running(methods);
        let early_readers = fields.iter().filter_map(|field| self.early_readers.get(field)).flatten();
        tests.extend(self.tests_using(early_readers.copied().collect()));
        tests.extend(self.tests_reflecting_on(&fields));
        tests.sort_unstable();
        tests.dedup();
        tests
    }

    pub fn reflects(&self, test: TestId) -> bool {
        self.reflecting_tests.contains(&test)
    }

    fn parse_field(&self, text: &str) -> Option<Field<'c>> {
        let (class, name) = text.split_once(' ')?;
        let class = self.graph.find(class)?;
        let declared = self.graph.classes[class].fields.iter().find(|field| field.name() == name)?;
        Some(Field { class, name: declared.name() })
    }

    /// JUnit 3 and 4 initialise and construct test classes before any test or container has started.
    fn fields_read_early_by(&self, test_class: usize) -> FxHashSet<Field<'c>> {
        let graph = self.graph;
        let is_early = |method: &MethodIndex| {
            let member = graph.member(*method);
            member.name().starts_with('<') || member.is(access::STATIC)
        };
        let may_run_early = |method: &MethodIndex| {
            graph.is_test_class(method.class)
                || self.in_analysis(*method).is_none_or(|method| self.tests.is_entered_outside(method))
        };
        let callees = |method: MethodIndex| graph.uses_of(method).calls.iter().copied().filter(may_run_early);
        let called = reachable(graph.methods_of(test_class).filter(is_early), callees);
        called.into_iter().flat_map(|method| graph.uses_of(method).reads()).collect()
    }

    /// Reflection has to get the class from somewhere.
    fn tests_reflecting_on(&self, fields: &[Field<'c>]) -> Vec<TestId> {
        let graph = self.graph;
        let owners: FxHashSet<_> = fields.iter().map(|field| field.class).collect();
        let mentions_owner = |class: &usize| graph.mentioned[*class].iter().any(|other| owners.contains(other));
        let classes = (0..graph.classes.len()).filter(mentions_owner);
        let mut tests = self.tests_running(classes.flat_map(|class| graph.methods_of(class)));
        tests.retain(|test| self.reflects(*test));
        tests
    }

    /// The tests that run any of these methods, or whose code leads to its class. Some may come twice.
    fn tests_running(&self, methods: impl IntoIterator<Item = MethodIndex>) -> Vec<TestId> {
        let mut test_classes = FxHashSet::default();
        let mut in_application = Vec::new();
        for method in methods {
            if self.graph.is_test_class(method.class) {
                test_classes.insert(method.class);
            } else {
                in_application.extend(self.analysed_methods_for(method));
            }
        }
        let mut tests = self.tests.entering_themselves(in_application);
        tests.extend(self.tests_using(test_classes));
        tests
    }

    fn tests_using(&self, test_classes: FxHashSet<usize>) -> Vec<TestId> {
        test_classes.iter().filter_map(|class| self.users_of_test_class.get(class)).flatten().copied().collect()
    }

    /// The analysis does not count a compiler's accessor, so for one it is the methods that call it.
    fn analysed_methods_for(&self, method: MethodIndex) -> Vec<MethodId> {
        if let Some(analysed) = self.in_analysis(method) {
            return vec![analysed];
        }
        let graph = self.graph;
        let users =
            (0..graph.first_test_class).filter(|class| graph.named[*class].binary_search(&method.class).is_ok());
        let candidates = users.flat_map(|class| graph.methods_of(class));
        let callers = candidates.filter(|candidate| graph.uses_of(*candidate).calls.contains(&method));
        callers.filter_map(|caller| self.in_analysis(caller)).collect()
    }

    fn in_analysis(&self, index: MethodIndex) -> Option<MethodId> {
        let member = self.graph.member(index);
        let mut methods = self.analysis.classes[index.class].methods.iter();
        let method =
            methods.position(|method| method.name() == member.name() && method.descriptor() == member.descriptor())?;
        Some(MethodId { class: index.class, method })
    }
}

fn users_of_test_classes(graph: &ClassGraph<'_>, tests: &RecordedTests<'_>) -> FxHashMap<usize, Vec<TestId>> {
    let mut users = FxHashMap::<_, Vec<_>>::default();
    let mut code_by_class = FxHashMap::default();
    for test in tests.ids() {
        let name = &tests.get(test).name.class;
        let code = code_by_class.entry(name).or_insert_with(|| graph.test_code_from(graph.find(name)));
        for &class in &*code {
            users.entry(class).or_default().push(test);
        }
    }
    users
}
