//! Which tests may notice a change in a field.

use firsthand_analysis::{Analysis, MethodId};
use firsthand_classfile::access;
use rustc_hash::FxHashMap;

use crate::code::{Code, Field, Place, closure};
use crate::roster::{Roster, TestId};

/// In a [`Place`] that stands for a test class as a whole.
const NO_METHOD: usize = usize::MAX;

#[derive(Debug)]
pub struct Readers<'c> {
    analysis: &'c Analysis<'c>,
    code: &'c Code<'c>,
    of_field: FxHashMap<Field<'c>, Vec<Place>>,
    /// For each test class, the tests whose code leads to it.
    users: FxHashMap<usize, Vec<TestId>>,
    /// For each test, whether it or what it runs may read fields by reflection.
    reflects: Vec<bool>,
}

impl<'c> Readers<'c> {
    pub fn new(analysis: &'c Analysis<'c>, code: &'c Code<'c>, roster: &Roster<'_>) -> Self {
        let mut of_field = FxHashMap::<_, Vec<_>>::default();
        for (class, methods) in code.uses.iter().enumerate() {
            for (method, uses) in methods.iter().enumerate() {
                uses.reads
                    .iter()
                    .chain(&uses.gets)
                    .for_each(|field| of_field.entry(*field).or_default().push((class, method)));
            }
        }
        let may_run_early = |place: &Place| {
            place.0 >= code.first_test || counted(analysis, code, *place).is_none_or(|it| roster.is_entered_outside(it))
        };
        // JUnit 3 and 4 initialise and construct test classes before any test or container has started.
        for class in code.first_test..code.classes.len() {
            let methods = code.classes[class].methods.iter().enumerate();
            let early = methods.filter(|(_, it)| it.name().starts_with('<') || it.is(access::STATIC));
            let callees = |(class, method): Place| code.uses[class][method].calls.iter().copied().filter(may_run_early);
            let called = closure(early.map(|(method, _)| (class, method)), callees);
            let read = called.into_iter().flat_map(|(class, method)| {
                code.uses[class][method].reads.iter().chain(&code.uses[class][method].gets).copied()
            });
            closure(read, |_| None)
                .into_iter()
                .for_each(|field| of_field.entry(field).or_default().push((class, NO_METHOD)));
        }
        let (mut users, mut known) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for (id, test) in (0..).zip(&roster.tests) {
            let classes =
                known.entry(&test.name.class).or_insert_with(|| code.test_code_from(code.find(&test.name.class)));
            classes.iter().for_each(|class| users.entry(*class).or_default().push(id));
        }
        let mut readers = Self { analysis, code, of_field, users, reflects: vec![false; roster.tests.len()] };
        let reflecting = code.places().filter(|(class, method)| code.uses[*class][*method].reflects);
        for test in readers.tests_at(reflecting.collect(), roster) {
            readers.reflects[test as usize] = true;
        }
        readers
    }

    pub fn reflects(&self, test: TestId) -> bool {
        self.reflects[test as usize]
    }

    /// Ascending. The fields are named as `Statics` does.
    pub fn of(&self, fields: &[String], roster: &Roster<'_>) -> Vec<TestId> {
        let parsed = fields.iter().filter_map(|field| {
            let (class, name) = field.split_once(' ')?;
            let class = self.code.find(class)?;
            Some((class, self.code.classes[class].fields.iter().find(|it| it.name() == name)?.name()))
        });
        let readers = |field: Field<'c>| self.of_field.get(&field).into_iter().flatten().copied();
        // What is read may be copied into another field, by a class that is initialised later.
        let copies = |field| {
            readers(field).flat_map(|(class, method)| {
                self.code.uses[class].get(method).into_iter().flat_map(|it| it.writes.iter().copied())
            })
        };
        let fields = closure(parsed, copies);
        let mut tests = self.tests_at(closure(fields.iter().copied().flat_map(readers), |_| None), roster);
        // Reflection has to get the class from somewhere.
        let owners = closure(fields.iter().map(|(class, _)| *class), |_| None);
        let mentions_owner = |class: usize| owners.iter().any(|owner| self.code.mentions[class].contains(owner));
        let mentioning =
            self.code.places().filter(|(class, _)| !self.code.mentions[*class].is_empty() && mentions_owner(*class));
        tests.extend(self.tests_at(mentioning.collect(), roster).into_iter().filter(|test| self.reflects(*test)));
        tests.sort_unstable();
        tests.dedup();
        tests
    }

    /// The tests that run any of these methods, or whose code leads to its class. Some may come twice.
    fn tests_at(&self, places: Vec<Place>, roster: &Roster<'_>) -> Vec<TestId> {
        let (in_tests, in_application): (Vec<_>, Vec<_>) =
            places.into_iter().partition(|it| it.0 >= self.code.first_test);
        let mut tests = roster.entering_themselves(in_application.into_iter().flat_map(|place| self.methods_at(place)));
        let classes = closure(in_tests.into_iter().map(|(class, _)| class), |_| None);
        tests.extend(classes.iter().filter_map(|class| self.users.get(class)).flatten());
        tests
    }

    /// The analysis does not count a compiler's accessor, so for one it is the methods that call it.
    fn methods_at(&self, place: Place) -> Vec<MethodId> {
        if let Some(method) = counted(self.analysis, self.code, place) {
            return vec![method];
        }
        let users = (0..self.code.first_test).filter(|class| self.code.names[*class].binary_search(&place.0).is_ok());
        let methods = users.flat_map(|class| (0..self.code.uses[class].len()).map(move |method| (class, method)));
        let callers = methods.filter(|(class, method)| self.code.uses[*class][*method].calls.contains(&place));
        callers.filter_map(|caller| counted(self.analysis, self.code, caller)).collect()
    }
}

fn counted(analysis: &Analysis<'_>, code: &Code<'_>, (class, method): Place) -> Option<MethodId> {
    let member = &code.classes[class].methods[method];
    let mut methods = analysis.classes[class].methods.iter();
    let method = methods.position(|it| (it.name(), it.descriptor()) == (member.name(), member.descriptor()))?;
    Some(MethodId { class, method })
}
