//! Generated test classes on their way through the proof.

use std::collections::BTreeMap;

use firsthand_classfile::{ClassName, MethodRef};
use firsthand_testwriter::prove::{Drafts, DropReason, NewClass, Oracle, ProposedTest};

use super::test_case::TestCase;
use super::writer::TestCaseWriter;

/// New test classes that are made of test cases. The proof takes out those that fail it.
#[derive(Debug)]
pub struct GeneratedClasses<'p> {
    writer: &'p TestCaseWriter<'p>,
    /// In the order in which they were added.
    pub classes: Vec<GeneratedClass>,
    /// By the id of each proposed test.
    places: Vec<Place>,
}

#[derive(Debug)]
pub struct GeneratedClass {
    pub name: ClassName,
    /// The lines of its Javadoc.
    pub comment: &'static [&'static str],
    pub oracle: Oracle,
    /// By numbers of the caller's choice.
    pub tests: BTreeMap<usize, GeneratedTest>,
    /// How many tests were given up, by the reason.
    pub dropped: BTreeMap<DropReason, usize>,
    /// By their numbers, the tests that the guard has stopped, with what they tried to do. They are counted apart.
    pub refused: BTreeMap<usize, String>,
}

#[derive(Debug, Clone)]
pub struct GeneratedTest {
    pub test_case: TestCase,
    /// As in [`ProposedTest::method`].
    pub method: Option<MethodRef>,
}

#[derive(Debug, Clone, Copy)]
struct Place {
    /// The position of a class, and the number of a test there.
    class: usize,
    test: usize,
}

impl GeneratedClass {
    /// One without tests.
    pub fn new(name: ClassName, comment: &'static [&'static str], oracle: Oracle) -> Self {
        Self { name, comment, oracle, tests: BTreeMap::new(), dropped: BTreeMap::new(), refused: BTreeMap::new() }
    }

    /// `None` if no test is left.
    pub fn text(&self, writer: &TestCaseWriter<'_>) -> Option<String> {
        let test_cases: Vec<&TestCase> = self.tests.values().map(|test| &test.test_case).collect();
        if test_cases.is_empty() { None } else { writer.file(&self.name, self.comment, &test_cases) }
    }

    /// Gives up the test of this number.
    pub fn drop_test(&mut self, number: usize, reason: DropReason) {
        self.tests.remove(&number);
        match reason {
            DropReason::Refused(what) => {
                self.refused.insert(number, what);
            }
            _ => *self.dropped.entry(reason).or_default() += 1,
        }
    }

    /// Gives up the tests with a value that Java has no expression for.
    pub fn drop_unwritable(&mut self, writer: &TestCaseWriter<'_>) {
        for number in Vec::from_iter(self.tests.keys().copied()) {
            if writer.file(&self.name, &[], &[&self.tests[&number].test_case]).is_none() {
                self.drop_test(number, DropReason::DoesNotCompile(None));
            }
        }
    }
}

impl<'p> GeneratedClasses<'p> {
    pub fn new(writer: &'p TestCaseWriter<'p>, mut classes: Vec<GeneratedClass>) -> Self {
        let mut places = Vec::new();
        for (position, class) in classes.iter_mut().enumerate() {
            class.drop_unwritable(writer);
            places.extend(class.tests.keys().map(|number| Place { class: position, test: *number }));
        }
        Self { writer, classes, places }
    }

    fn proposed_tests_of(&self, position: usize) -> Vec<ProposedTest> {
        let class = &self.classes[position];
        let mut proposed_tests = Vec::new();
        for (id, place) in self.places.iter().enumerate().filter(|(_, place)| place.class == position) {
            if let Some(GeneratedTest { test_case, method }) = class.tests.get(&place.test) {
                let test = self.writer.test_of(&class.name, test_case);
                proposed_tests.push(ProposedTest {
                    id,
                    test,
                    method: method.clone(),
                    oracle: class.oracle,
                    is_nondeterministic: false,
                });
            }
        }
        proposed_tests
    }
}

impl Drafts for GeneratedClasses<'_> {
    fn classes(&self) -> Vec<NewClass> {
        let written = |(position, class): (usize, &GeneratedClass)| {
            Some(NewClass {
                name: class.name.clone(),
                text: class.text(self.writer)?,
                proposed_tests: self.proposed_tests_of(position),
            })
        };
        self.classes.iter().enumerate().filter_map(written).collect()
    }

    fn alone(&self, id: usize, class: &str) -> String {
        let place = self.places[id];
        let test_case = &self.classes[place.class].tests[&place.test].test_case;
        self.writer.file(class, &[], &[test_case]).unwrap_or_default()
    }

    /// A test that does not compile gets a second try, with raw types.
    fn reject(&mut self, id: usize, reason: DropReason, may_retry: bool) {
        let place = self.places[id];
        let class = &mut self.classes[place.class];
        match class.tests.get_mut(&place.test) {
            Some(test) if may_retry && !test.test_case.is_raw && matches!(reason, DropReason::DoesNotCompile(_)) => {
                test.test_case.is_raw = true;
            }
            _ => class.drop_test(place.test, reason),
        }
    }
}
