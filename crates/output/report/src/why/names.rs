//! Every name by which a class, a method or a test can be asked about.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{Analysis, Class, Method, MethodId, parameters};

use crate::test_index::{TestClass, TestIndex};

#[derive(Debug)]
pub(super) struct Name {
    /// As [`normalized`] has it.
    pub spelling: String,
    /// What to type for this subject, and for those that it is asked about with.
    pub shown: String,
    pub subject: Subject,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Method(MethodId),
    Class(usize),
    File(usize),
    Line {
        file: usize,
        number: u32,
    },
    /// One test, the invocations of one method, or a whole class.
    Tests {
        name: String,
        numbers: Vec<usize>,
    },
}

impl Name {
    fn new(spelling: &str, shown: &str, subject: Subject) -> Self {
        Self { spelling: normalized(spelling), shown: shown.to_owned(), subject }
    }
}

pub(super) fn all(analysis: &Analysis<'_>, index: &TestIndex<'_>, with_parameters: bool) -> Vec<Name> {
    let mut names = Vec::new();
    for (position, class) in analysis.classes.iter().enumerate() {
        add_class(&mut names, class, position, with_parameters);
    }
    for class in index.classes.iter().filter(|class| !class.name.is_empty()) {
        add_test_class(&mut names, index, class);
    }
    names
}

fn add_class(names: &mut Vec<Name>, class: &Class, position: usize, with_parameters: bool) {
    let in_source = format!("{}.{}", class.package(), class.source_name);
    let class_spellings = BTreeSet::from([&*class.name, in_source.trim_start_matches('.')]);
    for spelling in &class_spellings {
        names.push(Name::new(spelling, &class.name, Subject::Class(position)));
    }
    if !class.is_reported() {
        return;
    }
    for (method_position, method) in class.methods.iter().enumerate() {
        let subject = Subject::Method(MethodId { class: position, method: method_position });
        let parameter_lists = if with_parameters { parameter_lists(method) } else { vec![String::new()] };
        let shown = format!("{}.{}{}", class.name, method.name(), parameter_lists[0]);
        for method_spelling in method_spellings(method) {
            for class_spelling in &class_spellings {
                for list in &parameter_lists {
                    let spelling = format!("{class_spelling}.{method_spelling}{list}");
                    names.push(Name::new(&spelling, &shown, subject.clone()));
                }
            }
        }
    }
}

/// `(Item, int)`, `(shop.Item, int)` and the descriptor.
fn parameter_lists(method: &Method) -> Vec<String> {
    let descriptor = method.descriptor();
    let simple = format!("({})", parameters(descriptor, false));
    let qualified = format!("({})", parameters(descriptor, true));
    vec![simple, qualified, descriptor.to_owned()]
}

/// Kotlin appends `$module` to internal members, and `-hash` to those that take value classes.
fn method_spellings(method: &Method) -> BTreeSet<&str> {
    let mut spellings = BTreeSet::from([method.name()]);
    let stem = method.name().split(['$', '-']).next().unwrap_or_default();
    if !stem.is_empty() && !method.is_lambda() {
        spellings.insert(stem);
    }
    spellings
}

fn add_test_class(names: &mut Vec<Name>, index: &TestIndex<'_>, class: &TestClass<'_>) {
    let mut numbers_by_name = BTreeMap::from([(class.name.to_owned(), Vec::from_iter(class.tests.clone()))]);
    for number in class.tests.clone() {
        let test = &index.tests[number];
        let mut names_of_test = BTreeSet::from([test.full_name()]);
        if !test.scope.method.is_empty() {
            names_of_test.insert(format!("{}.{}", class.name, test.scope.method));
        }
        for name in names_of_test {
            numbers_by_name.entry(name).or_default().push(number);
        }
    }
    for (name, numbers) in numbers_by_name {
        names.push(Name::new(&name, &name, Subject::Tests { name: name.clone(), numbers }));
    }
}

/// One spelling for `Cart#add(Item, int)`, `Cart::add(Item,int)`, `a/Cart$Line` and `new Cart()`.
pub(super) fn normalized(name: &str) -> String {
    let name = match name.strip_prefix("new ") {
        Some(constructor) => {
            let (class, parameters) = constructor.split_at(constructor.find('(').unwrap_or(constructor.len()));
            format!("{class}.<init>{parameters}")
        }
        None => name.to_owned(),
    };
    name.replace("::", ".").replace("...", "[]").replace(char::is_whitespace, "").replace(['#', '$', '/'], ".")
}
